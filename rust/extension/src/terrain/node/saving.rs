//! When a terrain saves, and how it tells of that.

use godot::prelude::*;

use super::VoxelTerrain;

impl VoxelTerrain {
    pub(super) fn start_saving(&mut self) {
        self.apply_settings();
        let world = self.link().world.clone();
        self.saver.save(&world);
        // No frame will come to fetch the answer.
        if !(self.has_ticker && self.base().is_inside_tree()) {
            self.save_and_wait();
        }
    }

    /// For when the game may end before another frame.
    pub(super) fn save_and_wait(&mut self) {
        if let Some(link) = self.link.get() {
            link.world.save_and_wait();
            self.announce_saves();
        }
    }

    pub(super) fn announce_saves(&mut self) {
        let world = self.link().world.clone();
        for (signal, arguments) in self.saver.take_notices(&world) {
            self.base_mut().call_deferred("emit_signal", &[vec![signal.to_variant()], arguments].concat());
        }
    }

    /// While the terrain is being freed, when errors can still be printed but no signal emitted.
    pub(super) fn close_stream(&mut self) {
        let Some(link) = self.link.get() else { return };
        // A stream that was set since the last frame has yet to be opened.
        if !link.world.is_replica() && link.world.statistics().edited_columns > 0 {
            self.saver.follow(self.stream.as_ref(), &link.world);
            self.saver.take_notices(&link.world);
        }
        self.saver.follow(None, &link.world);
    }
}
