//! The commands that run Godot.

pub mod bench;
pub mod demo;
mod report;
pub mod test;
