//! The worlds that the benchmarks use.

use std::sync::Arc;
use std::time::{Duration, Instant};

use strata_voxel::*;
use strata_worldgen::passes::*;
use strata_worldgen::*;

pub const WATER: BlockId = 5;
pub const LEAVES: BlockId = 7;

/// Hills, lakes and forests, and `more` passes after them.
fn landscape(more: Vec<Box<dyn Pass>>) -> Arc<Pipeline> {
    let mut types = ["stone", "dirt", "grass", "sand", "water", "log", "leaves"].map(BlockType::new);
    types[WATER as usize - 1].opacity = Opacity::Translucent;
    types[LEAVES as usize - 1].opacity = Opacity::Cutout;
    let hills = Heightmap {
        noise: Box::new(Noise::new(0, 320.0, 5, 0.48)),
        start: -50.0,
        range: 130.0,
        block: 1,
        soil: Some(Soil { top: 3, below: 2, depth: 4, shore: 4 }),
        sea: Some(Sea { block: WATER, level: 0 }),
    };
    let forests = Some(Noise::new(!0, 200.0, 2, 0.5));
    let trees = Scatter {
        ground: 3,
        trunk: 6,
        leaves: LEAVES,
        density: 3.0,
        forests,
        trunk_heights: [5, 9],
        crown_radius: 3.4,
    };
    let passes = [Box::new(hills) as Box<dyn Pass>, Box::new(trees)].into_iter().chain(more).collect();
    Arc::new(Pipeline::new(Arc::new(BlockTable::new(types).unwrap()), 0, -4..12, passes).unwrap())
}

/// The median of five runs, with its result.
pub fn time<T>(mut run: impl FnMut() -> T) -> (Duration, T) {
    let mut runs: Vec<_> = (0..5)
        .map(|_| {
            let start = Instant::now();
            let result = std::hint::black_box(run());
            (start.elapsed(), result)
        })
        .collect();
    runs.sort_by_key(|(duration, _)| *duration);
    runs.swap_remove(2)
}

/// Hollows out about a fifth of the ground.
struct Caves(Noise);

impl Pass for Caves {
    fn generate(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        for pos in canvas.main_area().sections() {
            if canvas.section(pos).is_some_and(|section| !section.is_only(AIR)) {
                let points: Vec<_> = pos.area().voxels().map(|voxel| voxel.0.to_array()).collect();
                let (mut values, mut hollow) = (vec![0.0; points.len()], Mask::EMPTY);
                self.0.fill(&points, &mut values);
                for (cell, value) in pos.area().voxels().map(Cell::of).zip(values) {
                    hollow.0[cell.row as usize] |= u16::from(value > 0.25) << cell.y;
                }
                canvas.paint(pos, Stroke::Mask(&hollow), AIR);
            }
        }
        Ok(())
    }
}

pub fn worlds() -> [(&'static str, Arc<Pipeline>); 2] {
    [
        ("landscape", landscape(Vec::new())),
        ("caves", landscape(vec![Box::new(Caves(Noise::new(1, 24.0, 2, 0.5)))])),
    ]
}
