//! A scene that only records what the world tells it.

#![allow(dead_code, reason = "each test uses a part")]

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use strata_mesher::SectionMesh;
use strata_voxel::*;
use strata_world::*;
use strata_worldgen::*;

pub const STONE: BlockId = 1;
pub const GLASS: BlockId = 2;

struct Shapes(Vec<(Shape, BlockId)>);

impl Pass for Shapes {
    fn generate(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        self.0.iter().for_each(|(shape, id)| canvas.fill(shape, *id));
        Ok(())
    }
}

pub fn cuboid(from: [i32; 3], to: [i32; 3]) -> VoxelBox {
    VoxelBox::spanning(VoxelPos(from.into()), VoxelPos(to.into()))
}

/// Stone from y = -64 up to y = -9, then the shapes.
pub fn settings(shapes: &[(Shape, BlockId)]) -> Settings {
    settings_with(&[], shapes)
}

/// With more block types after stone and glass.
pub fn settings_with(more: &[BlockType], shapes: &[(Shape, BlockId)]) -> Settings {
    let glass = BlockType { opacity: Opacity::Translucent, ..BlockType::new("glass") };
    let blocks = Arc::new(BlockTable::new([&[BlockType::new("stone"), glass], more].concat()).unwrap());
    let ground = Shape::Box(VoxelBox { max: VoxelBox::WORLD.max.with_y(-8), ..VoxelBox::WORLD });
    let pass = Shapes([&[(ground, STONE)], shapes].concat());
    let pipeline = Some(Arc::new(Pipeline::new(blocks.clone(), 0, -4..4, vec![Box::new(pass)]).unwrap()));
    Settings { blocks, pipeline, bounds: VoxelBox::WORLD, cache_bytes: 1 << 20, ..Settings::default() }
}

pub struct Scene {
    pub world: Arc<World>,
    pub viewers: Vec<Viewer>,
    pub meshes: HashMap<SectionPos, SectionMesh>,
    pub colliders: HashMap<ColumnPos, Vec<Vec<VoxelBox>>>,
}

impl Scene {
    pub fn new(settings: Settings) -> Self {
        let world = World::new(Workers::new(3).unwrap());
        world.configure(settings);
        let viewer =
            Viewer { eye: VoxelPos::new(8, 8, 8), view_distance: 48, collision_distance: 20, draws: true };
        let mut scene =
            Self { world, viewers: vec![viewer], meshes: HashMap::new(), colliders: HashMap::new() };
        scene.settle();
        scene
    }

    pub fn frame(&mut self, most_events: usize) {
        self.world.set_interests(&self.viewers, Vec::new(), false);
        self.world.update(&self.viewers);
        for event in std::iter::from_fn(|| self.world.next_event()).take(most_events) {
            match event {
                Event::Meshes(meshes) | Event::Rebuilt(meshes) => self.meshes.extend(meshes),
                Event::Undraw(column) => self.meshes.retain(|pos, _| pos.column() != column),
                Event::Colliders(column, groups) => drop(self.colliders.insert(column, groups)),
                Event::RemoveColliders(column) => drop(self.colliders.remove(&column)),
                Event::Failed(error) | Event::HorizonFailed(error) => panic!("{error}"),
                Event::Loaded { .. } | Event::Unloaded(_) | Event::Edited(_) => {}
            }
        }
        self.meshes.retain(|_, mesh| mesh.quad_count() > 0);
        self.colliders.retain(|_, groups| !groups.is_empty());
    }

    pub fn settle(&mut self) {
        let start = Instant::now();
        self.frame(usize::MAX);
        while self.world.pending_jobs() > 0 {
            assert!(start.elapsed() < Duration::from_secs(60), "{:?}", self.world.statistics());
            std::thread::yield_now();
            self.frame(usize::MAX);
        }
    }

    pub fn shows(&self, voxel: [i32; 3]) -> bool {
        self.meshes.contains_key(&VoxelPos(voxel.into()).section())
    }
}
