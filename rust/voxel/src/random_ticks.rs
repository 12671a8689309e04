//! Picks voxels for slow natural change, such as grass that spreads.

use fastrand::Rng;
use glam::IVec3;

use crate::{BlockId, Cell, ReadVoxels, Section, VoxelBox, VoxelPos};

/// Draws about `count` voxels of `area`, each with the same chance, and returns in random order those that are loaded
/// and pass `is_wanted`. A voxel may come more than once.
pub fn pick_at_random(
    voxels: &impl ReadVoxels,
    area: VoxelBox,
    count: u32,
    seed: u64,
    is_wanted: impl Fn(BlockId) -> bool,
) -> Vec<VoxelPos> {
    let (mut rng, mut picked) = (Rng::with_seed(seed), Vec::new());
    let candidate = |pos| voxels.section(pos).filter(|section| section.ids().iter().any(|&id| is_wanted(id)));
    let holds_wanted = |section: &Section, pos| is_wanted(section.get(Cell::of(pos)));
    // Whichever is less work: a look at the section of each draw, or one look at each section.
    if u64::from(count) < area.section_count() {
        let draws = (0..count).map(|_| anywhere_in(area, &mut rng));
        picked.extend(draws.filter(|&pos| candidate(pos.section()).is_some_and(|it| holds_wanted(it, pos))));
        return picked;
    }
    let chance = f64::from(count) / volume(area);
    for (pos, section) in area.sections().filter_map(|pos| Some((pos, candidate(pos)?))) {
        let part = pos.area().intersection(area);
        let share = (chance * volume(part) + rng.f64()) as u32;
        picked
            .extend((0..share).map(|_| anywhere_in(part, &mut rng)).filter(|&at| holds_wanted(section, at)));
    }
    rng.shuffle(&mut picked);
    picked
}

fn volume(area: VoxelBox) -> f64 {
    (area.max.as_dvec3() - area.min.as_dvec3()).element_product()
}

fn anywhere_in(area: VoxelBox, rng: &mut Rng) -> VoxelPos {
    VoxelPos(IVec3::from_array([0, 1, 2].map(|axis| rng.i32(area.min[axis]..area.max[axis]))))
}
