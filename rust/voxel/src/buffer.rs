//! A free-standing box of voxels.

use std::collections::BTreeSet;

use glam::IVec3;
use rustc_hash::FxHashMap;

use crate::{
    AIR, BlockId, Cell, ColumnPos, Metadata, ReadVoxels, Section, SectionPos, Spot, Spots, Stroke, UNWRITTEN,
    VoxelBox, VoxelPos, WriteVoxels, read_flat, write_flat,
};

const MAX_SIDE: i32 = 4096;
const MAX_VOXELS: i64 = 1 << 28;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BufferError {
    #[error("a buffer's sides are 0 to 4,096 and it holds at most 2^28 voxels, so {0} is refused")]
    BadSize(IVec3),
    #[error("a buffer of size {size} takes {expected} bytes, not {given}")]
    WrongByteCount { size: IVec3, expected: usize, given: usize },
    #[error("{0} is not a block id; ids are 0 to 65,534")]
    BadId(i64),
}

/// Its low corner is at zero.
#[derive(Clone, Debug, Default)]
pub struct Buffer {
    size: IVec3,
    size_in_sections: IVec3,
    sections: Vec<Section>,
    metadata: FxHashMap<ColumnPos, Spots<Metadata>>,
    /// Whether no section has an unused id, so that pasting the buffer again need not look for them.
    is_tidy: bool,
}

impl Buffer {
    /// A buffer of air.
    pub fn new(size: IVec3) -> Result<Self, BufferError> {
        Self::filled(size, AIR)
    }

    pub fn filled(size: IVec3, id: BlockId) -> Result<Self, BufferError> {
        if size.min_element() < 0
            || size.max_element() > MAX_SIDE
            || size.as_i64vec3().element_product() > MAX_VOXELS
        {
            return Err(BufferError::BadSize(size));
        }
        let size_in_sections: IVec3 = (size + 15) >> 4;
        let sections = vec![Section::uniform(id); size_in_sections.element_product() as usize];
        Ok(Self { size, size_in_sections, sections, metadata: FxHashMap::default(), is_tidy: true })
    }

    /// A buffer belongs to no library, so it takes any id that one could have.
    #[inline]
    pub fn check_id(id: i64) -> Result<BlockId, BufferError> {
        BlockId::try_from(id).ok().filter(|&id| id != UNWRITTEN).ok_or(BufferError::BadId(id))
    }

    pub fn size(&self) -> IVec3 {
        self.size
    }

    /// The highest id that any voxel holds.
    pub fn highest_id(&mut self, except: Option<BlockId>) -> BlockId {
        self.each_id().filter(|&id| Some(id) != except).max().unwrap_or(AIR)
    }

    /// Those in use, in ascending order. Air may be among them without being in use.
    pub fn ids(&mut self) -> Vec<BlockId> {
        self.each_id().collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn each_id(&mut self) -> impl Iterator<Item = BlockId> {
        if !std::mem::replace(&mut self.is_tidy, true) {
            self.sections.iter_mut().for_each(Section::tidy);
        }
        self.sections.iter().flat_map(Section::ids).copied()
    }

    /// Leaves the metadata as it is.
    pub fn set_section(&mut self, pos: SectionPos, section: Section) {
        let index = self.index(pos);
        (self.sections[index], self.is_tidy) = (section, false);
    }

    /// Little-endian ids; y counts fastest, then x, then z.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut pairs = vec![[0; 2]; self.size.element_product() as usize];
        read_flat(self, self.editable_area(), VoxelBox::WORLD, &mut pairs, BlockId::to_le_bytes);
        pairs.into_flattened()
    }

    /// The reverse of [`Self::to_bytes`].
    pub fn from_bytes(size: IVec3, bytes: &[u8]) -> Result<Self, BufferError> {
        let mut buffer = Self::new(size)?;
        let expected = 2 * size.element_product() as usize;
        if bytes.len() != expected {
            return Err(BufferError::WrongByteCount { size, expected, given: bytes.len() });
        }
        let (pairs, area) = (bytes.as_chunks().0, buffer.editable_area());
        Self::check_id(
            pairs.iter().map(|&pair| BlockId::from_le_bytes(pair)).fold(AIR, BlockId::max).into(),
        )?;
        write_flat(&mut buffer, area, pairs, BlockId::from_le_bytes);
        Ok(buffer)
    }

    /// A buffer knows no types, so any other id displaces metadata.
    #[cold]
    fn displace_metadata(&mut self, pos: SectionPos, stroke: Stroke, id: BlockId) {
        let others = self.sections[self.index(pos)].mask_where(|old| old != id);
        self.wipe_metadata(pos, Stroke::Mask(&(others & stroke.to_mask())));
    }

    /// In the order of [`VoxelBox::sections`].
    #[inline]
    fn index(&self, SectionPos(pos): SectionPos) -> usize {
        ((pos.x * self.size_in_sections.z + pos.z) * self.size_in_sections.y + pos.y) as usize
    }
}

impl ReadVoxels for Buffer {
    #[inline]
    fn section(&self, pos: SectionPos) -> Option<&Section> {
        let inside = pos.0.cmpge(IVec3::ZERO).all() && pos.0.cmplt(self.size_in_sections).all();
        inside.then(|| &self.sections[self.index(pos)])
    }

    #[inline]
    fn voxel(&self, pos: VoxelPos) -> Option<BlockId> {
        self.editable_area()
            .contains(pos)
            .then(|| self.sections[self.index(pos.section())].get(Cell::of(pos)))
    }

    fn column_metadata(&self, pos: ColumnPos) -> Option<&Spots<Metadata>> {
        self.metadata.get(&pos)
    }
}

impl WriteVoxels for Buffer {
    #[inline]
    fn editable_area(&self) -> VoxelBox {
        VoxelBox { min: IVec3::ZERO, max: self.size }
    }

    #[inline]
    fn paint(&mut self, pos: SectionPos, stroke: Stroke, id: BlockId) {
        if !self.metadata.is_empty() {
            self.displace_metadata(pos, stroke, id);
        }
        let index = self.index(pos);
        self.sections[index].paint(stroke, id);
        self.is_tidy = false;
    }

    fn set_metadata(&mut self, pos: VoxelPos, value: Option<Metadata>) {
        self.metadata.entry(pos.column()).or_default().set(Spot::of(pos), value);
    }
}
