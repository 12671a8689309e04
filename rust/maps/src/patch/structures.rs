//! Bridges and tunnels. Tiles give no heights for them, so each runs straight between the places where it meets the
//! ground, and rises or dips from there as far as it must.

use strata_voxel::{AIR, BlockId};

use super::lanes::{Lane, Zone, along, is_on_line};
use super::water::MAX_DEPTH;
use super::ways::for_each_stretch;
use super::{DRY, Draft};
use crate::atlas::{Piece, Reader};
use crate::features::{Level, Road, lerp};
use crate::raster::Plane;
use crate::style::Role;

/// All in voxels. What is longer follows the ground, and is not traced to its ends.
const MAX_STRAIGHT: f32 = 2048.0;
const CLEARANCE: f32 = 7.0;
const BRIDGE_SLOPE: f32 = 0.3;
const PIER_SPACING: i32 = 32;
const HEADROOM: i16 = 5;
/// Of roads and of railways. Both pass under the deepest water.
const DEPTHS: [i16; 2] = [MAX_DEPTH + HEADROOM + 2, MAX_DEPTH + 2 * HEADROOM + 4];
const TUNNEL_SLOPE: f32 = 0.5;
/// A shorter tunnel is a passage through a building or a bank, and does not dip.
const MAX_PASSAGE: f32 = 64.0;
const LIGHT_SPACING: i32 = 16;

/// There is none where `surface` is air. Heights are the y just above what they measure.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Deck {
    /// Reaches the ground at a pier.
    pub bottom: i16,
    pub top: i16,
    pub surface: BlockId,
    /// A slab or a parapet.
    pub topping: BlockId,
}

/// There is none where `surface` is air.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Bore {
    pub floor: i16,
    pub ceiling: i16,
    pub surface: BlockId,
    pub topping: BlockId,
    pub is_lit: bool,
}

/// The bridges, the road tunnels and the railway tunnels. A marked cell has a pier or a light.
pub type Structures = [Plane<(Lane, bool)>; 3];

/// How a piece of a bridge or a tunnel lies between its landings.
struct Course {
    /// From the piece's start, backwards and forwards. Infinite where there is none in reach.
    distances: [f32; 2],
    /// The ground at both landings, if it runs straight.
    grounds: Option<[f32; 2]>,
    /// How far a bridge rises above that.
    lift: f32,
}

impl Course {
    fn trace(reader: &mut Reader, piece: &Piece) -> Self {
        let ramp = f32::from(DEPTHS[1]) / TUNNEL_SLOPE;
        let limit = if reader.is_flat() { ramp.max(MAX_PASSAGE) } else { MAX_STRAIGHT };
        let landings = [false, true].map(|is_last| reader.landing(piece, is_last, limit));
        let [back, on] = landings.map(|landing| landing.map_or(f32::INFINITY, |landing| landing.distance));
        let mut course = Self { distances: [back, piece.length() + on], grounds: None, lift: CLEARANCE };
        if let [Some(first), Some(last)] = landings
            && course.length() < MAX_STRAIGHT
        {
            let [from, middle, to] =
                [first.at, first.at.midpoint(last.at), last.at].map(|at| reader.ground(at));
            course.grounds = Some([from, to]);
            course.lift = (middle + CLEARANCE - from.midpoint(to)).clamp(0.0, CLEARANCE);
        }
        course
    }

    fn length(&self) -> f32 {
        self.distances[0] + self.distances[1]
    }

    /// To the nearer landing.
    #[inline]
    fn distance_out(&self, travelled: f32) -> f32 {
        (self.distances[0] + travelled).min(self.distances[1] - travelled)
    }

    /// `depth` is that of a tunnel, and `None` for a bridge.
    #[inline]
    fn height(&self, travelled: f32, ground: f32, depth: Option<i16>) -> f32 {
        let (behind, out) = (self.distances[0] + travelled, self.distance_out(travelled));
        let straight = self.grounds.map_or(ground, |[from, to]| lerp(from, to, behind / self.length()));
        match depth {
            None => (straight + self.lift.min(BRIDGE_SLOPE * out)).max(ground),
            Some(_) if self.length() < MAX_PASSAGE => straight,
            Some(depth) => (ground - f32::from(depth)).max(straight - TUNNEL_SLOPE * out).min(straight),
        }
    }
}

impl Draft<'_> {
    pub(super) fn draw_structures(&mut self) -> Structures {
        let (window, mut planes) = (self.window, Structures::default());
        let tunnels = if self.is_near() { self.ways_at(Level::Tunnel) } else { Vec::new() };
        let tunnels = tunnels.into_iter().map(|way| (if way.0 == Road::Railway { 2 } else { 1 }, way));
        for (plane, (_, profile, piece)) in
            self.ways_at(Level::Bridge).into_iter().map(|way| (0, way)).chain(tunnels)
        {
            let (course, depth) =
                (Course::trace(&mut self.reader, &piece), DEPTHS.get(usize::wrapping_sub(plane, 1)));
            for_each_stretch(&mut self.reader, &piece, window, profile.paved, |stretch| {
                let (cells, heading) = (planes[plane].cells_mut(window), stretch.heading);
                window.stroke(stretch.ends, profile.paved, |touch| {
                    let travelled = stretch.travelled(touch.share);
                    // A round end would lay its pavement across the street that goes on.
                    if course.distance_out(travelled) < 0.01 {
                        return;
                    }
                    let height = course.height(travelled, stretch.ground(touch.share), depth.copied());
                    let (lane, is_marked) = &mut cells[touch.cell];
                    profile.paint(lane, &touch, heading, height);
                    *is_marked |= match depth {
                        None => {
                            along(&touch, heading) & (PIER_SPACING - 1) < 2
                                && touch.distance < 0.7 * profile.paved
                        }
                        Some(_) => {
                            along(&touch, heading) & (LIGHT_SPACING - 1) == 0
                                && is_on_line(touch.distance, 0.0, heading)
                        }
                    };
                });
            });
        }
        planes
    }

    pub(super) fn build_structures(&mut self, [bridges, tunnels @ ..]: &Structures) {
        let (window, inset) = (self.window, if self.is_near() { 2 } else { 0 });
        let used = |plane: &'_ Plane<(Lane, bool)>| {
            let cells = window.rows(inset).filter(|_| !plane.is_unused()).flatten();
            cells.filter(|&cell| plane.get(cell).0.zone != Zone::None).collect::<Vec<_>>()
        };
        for cell in used(bridges) {
            self.planes.decks.cells_mut(window)[cell] = self.deck_at(cell, bridges);
        }
        for (index, plane) in tunnels.iter().enumerate() {
            for cell in used(plane) {
                self.planes.bores[index].cells_mut(window)[cell] = self.bore_at(cell, plane.get(cell));
            }
        }
    }

    fn deck_at(&self, cell: usize, bridges: &Plane<(Lane, bool)>) -> Deck {
        let ((mut lane, has_pier), ground) = (bridges.get(cell), self.planes.ground.get(cell));
        let below = ground.top.max(ground.water);
        lane.height = lane.height.max(f32::from(below) + f32::from(ground.water != DRY));
        let (top, slab) = lane.top_and_slab(self.style);
        let is_rim = || {
            let drops = |near: usize| {
                let land = self.planes.ground.get(near);
                bridges.get(near).0.zone == Zone::None && (land.water != DRY || land.top + 2 < top)
            };
            self.is_near() && self.window.beside(cell).into_iter().any(drops)
        };
        let stands = has_pier && self.lanes[cell].zone <= Zone::Shoulder && top > below + 3;
        Deck {
            bottom: if stands { ground.top } else { (top - 2).max(below).min(top - 1) },
            top,
            surface: self.style.block(lane.surface),
            topping: if is_rim() { self.style.block(Role::Bridge) } else { slab },
        }
    }

    fn bore_at(&self, cell: usize, (lane, has_light): (Lane, bool)) -> Bore {
        let (floor, topping) = lane.top_and_slab(self.style);
        let land =
            self.window.around(cell).into_iter().chain([cell]).map(|near| self.planes.ground.get(near));
        let under_water = land.filter(|land| land.water != DRY).map(|land| land.top - 1).min();
        let ceiling = (floor + HEADROOM).min(under_water.unwrap_or(i16::MAX));
        let (surface, is_lit) =
            (self.style.block(lane.surface), has_light && ceiling + 1 < self.planes.ground.get(cell).top);
        match ceiling - floor {
            3.. => Bore { floor, ceiling, surface, topping, is_lit },
            _ => Bore { floor: ceiling - 3, ceiling, surface, topping: AIR, is_lit },
        }
    }
}
