//! A palette whose indices are stored as bit planes.

use wide::u16x16;

use crate::{BlockId, Cell, Mask, Stroke};

/// Below this many planes, growing is cheaper than looking for unused entries.
const PLANES_WORTH_TIDYING: usize = 6;

/// Bit `n` of a voxel's index into `ids` is its bit in `planes[n]`. Entries may be unused.
#[derive(Clone, Debug)]
pub(crate) struct Palette {
    pub ids: Vec<BlockId>,
    pub planes: Vec<Mask>,
}

impl Palette {
    pub fn filled(id: BlockId) -> Self {
        Self { ids: vec![id], planes: Vec::new() }
    }

    #[inline(always)]
    pub fn get(&self, cell: Cell) -> BlockId {
        self.ids[self.planes.iter().rfold(0, |index, plane| index << 1 | usize::from(plane.get(cell)))]
    }

    #[inline(always)]
    pub fn row(&self, row: u8) -> [BlockId; 16] {
        let ys = u16x16::from_array(std::array::from_fn(|y| 1 << y));
        let indices = self.planes.iter().rfold(u16x16::ZERO, |indices, plane| {
            // A lane that compares equal is -1.
            indices + indices - (u16x16::splat(plane.0[usize::from(row)]) & ys).simd_eq(ys)
        });
        indices.to_array().map(|index| self.ids[usize::from(index)])
    }

    /// An entry's voxels in `N` slices along x, from `first` on.
    #[inline(always)]
    pub fn entry_slices<const N: usize>(&self, index: usize, first: usize) -> [[u16; 16]; N] {
        let mut slices = [[u16::MAX; 16]; N];
        for (bit, plane) in self.planes.iter().enumerate() {
            let (flip, plane) = (!spread(index >> bit), plane.slices()[first..first + N].as_flattened());
            slices.as_flattened_mut().iter_mut().zip(plane).for_each(|(row, bits)| *row &= bits ^ flip);
        }
        slices
    }

    /// The entries that some voxel uses, with their voxels.
    pub fn used_entries(&self) -> impl Iterator<Item = (BlockId, Mask)> {
        let entries = self.ids.iter().enumerate();
        entries
            .map(|(index, &id)| (id, Mask::from_slices(self.entry_slices(index, 0))))
            .filter(|(_, mask)| !mask.is_empty())
    }

    #[inline(always)]
    pub fn paint(&mut self, stroke: Stroke, id: BlockId) {
        let index = self.ids.iter().position(|&known| known == id).unwrap_or_else(|| self.add(id));
        for (bit, plane) in self.planes.iter_mut().enumerate() {
            let value = spread(index >> bit);
            let blend = |row: &mut u16, bits: u16| *row ^= (*row ^ value) & bits;
            match stroke {
                Stroke::Row(part) => blend(&mut plane.0[usize::from(part.row())], part.bits()),
                Stroke::Mask(mask) => plane.0.iter_mut().zip(mask.0).for_each(|(row, bits)| blend(row, bits)),
                Stroke::Whole => plane.0.fill(value),
            }
        }
    }

    #[cold]
    fn add(&mut self, id: BlockId) -> usize {
        if self.is_full() && self.planes.len() >= PLANES_WORTH_TIDYING {
            // Rebuilding to free a few entries would repeat at every write.
            if let Some(tidy) = self.tidied(self.ids.len() / 4) {
                *self = tidy;
            }
        }
        self.push(id)
    }

    fn is_full(&self) -> bool {
        self.ids.len() == 1 << self.planes.len()
    }

    fn push(&mut self, id: BlockId) -> usize {
        if self.is_full() {
            self.planes.reserve_exact(1);
            self.planes.push(Mask::EMPTY);
        }
        self.ids.push(id);
        self.ids.len() - 1
    }

    /// Adds an entry that is not there yet, for voxels that still have index 0.
    pub fn push_over_first(&mut self, id: BlockId, voxels: &Mask) {
        let index = self.push(id);
        for (bit, plane) in self.planes.iter_mut().enumerate() {
            if index >> bit & 1 == 1 {
                *plane = *plane | *voxels;
            }
        }
    }

    /// A copy without unused entries, if there are at least `worthwhile` of them.
    pub fn tidied(&self, worthwhile: usize) -> Option<Self> {
        if self.ids.len() - self.used_entries().count() < worthwhile {
            return None;
        }
        let mut entries = self.used_entries();
        let mut tidy = Self::filled(entries.next()?.0);
        entries.for_each(|(id, voxels)| tidy.push_over_first(id, &voxels));
        Some(tidy)
    }
}

/// The lowest bit, copied into all sixteen.
#[inline(always)]
fn spread(bits: usize) -> u16 {
    (bits as u16 & 1).wrapping_neg()
}
