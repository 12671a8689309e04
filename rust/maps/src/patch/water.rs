//! Seas, lakes and rivers, which lie flat and stay in their beds.

use glam::IVec2;
use strata_voxel::AIR;

use super::lanes::Zone;
use super::levels::{Levels, REACH};
use super::ways::for_each_stretch;
use super::{DRY, Draft, Ground, rounded};
use crate::atlas::Piece;
use crate::features::{Cover, Kind, Water, lerp};
use crate::raster::Plane;
use crate::style::Role;

/// Between two tiles of one lake, a step of up to so many voxels is left open.
const MAX_OPEN_STEP: i16 = 3;
/// In half voxels: how far the land is eased down to the shore, and how far out the bed is deepest.
const BANK: u8 = 14;
const SHELF: u8 = 14;
pub const MAX_DEPTH: i16 = 5;
const POOL_DEPTH: i16 = 2;

impl Draft<'_> {
    pub(super) fn draw_waters(&mut self) {
        let window = self.window;
        for (metres, piece) in
            self.select(|kind| if let Kind::Stream { metres } = kind { Some(metres) } else { None })
        {
            let radius = (0.5 * metres * piece.sheet.voxels_per_metre).max(0.75);
            if 4.0 * radius < window.step as f32 {
                continue;
            }
            let (radius, sunk) =
                (radius.max(0.5 * window.step as f32), if self.reader.is_flat() { 0.0 } else { 1.0 });
            for_each_stretch(&mut self.reader, &piece, window, radius, |stretch| {
                window.stroke(stretch.ends, radius, |touch| {
                    let (level, old) =
                        (rounded(stretch.ground(touch.share) - sunk), &mut self.levels[touch.cell]);
                    *old = if *old == DRY { level } else { level.min(*old) };
                });
            });
        }
        let mut waters = self.select(|kind| if let Kind::Water(water) = kind { Some(water) } else { None });
        // The sea comes after the rivers that run into it, and pools last.
        waters.sort_by_key(|&(water, _)| (water == Water::Pool, std::cmp::Reverse(water)));
        waters.into_iter().for_each(|(water, piece)| self.draw_water(water, &piece));
    }

    fn draw_water(&mut self, water: Water, piece: &Piece) {
        let (window, mut spans) = (self.window, Vec::new());
        piece.sheet.fill(piece.shape(), window, |span| spans.push(span.cells));
        if spans.is_empty() {
            return;
        }
        let Levels { low, high, is_vast_lake } = Levels::of(&mut self.reader, water, piece, window.step <= 8);
        let mut reaches: Vec<(IVec2, i16)> = Vec::new();
        for cells in spans {
            self.waters[cells.clone()].fill(water);
            self.levels[cells.clone()].fill(low);
            if is_vast_lake || !self.vast_lakes.is_unused() {
                self.vast_lakes.cells_mut(window)[cells.clone()].fill(is_vast_lake);
            }
            for cell in cells.filter(|_| low < high) {
                let corner = window.spot(cell) & -REACH;
                let known = reaches.iter().rfind(|(at, _)| *at == corner).map(|&(_, level)| level);
                self.levels[cell] = known.unwrap_or_else(|| {
                    let point = |index: i32| {
                        (corner + IVec2::new(index / 4, index % 4) * (REACH / 4) + REACH / 8).as_dvec2()
                    };
                    let lowest =
                        (0..16).map(|index| self.reader.ground(point(index))).fold(f32::MAX, f32::min);
                    reaches.push_mut((corner, rounded(lowest).clamp(low, high))).1
                });
            }
        }
    }

    /// Takes the water from under what is built in it, and eases the land down to the rest. Gives how far each wet
    /// cell is from the shore.
    pub(super) fn shape_shores(&mut self) -> Plane<u8> {
        let (window, mut shores) = (self.window, Plane::default());
        if self.levels.iter().all(|&level| level == DRY) {
            return shores;
        }
        if self.is_near() && !self.reader.is_flat() {
            let mut distances: Vec<_> =
                self.levels.iter().map(|&level| if level == DRY { BANK } else { 0 }).collect();
            let mut nearest = self.levels.clone();
            window.spread(&mut distances, |from, to| {
                nearest[to] = nearest[from];
                true
            });
            for ((height, distance), level) in self.heights.iter_mut().zip(distances).zip(nearest) {
                if distance < BANK {
                    *height = lerp(level.into(), *height, f32::from(distance) / f32::from(BANK));
                }
            }
        }
        let (is_near, distances) = (self.is_near(), shores.cells_mut(window));
        for (cell, level) in self.levels.iter_mut().enumerate().filter(|(_, level)| **level != DRY) {
            let is_built_on = self.lanes[cell].zone > Zone::Shoulder
                || self.covers[cell] == Cover::Pier
                || !self.planes.rooms[0].get(cell).is_outside();
            if is_built_on {
                (self.heights[cell], *level) = (f32::from(*level), DRY);
            } else {
                distances[cell] = SHELF;
            }
        }
        if is_near {
            window.spread(distances, |_, _| true);
        }
        shores
    }

    pub(super) fn water_at(&self, cell: usize, shore: u8) -> Ground {
        let (depth, bed) = match self.waters[cell] {
            Water::Pool => (POOL_DEPTH, Role::Pool),
            _ => (1 + i16::from(shore.saturating_sub(2)) * (MAX_DEPTH - 1) / i16::from(SHELF - 2), Role::Bed),
        };
        let (water, surface) = (self.levels[cell], self.style.block(bed));
        Ground { top: water - depth, water, surface, soil: surface, ..Ground::default() }
    }

    fn are_one_lake(&self, upper: usize, lower: usize) -> bool {
        [upper, lower].iter().all(|&cell| self.vast_lakes.get(cell))
            && self.levels[upper] - self.levels[lower] <= MAX_OPEN_STEP
    }

    /// Raises dry land to the water beside it, and lets water fall where it lies beside other, lower water.
    pub(super) fn seal_waters(&self, cells: &mut [Ground]) {
        for cell in self.window.rows(1).flatten().filter(|&cell| self.levels[cell] != DRY) {
            let level = self.levels[cell];
            for near in self.window.around(cell) {
                if self.levels[near] == DRY {
                    if cells[near].top < level {
                        (cells[near].top, cells[near].topping) = (level, AIR);
                    }
                    if self.waters[cell] == Water::Pool && self.planes.rooms[0].get(near).is_outside() {
                        let rim = self.style.block(Role::Pool);
                        (cells[near].surface, cells[near].soil) = (rim, rim);
                    }
                } else if self.levels[near] < level && !self.are_one_lake(cell, near) {
                    let fall = (level - self.levels[near]).min(u8::MAX.into());
                    let ground = &mut cells[cell];
                    (ground.top, ground.fall) =
                        (ground.top.min(level - fall - 1), ground.fall.max(fall as u8));
                }
            }
        }
    }
}
