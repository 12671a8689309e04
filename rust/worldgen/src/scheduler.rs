//! Hands the jobs behind a list of wanted columns to whichever threads ask.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::task::{Poll, Wake, Waker};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use strata_voxel::{ColumnPos, SharedColumn};

use crate::graph::{Graph, Job, Kind, Output};
use crate::merge::merge;
use crate::{PassError, Pipeline};

const FIRST_RETRY: Duration = Duration::from_millis(250);
const LONGEST_RETRY: Duration = Duration::from_secs(30);

/// What came of one [`Scheduler::work`].
#[derive(Debug)]
pub enum Progress {
    /// No job can run now.
    Idle,
    Worked,
    /// The column is no longer wanted from here on.
    Finished(ColumnPos, SharedColumn),
    /// A fatal error is given once, and the scheduler stays idle after it.
    Failed(PassError),
}

pub struct Scheduler {
    pipeline: Arc<Pipeline>,
    queue: Mutex<Queue>,
    inbox: Arc<Inbox>,
    // Kept outside the lock, so that a frame never waits to read them.
    has_retries: AtomicBool,
    cached_bytes: AtomicUsize,
    cancelled: Arc<AtomicBool>,
}

struct Queue {
    graph: Graph,
    /// Wanted, most urgent first. A column's jobs are made only once a worker has nothing else to do.
    waiting: VecDeque<ColumnPos>,
    begun: FxHashSet<ColumnPos>,
    turns: u64,
    retries: BinaryHeap<(Reverse<Instant>, Job)>,
    halted: bool,
}

/// Takes wake-ups without the queue's lock, so a prerequisite may wake from anywhere.
struct Inbox {
    woken: Mutex<Vec<Job>>,
    more_work: Waker,
}

struct JobWaker(Arc<Inbox>, Job);

impl Wake for JobWaker {
    fn wake(self: Arc<Self>) {
        self.0.woken.lock().push(self.1);
        self.0.more_work.wake_by_ref();
    }
}

impl Scheduler {
    /// `more_work` is woken whenever another thread would find a job. Half-made columns that nothing waits
    /// for are kept up to `cache_bytes`.
    pub fn new(pipeline: Arc<Pipeline>, cache_bytes: usize, more_work: Waker) -> Self {
        let cancelled = Arc::<AtomicBool>::default();
        let graph = Graph::new(pipeline.reaches(), cache_bytes, cancelled.clone());
        let (waiting, begun, retries, has_retries, cached_bytes, woken) = Default::default();
        let queue = Mutex::new(Queue { graph, waiting, begun, turns: 0, retries, halted: false });
        Self {
            pipeline,
            queue,
            inbox: Arc::new(Inbox { woken, more_work }),
            has_retries,
            cached_bytes,
            cancelled,
        }
    }

    pub fn pipeline(&self) -> &Pipeline {
        &self.pipeline
    }

    /// Replaces the wanted columns, most urgent first, and cancels the jobs of all others.
    pub fn want(&self, columns: Vec<ColumnPos>) {
        let wanted: FxHashSet<_> = columns.iter().copied().collect();
        let Queue { graph, waiting, begun, .. } = &mut *self.queue.lock();
        if graph.is_cancelled() {
            return;
        }
        for column in begun.extract_if(|column| !wanted.contains(column)) {
            graph.unpin(graph.last_stage(column));
        }
        graph.trim_cache();
        *waiting = columns.into_iter().filter(|column| !begun.contains(column)).collect();
        self.inbox.more_work.wake_by_ref();
    }

    /// Leaves the scheduler idle for good, without waiting for its lock.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Whether [`Self::work`] should be tried from time to time, even if nothing was woken.
    pub fn has_retries(&self) -> bool {
        self.has_retries.load(Relaxed)
    }

    pub fn cached_bytes(&self) -> usize {
        self.cached_bytes.load(Relaxed)
    }

    /// Runs one job on the calling thread. No lock is held while a pass runs.
    pub fn work(&self) -> Progress {
        let Some((job, merges, inputs)) = self.start() else { return Progress::Idle };
        let result = if merges { Poll::Ready(Ok(self.merge(job, &inputs))) } else { self.call(job, inputs) };
        let result = result.map_ok(|output| (output.bytes(), output));

        let mut queue = self.queue.lock();
        let progress = queue.conclude(job, result);
        queue.graph.trim_cache();
        self.has_retries.store(!queue.halted && !queue.retries.is_empty(), Relaxed);
        self.cached_bytes.store(queue.graph.cached_bytes(), Relaxed);
        progress
    }

    fn start(&self) -> Option<(Job, bool, Vec<Output>)> {
        let mut queue = self.queue.lock();
        self.inbox.woken.lock().drain(..).for_each(|job| queue.graph.wake(job));
        let (job, inputs) = queue.start()?;
        let (merges, has_more) =
            (queue.graph.merges(job), queue.graph.has_ready() || !queue.waiting.is_empty());
        drop(queue);
        if has_more {
            self.inbox.more_work.wake_by_ref();
        }
        Some((job, merges, inputs))
    }

    fn call(&self, job: Job, inputs: Vec<Output>) -> Poll<Result<Output, PassError>> {
        let views = inputs.into_iter().filter_map(|input| match input {
            Output::Column(column) => Some(column),
            Output::Writes(_) => None,
        });
        let waker = Arc::new(JobWaker(self.inbox.clone(), job)).into();
        self.pipeline.call(job.pass.into(), job.column, views.collect(), &waker).map_ok(|canvas| {
            match job.kind {
                Kind::Call => Output::Writes(Arc::new(canvas.into_writes())),
                Kind::Stage => Output::Column(canvas.into_own_column()),
            }
        })
    }

    fn merge(&self, job: Job, inputs: &[Output]) -> Output {
        let (mut previous, mut layers) = (None, Vec::new());
        for input in inputs {
            match input {
                Output::Column(column) => previous = Some(column.clone()),
                Output::Writes(writes) => {
                    layers.extend(writes.iter().find(|(to, _)| *to == job.column).map(|(_, layer)| layer));
                }
            }
        }
        Output::Column(merge(
            previous.expect("a merge has its column as an input"),
            &layers,
            self.pipeline.blocks(),
        ))
    }
}

impl Queue {
    fn start(&mut self) -> Option<(Job, Vec<Output>)> {
        if self.halted {
            return None;
        }
        while let Some(&(Reverse(due), job)) = self.retries.peek()
            && due <= Instant::now()
        {
            self.retries.pop();
            self.graph.wake(job);
        }
        while !self.graph.is_cancelled() {
            if let Some(started) = self.graph.start() {
                return Some(started);
            }
            let column = self.waiting.pop_front()?;
            if self.begun.insert(column) {
                self.turns += 1;
                self.graph.pin(self.graph.last_stage(column), self.turns);
            }
        }
        None
    }

    fn conclude(&mut self, job: Job, result: Poll<Result<(usize, Output), PassError>>) -> Progress {
        match result {
            _ if self.halted || self.graph.is_cancelled() => return Progress::Idle,
            Poll::Pending => self.graph.park(job),
            Poll::Ready(Ok((_, Output::Column(column)))) if job == self.graph.last_stage(job.column) => {
                self.graph.forget(job);
                if self.begun.remove(&job.column) {
                    return Progress::Finished(job.column, column);
                }
            }
            Poll::Ready(Ok((bytes, output))) => self.graph.finish(job, output, bytes),
            Poll::Ready(Err(error @ PassError::Fatal(_))) => {
                self.halted = true;
                return Progress::Failed(error);
            }
            Poll::Ready(Err(error)) => {
                let delay = FIRST_RETRY * (1 << (self.graph.count_failure(job) - 1).min(8));
                self.retries.push((Reverse(Instant::now() + delay.min(LONGEST_RETRY)), job));
                self.graph.park(job);
                return Progress::Failed(error);
            }
        }
        Progress::Worked
    }
}
