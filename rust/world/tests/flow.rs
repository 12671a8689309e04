//! Liquids in the live world. The ground's top voxel is at y = -9.

mod support;

use std::time::Duration;

use strata_voxel::*;
use support::*;

const WATER: BlockId = 3;
const FALLING: BlockId = WATER + 1;
const LAVA: BlockId = 12;
const FLOWER: BlockId = 21;

fn scene(shapes: &[(Shape, BlockId)]) -> Scene {
    let lava = Liquid { interval: 1.0, drop: 2, renews: false, hardens_into: Some("glass".into()) };
    let flower = BlockType { shape: BlockShape::Plant, is_washable: true, ..BlockType::new("flower") };
    Scene::new(settings_with(
        &[BlockType::liquid("water", Liquid::default()), BlockType::liquid("lava", lava), flower],
        shapes,
    ))
}

fn put(scene: &Scene, at: [i32; 3], id: BlockId) {
    scene.world.voxels().fill(&Shape::voxel(VoxelPos(at.into())), id);
}

fn at(scene: &Scene, at: [i32; 3]) -> BlockId {
    scene.world.voxels().voxel(VoxelPos(at.into())).unwrap()
}

fn run(scene: &mut Scene, seconds: u32) {
    for _ in 0..seconds * 20 {
        scene.world.flow(Some(Duration::from_millis(50)));
        scene.settle();
    }
}

fn eighths(scene: &Scene, pos: VoxelPos) -> i32 {
    let voxels = scene.world.voxels();
    voxels.blocks().traits(voxels.voxel(pos).unwrap()).level.map_or(0, |level| level.eighths().into())
}

#[test]
fn a_source_spreads_over_borders_washes_plants_away_and_drains_when_it_goes() {
    let mut scene = scene(&[(Shape::voxel(VoxelPos::new(2, -8, 1)), FLOWER)]);
    put(&scene, [0, -8, 0], WATER);
    run(&mut scene, 4);
    for pos in cuboid([-9, -8, -9], [9, -7, 9]).voxels() {
        let expected = if pos.0.y == -8 { (8 - pos.0.x.abs() - pos.0.z.abs()).max(0) } else { 0 };
        assert_eq!(eighths(&scene, pos), expected, "{pos:?}");
    }
    assert_eq!(scene.world.statistics().flowing_voxels, 0);
    put(&scene, [0, -8, 0], AIR);
    run(&mut scene, 5);
    assert!(cuboid([-9, -8, -9], [9, -8, 9]).voxels().all(|pos| eighths(&scene, pos) == 0));
}

#[test]
fn water_heads_for_the_nearest_drop_and_falls() {
    let mut scene = scene(&[(Shape::Box(cuboid([3, -30, 0], [3, -9, 0])), AIR)]);
    put(&scene, [0, -8, 0], WATER);
    run(&mut scene, 10);
    assert_eq!(
        [at(&scene, [3, -30, 0]), at(&scene, [4, -8, 0]), at(&scene, [-1, -8, 0])],
        [FALLING, AIR, AIR]
    );
}

#[test]
fn generated_water_stays_still_until_something_beside_it_is_edited() {
    let mut scene = scene(&[(Shape::Box(cuboid([0, -8, 0], [30, -8, 0])), WATER)]);
    put(&scene, [5, -8, 3], STONE);
    run(&mut scene, 2);
    assert_eq!(scene.world.statistics().edited_columns, 1);
    assert_eq!(at(&scene, [5, -8, 1]), AIR);
    put(&scene, [5, -9, 1], GLASS);
    run(&mut scene, 1);
    assert_ne!(at(&scene, [5, -8, 1]), AIR);
    assert_eq!(at(&scene, [28, -8, 1]), AIR);
}

#[test]
fn a_gap_between_sources_fills_with_water_but_not_with_lava() {
    for (liquid, renews) in [(WATER, true), (LAVA, false)] {
        let mut scene = scene(&[(Shape::Box(cuboid([0, -9, 0], [2, -9, 0])), liquid)]);
        put(&scene, [1, -9, 0], AIR);
        run(&mut scene, 2);
        assert_eq!(at(&scene, [1, -9, 0]) == liquid, renews);
        assert_eq!(eighths(&scene, VoxelPos::new(1, -9, 0)), if renews { 8 } else { 6 });
    }
}

#[test]
fn lava_hardens_where_water_reaches_it() {
    let mut scene = scene(&[(Shape::voxel(VoxelPos::new(3, -9, 0)), LAVA)]);
    put(&scene, [0, -8, 0], WATER);
    run(&mut scene, 4);
    assert_eq!(at(&scene, [3, -9, 0]), GLASS);
}

#[test]
fn water_that_was_placed_far_away_flows_once_it_is_loaded() {
    let mut scene = scene(&[]);
    put(&scene, [1007, -8, 0], WATER);
    run(&mut scene, 1);
    scene.viewers[0].eye.0.x = 1000;
    run(&mut scene, 3);
    assert_eq!(eighths(&scene, VoxelPos::new(1014, -8, 0)), 1);
}

#[test]
fn water_that_leaves_the_bottom_of_the_world_is_gone() {
    let mut scene = scene(&[(Shape::Box(cuboid([0, -64, 0], [0, -60, 0])), AIR)]);
    put(&scene, [0, -60, 0], WATER);
    run(&mut scene, 3);
    assert_eq!([at(&scene, [0, -64, 0]), at(&scene, [0, -65, 0])], [FALLING, AIR]);
    assert_eq!(scene.world.statistics().flowing_voxels, 0);
}
