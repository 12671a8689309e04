//! Light after edits, against light that is worked out from nothing.

mod support;

use std::collections::{HashMap, VecDeque};

use fastrand::Rng;
use glam::IVec3;
use strata_voxel::*;
use strata_world::*;
use support::*;

const LEAVES: BlockId = 3;
const TORCH: BlockId = 4;
const LAMP: BlockId = 5;
/// Eight ids, one for each orientation.
const STAIRS: BlockId = 6;
const BOUNDS: VoxelBox = VoxelBox { min: IVec3::new(-16, -80, -16), max: IVec3::new(30, 80, 32) };

fn world() -> Settings {
    let facing = BlockState::new("facing", &["north", "east", "south", "west"]);
    let states = vec![facing, BlockState::new("half", &["bottom", "top"])];
    let more = [
        BlockType { opacity: Opacity::Cutout, dims_sky_light: true, ..BlockType::new("leaves") },
        BlockType {
            opacity: Opacity::Cutout,
            shape: BlockShape::Plant,
            light_emission: 9,
            ..BlockType::new("torch")
        },
        BlockType { light_emission: 15, ..BlockType::new("lamp") },
        BlockType { shape: BlockShape::stairs(), states, ..BlockType::new("stairs") },
    ];
    Settings { bounds: BOUNDS, ..settings_with(&more, &[]) }
}

/// Breadth first, one voxel at a time. Only within the bounds is it exact.
fn flood_light(voxels: &LiveVoxels) -> HashMap<VoxelPos, [u8; 2]> {
    let area = BOUNDS.grown(1);
    let traits = |pos: VoxelPos| *voxels.blocks().traits(voxels.voxel(pos).unwrap_or(AIR));
    let mut light: HashMap<_, _> = area.voxels().map(|pos| (pos, [0, traits(pos).light_emission])).collect();
    for top in (VoxelBox { min: area.min.with_y(area.max.y - 1), ..area }).voxels() {
        for pos in (area.min.y..area.max.y).rev().map(|y| VoxelPos(top.0.with_y(y))) {
            if traits(pos).seals(Face::Up) || traits(pos).dims_sky_light {
                break;
            }
            light.get_mut(&pos).unwrap()[0] = 15;
            if traits(pos).seals(Face::Down) {
                break;
            }
        }
    }
    let mut queue: VecDeque<_> = area.voxels().filter(|pos| light[pos] != [0, 0]).collect();
    while let Some(from) = queue.pop_front() {
        let passed = light[&from].map(|level| level.saturating_sub(1));
        for face in Face::ALL.into_iter().filter(|&face| traits(from).is_opaque || !traits(from).seals(face))
        {
            let to = VoxelPos(from.0 + face.normal());
            if let Some(old) = light.get_mut(&to).filter(|old| old[0] < passed[0] || old[1] < passed[1])
                && !traits(to).seals(face.opposite())
            {
                *old = [old[0].max(passed[0]), old[1].max(passed[1])];
                queue.push_back(to);
            }
        }
    }
    light
}

fn edit_at_random(scene: &Scene, rng: &mut Rng) {
    let corner = IVec3::new(rng.i32(-20..28), rng.i32(-40..10), rng.i32(-20..28));
    // Some go above and below the generator's columns.
    let corner = corner + IVec3::Y * [0, 0, 0, 0, 0, 0, 66, -38][rng.usize(0..8)];
    let size = IVec3::from([0; 3].map(|_| [1, 1, 2, 6, 26][rng.usize(0..5)]));
    let (size, id) = match rng.u8(0..12) {
        0..=3 => (size, AIR),
        4 | 5 => (size, STONE),
        6 => (size, [GLASS, LEAVES][rng.usize(0..2)]),
        7 | 8 => (IVec3::ONE, [TORCH, LAMP][rng.usize(0..2)]),
        9 => (IVec3::new(34, 1, 34), [STONE, AIR][rng.usize(0..2)]),
        _ => (size, STAIRS + rng.u16(0..8)),
    };
    scene.world.voxels().fill(&Shape::Box(VoxelBox::sized(VoxelPos(corner), size)), id);
}

#[test]
fn after_random_edits_every_voxel_has_the_light_of_a_plain_flood_fill() {
    for seed in 0..4 {
        let (mut rng, mut scene) = (Rng::with_seed(seed), Scene::new(world()));
        for step in 0..70 {
            edit_at_random(&scene, &mut rng);
            // Asking fills a cache, which the next edits must outdate, with or without a frame between.
            for pos in BOUNDS.sections().filter(|_| step > 66) {
                scene.world.voxels().light(pos.corner());
            }
            if rng.bool() {
                scene.frame(usize::MAX);
            }
        }
        edit_at_random(&scene, &mut rng);
        let mut voxels = scene.world.voxels();
        let expected = flood_light(&voxels);
        for pos in BOUNDS.voxels() {
            let level = voxels.light(pos).unwrap();
            assert_eq!([level.sky, level.block], expected[&pos], "{pos:?} with seed {seed}");
        }
    }
}

#[test]
fn meshes_that_were_relit_edit_by_edit_equal_those_of_a_fresh_world() {
    for seed in 0..6 {
        let (mut rng, mut scene) =
            (Rng::with_seed(seed), Scene::new(Settings { mesh_everything: true, ..world() }));
        for _ in 0..4 {
            for _ in 0..25 {
                edit_at_random(&scene, &mut rng);
                scene.frame(rng.usize(0..8));
            }
            scene.settle();
            let relit = scene.meshes.clone();
            scene.world.configure(Settings { mesh_everything: true, ..world() });
            scene.settle();
            assert_eq!(relit.len(), scene.meshes.len(), "seed {seed}");
            for (pos, mesh) in &relit {
                assert!(scene.meshes.get(pos) == Some(mesh), "{pos:?} with seed {seed}");
            }
        }
    }
}

#[test]
fn an_edit_that_changes_no_light_rebuilds_only_its_own_section() {
    let mut scene = Scene::new(world());
    scene.world.voxels().fill(&Shape::voxel(VoxelPos::new(8, -9, 8)), AIR);
    scene.world.update(&scene.viewers);
    assert!(matches!(scene.world.next_event(), Some(Event::Rebuilt(meshes)) if meshes.len() == 1));
    scene.settle();
    assert_eq!(scene.world.voxels().light(VoxelPos::new(8, -9, 8)), Some(LightLevel { sky: 15, block: 0 }));
    assert_eq!(scene.world.voxels().light(VoxelPos::new(800, 0, 8)), None);
}
