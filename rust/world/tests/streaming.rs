//! What is meshed and collidable, as viewers move and voxels change.

mod support;

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use glam::IVec3;
use strata_mesher::{COLLIDER_UNITS, QuadParts, collider_boxes, mesh_section};
use strata_voxel::*;
use strata_world::*;
use support::*;

const CAVE: [i32; 3] = [24, -40, 8];

fn hollow(from: [i32; 3], to: [i32; 3]) -> (Shape, BlockId) {
    (Shape::Box(cuboid(from, to)), AIR)
}

fn sealed_cave() -> Settings {
    settings(&[hollow([-20, -44, 4], [30, -38, 12])])
}

#[test]
fn flat_ground_meshes_one_section_a_column_and_an_island_is_drawn() {
    let scene = Scene::new(settings(&[(Shape::Box(cuboid([2, 40, 2], [9, 44, 9])), STONE)]));
    let other: Vec<_> = scene.meshes.iter().filter(|(pos, _)| pos.0.y != -1).collect();
    assert!(
        matches!(other[..], [(pos, mesh)] if pos.0 == IVec3::new(0, 2, 0) && mesh.0[0].1.iter().map(|&quad| QuadParts::from(quad).face).collect::<HashSet<_>>().len() == 6)
    );
    assert!(scene.world.is_meshed(cuboid([-30, -64, 0], [50, 200, 9])));
    assert!(!scene.world.is_meshed(cuboid([0, 0, 0], [200, 0, 0])));
}

#[test]
fn a_cave_with_a_mouth_or_a_window_is_drawn_to_its_far_end() {
    for mouth in [AIR, GLASS] {
        let shaft = (Shape::Box(cuboid([-20, -40, 4], [-20, -9, 4])), mouth);
        assert!(Scene::new(settings(&[hollow([-20, -44, 4], [30, -38, 12]), shaft])).shows(CAVE));
    }
}

#[test]
fn a_sealed_cave_has_a_floor_but_no_mesh_until_it_is_dug_into() {
    let mut scene = Scene::new(sealed_cave());
    assert!(!scene.shows(CAVE));
    assert!(
        scene.colliders[&ColumnPos::new(0, 0)].concat().iter().any(|area| area.max.y == -44 * COLLIDER_UNITS)
    );

    // The shaft enters the cave's section, and stops one voxel short of the cave.
    scene.world.voxels().fill(&hollow([-20, -36, 4], [-20, 0, 4]).0, AIR);
    scene.settle();
    assert!(!scene.shows(CAVE));
    scene.world.voxels().fill(&Shape::voxel(VoxelPos::new(-20, -37, 4)), AIR);
    scene.frame(1);
    assert!(scene.shows(CAVE), "the whole cave comes with the edit's own event");
}

#[test]
fn a_sealed_cave_is_drawn_once_a_viewer_is_in_it() {
    let mut scene = Scene::new(sealed_cave());
    scene.viewers[0].eye = VoxelPos::new(8, -40, 8);
    scene.settle();
    assert!(scene.shows(CAVE));
}

#[test]
fn bounds_get_walls_and_the_underside_shows_from_below() {
    let mut scene = Scene::new(Settings { bounds: cuboid([-16, -100, -16], [20, 100, 15]), ..settings(&[]) });
    assert_eq!(scene.world.statistics().loaded_columns, 6);
    assert_eq!(scene.world.voxels().voxel(VoxelPos::new(21, -20, 0)), Some(AIR));
    let faces = |scene: &Scene, pos: SectionPos| -> HashSet<_> {
        scene.meshes[&pos].0[0].1.iter().map(|&quad| QuadParts::from(quad).face).collect()
    };
    assert_eq!(faces(&scene, ColumnPos::new(-1, -1).section(-2)), HashSet::from([Face::West, Face::North]));

    scene.world.configure(settings(&[]));
    scene.settle();
    assert!(!scene.shows([0, -64, 0]));
    scene.viewers[0].eye.0.y = -70;
    scene.settle();
    assert_eq!(faces(&scene, ColumnPos::new(0, 0).section(-4)), HashSet::from([Face::Down]));
}

#[test]
fn a_shortened_view_drops_the_furthest_ring_and_grows_back() {
    let mut scene = Scene::new(settings(&[]));
    let everything: HashSet<_> = scene.meshes.keys().copied().collect();
    let dropped = [scene.world.shorten_view(), scene.world.shorten_view()].concat();
    assert!(!dropped.is_empty() && dropped.iter().all(|column| column.x.abs().max(column.z.abs()) >= 2));
    scene.meshes.retain(|pos, _| !dropped.contains(&pos.column()));
    scene.settle();
    assert_eq!(scene.meshes.len(), everything.len() - dropped.len());
    (0..2).for_each(|_| scene.world.lengthen_view());
    scene.settle();
    assert_eq!(scene.meshes.keys().copied().collect::<HashSet<_>>(), everything);
}

#[test]
fn the_surface_includes_edits_of_columns_that_never_loaded() {
    let scene = Scene::new(settings(&[]));
    scene.world.voxels().fill(&Shape::voxel(VoxelPos::new(1003, 20, -497)), STONE);
    let samples =
        scene.world.sample_surface(SurfaceGrid { corner: [985, -500], size: [9, 2], step: 3 }).unwrap();
    let grounds: Vec<_> = samples.iter().map(|surface| surface.ground).collect();
    assert_eq!(grounds, (0..18).map(|index| if index == 15 { 21 } else { -8 }).collect::<Vec<_>>());
}

/// Edits, moves and regenerates without waiting, so that results overtake each other.
#[test]
fn after_random_play_the_scene_matches_a_map_of_voxels_and_lacks_no_visible_face() {
    for seed in 0..8 {
        let mut rng = Rng::with_seed(seed);
        let settings = Settings { bounds: cuboid([-32, -64, -32], [31, 63, 31]), ..settings(&[]) };
        let mut scene = Scene::new(settings.clone());
        let mut model = HashMap::new();
        for _ in 0..150 {
            let corner = IVec3::new(rng.i32(-34..30), rng.i32(-60..10), rng.i32(-34..30));
            match rng.u8(0..20) {
                0 => scene.world.configure(settings.clone()),
                1..=3 => scene.viewers[0].eye = VoxelPos(corner * IVec3::new(4, 1, 4)),
                _ => {
                    let size = IVec3::from([0; 3].map(|_| [1, 1, 2, 5, 24][rng.usize(0..5)]));
                    let (area, id) =
                        (VoxelBox::sized(VoxelPos(corner), size), [AIR, AIR, STONE, GLASS][rng.usize(0..4)]);
                    scene.world.voxels().fill(&Shape::Box(area), id);
                    model.extend(area.voxels().map(|pos| (pos, id)));
                }
            }
            scene.frame(rng.usize(0..6));
        }
        scene.viewers = vec![Viewer {
            eye: VoxelPos::new(0, 60, 0),
            view_distance: 64,
            collision_distance: 64,
            draws: true,
        }];
        scene.settle();
        assert!(scene.world.is_meshed(settings.bounds));

        let voxels = scene.world.voxels();
        for pos in settings.bounds.voxels() {
            assert_eq!(voxels.voxel(pos), Some(model.get(&pos).copied().unwrap_or((pos.0.y < -8).into())));
        }
        let column_at = |pos: ColumnPos| {
            let mut column = Column::new(-4..4);
            (-4..4).for_each(|y| {
                *column.section_mut(y) = voxels.section(pos.section(y)).unwrap_or(Section::AIR).clone()
            });
            column
        };
        for (&pos, mesh) in &scene.meshes {
            let sections = Neighbourhood::new(|offset| {
                voxels.section(SectionPos(pos.0 + offset)).unwrap_or(Section::AIR)
            });
            let skies: Vec<_> = pos
                .column()
                .around(1)
                .map(|near| SkyHeights::of(&column_at(near), &settings.blocks))
                .collect();
            let light = Light::compute(
                &sections,
                &std::array::from_fn(|index| &skies[index]),
                pos.corner().0.y,
                &settings.blocks,
            );
            assert_eq!(*mesh, mesh_section(&sections, &light, &settings.blocks), "{pos:?} with seed {seed}");
        }
        for pos in settings.bounds.columns() {
            assert_eq!(scene.colliders[&pos], collider_boxes(&column_at(pos), &settings.blocks));
        }
        let searched =
            VoxelBox { min: settings.bounds.min - IVec3::new(1, 0, 1), max: settings.bounds.max + 1 };
        let (mut seen, mut stack) = (HashSet::new(), vec![VoxelPos::new(0, 60, 0)]);
        while let Some(pos) = stack.pop() {
            let id = voxels.voxel(pos).unwrap_or(AIR);
            assert!(id != STONE || scene.shows(pos.0.into()), "{pos:?} with seed {seed}");
            if id != STONE {
                let next = Face::ALL.map(|face| VoxelPos(pos.0 + face.normal()));
                stack.extend(next.into_iter().filter(|&next| searched.contains(next) && seen.insert(next)));
            }
        }
    }
}
