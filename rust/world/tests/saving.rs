//! Random play with a save file, against a plain map of voxels.

mod support;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use glam::IVec3;
use strata_voxel::*;
use strata_world::*;
use strata_worldgen::*;
use support::{Scene, cuboid};

/// A type, and which of its two states.
type Block = (&'static str, u16);

const BLOCKS: [Block; 6] = [("air", 0), ("stone", 0), ("stone", 1), ("chest", 0), ("chest", 1), ("glass", 0)];

fn bounds() -> VoxelBox {
    cuboid([-32, -16, -16], [47, 15, 15])
}

fn id(blocks: &BlockTable, (name, state): Block) -> BlockId {
    blocks.id(name, &[]).unwrap() + state
}

/// Metadata is set only on these, so that edits meet it often.
fn is_special(pos: VoxelPos) -> bool {
    pos.0 & 7 == IVec3::ZERO
}

fn generated(pos: VoxelPos) -> (Block, Option<u8>) {
    match pos.0.y {
        0 if is_special(pos) => (("chest", 0), Some(0)),
        ..0 => (("stone", 0), None),
        _ => (("air", 0), None),
    }
}

struct Ground(Arc<BlockTable>);

impl Pass for Ground {
    fn generate(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        let area = canvas.main_area();
        canvas.fill(&Shape::Box(VoxelBox { max: area.max.with_y(0), ..area }), id(&self.0, ("stone", 0)));
        for pos in area.voxels().filter(|&pos| pos.0.y == 0 && is_special(pos)) {
            canvas.fill(&Shape::voxel(pos), id(&self.0, ("chest", 0)));
            canvas.set_metadata(pos, Some([0].into()));
        }
        Ok(())
    }
}

fn shuffled_settings(rng: &mut Rng) -> Settings {
    let mut names = ["stone", "chest", "glass"];
    rng.shuffle(&mut names);
    let states = vec![BlockState { name: "turned".into(), values: vec!["no".into(), "yes".into()] }];
    let types = names.map(|name| BlockType { states: states.clone(), ..BlockType::new(name) });
    let blocks = Arc::new(BlockTable::new(types).unwrap());
    let pipeline = Pipeline::new(blocks.clone(), 0, -1..1, vec![Box::new(Ground(blocks.clone()))]).unwrap();
    Settings { blocks, pipeline: Some(pipeline.into()), bounds: bounds(), ..Settings::default() }
}

#[derive(Default)]
struct Model(HashMap<VoxelPos, (Block, Option<u8>)>);

impl Model {
    fn get(&self, pos: VoxelPos) -> (Block, Option<u8>) {
        self.0.get(&pos).copied().unwrap_or_else(|| generated(pos))
    }

    fn paint(&mut self, pos: VoxelPos, block: Block) {
        let (old, metadata) = self.get(pos);
        self.0.insert(pos, (block, metadata.filter(|_| old.0 == block.0)));
    }

    fn edit(&mut self, voxels: &mut LiveVoxels, rng: &mut Rng) {
        let corner = IVec3::new(rng.i32(-4..6), rng.i32(-1..=0), rng.i32(-1..=0)) * 8;
        let size = IVec3::from([0; 3].map(|_| [1, 1, 3, 9, 24][rng.usize(0..5)]));
        let area = VoxelBox::sized(VoxelPos(corner), size).intersection(bounds());
        let [block, other] = [0; 2].map(|_| BLOCKS[rng.usize(..BLOCKS.len())]);
        let [new, old] = [block, other].map(|block| id(voxels.blocks(), block));
        let (corner, metadata) = (VoxelPos(corner), (rng.u8(..4) > 0).then(|| rng.u8(..)));
        match rng.u8(..10) {
            0..3 => {
                voxels.fill(&Shape::Box(area), new);
                area.voxels().for_each(|pos| self.paint(pos, block));
            }
            3 => {
                voxels.fill_over(&Shape::Box(area), new, |id| id == old);
                let replaced: Vec<_> = area.voxels().filter(|&pos| self.get(pos).0 == other).collect();
                replaced.into_iter().for_each(|pos| self.paint(pos, block));
            }
            4 => {
                let mut buffer = Buffer::new(size).unwrap();
                buffer.fill(&Shape::Box(VoxelBox::WORLD), new);
                buffer.set_metadata(VoxelPos::default(), metadata.map(|byte| [byte].into()));
                voxels.copy_from(&buffer, buffer.editable_area(), corner, None);
                self.0.extend(area.voxels().map(|pos| (pos, (block, metadata.filter(|_| pos == corner)))));
            }
            5 | 6 => {
                let mut buffer = Buffer::filled(size, new).unwrap();
                buffer.set_metadata(VoxelPos::default(), metadata.map(|byte| [byte].into()));
                let paste = Paste::at_corner(buffer.editable_area(), corner, Turn::NONE);
                Paste { over: Some(&[old]), ..paste }.apply(&buffer, voxels, Some);
                let written: Vec<_> = area.voxels().filter(|&pos| self.get(pos).0 == other).collect();
                self.0.extend(
                    written.into_iter().map(|pos| (pos, (block, metadata.filter(|_| pos == corner)))),
                );
            }
            _ => {
                voxels.set_metadata(corner, metadata.map(|byte| [byte].into()));
                self.0.insert(corner, (self.get(corner).0, metadata));
            }
        }
    }

    /// Returns how many columns were loaded.
    fn check(&self, scene: &mut Scene, seed: u64) -> usize {
        scene.settle();
        let voxels = scene.world.voxels();
        let loaded: Vec<_> = bounds().sections().filter(|&pos| voxels.section(pos).is_some()).collect();
        let ids: HashMap<_, _> = BLOCKS.map(|block| (id(voxels.blocks(), block), block)).into();
        for pos in loaded.iter().flat_map(|section| section.area().voxels()) {
            let found = (ids[&voxels.voxel(pos).unwrap()], voxels.metadata(pos).map(|bytes| bytes[0]));
            assert_eq!(found, self.get(pos), "{pos:?} with seed {seed}");
        }
        loaded.len() / 2
    }
}

fn viewer(x: i32, view_distance: i32) -> Vec<Viewer> {
    vec![Viewer { eye: VoxelPos::new(x, 8, 0), view_distance, collision_distance: 0, draws: false }]
}

fn set_read_only(path: &Path, is_read_only: bool) {
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(is_read_only);
    std::fs::set_permissions(path, permissions).unwrap();
}

fn reopen(path: &Path, rng: &mut Rng) -> Scene {
    let mut scene = Scene::new(Settings::default());
    scene.world.open_save(path.into());
    let autosave = rng.bool().then_some(std::time::Duration::from_millis(1));
    scene.world.set_save_options(SaveOptions { autosave, keeps_visited: rng.u8(..4) == 0 });
    scene.world.configure(shuffled_settings(rng));
    scene.viewers = viewer(rng.i32(-60..80), 1);
    scene
}

/// A third of the games start without a file, and some reopenings find it read-only for a while.
#[test]
fn random_edits_moves_unloads_and_reopenings_agree_with_a_map_of_voxels() {
    for seed in 0..12 {
        let (mut rng, mut model) = (Rng::with_seed(seed), Model::default());
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("world.sqlite");
        let mut has_file = seed % 3 != 0;
        let mut scene =
            if has_file { reopen(&path, &mut rng) } else { Scene::new(shuffled_settings(&mut rng)) };
        for _ in 0..400 {
            match rng.u8(..100) {
                0 if !has_file => {
                    scene.world.open_save(path.clone());
                    has_file = true;
                }
                0..3 if has_file => {
                    scene.world.save_and_wait();
                    set_read_only(&path, false);
                    scene.world.close_save();
                    set_read_only(&path, rng.u8(..3) == 0);
                    scene = reopen(&path, &mut rng);
                }
                3 => scene.world.configure(shuffled_settings(&mut rng)),
                4..14 => scene.viewers = viewer(rng.i32(-80..100), 1),
                14..22 => assert_eq!(scene.world.save(), has_file),
                22..24 => drop(model.check(&mut scene, seed)),
                24..34 => scene.settle(),
                _ => model.edit(&mut scene.world.voxels(), &mut rng),
            }
            scene.frame(rng.usize(0..6));
        }
        scene.viewers = viewer(0, 100);
        assert_eq!(model.check(&mut scene, seed), 10);
        if has_file {
            scene.world.save_and_wait();
            set_read_only(&path, false);
            scene.world.save_and_wait();
            assert_eq!(scene.world.statistics().edited_columns, 0, "saved edits leave memory");
            scene.world.close_save();
            scene = reopen(&path, &mut rng);
            scene.viewers = viewer(0, 100);
            assert_eq!(model.check(&mut scene, seed), 10);
            scene.world.close_save();
        }
    }
}
