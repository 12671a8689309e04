//! Makes a generator's columns fit the place, which takes the tiles there.

use std::ops::Range;
use std::task::{Poll, Waker};

use godot::classes::Engine;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use strata_maps::Fit;

use super::VoxelPassMap;
use crate::errors::Fallible;
use crate::generation::VoxelGeneratorMultipass;

/// Holds a city near sea level.
const FALLBACK_SECTIONS: Range<i32> = -4..76;

#[godot_api(secondary)]
impl VoxelPassMap {
    /// A generator with this pass alone, and columns that fit the place. Blocks until its tiles have come.
    #[func(gd_self)]
    fn create_generator(this: Gd<Self>) -> Gd<VoxelGeneratorMultipass> {
        let mut generator = VoxelGeneratorMultipass::new_gd();
        generator.bind_mut().set_pass(0, Some(this.clone().upcast()));
        // The terrain reports what is wrong with a source, and retries it.
        let fit = this.bind().sections().map(|sections| (sections, Fit::Measured));
        let (sections, fit) = fit.unwrap_or((FALLBACK_SECTIONS, Fit::Guessed));
        generator.bind_mut().set_heights(sections, fit);
        generator
    }

    /// The same for a generator of your own. If the tiles cannot be read, it changes nothing and gives false.
    #[func(gd_self)]
    fn fit_columns(this: Gd<Self>, mut generator: Gd<VoxelGeneratorMultipass>) -> bool {
        let sections = this.bind().sections();
        sections.map(|sections| generator.bind_mut().set_heights(sections, Fit::Measured)).is_some()
    }

    /// `await map.wait()` gives true once fitting would not block, or false if the place cannot be read.
    #[func]
    fn wait(&self) -> Variant {
        match self.poll_or_ask_again() {
            Poll::Ready(is_ready) => is_ready.to_variant(),
            Poll::Pending => Signal::from_object_signal(&self.to_gd(), "finished").to_variant(),
        }
    }

    /// Why the last `wait` or fitting failed. Empty if it did not.
    #[func]
    fn get_error(&self) -> GString {
        GString::from(&*self.error.lock())
    }

    /// Not bound while the script resumes, which may change the map or drop it.
    #[func(gd_self)]
    fn _go_on_waiting(mut this: Gd<Self>) {
        let outcome = this.bind().poll_or_ask_again();
        if let Poll::Ready(is_ready) = outcome {
            this.emit_signal("finished", vslice![is_ready]);
        }
    }
}

impl VoxelPassMap {
    fn spot(&self) -> [i32; 2] {
        let start = self.get_start();
        [start.x, start.z]
    }

    fn sections(&self) -> Option<Range<i32>> {
        let atlas = self.note(self.atlas())?;
        let sections = self.note(atlas.sections_around(self.spot()).map_err(Into::into))?;
        if atlas.poll_is_blank(self.spot(), Waker::noop()) == Poll::Ready(Ok(true)) {
            godot_warn!(
                "VoxelPassMap: the tiles show nothing at latitude {:.4}, longitude {:.4}. Check that these are not \
                 swapped, that tile_source is right and covers the place, and that its schema is Mapbox Streets, \
                 OpenMapTiles, Protomaps or Shortbread.",
                self.latitude,
                self.longitude
            );
        }
        Some(sections)
    }

    fn poll_or_ask_again(&self) -> Poll<bool> {
        let sections = match self.atlas() {
            Ok(atlas) => atlas.poll_sections_around(self.spot(), Waker::noop()).map_err(Into::into),
            Err(error) => Poll::Ready(Err(error)),
        };
        let again = self.to_gd().callable("_go_on_waiting");
        if sections.is_pending()
            && let Some(mut tree) = Engine::singleton().get_main_loop()
            && !tree.is_connected("process_frame", &again)
        {
            tree.connect_flags("process_frame", &again, ConnectFlags::ONE_SHOT);
        }
        sections.map(|sections| self.note(sections).is_some())
    }

    fn note<T>(&self, result: Fallible<T>) -> Option<T> {
        *self.error.lock() = result.as_ref().err().map_or_default(ToString::to_string);
        result.ok()
    }
}
