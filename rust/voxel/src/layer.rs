//! Writes to a column, kept apart from the voxels that they replace.

use crate::{BlockId, Mask, Section, Stroke};

/// Marks the voxels of a [`Layer`] that were not written. No block has this id.
pub const UNWRITTEN: BlockId = BlockId::MAX;

#[derive(Clone, Debug, Default)]
pub struct Layer {
    /// Sorted by height.
    sections: Vec<(i32, Section)>,
}

impl Layer {
    pub fn is_empty(&self) -> bool {
        self.sections.is_empty()
    }

    #[inline]
    pub fn paint(&mut self, y: i32, stroke: Stroke, id: BlockId) {
        let index = self.sections.binary_search_by_key(&y, |(y, _)| *y).unwrap_or_else(|index| {
            self.sections.insert(index, (y, Section::uniform(UNWRITTEN)));
            index
        });
        self.sections[index].1.paint(stroke, id);
    }

    /// Calls `visit` with each id written to the section at height `y`, and its voxels.
    pub fn for_each_write(&self, y: i32, mut visit: impl FnMut(BlockId, &Mask)) {
        if let Ok(index) = self.sections.binary_search_by_key(&y, |(y, _)| *y) {
            self.sections[index].1.for_each_id(|id, voxels| {
                if id != UNWRITTEN {
                    visit(id, voxels);
                }
            });
        }
    }

    /// Makes the layer as small as it can be, for keeping.
    pub fn pack(&mut self) {
        for (_, section) in &mut self.sections {
            section.tidy();
            section.pack();
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.sections.iter().map(|(_, section)| section.bytes()).sum::<usize>()
    }
}
