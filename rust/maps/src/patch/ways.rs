//! Roads, paths and railways on the ground, which follow it along their length and are level across.

use glam::{DVec2, Vec2};

use super::Draft;
use super::lanes::Profile;
use crate::atlas::{Piece, Reader};
use crate::features::{Kind, Level, lerp};
use crate::raster::Window;

/// Voxels between the points at which a line takes the height of the ground.
const STRETCH: f64 = 12.0;
/// Keeps a line from running exactly between two rows of cells.
const NUDGE: DVec2 = DVec2::new(0.013, 0.029);

/// A straight part of a line.
pub struct Stretch {
    pub ends: [DVec2; 2],
    pub heading: Vec2,
    grounds: [f32; 2],
    /// From the start of the line, in voxels.
    travelled: [f32; 2],
}

impl Stretch {
    #[inline]
    pub fn ground(&self, share: f32) -> f32 {
        lerp(self.grounds[0], self.grounds[1], share)
    }

    #[inline]
    pub fn travelled(&self, share: f32) -> f32 {
        lerp(self.travelled[0], self.travelled[1], share)
    }
}

/// Those that come within `reach` of the window.
pub fn for_each_stretch(
    reader: &mut Reader,
    piece: &Piece,
    window: Window,
    reach: f32,
    mut visit: impl FnMut(&Stretch),
) {
    let (middle, half) = (window.middle(), f64::from(window.width()) / 2.0 + f64::from(reach));
    let mut travelled = 0.0;
    for ends in piece.outline().array_windows::<2>() {
        let [from, to] = ends.map(|point| piece.sheet.place(point) + NUDGE);
        let (run, length, before) = (to - from, from.distance(to), travelled);
        travelled += length;
        if length == 0.0 || (from.min(to) - middle).max(middle - from.max(to)).max_element() > half {
            continue;
        }
        let longest = STRETCH * f64::from(window.step);
        let count = if reader.is_flat() { 1.0 } else { (length / longest).ceil() };
        let [first, last] = [-1.5 * half, 1.5 * half].map(|ahead| {
            (((middle - from).dot(run) / length + ahead) / length * count).clamp(0.0, count - 1.0) as i64
        });
        for index in first..=last {
            let shares = [index, index + 1].map(|index| index as f64 / count);
            let ends = shares.map(|share| from + run * share);
            visit(&Stretch {
                ends,
                heading: (run / length).as_vec2(),
                grounds: ends.map(|end| reader.ground(end)),
                travelled: shares.map(|share| (before + length * share) as f32),
            });
        }
    }
}

impl Draft<'_> {
    /// With their profiles, in the order of drawing.
    pub(super) fn ways_at(&self, level: Level) -> Vec<(crate::features::Road, Profile, Piece)> {
        let mut ways = self.select(|kind| if let Kind::Way(way) = kind { Some(way) } else { None });
        ways.retain(|(way, _)| way.level == level);
        ways.sort_by_key(|(way, _)| way.road);
        let with_profile = |(way, piece): (_, Piece)| {
            let profile = Profile::of(way, &piece.sheet, &self.style.settings);
            let profile = if self.is_near() { profile } else { profile.seen_from_afar(self.window.step)? };
            Some((way.road, profile, piece))
        };
        ways.into_iter().filter_map(with_profile).collect()
    }

    pub(super) fn draw_ways(&mut self) {
        let (window, has_shoulders) = (self.window, self.is_near() && !self.reader.is_flat());
        for (_, profile, piece) in self.ways_at(Level::Ground) {
            let radius = if has_shoulders { profile.reach() } else { profile.paved };
            for_each_stretch(&mut self.reader, &piece, window, radius, |stretch| {
                window.stroke(stretch.ends, radius, |touch| {
                    profile.paint(
                        &mut self.lanes[touch.cell],
                        &touch,
                        stretch.heading,
                        stretch.ground(touch.share),
                    );
                });
            });
        }
    }
}
