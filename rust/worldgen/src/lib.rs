//! Generates columns in passes that reach across borders, yet give the same world in any order.
//!
//! A call reads the finished previous pass and its own writes. Its writes are kept aside, and merged into a
//! column once every call that can reach it has run. So a column is a pure function of its position.

pub mod cache;
mod canvas;
mod graph;
mod merge;
mod noise;
mod once_cache;
mod pass;
pub mod passes;
mod pipeline;
pub mod plans;
mod runs;
mod scheduler;
mod workers;

pub use canvas::Canvas;
pub use noise::{MAX_OCTAVES, Noise, mix};
pub use once_cache::OnceCache;
pub use pass::{FarArea, FarGap, FarSample, FarSampler, Pass, PassError, Reach, UnseenFromAfar, call_waker};
pub use pipeline::{MAX_EXTENT, MAX_HEIGHT_SECTIONS, MAX_PASSES, Pipeline, PipelineError};
pub use runs::{Over, paint_runs, spots_of};
pub use scheduler::{Progress, Scheduler};
pub use workers::{Crew, Work, Workers};
