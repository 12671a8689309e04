//! The pieces that most structures are made of.

use std::sync::Arc;

use strata_voxel::{
    AIR, BlockId, BlockTable, Buffer, Paste, ReadVoxels, Shape, VoxelBox, VoxelPos, WriteVoxels,
};

use super::Piece;
use crate::{Canvas, FarSample, PassError};

/// Boxes of one block each, filled in order.
#[derive(Default)]
pub struct Boxes {
    pub fills: Vec<(VoxelBox, BlockId)>,
    /// For what is so thin that one far sample would blow it up.
    pub is_unseen_from_afar: bool,
}

impl Piece for Boxes {
    fn bounds(&self) -> VoxelBox {
        self.fills.iter().map(|(area, _)| *area).reduce(VoxelBox::union).unwrap_or_default()
    }

    fn stamp(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        let column = canvas.column();
        for &(area, id) in self.fills.iter().filter(|(area, _)| area.touches_column(column)) {
            canvas.fill(&Shape::Box(area), id);
        }
        Ok(())
    }

    fn sample_far(&self, sample: &mut FarSample, blocks: &BlockTable) {
        let [x, z] = sample.spot;
        let is_above = |(area, _): &&(VoxelBox, _)| area.contains(VoxelPos::new(x, area.min.y, z));
        for &(area, id) in self.fills.iter().filter(|_| !self.is_unseen_from_afar).filter(is_above) {
            cover(sample, id, area.min.y..area.max.y, blocks);
        }
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.fills[..])
    }
}

/// A buffer, turned and moved.
pub struct Pasted {
    pub voxels: Buffer,
    pub paste: Paste<'static>,
    /// What to write for each of the buffer's ids, if anything.
    pub block: Arc<dyn Fn(BlockId) -> Option<BlockId> + Send + Sync>,
}

impl Piece for Pasted {
    fn bounds(&self) -> VoxelBox {
        self.paste.landing()
    }

    fn stamp(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        self.paste.apply(&self.voxels, canvas, &*self.block);
        Ok(())
    }

    fn sample_far(&self, sample: &mut FarSample, blocks: &BlockTable) {
        cover_with_paste(sample, &self.paste, &self.voxels, &*self.block, blocks);
    }

    /// Plans often share their buffers, so this errs on the high side.
    fn bytes(&self) -> usize {
        self.paste.from.section_count() as usize * 256
    }
}

/// Notes the top voxel that a paste leaves over the sample.
pub(crate) fn cover_with_paste(
    sample: &mut FarSample,
    paste: &Paste,
    voxels: &Buffer,
    block: &dyn Fn(BlockId) -> Option<BlockId>,
    blocks: &BlockTable,
) {
    let (Paste { anchor, to, turn, .. }, bounds, [x, z]) = (*paste, paste.landing(), sample.spot);
    let block_at = |y| {
        let source = anchor + turn.inverse().offset(VoxelPos::new(x, y, z).0 - to.0);
        Some((block(voxels.voxel(VoxelPos(source))?).filter(|&id| blocks.is_bulky(id))?, y))
    };
    if let Some((id, y)) = (bounds.min.y.max(sample.surface.water)..bounds.max.y).rev().find_map(block_at)
        && sample.cover.is_none_or(|(_, top)| y + 1 >= top)
    {
        sample.cover = Some((id, y + 1));
    }
}

/// Notes that `id` fills `ys`.
fn cover(sample: &mut FarSample, id: BlockId, ys: std::ops::Range<i32>, blocks: &BlockTable) {
    let top = sample.cover.map_or(sample.surface.water, |(_, top)| top);
    if id == AIR && (ys.start + 1..=ys.end).contains(&top) {
        sample.cover = sample.cover.map(|(id, _)| (id, ys.start)).filter(|_| ys.start > sample.surface.water);
    } else if ys.end >= top && ys.end > sample.surface.water && blocks.traits(id).sealed_sides != 0 {
        sample.cover = Some((id, ys.end));
    }
}
