//! Writes to a column, kept apart from the voxels that they replace.

use crate::{BlockId, Mask, Metadata, Section, Spot, Spots, Stroke};

/// Marks the voxels of a [`Layer`] that were not written. No block has this id.
pub const UNWRITTEN: BlockId = BlockId::MAX;

#[derive(Clone, Debug, Default)]
pub struct Layer {
    /// Sorted by height.
    sections: Vec<(i32, Section)>,
    /// Set after the voxels are written. `None` erases.
    pub metadata: Spots<Option<Metadata>>,
}

impl Layer {
    pub fn is_empty(&self) -> bool {
        self.sections.is_empty() && self.metadata.is_empty()
    }

    /// With their heights, lowest first.
    pub fn sections(&self) -> &[(i32, Section)] {
        &self.sections
    }

    pub fn section(&self, y: i32) -> Option<&Section> {
        Some(&self.sections[self.sections.binary_search_by_key(&y, |(y, _)| *y).ok()?].1)
    }

    pub fn written(&self, spot: Spot) -> Option<BlockId> {
        Some(self.section(spot.height)?.get(spot.cell)).filter(|&id| id != UNWRITTEN)
    }

    #[inline]
    pub fn section_mut(&mut self, y: i32) -> &mut Section {
        let index = self.sections.binary_search_by_key(&y, |(y, _)| *y).unwrap_or_else(|index| {
            self.sections.insert(index, (y, Section::uniform(UNWRITTEN)));
            index
        });
        &mut self.sections[index].1
    }

    #[inline]
    pub fn paint(&mut self, y: i32, stroke: Stroke, id: BlockId) {
        self.section_mut(y).paint(stroke, id);
    }

    /// Calls `visit` with each id written to the section at height `y`, and its voxels.
    pub fn for_each_write(&self, y: i32, mut visit: impl FnMut(BlockId, &Mask)) {
        if let Some(section) = self.section(y) {
            section.for_each_id(|id, voxels| {
                if id != UNWRITTEN {
                    visit(id, voxels);
                }
            });
        }
    }

    pub fn tidy(&mut self) {
        self.sections.iter_mut().for_each(|(_, section)| section.tidy());
    }

    /// Makes the layer as small as it can be, for keeping.
    pub fn pack(&mut self) {
        for (_, section) in &mut self.sections {
            section.tidy();
            section.pack();
        }
    }

    pub fn bytes(&self) -> usize {
        let metadata = self.metadata.bytes(|value| value.as_ref().map_or(0, |value| value.len()));
        size_of::<Self>() + metadata + self.sections.iter().map(|(_, section)| section.bytes()).sum::<usize>()
    }
}
