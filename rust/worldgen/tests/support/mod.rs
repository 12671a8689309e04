use std::collections::HashMap;
use std::sync::Arc;
use std::task::Waker;

use parking_lot::Mutex;
use strata_voxel::{BlockTable, BlockType, ColumnPos, SharedColumn};
use strata_worldgen::{Pass, Pipeline, Progress, Scheduler};

/// Of ids 1 to 5. Two are equal, so that the order of source columns has to decide too.
pub const PRIORITIES: [i32; 5] = [0, -3, 2, 2, 7];

pub fn pipeline(seed: u64, heights: std::ops::Range<i32>, passes: Vec<Box<dyn Pass>>) -> Arc<Pipeline> {
    let block = |(index, priority)| BlockType { priority, ..BlockType::new(format!("block {index}")) };
    let blocks = BlockTable::new(PRIORITIES.into_iter().enumerate().map(block)).unwrap();
    Arc::new(Pipeline::new(Arc::new(blocks), seed, heights, passes).unwrap())
}

pub fn scheduler(pipeline: &Arc<Pipeline>, cache_bytes: usize) -> Scheduler {
    Scheduler::new(pipeline.clone(), cache_bytes, Waker::noop().clone())
}

/// Works on `threads` threads until every one of `wanted`, which has no repeats, is finished.
pub fn generate(
    scheduler: &Scheduler,
    wanted: &[ColumnPos],
    threads: usize,
) -> HashMap<ColumnPos, SharedColumn> {
    let finished = Mutex::new(HashMap::new());
    scheduler.want(wanted.to_vec());
    let work = || {
        while finished.lock().len() < wanted.len() {
            match scheduler.work() {
                Progress::Finished(pos, column) => assert!(finished.lock().insert(pos, column).is_none()),
                Progress::Failed(error) => panic!("{error}"),
                Progress::Idle => std::thread::yield_now(),
                Progress::Worked => {}
            }
        }
    };
    std::thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work))));
    finished.into_inner()
}
