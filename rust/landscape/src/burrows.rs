//! The shapes of cave systems and overhangs, as chains of hollows.
//!
//! Each system is finite, so an entrance lays open that one and those it meets, and not the whole underground.

use std::ops::Range;

use fastrand::Rng;
use glam::{IVec2, IVec3, Vec2, Vec3};

use crate::math::{heading, lerp, round, square};

/// No hollow reaches further than this from the start of its system, in x or z.
pub const REACH: i32 = 112;
const LARGEST_RADIUS: f32 = 14.0;
const STRIDE: f32 = 2.0;

/// An ellipsoid with a flattened floor.
#[derive(Clone, Copy)]
pub struct Hollow {
    /// From the start of its system.
    pub centre: Vec3,
    pub radius: f32,
    pub half_height: f32,
    /// Whether it may break through the surface.
    pub opens: bool,
}

impl Hollow {
    /// The ys that it takes at an x and z, in the frame of its centre. `wall` is a noise that roughens it.
    #[inline(always)]
    pub fn span_at(&self, at: Vec2, wall: f32) -> Option<Range<i32>> {
        let Self { centre, radius, half_height, .. } = *self;
        let room = 1.0 - at.distance_squared(Vec2::new(centre.x, centre.z)) / square(radius + 0.8 * wall);
        (room > 0.0).then(|| {
            let half = half_height * room.sqrt();
            round(centre.y - half.min(0.6 * half_height))..round(centre.y + half * (1.0 + 0.3 * wall))
        })
    }
}

pub struct Burrow {
    pub start: IVec3,
    pub hollows: Vec<Hollow>,
    /// The corners of a box in x and z around all of it.
    pub bounds: [IVec2; 2],
}

struct Worm {
    at: Vec3,
    turns: f32,
    /// Rise over run, and the one that it tends to.
    pitch: f32,
    usual_pitch: f32,
    steps: u32,
    open_steps: u32,
}

impl Burrow {
    /// Tunnels and chambers. With an `entrance`, it starts in the open and heads that way, in turns, and down.
    pub fn system(start: IVec3, entrance: Option<f32>, size: f32, rng: &mut Rng) -> Self {
        let turns = rng.f32();
        let worm = |turns, usual_pitch, open_steps| Worm {
            at: Vec3::ZERO,
            turns,
            pitch: usual_pitch,
            usual_pitch,
            steps: 70,
            open_steps,
        };
        let mut worms = match entrance {
            Some(turns) => vec![Worm { steps: 100, ..worm(turns, -0.3, 8) }],
            None => vec![worm(turns, -0.1, 0), worm(turns + 0.5, 0.1, 0)],
        };
        let mut hollows = Vec::new();
        while let Some(mut worm) = worms.pop() {
            let (mut bend, mut radius) = (0.0, 2.9);
            for step in 0..worm.steps {
                let opens = step < worm.open_steps;
                let mut sway = |by: f32| if opens { 0.0 } else { by * (2.0 * rng.f32() - 1.0) };
                bend = 0.8 * bend + sway(0.02);
                worm.pitch = lerp(worm.pitch, worm.usual_pitch, 0.1) + sway(0.13);
                radius = (lerp(radius, 2.7, 0.08) + sway(0.55)).max(1.8);
                worm.turns += bend;
                let way = heading(worm.turns);
                worm.at += Vec3::new(way.x, worm.pitch, way.y) * STRIDE * size.min(1.0);
                if worm.at.x.abs().max(worm.at.z.abs()) > REACH as f32 - 1.5 * LARGEST_RADIUS {
                    break;
                }
                let hollow = |centre, radius: f32, squat: f32| {
                    let radius = (radius * size).min(LARGEST_RADIUS);
                    Hollow { centre, radius, half_height: radius * squat, opens }
                };
                hollows.push(hollow(worm.at, radius, 1.0));
                match rng.u32(0..100) {
                    _ if step < 2 * worm.open_steps => {}
                    0 => hollows.extend((0..4).map(|_| {
                        let aside = Vec3::new(rng.f32() - 0.5, 0.3 * rng.f32(), rng.f32() - 0.5) * 9.0;
                        hollow(worm.at + aside, lerp(5.0, 10.0, rng.f32()), 0.7)
                    })),
                    1..=3 if worm.steps >= 30 => {
                        let turns = worm.turns + if rng.bool() { 0.22 } else { -0.22 };
                        let usual_pitch = 0.7 * rng.f32() - 0.4;
                        worms.push(Worm {
                            turns,
                            usual_pitch,
                            steps: worm.steps * 2 / 5,
                            open_steps: 0,
                            ..worm
                        });
                    }
                    _ => {}
                }
            }
        }
        Self::of(start, hollows)
    }

    /// A wide, low notch in a slope that rises towards `uphill`, in turns. The rock above it is left hanging.
    pub fn overhang(start: IVec3, uphill: f32, rng: &mut Rng) -> Self {
        let inwards = heading(uphill);
        let hollow = |side: f32| {
            let at: Vec2 = inwards * (5.0 - side.abs()) + inwards.perp() * 4.0 * side;
            Hollow {
                centre: Vec3::new(at.x, 1.0, at.y),
                radius: lerp(5.5, 7.5, rng.f32()),
                half_height: 3.4,
                opens: true,
            }
        };
        Self::of(start, [-1.0, 0.0, 1.0].map(hollow).into())
    }

    fn of(start: IVec3, hollows: Vec<Hollow>) -> Self {
        let middle = IVec2::new(start.x, start.z);
        let grown = |[low, high]: [IVec2; 2], hollow: &Hollow| {
            let (at, reach) =
                (middle + Vec2::new(hollow.centre.x, hollow.centre.z).as_ivec2(), hollow.radius as i32 + 3);
            [low.min(at - reach), high.max(at + reach)]
        };
        Self { start, bounds: hollows.iter().fold([middle; 2], grown), hollows }
    }
}
