//! Windows of 256 x 256 cells around one centre, each with cells twice as wide as the last.
//!
//! A cell that the next finer window covers holds the height of its highest child. A window wraps round in memory,
//! so moving it rewrites only what enters.

use glam::{IVec2, IVec3};
use rustc_hash::FxHashSet;
use strata_voxel::VoxelBox;

use crate::cell::Cell;
use crate::memory::Memory;

/// Cells are `2^level` voxels wide.
pub(crate) const FINEST: i32 = 2;
pub(crate) const COARSEST: i32 = 9;
pub(crate) const PYRAMID_TEXELS: usize = ((COARSEST - FINEST + 1) as usize) << 16;
/// Cells along a patch, and patches along a window.
pub(crate) const SIDE: i32 = 16;

/// A square of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Square {
    pub level: i32,
    /// Counts cells from the world's zero.
    pub first: IVec2,
    pub side: i32,
}

impl Square {
    fn patch(level: i32, place: IVec2) -> Self {
        Self { level, first: place * SIDE, side: SIDE }
    }

    fn patch_around(self) -> Self {
        Self::patch(self.level, self.first >> 4)
    }

    fn above(self) -> Self {
        Self { level: self.level + 1, first: self.first >> 1, side: self.side / 2 }
    }

    /// With x counting fastest.
    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        (0..self.side).flat_map(move |z| (0..self.side).map(move |x| self.first + IVec2::new(x, z)))
    }

    /// Over all heights.
    pub fn area(self) -> VoxelBox {
        let [low, high] = [self.first << self.level, (self.first + self.side) << self.level];
        let VoxelBox { min, max } = VoxelBox::WORLD;
        VoxelBox { min: IVec3::new(low.x, min.y, low.y), max: IVec3::new(high.x, max.y, high.y) }
    }
}

/// Its edges lie on those of the next coarser patches, and at least 112 cells from the centre.
fn window(level: i32, centre: IVec2) -> Square {
    let middle: IVec2 = ((centre >> (level + 4)) + 1) & !1;
    Square { level, first: (middle - SIDE / 2) * SIDE, side: SIDE * SIDE }
}

fn holds(outer: Square, inner: Square) -> bool {
    outer.area().intersection(inner.area()) == inner.area()
}

fn patches_in(level: i32, area: VoxelBox) -> impl Iterator<Item = Square> {
    let [low, high]: [IVec3; 2] = [area.min, area.max - 1].map(|corner| corner >> (level + 4));
    let rows = (low.z..=high.z).filter(move |_| !area.is_empty());
    rows.flat_map(move |z| (low.x..=high.x).map(move |x| Square::patch(level, IVec2::new(x, z))))
}

fn address(level: i32, cell: IVec2) -> usize {
    ((level - FINEST) << 16 | (cell.y & 255) << 8 | cell.x & 255) as usize
}

pub(crate) struct Pyramid {
    pub memory: Memory,
    centre: IVec2,
    /// Patches whose parents may have the wrong height.
    unsettled: FxHashSet<Square>,
    /// Around all cells that are not empty, with heights from the floor. `None` while that is not known.
    extent: Option<VoxelBox>,
}

impl Pyramid {
    pub fn new(centre: IVec2) -> Self {
        Self { memory: Memory::new(), centre, unsettled: FxHashSet::default(), extent: None }
    }

    pub fn centre(&self) -> IVec2 {
        self.centre
    }

    /// Whether the patch is in its window, and no finer one covers it.
    pub fn is_leaf(&self, patch: Square) -> bool {
        holds(window(patch.level, self.centre), patch)
            && (patch.level == FINEST || !holds(window(patch.level - 1, self.centre), patch))
    }

    /// The patches without finer ones that touch `area`, from the finest up to this level.
    pub fn leaves_in(&self, area: VoxelBox, coarsest: i32) -> impl Iterator<Item = Square> {
        let of_level = move |level| patches_in(level, window(level, self.centre).area().intersection(area));
        (FINEST..=coarsest.min(COARSEST)).flat_map(of_level).filter(|&patch| self.is_leaf(patch))
    }

    pub fn get(&self, level: i32, cell: IVec2) -> Cell {
        Cell(self.memory.texels()[address(level, cell)])
    }

    /// The square lies within one patch.
    pub fn set(&mut self, square: Square, mut cell_at: impl FnMut(&Self, IVec2) -> Cell) {
        let mut has_changed = false;
        for place in square.cells() {
            let cell = cell_at(self, place);
            has_changed |= self.memory.write(address(square.level, place), &[cell.0]);
        }
        if has_changed {
            self.unsettled.insert(square.patch_around());
        }
    }

    /// Gives every parent the height of its children.
    pub fn settle(&mut self) {
        for level in FINEST..COARSEST {
            for patch in self.unsettled.extract_if(|patch| patch.level == level).collect::<Vec<_>>() {
                self.set(patch.above(), |pyramid, place| {
                    let children = Square { level, first: 2 * place, side: 2 }.cells();
                    children.map(|child| pyramid.get(level, child)).max().unwrap_or_default().parent()
                });
            }
        }
        if self.unsettled.drain().next().is_some() {
            self.extent = None;
        }
    }

    /// Returns the patches that have only a guess from the level above or below.
    pub fn move_to(&mut self, centre: IVec2) -> Vec<Square> {
        self.settle();
        let (old, mut guessed) = (std::mem::replace(&mut self.centre, centre), Vec::new());
        for level in (FINEST..=COARSEST).rev() {
            let [before, after] = [old, centre].map(|centre| window(level, centre));
            let was_parent = |patch| level > FINEST && holds(window(level - 1, old), patch);
            for patch in patches_in(level, after.area()) {
                if !holds(before, patch) {
                    self.set(patch, |pyramid, place| match level {
                        COARSEST => Cell::default(),
                        _ => pyramid.get(level + 1, place >> 1),
                    });
                    self.unsettled.insert(patch);
                } else if was_parent(patch) && self.is_leaf(patch) {
                    self.set(patch, |pyramid, place| pyramid.get(level, place).without_children());
                } else {
                    continue;
                }
                guessed.extend(self.is_leaf(patch).then_some(patch));
            }
        }
        guessed.reverse();
        guessed
    }

    pub fn extent(&mut self) -> VoxelBox {
        let measure = || {
            let boxes = window(COARSEST, self.centre).cells().filter_map(|place| {
                let top = self.get(COARSEST, place).top();
                let VoxelBox { min, max } =
                    (top > 0).then_some(Square { level: COARSEST, first: place, side: 1 })?.area();
                Some(VoxelBox { min: min.with_y(0), max: max.with_y(top) })
            });
            boxes.reduce(VoxelBox::union).unwrap_or_default()
        };
        let extent = self.extent.unwrap_or_else(measure);
        *self.extent.insert(extent)
    }
}
