//! The commands that run Godot.

pub mod bench;
pub mod demo;
pub mod kills;
pub mod pictures;
mod report;
pub mod test;
