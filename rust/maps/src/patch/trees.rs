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
/// From this step on, the zoom that is read has few buildings or none.
const HOUSELESS_STEP: i32 = 32;
const ROOF_CHANCE: f32 = 0.4;
const ROOF_HEIGHT: i16 = 8;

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
        Cover::Yard => 0.3,
        Cover::Residential | Cover::Wetland => 0.08,
        Cover::Meadow => 0.004,
        _ => 0.0,
    }
}

impl Draft<'_> {
    pub(super) fn plant_trees(&mut self, along_streets: &[IVec2]) {
        let (window, reached) = (self.window, self.window.shrunk(MARGIN - TREE_REACH));
        let is_in_reach = |spot: IVec2| {
            let offset = spot - reached.corner;
            offset.min_element() >= 0 && offset.max_element() < reached.side
        };
        let has_elbow_room = |spot: IVec2| {
            let ways = [IVec2::ZERO, IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y];
            ways.into_iter().all(|way| self.is_open(window.cell(spot + way * ELBOW_ROOM)))
        };
        let mut trees = Vec::new();
        for ((), piece) in self.select(|kind| (kind == Kind::Tree).then_some(())) {
            let spot = piece.sheet.place(piece.shape().low).floor().as_ivec2();
            if is_in_reach(spot)
                && self.is_open(window.cell(spot))
                && self.has_room(window.cell(spot), Zone::Pavement)
            {
                trees.push(self.planting(spot, Cover::Park, hash(self.seed, spot)));
            }
        }
        for &spot in along_streets.iter().filter(|&&spot| is_in_reach(spot) && has_elbow_room(spot)) {
            let (cell, roll) = (window.cell(spot), hash(self.seed, spot));
            if self.covers[cell] == Cover::City
                && self.has_room(cell, Zone::Shoulder)
                && chance(roll) < self.style.settings.tree_density
            {
                trees.push(self.planting(spot, Cover::City, roll));
            }
        }
        let plots = window.side / PLOT;
        for corner in
            (0..plots * plots).map(|index| window.corner + IVec2::new(index / plots, index % plots) * PLOT)
        {
            let roll = hash(!self.seed, corner);
            let spot = corner + IVec2::new((roll >> 16) as u8 as i32, (roll >> 24) as u8 as i32) % (PLOT - 2);
            let cell = window.cell(spot);
            if is_in_reach(spot) && self.grows(cell, roll) && has_elbow_room(spot) && !self.is_cliff(cell) {
                trees.push(self.planting(spot, self.covers[cell], roll));
            }
        }
        self.planes.trees = trees;
    }

    /// From afar, a plot with a tree is covered by its crown, and a town whose houses are not in the tiles by roofs.
    pub(super) fn spread_crowns(&mut self) {
        for cell in 0..self.window.len() {
            let spot = self.window.spot(cell);
            let roll = hash(!self.seed, spot & -PLOT);
            if self.grows(cell, roll) && self.planes.rooms[0].get(cell).is_outside() {
                let Planting { ground, species, variant, leaves, .. } =
                    self.planting(spot, self.covers[cell], roll);
                let tops = self.style.tree(species, variant).leaves.iter().map(|(_, ys)| ys.end);
                let top = ground + (tops.max().unwrap_or(0) * 5 / 6) as i16;
                self.planes.crowns.cells_mut(self.window)[cell] = (leaves, top);
            } else if self.window.step >= HOUSELESS_STEP
                && matches!(self.covers[cell], Cover::Residential | Cover::Commercial)
                && self.has_room(cell, Zone::Shoulder)
                && chance(roll >> 16) < ROOF_CHANCE
            {
                let roof = self.style.pick(Role::HouseRoof, || (roll >> 32) as u32);
                self.planes.crowns.cells_mut(self.window)[cell] =
                    (roof, self.planes.ground.get(cell).top + ROOF_HEIGHT);
            }
        }
    }

    fn grows(&self, cell: usize, roll: u64) -> bool {
        chance(roll) < density_of(self.covers[cell]) * self.style.settings.tree_density
            && self.has_room(cell, Zone::Shoulder)
    }

    pub(super) fn has_room(&self, cell: usize, busiest: Zone) -> bool {
        let ground = self.planes.ground.get(cell);
        let is_open_cut = |bore: super::Bore| bore.surface != 0 && bore.ceiling + 2 >= ground.top;
        self.lanes[cell].zone <= busiest
            && self.levels[cell] == DRY
            && self.planes.decks.get(cell).surface == 0
            && !self.planes.bores.iter().any(|bores| is_open_cut(bores.get(cell)))
    }

    fn planting(&self, spot: IVec2, cover: Cover, roll: u64) -> Planting {
        let from_equator = (2.0 * spot.y as f32 / WORLD_SIZE as f32 - 1.0).abs();
        // Conifers stand in groves.
        let grove = 0.6 * chance(hash(self.seed, spot & -64)) + 0.4 * chance(roll >> 32);
        let species = match cover {
            Cover::Scrub => Species::Bush,
            Cover::Orchard => Species::Fruit,
            Cover::City | Cover::Yard if from_equator >= TROPICS => Species::Street,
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
        let ground = self.planes.ground.get(self.window.cell(spot)).top;
        Planting { spot, ground, species, variant: (roll >> 48) as u32, trunk, leaves }
    }
}
