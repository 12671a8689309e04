//! Pins the default world, since saves hold only what players changed in it.

mod support;

use std::task::{Poll, Waker};

use strata_landscape::VERSION;
use strata_voxel::*;

/// Seeds, and the columns at the middle of the patches that are hashed.
const PATCHES: [(u64, [i32; 2]); 5] = [
    (0, [0, 0]),
    (0, [34, 95]),
    (1, [-20, 12]),
    (7, [1_875_040, -1_875_000]),
    (12_345, [-60_000_100, 60_000_030]),
];

fn digest(values: impl Iterator<Item = u32>) -> u32 {
    values.fold(0, |digest, value| digest.wrapping_mul(31).wrapping_add(value))
}

/// Godot's `String.hash` of each block's name and states, so that a test there can check the same file.
fn codes(blocks: &BlockTable) -> Vec<u32> {
    let code = |id| {
        let (name, states) = blocks.name_of(id as BlockId);
        let text = name.bytes().chain(states.iter().flat_map(|(_, value)| value.bytes()));
        text.fold(5381u32, |hash, byte| hash.wrapping_mul(33).wrapping_add(byte.into()))
    };
    (0..blocks.id_count()).map(code).collect()
}

#[test]
fn the_default_world_has_its_golden_hashes() {
    let mut lines =
        format!("version {VERSION}; then seed, column x and z, hash of 3 x 3 columns, hash of 4 km around\n");
    let home = support::world(0, &support::default_land(0), Vec::new());
    let settled = ["village", "dungeon"].map(|name| {
        let column = home.nearest_plan(name, [0, 0], 2000).unwrap().unwrap().position.column();
        (0, [column.x, column.z])
    });
    for (seed, [x, z]) in PATCHES.into_iter().chain(settled) {
        let pipeline = support::world(seed, &support::default_land(seed), Vec::new());
        let (codes, middle) = (codes(pipeline.blocks()), ColumnPos::new(x, z));
        let patch = support::Patch::of(&pipeline, middle, 1);
        let near = digest(patch.area.voxels().map(|voxel| codes[patch.get(voxel) as usize]));
        let spots: Vec<_> = (0..4096)
            .map(|index| [16 * x + (index % 64 - 32) * 61, 16 * z + (index / 64 - 32) * 61])
            .collect();
        let Poll::Ready(Ok(samples)) = pipeline.sample_far(&spots, 1, Waker::noop()) else {
            panic!("no samples")
        };
        let far = digest(samples.iter().flat_map(|sample| {
            [sample.surface.ground as u32, sample.surface.water as u32, codes[sample.ground_block as usize]]
        }));
        assert!(samples.iter().any(|sample| sample.surface.ground > 0), "seed {seed} pins only sea");
        lines += &format!("{seed} {x} {z} {near} {far}\n");
    }
    let golden = include_str!("../../../tests/support/golden_world.txt");
    assert!(
        lines.lines().eq(golden.lines()),
        "the world changed. If that is meant, raise VERSION and pin:\n{lines}"
    );
}
