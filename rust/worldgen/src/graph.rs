//! The jobs behind the wanted columns, what each waits for, and the cache of their results.
//!
//! Edges follow from positions and are not stored. A job pins its inputs until it is done, so whatever is
//! needed stays, and only the rest counts against the cache's size.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rustc_hash::FxHashMap;
use strata_voxel::{ColumnPos, SharedColumn};

use crate::Reach;
use crate::canvas::Writes;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Job {
    pub pass: u8,
    pub kind: Kind,
    pub column: ColumnPos,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Kind {
    /// Runs a pass that writes across borders, and gives its writes.
    Call,
    /// Gives the column after the pass: by merging calls, or by running a pass that writes only there.
    Stage,
}

#[derive(Clone)]
pub(crate) enum Output {
    Writes(Arc<Writes>),
    Column(SharedColumn),
}

impl Output {
    pub fn bytes(&self) -> usize {
        size_of::<(Job, Node)>()
            + match self {
                Self::Writes(writes) => writes.iter().map(|(_, layer)| layer.bytes()).sum(),
                Self::Column(column) => column.bytes(),
            }
    }
}

enum State {
    Waiting {
        missing: u32,
    },
    Ready,
    Running {
        woken: bool,
    },
    /// Until a prerequisite arrives or a retry is due.
    Parked,
    Done {
        output: Output,
        bytes: usize,
    },
}

struct Node {
    state: State,
    pins: u32,
    /// Lower runs first: the turn of the column that first needed the job.
    turn: u64,
    failures: u32,
    in_eviction_queue: bool,
    used_again: bool,
}

pub(crate) struct Graph {
    reaches: Vec<Reach>,
    nodes: FxHashMap<Job, Node>,
    /// Within a turn, later passes come first, because they release their inputs.
    ready: BinaryHeap<(Reverse<u64>, Job)>,
    /// Second-chance order. May name jobs that were pinned again since.
    eviction_queue: VecDeque<Job>,
    cached_bytes: usize,
    cache_limit: usize,
    /// Once it is set, the graph is left half built and must not be used again.
    cancelled: Arc<AtomicBool>,
}

impl Graph {
    pub fn new(reaches: Vec<Reach>, cache_limit: usize, cancelled: Arc<AtomicBool>) -> Self {
        let (nodes, ready, eviction_queue) = Default::default();
        Self { reaches, nodes, ready, eviction_queue, cached_bytes: 0, cache_limit, cancelled }
    }

    pub fn last_stage(&self, column: ColumnPos) -> Job {
        Job { pass: self.reaches.len() as u8 - 1, kind: Kind::Stage, column }
    }

    pub fn cached_bytes(&self) -> usize {
        self.cached_bytes
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    pub fn has_ready(&self) -> bool {
        !self.ready.is_empty()
    }

    pub fn merges(&self, job: Job) -> bool {
        job.kind == Kind::Stage && self.reaches[job.pass as usize].write > 0
    }

    fn inputs(&self, job: Job) -> impl Iterator<Item = Job> + use<> {
        let Reach { read, write } = self.reaches[job.pass as usize];
        let (stages, calls) = match job.pass {
            0 => (NONE, NONE),
            _ if self.merges(job) => (0, write),
            _ => (read, NONE),
        };
        square(job.pass.wrapping_sub(1), Kind::Stage, job.column, stages).chain(square(
            job.pass,
            Kind::Call,
            job.column,
            calls,
        ))
    }

    fn dependants(&self, job: Job) -> impl Iterator<Item = Job> + use<> {
        let pass = job.pass + u8::from(job.kind == Kind::Stage);
        let (stages, calls) = match (job.kind, self.reaches.get(pass as usize)) {
            (_, None) => (NONE, NONE),
            (Kind::Call, Some(reach)) => (reach.write, NONE),
            (Kind::Stage, Some(Reach { read, write: 0 })) => (*read, NONE),
            (Kind::Stage, Some(reach)) => (0, reach.read),
        };
        square(pass, Kind::Stage, job.column, stages).chain(square(pass, Kind::Call, job.column, calls))
    }

    /// Makes sure that the job gets done and stays. Returns whether it is done already.
    pub fn pin(&mut self, job: Job, turn: u64) -> bool {
        if let Some(node) = self.nodes.get_mut(&job) {
            node.pins += 1;
            let State::Done { bytes, .. } = node.state else { return false };
            if node.pins == 1 {
                self.cached_bytes -= bytes;
                node.used_again = true;
            }
            return true;
        }
        // With wide margins, one column takes millions of jobs and seconds to lay out.
        if self.is_cancelled() {
            return false;
        }
        let missing = self.inputs(job).filter(|&input| !self.pin(input, turn)).count() as u32;
        let state = State::Waiting { missing };
        let node = Node { state, pins: 1, turn, failures: 0, in_eviction_queue: false, used_again: false };
        self.nodes.insert(job, node);
        if missing == 0 {
            self.make_ready(job);
        }
        false
    }

    /// A job that loses its last pin before it starts is cancelled.
    pub fn unpin(&mut self, job: Job) {
        self.node(job).pins -= 1;
        self.release_if_unpinned(job);
    }

    fn release_if_unpinned(&mut self, job: Job) {
        let node = self.nodes.get_mut(&job).expect("only known jobs are released");
        match node.state {
            _ if node.pins > 0 => {}
            State::Running { .. } => {}
            State::Done { bytes, .. } => {
                self.cached_bytes += bytes;
                if !std::mem::replace(&mut node.in_eviction_queue, true) {
                    self.eviction_queue.push_back(job);
                }
            }
            State::Waiting { .. } | State::Ready | State::Parked => self.forget(job),
        }
    }

    /// Removes a job that is not done, or whose output is not to be kept.
    pub fn forget(&mut self, job: Job) {
        self.nodes.remove(&job);
        self.inputs(job).for_each(|input| self.unpin(input));
    }

    fn node(&mut self, job: Job) -> &mut Node {
        self.nodes.get_mut(&job).expect("pinned and running jobs are kept")
    }

    fn make_ready(&mut self, job: Job) {
        let node = self.node(job);
        node.state = State::Ready;
        let turn = node.turn;
        self.ready.push((Reverse(turn), job));
    }

    /// The most urgent job that can run, with the outputs of its inputs.
    pub fn start(&mut self) -> Option<(Job, Vec<Output>)> {
        while let Some((_, job)) = self.ready.pop() {
            if let Some(node @ Node { state: State::Ready, .. }) = self.nodes.get_mut(&job) {
                node.state = State::Running { woken: false };
                let outputs = self.inputs(job).map(|input| match &self.nodes[&input].state {
                    State::Done { output, .. } => output.clone(),
                    _ => unreachable!("a job is ready only when its inputs are done"),
                });
                return Some((job, outputs.collect()));
            }
        }
        None
    }

    pub fn finish(&mut self, job: Job, output: Output, bytes: usize) {
        self.node(job).state = State::Done { output, bytes };
        for dependant in self.dependants(job) {
            if let Some(Node { state: State::Waiting { missing }, .. }) = self.nodes.get_mut(&dependant) {
                *missing -= 1;
                if *missing == 0 {
                    self.make_ready(dependant);
                }
            }
        }
        self.inputs(job).for_each(|input| self.unpin(input));
        self.release_if_unpinned(job);
    }

    /// Counts a failure of a running job, and returns how many it has had.
    pub fn count_failure(&mut self, job: Job) -> u32 {
        let node = self.node(job);
        node.state = State::Running { woken: false };
        node.failures += 1;
        node.failures
    }

    /// Sets a running job aside until [`Self::wake`].
    pub fn park(&mut self, job: Job) {
        if let State::Running { woken: true } = std::mem::replace(&mut self.node(job).state, State::Parked) {
            self.make_ready(job);
        }
        self.release_if_unpinned(job);
    }

    pub fn wake(&mut self, job: Job) {
        match self.nodes.get_mut(&job).map(|node| &mut node.state) {
            Some(State::Parked) => self.make_ready(job),
            Some(State::Running { woken }) => *woken = true,
            _ => {}
        }
    }

    pub fn trim_cache(&mut self) {
        while self.cached_bytes > self.cache_limit
            && let Some(job) = self.eviction_queue.pop_front()
        {
            let node = self.node(job);
            if node.pins > 0 {
                node.in_eviction_queue = false;
            } else if std::mem::take(&mut node.used_again) {
                self.eviction_queue.push_back(job);
            } else if let Some(Node { state: State::Done { bytes, .. }, .. }) = self.nodes.remove(&job) {
                self.cached_bytes -= bytes;
            }
        }
    }
}

/// A reach whose square has no columns.
const NONE: i32 = -1;

fn square(pass: u8, kind: Kind, centre: ColumnPos, reach: i32) -> impl Iterator<Item = Job> {
    centre.around(reach).map(move |column| Job { pass, kind, column })
}
