//! The commands that run Godot.

pub mod bench;
pub mod demo;
pub mod kills;
mod report;
pub mod test;
