//! What a bake had to leave out.

use godot::prelude::*;

#[derive(Default)]
pub struct Losses(Vec<String>);

impl Losses {
    pub fn add(&mut self, what: impl Into<String>) {
        let what = what.into();
        if !self.0.contains(&what) {
            self.0.push(what);
        }
    }

    pub fn warn(&self, subject: &str) {
        if !self.0.is_empty() {
            godot_warn!("{subject} does not keep: {}.", self.0.join(", "));
        }
    }
}
