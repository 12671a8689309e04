//! The height of the land, what covers it, and the blocks of its surface.

use glam::{DVec2, IVec2};

use super::lanes::Zone;
use super::{DRY, Draft, Ground, chance, hash, rounded};
use crate::features::{Cover, Kind, lerp};
use crate::grid::voxels_per_metre;
use crate::raster::Plane;
use crate::style::Role;

/// Voxels between the points at which elevation is read.
const LATTICE: usize = 4;
/// Where buildings cover this much of a district, its streets are paved from house to house.
const TOWN_DENSITY: f32 = 0.14;
/// Voxels between the points at which that is read.
const DISTRICT_STEP: i32 = 8;
/// Rise over run from which no soil holds.
const CLIFF_SLOPE: f32 = 1.7;
const PLANT_CHANCE: f32 = 0.015;

impl Draft<'_> {
    pub(super) fn raise_land(&mut self) {
        if self.reader.is_flat() {
            return;
        }
        let (window, side) = (self.window, self.window.side as usize);
        let stride = if self.is_near() { LATTICE } else { 1 };
        let count = (side - 1).div_ceil(stride) + 1;
        let mut lattice = vec![0.0; count * count];
        let at = |axis: usize, index: usize| {
            f64::from(window.corner[axis]) + ((index * stride) as f64 + 0.5) * f64::from(window.step)
        };
        for z in 0..count {
            let scale = voxels_per_metre(at(1, z));
            for x in 0..count {
                lattice[x * count + z] =
                    scale * self.reader.metres(DVec2::new(at(0, x), at(1, z))).unwrap_or(0.0);
            }
        }
        if stride == 1 {
            self.heights = lattice;
            return;
        }
        let share = |index: usize| (index % LATTICE) as f32 / LATTICE as f32;
        for (x, row) in self.heights.chunks_mut(side).enumerate() {
            let between = |z: usize| {
                let west = x / LATTICE * count + z;
                lerp(lattice[west], lattice[west + count], share(x))
            };
            for (z, cells) in row.chunks_mut(LATTICE).enumerate() {
                let (north, south) = (between(z), between(z + 1));
                cells.iter_mut().enumerate().for_each(|(z, height)| *height = lerp(north, south, share(z)));
            }
        }
    }

    pub(super) fn draw_covers(&mut self) {
        let mut covers = self.select(|kind| match kind {
            Kind::Cover { cover, is_broad } => Some((!is_broad && cover > Cover::City, !is_broad, cover)),
            _ => None,
        });
        covers.sort_by_key(|&(order, _)| order);
        let (under, over) = covers.split_at(covers.partition_point(|((is_over_city, ..), _)| !is_over_city));
        for (part, then_city) in [(under, true), (over, false)] {
            for ((.., cover), piece) in part {
                piece.sheet.fill(piece.shape(), self.window, |span| self.covers[span.cells].fill(*cover));
            }
            if then_city {
                self.find_towns();
            }
        }
    }

    fn find_towns(&mut self) {
        let (window, side) = (self.window, self.window.side as usize);
        let run = if self.is_near() { DISTRICT_STEP as usize } else { 1 };
        for sheet in &self.sheets {
            let [xs, zs] = sheet.own_cells(window);
            for (x, z) in xs.step_by(run).flat_map(|x| zs.clone().step_by(run).map(move |z| (x, z))) {
                let spot = window.corner + IVec2::new(x, z) * window.step - sheet.square.corner();
                if sheet.tile.district(spot.as_vec2() / sheet.size()).density > TOWN_DENSITY {
                    for row in self.covers[x as usize * side + z as usize..].chunks_mut(side).take(run) {
                        row[..run].fill(Cover::Yard);
                    }
                }
            }
        }
    }

    pub(super) fn lay_ground(&mut self) {
        let shores = self.shape_shores();
        let mut ground = std::mem::take(&mut self.planes.ground);
        let cells = ground.cells_mut(self.window);
        for row in self.window.rows(usize::from(self.is_near())) {
            row.for_each(|cell| cells[cell] = self.ground_at(cell, &shores));
        }
        if self.is_near() && !shores.is_unused() {
            self.seal_waters(cells);
        }
        self.planes.ground = ground;
    }

    #[inline]
    fn ground_at(&self, cell: usize, shores: &Plane<u8>) -> Ground {
        let (lane, style) = (self.lanes[cell], self.style);
        let roll = || hash(self.seed, self.window.spot(cell));
        let dry = |height: f32, surface: Role, soil: Role| {
            let pick = |role| style.pick(role, || (roll() >> 32) as u32);
            Ground {
                top: rounded(height),
                water: DRY,
                surface: pick(surface),
                soil: pick(soil),
                ..Ground::default()
            }
        };
        if let Some(building) = self.planes.rooms[0].get(cell).building(&self.planes.buildings) {
            return dry(building.base.into(), Role::Foundation, Role::Foundation);
        } else if lane.zone > Zone::Shoulder {
            let (top, topping) = lane.top_and_slab(style);
            return Ground { top, topping, ..dry(0.0, lane.surface, Role::Rock) };
        } else if self.levels[cell] != DRY {
            return self.water_at(cell, shores.get(cell));
        }
        let (cover, natural) = (self.covers[cell], self.heights[cell]);
        let height =
            if lane.zone == Zone::Shoulder { lerp(lane.height, natural, lane.distance) } else { natural };
        let is_near = self.is_near();
        match cover {
            Cover::Pitch | Cover::Court
                if is_near && self.window.beside(cell).iter().any(|&near| self.covers[near] != cover) =>
            {
                dry(height, Role::PitchLine, Role::Soil)
            }
            _ if cover != Cover::Ice && self.is_cliff(cell) => dry(height, Role::Rock, Role::Rock),
            Cover::Meadow | Cover::Wetland | Cover::Scrub if is_near && chance(roll()) < PLANT_CHANCE => {
                let topping = style.pick(Role::Plants, || (roll() >> 32) as u32);
                Ground { topping, ..dry(height, roles_of(cover).0, Role::Soil) }
            }
            _ => dry(height, roles_of(cover).0, roles_of(cover).1),
        }
    }

    #[inline]
    pub(super) fn is_cliff(&self, cell: usize) -> bool {
        if self.reader.is_flat() || !self.is_near() {
            return false;
        }
        let [west, east, north, south] = self.window.beside(cell).map(|near| self.heights[near]);
        (east - west) * (east - west) + (south - north) * (south - north) > 4.0 * CLIFF_SLOPE * CLIFF_SLOPE
    }
}

/// The surface, and what lies under it.
#[inline]
fn roles_of(cover: Cover) -> (Role, Role) {
    match cover {
        Cover::Bare | Cover::Residential | Cover::Yard => (Role::Land, Role::Soil),
        Cover::City | Cover::Commercial => (Role::City, Role::Rock),
        Cover::Industrial => (Role::Industry, Role::Rock),
        Cover::Farmland => (Role::Farmland, Role::Soil),
        Cover::Meadow | Cover::Park | Cover::Orchard | Cover::Lawn | Cover::Scrub => {
            (Role::Grass, Role::Soil)
        }
        Cover::Forest => (Role::Forest, Role::Soil),
        Cover::Wetland => (Role::Wetland, Role::Soil),
        Cover::Rock => (Role::Rock, Role::Rock),
        Cover::Ice => (Role::Snow, Role::Snow),
        Cover::Sand => (Role::Sand, Role::Sand),
        Cover::Plaza => (Role::Pavement, Role::Rock),
        Cover::Parking => (Role::Parking, Role::Rock),
        Cover::Playground => (Role::Playground, Role::Soil),
        Cover::Pitch => (Role::Pitch, Role::Soil),
        Cover::Court => (Role::Court, Role::Soil),
        Cover::Pier => (Role::Pier, Role::Rock),
    }
}
