//! Order, cancelling, prerequisites, failure and limits.

mod support;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::task::{Poll, Waker};

use parking_lot::Mutex;
use strata_voxel::*;
use strata_worldgen::*;

const ORIGIN: ColumnPos = ColumnPos::new(0, 0);
const FAR: ColumnPos = ColumnPos::new(50, 0);

struct Closure<F>(i32, F);

impl<F: Fn(&mut Canvas) -> Result<(), PassError> + Send + Sync> Pass for Closure<F> {
    fn reach(&self) -> Reach {
        Reach { read: self.0, write: self.0 }
    }

    fn generate(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        self.1(canvas)
    }
}

fn pass(
    extent: i32,
    call: impl Fn(&mut Canvas) -> Result<(), PassError> + Send + Sync + 'static,
) -> Box<dyn Pass> {
    Box::new(Closure(extent, call))
}

fn logging(extent: i32, log: &Arc<Mutex<Vec<ColumnPos>>>) -> Box<dyn Pass> {
    let log = log.clone();
    pass(extent, move |canvas| {
        log.lock().push(canvas.column());
        Ok(())
    })
}

fn scheduler(passes: Vec<Box<dyn Pass>>) -> Scheduler {
    support::scheduler(&support::pipeline(0, 0..1, passes), 1 << 20)
}

/// Everything but plain work, until the scheduler is idle.
fn drain(scheduler: &Scheduler) -> Vec<Result<ColumnPos, PassError>> {
    let mut results = Vec::new();
    loop {
        match scheduler.work() {
            Progress::Idle => return results,
            Progress::Worked => {}
            Progress::Finished(pos, _) => results.push(Ok(pos)),
            Progress::Failed(error) => results.push(Err(error)),
        }
    }
}

#[test]
fn columns_finish_in_the_order_wanted_and_no_call_repeats() {
    let log = Arc::default();
    let scheduler = scheduler(vec![logging(0, &log), pass(1, |_| Ok(()))]);
    let wanted = [FAR, ORIGIN, ORIGIN.offset(1, 0)];
    scheduler.want(wanted.into());
    assert_eq!(drain(&scheduler), wanted.map(Ok));
    assert_eq!(log.lock().len(), 5 * 5 + 6 * 5);
}

#[test]
fn the_jobs_of_a_column_that_is_no_longer_wanted_never_run() {
    let log = Arc::default();
    let scheduler = scheduler(vec![logging(0, &log), pass(1, |_| Ok(()))]);
    scheduler.want(vec![FAR]);
    scheduler.work();
    scheduler.want(vec![ORIGIN]);
    assert_eq!(drain(&scheduler), [Ok(ORIGIN)]);
    assert_eq!(log.lock().iter().filter(|column| column.x > 10).count(), 1);
}

#[derive(Default)]
struct Download {
    result: Option<Result<(), PassError>>,
    waiting: Vec<Waker>,
}

/// Only the origin needs the download.
struct NeedsDownload(Arc<Mutex<Download>>);

impl Pass for NeedsDownload {
    fn poll_prerequisites(&self, column: ColumnPos, waker: &Waker) -> Poll<Result<(), PassError>> {
        let mut download = self.0.lock();
        download.waiting.push(waker.clone());
        if column == ORIGIN {
            download.result.clone().map_or(Poll::Pending, Poll::Ready)
        } else {
            Poll::Ready(Ok(()))
        }
    }

    fn generate(&self, _: &mut Canvas) -> Result<(), PassError> {
        Ok(())
    }
}

#[test]
fn a_pending_prerequisite_holds_back_only_the_columns_that_need_it() {
    let download = Arc::new(Mutex::new(Download::default()));
    let scheduler = scheduler(vec![Box::new(NeedsDownload(download.clone())), pass(1, |_| Ok(()))]);
    scheduler.want(vec![ORIGIN.offset(2, 0), FAR]);
    assert_eq!(drain(&scheduler), [Ok(FAR)]);
    download.lock().result = Some(Ok(()));
    assert_eq!(drain(&scheduler), []);
    download.lock().waiting.drain(..).for_each(Waker::wake);
    assert_eq!(drain(&scheduler), [Ok(ORIGIN.offset(2, 0))]);
}

#[test]
fn a_failed_call_is_retried_later_and_its_writes_are_dropped() {
    let calls = AtomicUsize::new(0);
    let scheduler = scheduler(vec![pass(0, move |canvas| {
        if calls.fetch_add(1, SeqCst) > 0 {
            return Ok(());
        }
        canvas.fill(&Shape::Box(canvas.main_area()), 1);
        Err(PassError::Retry("no tile".into()))
    })]);
    scheduler.want(vec![ORIGIN]);
    let failure = PassError::Retry("pass 0 failed at column (0, 0): no tile".into());
    assert!(matches!(scheduler.work(), Progress::Failed(error) if error == failure));
    assert!(scheduler.has_retries());
    assert!(support::generate(&scheduler, &[ORIGIN], 1)[&ORIGIN].section(0).is_only(AIR));
}

#[test]
fn a_panic_is_one_fatal_error_that_stops_generation() {
    let scheduler = scheduler(vec![pass(0, |_| panic!("on purpose"))]);
    scheduler.want(vec![ORIGIN, FAR]);
    assert!(matches!(drain(&scheduler)[..], [Err(PassError::Fatal(_))]));
}

#[test]
fn sixteen_passes_reach_eight_columns_in_a_column_2048_high() {
    let mut passes: Vec<_> = (0..15).map(|_| pass(0, |_| Ok(()))).collect();
    passes.push(pass(8, |canvas| {
        if canvas.column() == ColumnPos::new(8, -8) {
            canvas.fill(&Shape::voxel(VoxelPos::new(0, 2047, 0)), 3);
        }
        Ok(())
    }));
    let scheduler = support::scheduler(&support::pipeline(0, 0..128, passes), 0);
    assert_eq!(support::generate(&scheduler, &[ORIGIN], 2)[&ORIGIN].section(127).get(Cell::new(0, 15, 0)), 3);
}

#[test]
fn a_stack_past_a_limit_is_refused() {
    let refusal = |heights, extents: &[i32]| {
        let passes = extents.iter().map(|&extent| pass(extent, |_| Ok(()))).collect();
        Pipeline::new(Arc::default(), 0, heights, passes).err()
    };
    assert_eq!(refusal(0..1, &[]), Some(PipelineError::PassCount(0)));
    assert_eq!(refusal(0..1, &[0; 33]), Some(PipelineError::PassCount(33)));
    assert_eq!(refusal(0..1, &[1]), Some(PipelineError::FirstPassReaches));
    assert_eq!(refusal(0..1, &[0, 9]), Some(PipelineError::Extent { pass: 1, extent: 9 }));
    assert_eq!(refusal(0..257, &[0]), Some(PipelineError::Height(257)));
}
