//! A vertical stack of sections.

use std::ops::Range;

use crate::{AIR, BlockTable, Cell, EDGE, Mask, Metadata, ROWS, Section, Spots};

/// 16 x 16 voxels by some height. Above and below its sections there is air.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    base: i32,
    sections: Box<[Section]>,
    pub metadata: Spots<Metadata>,
}

/// A column that threads share, and that `make_mut` copies on write. Without weak counts, that check is one load.
pub type SharedColumn = triomphe::Arc<Column>;

/// The top of the land at one spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Surface {
    /// The y just above the top opaque voxel that is not vegetation; the column's bottom if there is none.
    pub ground: i32,
    /// The y just above the water that stands on the ground; `ground` where it is dry.
    pub water: i32,
}

impl Column {
    /// A column of air over these section heights.
    pub fn new(heights: Range<i32>) -> Self {
        Self {
            base: heights.start,
            sections: vec![Section::uniform(AIR); heights.len()].into(),
            metadata: Spots::default(),
        }
    }

    #[inline]
    pub fn heights(&self) -> Range<i32> {
        self.base..self.base + self.sections.len() as i32
    }

    #[inline]
    pub fn section(&self, y: i32) -> &Section {
        self.sections.get(y.wrapping_sub(self.base) as usize).unwrap_or(Section::AIR)
    }

    /// # Panics
    /// If `y` is outside [`Self::heights`].
    #[inline]
    pub fn section_mut(&mut self, y: i32) -> &mut Section {
        &mut self.sections[(y - self.base) as usize]
    }

    /// Drops sections, or adds some of air.
    pub fn set_heights(&mut self, heights: Range<i32>) {
        if heights != self.heights() {
            (self.sections, self.base) =
                (heights.clone().map(|y| self.section(y).clone()).collect(), heights.start);
        }
    }

    pub fn tidy(&mut self) {
        self.sections.iter_mut().for_each(Section::tidy);
    }

    /// Packs the sections that lie wholly below the lowest voxel under open sky.
    pub fn pack_buried(&mut self, blocks: &BlockTable) {
        let mut under_sky = [true; ROWS];
        let mut downwards = self.sections.iter_mut().rev();
        for section in downwards.by_ref().filter(|section| !section.is_only(AIR)) {
            let opaque = section.mask_where(|id| blocks.is_opaque(id));
            under_sky.iter_mut().zip(opaque.0).for_each(|(open, row)| *open &= row == 0);
            if under_sky == [false; ROWS] {
                break;
            }
        }
        downwards.for_each(Section::pack);
    }

    /// The surface over each row of a [`Mask`].
    pub fn surface(&self, blocks: &BlockTable) -> [Surface; ROWS] {
        let ground = self.ground_heights(blocks);
        std::array::from_fn(|row| Surface {
            ground: ground[row],
            water: self.water_on(ground[row], row, blocks),
        })
    }

    /// [`Surface::ground`] alone.
    pub fn ground_heights(&self, blocks: &BlockTable) -> [i32; ROWS] {
        let bottom = self.base * EDGE;
        let mut ground = [bottom; ROWS];
        let mut unfound = Mask::FULL;
        for y in self.heights().rev().filter(|&y| !self.section(y).is_only(AIR)) {
            (self.section(y).mask_where(|id| blocks.is_ground(id)) & unfound).for_each_used_row(
                |found, row| {
                    ground[row] = (y + 1) * EDGE - found.0[row].leading_zeros() as i32;
                    unfound.0[row] = 0;
                },
            );
            if unfound.is_empty() {
                break;
            }
        }
        ground
    }

    /// Plants that stand in the water do not end it.
    fn water_on(&self, ground: i32, row: usize, blocks: &BlockTable) -> i32 {
        let mut level = ground;
        for y in ground.. {
            let block = blocks.type_of(self.section(y >> 4).get(Cell { row: row as u8, y: y as u8 & 15 }));
            if block.is_water {
                level = y + 1;
            } else if !block.is_vegetation {
                break;
            }
        }
        level
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.metadata.bytes(|value| value.len())
            + self.sections.iter().map(Section::bytes).sum::<usize>()
    }
}
