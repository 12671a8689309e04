//! Native passes, sight and meshing together, without an engine, by view distance and thread count.

mod support;

use std::time::Duration;

use strata_voxel::{VoxelBox, VoxelPos};
use strata_world::{Settings, Viewer, World};
use strata_worldgen::Workers;

fn main() {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    for (name, pipeline) in support::worlds() {
        for (view_distance, threads) in [(256, 1), (256, cores), (1024, cores)] {
            let workers = Workers::new(threads).unwrap();
            let viewers =
                [Viewer { eye: VoxelPos::new(0, 150, 0), view_distance, collision_distance: 0, draws: true }];
            let (duration, world) = support::time(|| {
                let world = World::new(workers.clone());
                let (blocks, pipeline) = (pipeline.blocks().clone(), Some(pipeline.clone()));
                world.configure(Settings {
                    blocks,
                    pipeline,
                    bounds: VoxelBox::WORLD,
                    cache_bytes: 64 << 20,
                    ..Settings::default()
                });
                world.set_interests(&viewers, Vec::new(), false);
                while world.pending_jobs() > 0 {
                    std::thread::sleep(Duration::from_millis(1));
                    while world.next_event().is_some() {}
                }
                world
            });
            let statistics = world.statistics();
            let columns = statistics.loaded_columns;
            println!(
                "{name:<10} view {view_distance:4}, {threads:2} threads: {:6} ms, {:6.0} columns a second, {:5} bytes a column",
                duration.as_millis(),
                columns as f64 / duration.as_secs_f64(),
                statistics.voxel_bytes / columns,
            );
            workers.shut_down();
        }
    }
}
