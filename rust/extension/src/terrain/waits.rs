//! What scripts await of a terrain.

use godot::classes::Engine;
use godot::prelude::*;

use super::area::Areas;

pub trait Wait {
    /// Called once a frame, with the terrain bound, until it returns true.
    fn poll(&mut self, waiting: &mut Waiting) -> bool;

    /// The terrain is being freed.
    fn abandon(&mut self);
}

/// What the waits share during one frame's polls.
pub struct Waiting<'a> {
    pub(super) areas: &'a mut Areas,
    /// How many of those polled so far have a thread of their own.
    pub(super) threads: usize,
}

#[derive(Default)]
pub struct Waits(Vec<Box<dyn Wait>>);

impl Waits {
    pub fn add(&mut self, wait: impl Wait + 'static) {
        self.0.push(Box::new(wait));
    }

    /// The world must be up to date with its settings.
    pub(super) fn poll(&mut self, areas: &mut Areas) {
        let mut waiting = Waiting { areas, threads: 0 };
        self.0.retain_mut(|wait| !wait.poll(&mut waiting));
    }

    pub(super) fn abandon(&mut self) {
        self.0.drain(..).for_each(|mut wait| wait.abandon());
    }
}

/// Ends a wait at the end of the frame, because the script that resumes may do anything to the terrain.
pub fn defer(mut end: impl FnMut() + 'static) {
    // Once the game is quitting, a deferred call never runs, and would leak what it holds.
    let tree =
        Engine::singleton().get_main_loop().and_then(|main_loop| main_loop.try_cast::<SceneTree>().ok());
    if tree.is_some_and(|tree| tree.get_node_count() > 0) {
        Callable::from_fn("end_wait", move |_| end()).call_deferred(&[]);
    }
}

pub(super) fn emit_finished(mut awaited: Gd<RefCounted>, is_ready: bool) {
    defer(move || {
        awaited.emit_signal("finished", vslice![is_ready]);
    });
}
