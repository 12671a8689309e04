//! Keeps the volume in step with the eye and the scenery, a little in each frame.

use std::ops::Range;
use std::time::Instant;

use glam::{IVec2, IVec3, Vec3Swizzles};
use indexmap::IndexSet;
use range_alloc::RangeAllocator;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use strata_voxel::{ColumnPos, EDGE, VoxelBox, VoxelPos};

use crate::cell::{Cell, HEIGHT};
use crate::exact::ExactColumn;
use crate::proxies::Proxies;
use crate::pyramid::{COARSEST, FINEST, PYRAMID_TEXELS, Pyramid, Square};
use crate::{LAYER_COUNT, LAYER_TEXELS, Proxy, Scenery, Texel, coarse};

/// Voxels are exact up to this many columns from the centre, if they fit.
pub const EXACT_COLUMNS: i32 = 16;
const POOL: Range<usize> = PYRAMID_TEXELS..LAYER_COUNT * LAYER_TEXELS;
/// That of the coarsest cells, so that every cell's edges stay multiples of its size.
const ANCHOR_STEP: i32 = 1 << COARSEST;

pub struct RayVolume {
    pyramid: Pyramid,
    /// The y that heights count from.
    floor: i32,
    /// Where the eye was when the volume last followed it.
    eye: VoxelPos,
    pool: RangeAllocator<usize>,
    columns: FxHashMap<ColumnPos, Range<usize>>,
    /// Columns at this squared distance or further stay coarse, because the pool ran out.
    limit: i32,
    proxies: Proxies,
    /// Their pages may have been given to something else, so they cannot wait.
    redrawn_columns: FxHashSet<ColumnPos>,
    stale_columns: FxHashSet<ColumnPos>,
    /// Oldest first, so that one that keeps changing starves no other.
    stale_patches: IndexSet<Square, FxBuildHasher>,
    scratch: ExactColumn,
}

fn cells_of(column: ColumnPos) -> Square {
    Square { level: FINEST, first: 4 * IVec2::new(column.x, column.z), side: 4 }
}

impl RayVolume {
    pub fn new(eye: VoxelPos) -> Self {
        let mut volume = Self {
            pyramid: Pyramid::new(eye.0.xz()),
            floor: 0,
            eye,
            pool: RangeAllocator::new(POOL),
            columns: FxHashMap::default(),
            limit: i32::MAX,
            proxies: Proxies::default(),
            redrawn_columns: FxHashSet::default(),
            stale_columns: FxHashSet::default(),
            stale_patches: IndexSet::default(),
            scratch: ExactColumn::default(),
        };
        volume.start_over();
        volume
    }

    /// The voxel near the eye that shaders count from.
    pub fn anchor(&self) -> VoxelPos {
        VoxelPos((self.eye.0 + ANCHOR_STEP / 2) & -ANCHOR_STEP)
    }

    pub fn floor(&self) -> i32 {
        self.floor
    }

    /// x and z. Each level reaches at least 112 of its cells from here.
    pub fn centre(&self) -> IVec2 {
        self.pyramid.centre()
    }

    /// Around all that a ray can hit.
    pub fn extent(&mut self) -> VoxelBox {
        self.pyramid.extent().moved(IVec3::Y * self.floor)
    }

    pub fn pending(&self) -> usize {
        self.redrawn_columns.len() + self.stale_columns.len() + self.stale_patches.len()
    }

    pub fn exact_columns(&self) -> usize {
        self.columns.len()
    }

    pub fn take_changed_layers(&mut self) -> impl Iterator<Item = (usize, &[Texel; LAYER_TEXELS])> {
        self.pyramid.memory.take_changed_layers()
    }

    /// For when its pages have changed, come or gone.
    pub fn note_column(&mut self, column: ColumnPos) {
        if self.columns.contains_key(&column) {
            self.redrawn_columns.insert(column);
        } else if self.is_wanted(column) {
            self.stale_columns.insert(column);
        } else {
            self.note_area(cells_of(column).area());
        }
    }

    /// For when the horizon has changed there.
    pub fn note_area(&mut self, area: VoxelBox) {
        self.stale_patches.extend(self.pyramid.leaves_in(area, COARSEST));
    }

    /// `None` removes it.
    pub fn set_proxy(&mut self, number: u32, proxy: Option<Proxy>) {
        for (area, level) in self.proxies.set(number, proxy) {
            let near =
                cells_of(self.eye.column()).area().grown((EXACT_COLUMNS + 1) * EDGE).intersection(area);
            self.stale_columns.extend(near.columns().filter(|column| self.columns.contains_key(column)));
            self.stale_patches.extend(self.pyramid.leaves_in(area, level));
        }
    }

    /// Does what cannot wait, at least one step more, and the rest until the deadline.
    pub fn update(&mut self, eye: VoxelPos, scenery: &impl Scenery, deadline: Instant) {
        if (eye.0.as_i64vec3() - self.eye.0.as_i64vec3()).abs().max_element() >= EDGE.into() {
            self.follow(eye, scenery);
        }
        std::mem::take(&mut self.redrawn_columns)
            .into_iter()
            .for_each(|column| self.rebuild(column, scenery));

        let mut columns: Vec<_> = self.stale_columns.iter().copied().collect();
        columns.sort_by_key(|&column| -self.distance_squared(column));
        let mut patches_done = 0;
        while !columns.is_empty() || patches_done < self.stale_patches.len() {
            if let Some(column) = columns.pop() {
                self.rebuild(column, scenery);
            }
            if let Some(&patch) = self.stale_patches.get_index(patches_done) {
                patches_done += 1;
                self.resample(patch, scenery);
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        self.stale_patches.drain(..patches_done);
        self.pyramid.settle();
    }

    fn distance_squared(&self, column: ColumnPos) -> i32 {
        let middle = self.eye.column();
        let offset = IVec2::new(column.x - middle.x, column.z - middle.z);
        offset.clamp(IVec2::splat(-1024), IVec2::splat(1024)).length_squared()
    }

    fn is_wanted(&self, column: ColumnPos) -> bool {
        self.distance_squared(column) < self.limit.min(EXACT_COLUMNS * (EXACT_COLUMNS + 1))
    }

    fn start_over(&mut self) {
        self.floor = self.anchor().0.y - (HEIGHT + 1) / 2;
        (self.pool, self.limit) = (RangeAllocator::new(POOL), i32::MAX);
        self.columns.clear();
        self.redrawn_columns.clear();
        self.stale_columns = self.eye.column().around(EXACT_COLUMNS).collect();
        self.stale_patches = self.pyramid.leaves_in(VoxelBox::WORLD, COARSEST).collect();
    }

    fn follow(&mut self, eye: VoxelPos, scenery: &impl Scenery) {
        let old = std::mem::replace(&mut self.eye, eye).column();
        let is_jump = self.distance_squared(old) > EXACT_COLUMNS * EXACT_COLUMNS / 4;
        if self.pool.total_available() > POOL.len() / 8 {
            self.limit = self.limit.saturating_add(EXACT_COLUMNS);
        }
        let left: Vec<_> = self.columns.keys().copied().filter(|&column| !self.is_wanted(column)).collect();
        for column in left {
            self.release(column);
            // After a jump there are too many to sample within a frame.
            if is_jump {
                self.pyramid.set(cells_of(column), |_, _| Cell::default());
                self.note_area(cells_of(column).area());
            } else {
                self.sample(cells_of(column), scenery);
            }
        }
        self.redrawn_columns.retain(|column| self.columns.contains_key(column));
        self.stale_patches.extend(self.pyramid.move_to(eye.0.xz()));
        if (eye.0.y - self.floor - HEIGHT / 2).abs() > HEIGHT / 4 {
            self.start_over();
            return self
                .stale_patches
                .iter()
                .for_each(|&patch| self.pyramid.set(patch, |_, _| Cell::default()));
        }
        let come = eye.column().around(EXACT_COLUMNS).filter(|column| !self.columns.contains_key(column));
        let come: Vec<_> = come
            .filter(|&column| self.is_wanted(column) && scenery.pages_of(column).next().is_some())
            .collect();
        self.stale_columns.extend(come);
    }

    fn release(&mut self, column: ColumnPos) {
        self.columns.remove(&column).into_iter().for_each(|range| self.pool.free_range(range));
    }

    fn rebuild(&mut self, column: ColumnPos, scenery: &impl Scenery) {
        self.stale_columns.remove(&column);
        if !self.is_wanted(column) {
            return self.note_area(cells_of(column).area());
        }
        self.release(column);
        self.scratch.rebuild(column, self.floor, scenery, &self.proxies);
        let Some(range) = self.make_room(column, scenery) else {
            return self.sample(cells_of(column), scenery);
        };
        self.pyramid.memory.write(range.start, &self.scratch.texels);
        self.pyramid.set(cells_of(column), |_, place| self.scratch.cell(place, range.start));
        self.columns.insert(column, range);
    }

    /// For the scratch column, at the cost of those further away.
    fn make_room(&mut self, column: ColumnPos, scenery: &impl Scenery) -> Option<Range<usize>> {
        while !self.scratch.texels.is_empty() && self.is_wanted(column) {
            if let Ok(range) = self.pool.allocate_range(self.scratch.texels.len()) {
                return Some(range);
            }
            let furthest = self.columns.keys().map(|&other| self.distance_squared(other)).max();
            self.limit = furthest.unwrap_or(0).max(self.distance_squared(column));
            for other in
                self.columns.keys().copied().filter(|&other| !self.is_wanted(other)).collect::<Vec<_>>()
            {
                self.release(other);
                self.sample(cells_of(other), scenery);
            }
        }
        None
    }

    fn resample(&mut self, patch: Square, scenery: &impl Scenery) {
        let is_exact = || {
            patch.level == FINEST && patch.area().columns().all(|column| self.columns.contains_key(&column))
        };
        if self.pyramid.is_leaf(patch) && !is_exact() {
            self.sample(patch, scenery);
        }
    }

    /// Leaves the cells of exact columns as they are.
    fn sample(&mut self, square: Square, scenery: &impl Scenery) {
        let mut cells = coarse::sample(square, self.floor, scenery, &self.proxies).into_iter();
        self.pyramid.set(square, |pyramid, place| {
            let (sampled, column) =
                (cells.next().unwrap_or_default(), ColumnPos::new(place.x >> 2, place.y >> 2));
            let is_exact = square.level == FINEST && self.columns.contains_key(&column);
            if is_exact { pyramid.get(FINEST, place) } else { sampled }
        });
    }
}
