//! The map as a pass.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Poll, Waker};

use glam::IVec2;
use strata_landscape::SettingError;
use strata_voxel::{BlockTable, ColumnPos, EDGE};
use strata_worldgen::{Canvas, FarSampler, OnceCache, Pass, PassError};

use crate::atlas::{Answer, Atlas, remembered};
use crate::fit::Fit;
use crate::grid::{voxel_to_geo, wrapped};
use crate::patch::Patch;
use crate::raster::Window;
use crate::style::{Style, StyleSettings};

/// In cells.
const NEAR_SIDE: i32 = 128;
pub(crate) const FAR_SIDE: i32 = 32;
const NEAR_CACHE_BYTES: usize = 64 << 20;
const FAR_CACHE_BYTES: usize = 8 << 20;

type Patches = OnceCache<(IVec2, i32), Answer<Arc<Patch>>>;

pub struct MapPass {
    atlas: Arc<Atlas>,
    pub(crate) style: Style,
    seed: u64,
    near: Patches,
    far: Patches,
    warn: Box<dyn Fn(&str) + Send + Sync>,
    fit: Fit,
    /// Of the columns, and of the horizon.
    has_warned: [AtomicBool; 2],
}

impl MapPass {
    /// `warn` is called on a worker if the columns cut off part of the map: once for themselves, and once for the horizon.
    pub fn new(
        atlas: Arc<Atlas>,
        style: &StyleSettings,
        blocks: &BlockTable,
        seed: u64,
        warn: impl Fn(&str) + Send + Sync + 'static,
    ) -> Result<Self, SettingError> {
        let (near, far) = (OnceCache::new(NEAR_CACHE_BYTES), OnceCache::new(FAR_CACHE_BYTES));
        let (style, warn) = (Style::new(style, blocks)?, Box::new(warn));
        Ok(Self { atlas, style, seed, near, far, warn, fit: Fit::ByHand, has_warned: Default::default() })
    }

    /// Columns that were not set by hand are asked to grow, since a save would keep what they cut off.
    pub fn with_fit(self, fit: Fit) -> Self {
        Self { fit, ..self }
    }

    /// The one that holds a spot whose x is wrapped. `step` is a power of two.
    pub(crate) fn poll_patch(&self, spot: IVec2, step: i32, waker: &Waker) -> Answer<Arc<Patch>> {
        let (cache, side) = if step == 1 { (&self.near, NEAR_SIDE) } else { (&self.far, FAR_SIDE) };
        let window = Window { corner: spot & -(side * step), step, side };
        let make = || Patch::poll_new(&self.atlas, &self.style, self.seed, window, waker).map_ok(Arc::new);
        remembered(cache, (window.corner, step), waker, make, |patch| patch.bytes())
    }

    #[cold]
    pub(crate) fn warn_of_cut(&self, needed: Range<i32>, ys: Range<i32>, spot: IVec2, is_far: bool) {
        if !self.has_warned[usize::from(is_far)].swap(true, Relaxed) {
            let [latitude, longitude] = voxel_to_geo(spot.into());
            let subject = if is_far { "horizon" } else { "map" };
            (self.warn)(&format!(
                "the {subject} reaches from y = {} to {} at {latitude:.4}, {longitude:.4}, but the columns only from \
                 {} to {}, so it is cut off. Set column_base_y_blocks and column_height_blocks, or use fit_columns \
                 there",
                needed.start, needed.end, ys.start, ys.end
            ));
        }
    }
}

fn corner_of(column: ColumnPos) -> IVec2 {
    IVec2::new(wrapped(column.x * EDGE), column.z * EDGE)
}

impl Pass for MapPass {
    fn poll_prerequisites(&self, column: ColumnPos, waker: &Waker) -> Poll<Result<(), PassError>> {
        self.poll_patch(corner_of(column), 1, waker).map_ok(drop)
    }

    fn generate(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        let (corner, area) = (corner_of(canvas.column()), canvas.main_area());
        let Poll::Ready(patch) = self.poll_patch(corner, 1, Waker::noop()) else {
            return Err(PassError::Retry("its tiles left the cache before they were used".into()));
        };
        let needed = crate::column::fill(canvas, &*patch?, &self.style, corner);
        if needed.start < area.min.y || needed.end > area.max.y {
            let given = area.section_heights();
            if let Some(wanted) = self.fit.grown(&given, &needed, corner.y) {
                return Err(PassError::Outgrown { given, wanted });
            }
            self.warn_of_cut(needed, area.min.y..area.max.y, corner, false);
        }
        Ok(())
    }

    fn far_sampler(&self) -> Option<&dyn FarSampler> {
        Some(self)
    }
}
