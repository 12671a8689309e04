//! The shapes of trees.

use std::collections::BTreeMap;
use std::ops::Range;

use fastrand::Rng;
use glam::{IVec3, Vec3};
use strata_voxel::{VoxelBox, VoxelPos};

use crate::biomes::PlantShape;
use crate::math::{chance, heading, lerp, round, square};

pub const MAX_HEIGHT: i32 = 96;
pub const MAX_CROWN_RADIUS: f32 = 12.0;
/// No voxel lies further from the trunk, so a tree stays within the next column.
const REACH: i32 = 15;
/// A trunk starts this far down, so that a thick one does not hang over a slope.
const ROOT_DEPTH: i32 = 2;

/// Vertical runs, counted from the voxel above the ground.
pub struct Tree {
    pub wood: Vec<([i32; 2], Range<i32>)>,
    pub leaves: Vec<([i32; 2], Range<i32>)>,
}

impl Tree {
    /// A box that holds it however it is turned, with the ground that it stands on.
    pub fn room(&self, foot: VoxelPos) -> VoxelBox {
        let reach = |([x, z], ys): &([i32; 2], Range<i32>)| {
            IVec3::new(x.abs().max(z.abs()), ys.end, x.abs().max(z.abs()))
        };
        let reach = self.wood.iter().chain(&self.leaves).map(reach).fold(IVec3::ZERO, IVec3::max);
        VoxelBox::spanning(VoxelPos(foot.0 - reach.with_y(1)), VoxelPos(foot.0 + reach))
    }

    pub fn grow(shape: PlantShape, height: i32, crown_radius: f32, seed: u64) -> Self {
        let mut sapling = Sapling { rows: BTreeMap::new(), rng: Rng::with_seed(seed), seed };
        let height = height as f32;
        match shape {
            PlantShape::Stalk => sapling.limb(Vec3::ZERO, Vec3::Y * (height - 1.0)),
            PlantShape::Round => sapling.round(height, crown_radius),
            PlantShape::Slender => sapling.slender(height, crown_radius),
            PlantShape::Conifer => sapling.conifer(height, crown_radius),
            PlantShape::Umbrella => sapling.umbrella(height, crown_radius),
            PlantShape::Palm => sapling.palm(height, crown_radius),
        }
        let runs = |bits: fn(&Row) -> u128| {
            sapling.rows.iter().flat_map(|(&at, row)| runs_in(bits(row)).map(move |ys| (at, ys))).collect()
        };
        Self { wood: runs(|row| row.wood), leaves: runs(|row| row.leaves & !row.wood) }
    }
}

fn runs_in(mut bits: u128) -> impl Iterator<Item = Range<i32>> {
    std::iter::from_fn(move || {
        let start = (bits != 0).then(|| bits.trailing_zeros())?;
        let end = start + (bits >> start).trailing_ones();
        bits &= u128::MAX << end;
        Some(start as i32 - ROOT_DEPTH..end as i32 - ROOT_DEPTH)
    })
}

#[derive(Default)]
struct Row {
    wood: u128,
    leaves: u128,
}

struct Sapling {
    rows: BTreeMap<[i32; 2], Row>,
    rng: Rng,
    seed: u64,
}

impl Sapling {
    fn round(&mut self, height: f32, radius: f32) {
        let crown = Vec3::Y * (height - 0.75 * radius).max(0.3);
        self.trunk(crown.y, radius > 6.0);
        self.lobe(crown, 0.75 * radius, 0.7 * radius);
        let (count, first) = (3 + (radius / 2.5) as u32, self.rng.f32());
        for index in 0..count {
            let turns = first + (index as f32 + self.between(0.0, 0.5)) / count as f32;
            let end = crown + outwards(turns) * radius * self.between(0.45, 0.65)
                - Vec3::Y * radius * self.between(0.0, 0.45);
            let size = radius * self.between(0.48, 0.62);
            self.lobe(end, size, 0.75 * size);
            if radius > 3.5 {
                self.limb(Vec3::Y * (end.y - 0.45 * radius).max(2.0), end * Vec3::new(0.7, 1.0, 0.7));
            }
        }
    }

    fn slender(&mut self, height: f32, radius: f32) {
        self.trunk(height - 3.0, false);
        self.lobe(Vec3::Y * 0.69 * height, 0.8 * radius, 0.31 * height);
        for _ in 0..3 {
            let centre = outwards(self.rng.f32()) * 0.45 * radius + Vec3::Y * height * self.between(0.5, 0.7);
            self.lobe(centre, 0.68 * radius, 0.16 * height);
        }
    }

    fn conifer(&mut self, height: f32, radius: f32) {
        self.trunk(0.6 * height, false);
        let (top, lowest) = (height as i32 - 1, (height * self.between(0.14, 0.26)) as i32);
        let radius = radius * self.between(0.85, 1.1);
        for y in lowest..=top {
            let below_top = (top - y) as f32 / (top - lowest).max(1) as f32;
            // Whorls of branches, with a waist between each two.
            let whorl = if (top - y) % 2 == 0 { 1.0 } else { 0.58 };
            self.lobe(Vec3::Y * y as f32, 0.9 + radius * below_top * whorl, 0.5);
        }
    }

    fn umbrella(&mut self, height: f32, radius: f32) {
        let (fork, first) = (Vec3::Y * height * self.between(0.4, 0.6), self.rng.f32());
        self.trunk(fork.y, radius > 6.0);
        for index in 0..3 {
            let lean = outwards(first + index as f32 / 3.0) * radius * self.between(0.35, 0.75);
            let end = lean + Vec3::Y * (height - 2.0 - index as f32 * 0.1 * height).floor();
            let size = radius * self.between(0.7, 0.9);
            self.limb(fork, end);
            self.lobe(end + Vec3::Y * 0.8, size, 0.6 + 0.17 * size);
            // Creepers hang from the giants.
            for _ in 0..if radius > 5.5 { 5 } else { 0 } {
                let top = end + outwards(self.rng.f32()) * size * self.between(0.5, 0.8) + Vec3::Y;
                for down in 0..(end.y * self.between(0.2, 0.75)) as i32 {
                    self.put(top - Vec3::Y * down as f32, |row| &mut row.leaves);
                }
            }
        }
    }

    fn palm(&mut self, height: f32, radius: f32) {
        let lean = outwards(self.rng.f32()) * height * self.between(0.1, 0.3);
        let along = |share: f32| lean * square(share) + Vec3::Y * (height - 2.0) * share;
        (0..4).for_each(|part| self.limb(along(part as f32 / 4.0), along((part + 1) as f32 / 4.0)));
        for frond in 0..8 {
            let (way, length) = (outwards(frond as f32 / 8.0), radius * self.between(0.8, 1.0));
            for step in 0..=(3.0 * length) as i32 {
                let share = step as f32 / (3.0 * length).max(1.0);
                let arch = 1.0 + length * share * (0.75 - 1.15 * share);
                self.put(along(1.0).round() + way * length * share + Vec3::Y * arch, |row| &mut row.leaves);
            }
        }
    }

    fn trunk(&mut self, top: f32, is_thick: bool) {
        for [x, z] in
            [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].into_iter().take(if is_thick { 4 } else { 1 })
        {
            self.limb(Vec3::new(x, -ROOT_DEPTH as f32, z), Vec3::new(x, top, z));
        }
    }

    fn limb(&mut self, from: Vec3, to: Vec3) {
        let steps = (2.0 * from.distance(to)) as i32 + 1;
        for step in 0..=steps {
            self.put(from + (to - from) * (step as f32 / steps as f32), |row| &mut row.wood);
        }
    }

    /// An ellipsoid of leaves with a ragged rim.
    fn lobe(&mut self, centre: Vec3, radius: f32, half_height: f32) {
        let (middle, reach) = (centre.round().as_ivec3(), radius as i32 + 2);
        for (x, z) in
            (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |z| (middle.x + x, middle.z + z)))
        {
            let ragged = radius + 0.7 * chance(self.seed ^ middle.y as u64, [x, z]) - 0.35;
            let room =
                1.0 - (square(x as f32 - centre.x) + square(z as f32 - centre.z)) / square(ragged.max(0.1));
            if room > 0.0 {
                let half = half_height * room.sqrt();
                for y in round(centre.y - 0.8 * half)..=round(centre.y + half - 0.05) {
                    self.put(IVec3::new(x, y, z).as_vec3(), |row| &mut row.leaves);
                }
            }
        }
    }

    fn put(&mut self, at: Vec3, part: fn(&mut Row) -> &mut u128) {
        let [x, y, z] = at.to_array().map(round);
        if x.abs().max(z.abs()) <= REACH && (0..127).contains(&(y + ROOT_DEPTH)) {
            *part(self.rows.entry([x, z]).or_default()) |= 1 << (y + ROOT_DEPTH);
        }
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        lerp(low, high, self.rng.f32())
    }
}

fn outwards(turns: f32) -> Vec3 {
    let way = heading(turns);
    Vec3::new(way.x, 0.0, way.y)
}
