//! Voxels that name their blocks, and so belong to no library.

use glam::IVec3;

use crate::{
    BlockError, BlockId, BlockName, BlockTable, Buffer, BufferError, Paste, ReadVoxels, Turn, UNWRITTEN,
    VoxelPos, WriteVoxels,
};

#[derive(Clone, Debug, Default)]
pub struct Structure {
    /// Its ids index `names`. [`UNWRITTEN`] is empty space, which a paste leaves alone.
    pub voxels: Buffer,
    pub names: Vec<BlockName>,
}

impl Structure {
    pub fn empty(size: IVec3) -> Result<Self, BufferError> {
        Ok(Self { voxels: Buffer::filled(size, UNWRITTEN)?, names: Vec::new() })
    }

    /// Voxels that hold `skipped` become empty.
    pub fn of_buffer(
        buffer: &mut Buffer,
        blocks: &BlockTable,
        skipped: Option<BlockId>,
    ) -> Result<Self, BlockError> {
        let mut ids = buffer.ids();
        ids.retain(|&id| Some(id) != skipped);
        let names = ids.iter().map(|&id| Ok(blocks.name_of(blocks.check_id(id.into())?)));
        let names = names.collect::<Result<_, _>>()?;
        let mut voxels = Buffer::filled(buffer.size(), UNWRITTEN).expect("a buffer has this size");
        let whole = Paste::at_corner(buffer.editable_area(), VoxelPos::default(), Turn::NONE);
        whole.apply(buffer, &mut voxels, |id| Some(ids.binary_search(&id).ok()? as BlockId));
        Ok(Self { voxels, names })
    }

    /// What [`Paste::apply`] needs in order to write the structure with this library and turn.
    pub fn ids_in(
        &self,
        blocks: &BlockTable,
        turn: Turn,
    ) -> Result<impl Fn(BlockId) -> Option<BlockId> + Send + Sync + use<>, BlockError> {
        let id = |name: &BlockName| {
            let id = blocks.nearest_id(name).ok_or_else(|| BlockError::UnknownName(name.0.clone()))?;
            Ok(turn.block(id, blocks))
        };
        let ids: Vec<_> = self.names.iter().map(id).collect::<Result<_, _>>()?;
        Ok(move |index| ids.get(usize::from(index)).copied())
    }

    /// In the middle, and as low as the lowest voxel that is not empty.
    pub fn foot(&self) -> IVec3 {
        let lowest = self.voxels.editable_area().sections().filter_map(|pos| {
            let filled = self.voxels.section(pos)?.mask_where(|id| id != UNWRITTEN);
            Some(pos.corner().0.y + filled.bounds()?.min.y)
        });
        (self.voxels.size() / 2).with_y(lowest.min().unwrap_or(0))
    }
}
