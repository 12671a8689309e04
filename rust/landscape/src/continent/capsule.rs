//! The pieces that rivers and lakes are made of.

use glam::Vec2;

use crate::math::lerp;

/// A disc swept along a short line, from its upstream end. All of its water is at one level.
#[derive(Clone, Copy, Debug, Default)]
pub struct Capsule {
    pub ends: [Vec2; 2],
    pub radii: [f32; 2],
    /// The y just above its water, counted from sea level.
    pub level: i16,
    /// How far its water falls at the downstream end.
    pub drop: i16,
    /// How far water falls into its upstream end.
    pub plunge: i16,
    /// How closely rock walls stand beside it, out of 255.
    pub gorge: u8,
    pub is_lake: bool,
    /// Whether there is a cave behind its fall.
    pub has_cave: bool,
}

impl Capsule {
    pub fn new(ends: [Vec2; 2], radii: [f32; 2]) -> Self {
        Self { ends, radii, ..Self::default() }
    }

    /// The nearest point of the centre line, and the radius there.
    #[inline(always)]
    pub fn nearest(&self, at: Vec2) -> (Vec2, f32) {
        let axis = self.ends[1] - self.ends[0];
        let share = ((at - self.ends[0]).dot(axis) / axis.length_squared().max(1e-6)).clamp(0.0, 1.0);
        (self.ends[0] + axis * share, lerp(self.radii[0], self.radii[1], share))
    }

    /// The distance to its water; negative inside.
    pub fn gap_to(&self, at: Vec2) -> f32 {
        let (nearest, radius) = self.nearest(at);
        nearest.distance(at) - radius
    }

    /// Negative where they overlap.
    pub fn gap_between(&self, other: &Self) -> f32 {
        let straddles = |a: &Self, b: &Self| {
            let side = |end: Vec2| (a.ends[1] - a.ends[0]).perp_dot(end - a.ends[0]);
            side(b.ends[0]) * side(b.ends[1]) < 0.0
        };
        let from_ends =
            |a: &Self, b: &Self| (b.gap_to(a.ends[0]) - a.radii[0]).min(b.gap_to(a.ends[1]) - a.radii[1]);
        let gap = from_ends(self, other).min(from_ends(other, self));
        if straddles(self, other) && straddles(other, self) { gap.min(-1.0) } else { gap }
    }

    pub fn radius(&self) -> f32 {
        self.radii[0].max(self.radii[1])
    }

    pub fn length(&self) -> f32 {
        self.ends[0].distance(self.ends[1])
    }

    pub fn middle(&self) -> Vec2 {
        (self.ends[0] + self.ends[1]) * 0.5
    }

    pub fn direction(&self) -> Vec2 {
        (self.ends[1] - self.ends[0]).normalize_or_zero()
    }

    /// The corners of a box that holds everything within `margin` of its water.
    pub fn bounds(&self, margin: f32) -> [Vec2; 2] {
        let reach = self.radius() + margin;
        [self.ends[0].min(self.ends[1]) - reach, self.ends[0].max(self.ends[1]) + reach]
    }
}
