//! Trees that the map names, and those that its forests and parks imply.

use glam::IVec2;
use strata_voxel::BlockId;

use super::lanes::Zone;
use super::{DRY, Draft, MARGIN, chance, hash};
use crate::features::{Cover, Kind};
use crate::grid::WORLD_SIZE;
use crate::style::{Role, Species, TREE_REACH};

/// Each square of this side holds at most one tree that the map does not name.
const PLOT: i32 = 8;
/// Voxels between such a tree and any building.
const ELBOW_ROOM: i32 = 3;
/// How far from the equator the tropics end and the conifers take over, as shares of the way to the map's edge.
const TROPICS: f32 = 0.135;
const TAIGA: f32 = 0.39;

#[derive(Clone, Copy)]
pub struct Planting {
    pub spot: IVec2,
    pub ground: i16,
    pub(crate) species: Species,
    pub variant: u32,
    pub trunk: BlockId,
    pub leaves: BlockId,
}

/// The chance that a plot has a tree.
fn density_of(cover: Cover) -> f32 {
    match cover {
        Cover::Forest => 0.92,
        Cover::Orchard | Cover::Scrub => 0.8,
        Cover::Park => 0.2,
        Cover::Residential | Cover::Wetland => 0.08,
        Cover::Meadow => 0.004,
        _ => 0.0,
    }
}

impl Draft<'_> {
    pub(super) fn plant_trees(&mut self) {
        let (window, reached) = (self.window, self.window.shrunk(MARGIN - TREE_REACH));
        let is_in_reach = |spot: IVec2| {
            let offset = spot - reached.corner;
            offset.min_element() >= 0 && offset.max_element() < reached.side
        };
        let is_free =
            |spot: IVec2| self.patch.rooms.iter().all(|rooms| rooms.get(window.cell(spot)).is_outside());
        let mut trees = Vec::new();
        for ((), piece) in self.select(|kind| (kind == Kind::Tree).then_some(())) {
            let spot = piece.sheet.place(piece.shape().low).floor().as_ivec2();
            if is_in_reach(spot) && is_free(spot) && self.has_room(window.cell(spot), Zone::Pavement) {
                trees.push(self.planting(spot, Cover::Park, hash(self.seed, spot)));
            }
        }
        let plots = window.side / PLOT;
        for corner in
            (0..plots * plots).map(|index| window.corner + IVec2::new(index / plots, index % plots) * PLOT)
        {
            let roll = hash(!self.seed, corner);
            let spot = corner + IVec2::new((roll >> 16) as u8 as i32, (roll >> 24) as u8 as i32) % (PLOT - 2);
            let (cell, ways) = (window.cell(spot), [IVec2::ZERO, IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y]);
            if is_in_reach(spot)
                && self.grows(cell, roll)
                && ways.into_iter().all(|way| is_free(spot + way * ELBOW_ROOM))
                && !self.is_cliff(cell)
            {
                trees.push(self.planting(spot, self.covers[cell], roll));
            }
        }
        self.patch.trees = trees;
    }

    /// From afar, a plot with a tree is covered by its crown.
    pub(super) fn spread_crowns(&mut self) {
        for cell in 0..self.window.len() {
            let spot = self.window.spot(cell);
            let roll = hash(!self.seed, spot & -PLOT);
            if self.grows(cell, roll) && self.patch.rooms[0].get(cell).is_outside() {
                let Planting { ground, species, variant, leaves, .. } =
                    self.planting(spot, self.covers[cell], roll);
                let tops = self.style.tree(species, variant).leaves.iter().map(|(_, ys)| ys.end);
                let top = ground + (tops.max().unwrap_or(0) * 5 / 6) as i16;
                self.patch.crowns.cells_mut(self.window)[cell] = (leaves, top);
            }
        }
    }

    fn grows(&self, cell: usize, roll: u64) -> bool {
        chance(roll) < density_of(self.covers[cell]) * self.style.settings.tree_density
            && self.has_room(cell, Zone::Shoulder)
    }

    fn has_room(&self, cell: usize, busiest: Zone) -> bool {
        let ground = self.patch.ground.get(cell);
        let is_open_cut = |bore: super::Bore| bore.surface != 0 && bore.ceiling + 2 >= ground.top;
        self.lanes[cell].zone <= busiest
            && self.levels[cell] == DRY
            && self.patch.decks.get(cell).surface == 0
            && !self.patch.bores.iter().any(|bores| is_open_cut(bores.get(cell)))
    }

    fn planting(&self, spot: IVec2, cover: Cover, roll: u64) -> Planting {
        let from_equator = (2.0 * spot.y as f32 / WORLD_SIZE as f32 - 1.0).abs();
        // Conifers stand in groves.
        let grove = 0.6 * chance(hash(self.seed, spot & -64)) + 0.4 * chance(roll >> 32);
        let species = match cover {
            Cover::Scrub => Species::Bush,
            Cover::Orchard => Species::Fruit,
            _ if from_equator < TROPICS => [Species::Broadleaf, Species::Palm][usize::from(grove < 0.45)],
            Cover::Forest if grove < if from_equator > TAIGA { 0.8 } else { 0.4 } => Species::Conifer,
            _ => Species::Broadleaf,
        };
        let roles = if species == Species::Conifer {
            [Role::ConiferTrunk, Role::Needles]
        } else {
            [Role::Trunk, Role::Leaves]
        };
        let [trunk, leaves] = roles.map(|role| self.style.pick(role, || (roll >> 56) as u32));
        let ground = self.patch.ground.get(self.window.cell(spot)).top;
        Planting { spot, ground, species, variant: (roll >> 48) as u32, trunk, leaves }
    }
}
