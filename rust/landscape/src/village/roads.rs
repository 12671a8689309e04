//! The square, and roads that wind away from it along the gentlest ground.

use glam::{IVec2, Vec2};
use strata_voxel::AIR;

use super::Village;
use super::bridge::Bridge;
use super::grounds::{Patch, Use, places_in};
use crate::math::{heading, round};

pub const SQUARE_RADIUS: i32 = 10;
/// Rise over run. Half a voxel at a time can be walked.
const STEEPEST: f32 = 0.2;
/// A road ends where it would lie this far above or below the land.
const DEEPEST_CUTTING: f32 = 3.0;
/// Roads are paved this far from the centre, and are lanes beyond.
const PAVED: f32 = 40.0;

/// One voxel's length of road.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub at: Vec2,
    /// In turns.
    pub course: f32,
    pub height: f32,
}

pub fn place_of(point: Vec2) -> IVec2 {
    IVec2::new(round(point.x), round(point.y))
}

impl Village<'_> {
    /// Returns its level, if there is room.
    pub(super) fn lay_square(&mut self) -> Option<i32> {
        let corner = IVec2::splat(SQUARE_RADIUS);
        let level = round(self.mean_height(IVec2::ZERO, SQUARE_RADIUS));
        self.grounds.is_free(-corner, corner).then_some(())?;
        let [paving, masonry] = ["paving", "masonry"].map(|role| self.palette.first(role));
        for place in places_in(-corner, corner) {
            let distance = place.as_vec2().length();
            if distance < SQUARE_RADIUS as f32 + 0.4 {
                let top = if (3.5..4.6).contains(&distance) { masonry } else { paving };
                let patch = self.grounds.at_mut(place);
                *patch = Patch { level, top, usage: Use::Road, ..*patch };
            }
        }
        Some(level)
    }

    fn mean_height(&self, place: IVec2, reach: i32) -> f32 {
        let sum: i32 =
            places_in(place - reach, place + reach).map(|near| self.grounds.at(near).natural).sum();
        sum as f32 / ((2 * reach + 1) * (2 * reach + 1)) as f32
    }

    pub(super) fn lay_roads(&mut self, level: i32) -> Vec<Vec<Stretch>> {
        let (count, first, mut roads) = (self.rng.u32(3..=4), self.rng.f32(), Vec::new());
        for index in 0..count {
            let course = first + (index as f32 + 0.2 * self.rng.f32()) / count as f32;
            let start =
                Stretch { at: heading(course) * (SQUARE_RADIUS - 1) as f32, course, height: level as f32 };
            roads.push(self.lay_road(start, 2.0));
        }
        for index in 0..roads.len() {
            let mut side = if self.rng.bool() { 0.25 } else { -0.25 };
            for along in (self.rng.u32(22..30) as usize..roads[index].len().saturating_sub(12)).step_by(26) {
                let fork: Stretch = roads[index][along];
                let lane = self.lay_road(Stretch { course: fork.course + side, ..fork }, 1.5);
                roads.push(lane);
                side = -side;
            }
        }
        roads
    }

    fn lay_road(&mut self, start: Stretch, half_width: f32) -> Vec<Stretch> {
        let (road, bridge) = self.trace(start);
        if road.len() < 12 {
            return Vec::new();
        }
        let mut near: Vec<_> = (road.iter())
            .flat_map(|stretch| {
                let places = places_in(place_of(stretch.at) - 2, place_of(stretch.at) + 2);
                places.map(move |place| (place.as_vec2().distance(stretch.at), place, stretch.height))
            })
            .filter(|(distance, ..)| *distance < half_width)
            .collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (distance, place, height) in near {
            let is_paved = place.as_vec2().length() + 14.0 * self.rng.f32() + 6.0 * distance < PAVED + 14.0;
            let [top, step] =
                if is_paved && half_width > 1.5 { ["paving", "step"] } else { ["lane", "lane_step"] }
                    .map(|role| self.palette.first(role));
            let (patch, halves) = (self.grounds.at_mut(place), round(2.0 * height));
            if patch.usage == Use::Free {
                let above = if halves & 1 == 1 { step } else { AIR };
                *patch = Patch { level: halves >> 1, top, above, usage: Use::Road, ..*patch };
            }
        }
        if let Some(bridge) = bridge {
            self.build_bridge(&bridge);
        }
        road
    }

    fn trace(&mut self, start: Stretch) -> (Vec<Stretch>, Option<Bridge>) {
        let mut bridge = None;
        let (mut road, mut last, mut bend) = (vec![start], start, 0.0);
        while last.at.length() < self.reach && (road.len() as f32) < self.reach {
            if bridge.is_none() && road.len() > 4 {
                bridge = self.find_bridge(last);
                road.extend(bridge.iter().flat_map(Bridge::stretches));
                last = road[road.len() - 1];
            }
            bend = 0.92 * bend + 0.004 * (self.rng.f32() - 0.5);
            let cost = |swerve: f32| {
                let course = last.course + bend + swerve;
                let ahead = place_of(last.at + 9.0 * heading(course + 6.0 * swerve));
                // It heads straight for a river, which it may cross.
                let is_barred = self.grounds.at(ahead).usage == Use::Barred;
                let barred = if is_barred && bridge.is_some() { 9.0 } else { 0.0 };
                let climb = (self.mean_height(ahead, 2) - last.height).abs() * f32::from(!is_barred);
                (climb + barred + 30.0 * swerve.abs() + 9.0 * (course - start.course).abs(), course)
            };
            let (_, course) =
                [-0.01, 0.01].map(cost).into_iter().fold(cost(0.0), |a, b| if b.0 < a.0 { b } else { a });
            let at = last.at + heading(course);
            let land = self.mean_height(place_of(at), 4);
            // Level where it leaves the square or another road, and on whole voxels where the land allows.
            let rise = if road.len() < 4 {
                0.0
            } else {
                (round(land) as f32 - last.height).clamp(-STEEPEST, STEEPEST)
            };
            last = Stretch { at, course, height: last.height + rise };
            let usages = |place: IVec2, reach| {
                places_in(place - reach, place + reach).map(|near| self.grounds.at(near).usage)
            };
            let is_barred = usages(place_of(at), 2).any(|usage| usage == Use::Barred);
            let meets_road = road.len() > 10
                && usages(place_of(at + 3.0 * heading(course)), 5).any(|usage| usage == Use::Road);
            if is_barred || meets_road || (land - last.height).abs() > DEEPEST_CUTTING {
                break;
            }
            road.push(last);
        }
        (road, bridge)
    }
}
