//! What the rivers and lakes near a point make of its ground. Heights count from sea level.

use glam::Vec2;

use super::capsule::Capsule;
use crate::math::{ease, floor, lerp, round, sine, square};

/// How far from water the ground is shaped by it.
pub const BANK_REACH: f32 = 28.0;
/// The least radius of a river, in steps between samples. More than half, because the warp narrows it in places.
pub const WIDENING: f32 = 0.75;
/// The same in the gorge of a fall.
const GORGE_REACH: f32 = 6.5;
/// Dry ground this near to water is at least as high. It covers a diagonal step, however the warp stretches it.
const GUARD: f32 = 2.7;
/// How steeply the rock beside a fall may drop.
const BUTTRESS_SLOPE: f32 = 1.7;
/// The height of the rocks that stand out of a gorge's walls.
const OUTCROPS: f32 = 3.2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Shaped {
    /// Before rounding.
    pub height: f32,
    pub ground: i32,
    /// Of the water on it, if that is above `ground`.
    pub level: i32,
    /// The least ground that holds the water nearby.
    pub guard: i32,
    pub flow: Vec2,
    /// To the nearest river or lake, up to [`BANK_REACH`].
    pub gap: f32,
    /// The floor and the roof of a cave behind a fall.
    pub cave: [i32; 2],
}

impl Shaped {
    pub fn untouched(height: f32) -> Self {
        Self { height, ground: round(height), gap: BANK_REACH, ..Self::default() }
    }

    pub fn is_wet(&self) -> bool {
        self.level > self.ground
    }
}

#[derive(Clone, Copy)]
pub struct Point {
    pub at: Vec2,
    /// The height if there were no river.
    pub terrain: f32,
    /// A noise in -1 to 1 that changes within a few voxels.
    pub grain: f32,
    /// One that changes within a few dozen.
    pub spurs: f32,
    /// How far apart the samples are. Rivers that matter at that scale are widened, so that they do not break up.
    pub step: f32,
}

#[inline(always)]
pub fn shape<'a>(point: Point, capsules: impl Iterator<Item = &'a Capsule>) -> Shaped {
    let mut shaped = Shaped::untouched(point.terrain);
    let (mut weights, mut weighted_levels, mut gorge, mut buttress) = (1e-20, 0.0, 0.0, f32::MIN);
    let (mut owner, mut least_cost, mut depth, mut is_in_lake) = (None, f32::MAX, 0.0f32, false);
    let mut pool = i32::MAX;
    for capsule in capsules {
        let (nearest, radius) = capsule.nearest(point.at);
        // A stream that is too narrow to be widened would show as specks.
        if point.step > (14.0 * radius).max(1.0) {
            continue;
        }
        let radius = radius.max((WIDENING * point.step).min(radius + BANK_REACH));
        let distance = nearest.distance(point.at);
        let gap = distance - radius;
        if gap >= BANK_REACH {
            continue;
        }
        shaped.gap = shaped.gap.min(gap);
        let (level, ashore) = (f32::from(capsule.level), gap.max(0.0));
        let weight = square((BANK_REACH - ashore) / square(ashore + 2.0));
        (weights, weighted_levels) = (weights + weight, weighted_levels + weight * level);
        gorge += weight * f32::from(capsule.gorge);
        // A lip curves downstream at the banks, which takes it a little outside its capsule.
        let slack = (0.1 * radius).min(1.0);
        if capsule.level > 0 {
            buttress = buttress
                .max(level - BUTTRESS_SLOPE * (1.0 + 0.5 * point.grain) * (gap - GUARD - slack).max(0.0));
        }
        if gap < GUARD + slack {
            shaped.guard = shaped.guard.max(capsule.level.into());
        }
        if gap < slack {
            let across = square(distance / radius).min(1.0);
            let bow = if capsule.drop > 0 { (1.5 / radius).min(0.16) * across } else { 0.0 };
            let cost = square(distance) * (1.0 - bow);
            if cost < least_cost {
                (owner, least_cost) = (Some(capsule), cost);
            }
            if capsule.drop > 0 && is_worn_back(capsule, point.at) {
                pool = pool.min((capsule.level - capsule.drop).into());
            }
            is_in_lake |= capsule.is_lake;
            depth =
                depth.max(if capsule.is_lake { -0.12 * gap } else { river_depth(capsule) * (1.0 - across) });
        }
        if capsule.has_cave {
            shaped.cave = cave_behind(capsule, point).unwrap_or(shaped.cave);
        }
    }

    if let Some(owner) = owner.filter(|_| shaped.gap < 0.0) {
        shaped.level = pool.min(owner.level.into());
        shaped.height = shaped.level as f32 - 1.0 - (depth * (1.0 + 0.3 * point.grain)).max(0.0);
        if is_in_lake || owner.level == 0 {
            shaped.height = shaped.height.min(point.terrain);
        }
        let is_still = is_in_lake || owner.level == 0 && point.terrain < -1.0;
        shaped.flow = if is_still { Vec2::ZERO } else { owner.direction() };
        shaped.ground = round(shaped.height);
    } else if shaped.gap < BANK_REACH {
        let level = weighted_levels / weights;
        let bank = level + (0.25 + 0.5 * point.grain + (0.13 + 0.16 * point.spurs) * shaped.gap).max(0.0);
        // Spurs and gullies, or a deep valley would look dug.
        let width = BANK_REACH * (0.8 + 0.4 * point.spurs).clamp(0.55, 1.0);
        let gorge = ease(0.0, 230.0, gorge / weights);
        let width = lerp(width, GORGE_REACH + 2.0 * point.grain, gorge);
        let height = lerp(bank, point.terrain, ease(-1.0, width, shaped.gap));
        // A river at sea level needs no banks, and must not build any out in the sea.
        let may_raise = level.clamp(0.0, 1.0);
        shaped.height = lerp(height.min(point.terrain), height, may_raise).max(buttress);
        shaped.height += OUTCROPS * gorge * ease(0.05, 0.3, point.grain) * ease(5.5, 2.5, shaped.gap);
        shaped.ground = round(shaped.height);
    }
    shaped
}

/// Whether the lip of a fall has retreated past this point, in a horseshoe with lobes. The depth of the notch depends only
/// on the way across the river, so it cuts off no water.
fn is_worn_back(capsule: &Capsule, at: Vec2) -> bool {
    let (downstream, offset, radius) = (capsule.direction(), at - capsule.ends[1], capsule.radii[1]);
    let across = offset.perp_dot(downstream);
    let lobes = 1.1 * sine(across / 9.5 + 0.37 * capsule.ends[1].x);
    let notch = (0.5 * radius - 1.2 + lobes).min(0.6 * capsule.length() + lobes);
    -offset.dot(downstream) < notch * square(1.0 - square(across / radius).min(1.0))
        && radius > 3.0
        && across.abs() < radius
}

/// In the middle, less the one voxel that all water has.
fn river_depth(capsule: &Capsule) -> f32 {
    0.3 + 0.28 * capsule.radii[0] + (0.25 * f32::from(capsule.plunge)).min(2.5)
}

/// A dome under the lip, whose floor is level with the pool.
fn cave_behind(capsule: &Capsule, point: Point) -> Option<[i32; 2]> {
    let (downstream, radius) = (capsule.direction(), capsule.radii[1]);
    let offset = point.at - (capsule.ends[1] - downstream * 3.5);
    let room = 1.0 + 0.25 * point.grain
        - square(offset.dot(downstream) / 7.5)
        - square(offset.perp_dot(downstream) / (radius + 3.0));
    let tallest = (f32::from(capsule.drop) - 3.0 - 0.3 * radius).min(7.0);
    let (pool, height) = (i32::from(capsule.level - capsule.drop), floor(tallest * room.max(0.0).sqrt()));
    (height >= 2).then_some([pool, pool + height])
}
