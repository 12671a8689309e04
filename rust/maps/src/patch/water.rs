//! Seas, lakes and rivers, which lie flat and stay in their beds.

use glam::{DVec2, IVec2, Vec2, Vec2Swizzles};
use strata_voxel::AIR;

use super::lanes::Zone;
use super::ways::for_each_stretch;
use super::{DRY, Draft, Ground, rounded};
use crate::atlas::{Piece, Reader};
use crate::features::{Cover, Kind, Water, lerp};
use crate::raster::Plane;
use crate::style::Role;

/// A lake in more tiles than this takes its level tile by tile. Elevation shows one that large as flat anyway.
const MAX_PIECES: usize = 12;
const CUTS: usize = 16;
/// Water that falls further than this, in metres, runs in level reaches of `REACH` voxels.
const MAX_FALL: f32 = 8.0;
const REACH: i32 = 64;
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
        let limit = if window.step <= 8 { MAX_PIECES } else { 1 };
        let [low, high] = levels_of(&mut self.reader, water, piece, limit);
        let mut reaches: Vec<(IVec2, i16)> = Vec::new();
        for cells in spans {
            self.waters[cells.clone()].fill(water);
            self.levels[cells.clone()].fill(low);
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
                || !self.patch.rooms[0].get(cell).is_outside();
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
        Ground { top: water - depth, water, surface, soil: surface, topping: AIR }
    }

    /// Raises dry land to the water beside it, and makes a weir where water lies beside lower water.
    pub(super) fn seal_waters(&self, cells: &mut [Ground]) {
        for cell in self.window.rows(1).flatten().filter(|&cell| self.levels[cell] != DRY) {
            let level = self.levels[cell];
            for near in self.window.around(cell) {
                if self.levels[near] == DRY {
                    if cells[near].top < level {
                        (cells[near].top, cells[near].topping) = (level, AIR);
                    }
                    if self.waters[cell] == Water::Pool && self.patch.rooms[0].get(near).is_outside() {
                        let rim = self.style.block(Role::Pool);
                        (cells[near].surface, cells[near].soil) = (rim, rim);
                    }
                } else if self.levels[near] < level {
                    let weir = self.style.block(Role::Weir);
                    cells[cell] = Ground { top: level, water: DRY, surface: weir, soil: weir, topping: AIR };
                }
            }
        }
    }
}

/// The lowest and the highest level of a body of water, which differ only where it falls steeply.
fn levels_of(reader: &mut Reader, water: Water, piece: &Piece, limit: usize) -> [i16; 2] {
    if reader.is_flat() || water == Water::Sea {
        return [0; 2];
    }
    let mut heights = Vec::new();
    let pieces = reader.whole(piece.clone(), limit);
    for piece in &pieces {
        heights.extend(points_within(piece).into_iter().map(|point| reader.ground(point)));
    }
    heights.sort_unstable_by(f32::total_cmp);
    let metre = pieces[0].sheet.voxels_per_metre;
    let [lowest, low, usual, middle, high] =
        [0, 10, 30, 60, 90].map(|percent| heights[heights.len() * percent / 100]);
    // Elevation may show a sea's floor, but it shows a lake below the sea as flat.
    let is_sea =
        water == Water::Unnamed && usual < 1.5 * metre && (usual > -15.0 * metre || middle - low > metre);
    // Coarse elevation mixes the banks into narrow water, so only a long river is taken to fall.
    let [corner, end] = piece.sheet.own_box(piece.shape());
    let is_long = pieces.len() > 1 || (end - corner).max_element() > f64::from(8 * REACH);
    match () {
        _ if is_sea => [0; 2],
        _ if is_long && middle - low > MAX_FALL * metre => [lowest, high].map(rounded),
        _ => [rounded(usual); 2],
    }
}

/// At least one, on evenly spaced cuts across the piece's longer side, so that a thin river has some too.
fn points_within(piece: &Piece) -> Vec<DVec2> {
    let (sheet, shape) = (&piece.sheet, piece.shape());
    let [low, high] = sheet.own_box(shape).map(|corner| sheet.local(corner));
    let (axis, mut points) = ((high - low).max_position(), Vec::new());
    for cut in 0..CUTS {
        let along = lerp(low[axis], high[axis], (cut as f32 + 0.5) / CUTS as f32);
        let crossings = sheet.tile.crossings(shape, axis, along);
        for ends in crossings.as_chunks::<2>().0.iter().take(CUTS) {
            let [from, to] = ends.map(|at| at.clamp(low[1 - axis], high[1 - axis]));
            for share in [0.3, 0.5, 0.7].into_iter().filter(|_| from < to) {
                let point = Vec2::new(along, lerp(from, to, share));
                points.push(sheet.place(if axis == 0 { point } else { point.yx() }));
            }
        }
    }
    if points.is_empty() { vec![sheet.place(low)] } else { points }
}
