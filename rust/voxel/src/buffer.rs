//! A free-standing box of voxels.

use glam::IVec3;
use rustc_hash::FxHashMap;

use crate::{
    AIR, BlockId, Cell, ColumnPos, Metadata, ROWS, ReadVoxels, Section, SectionPos, Spot, Spots, Stroke,
    UNWRITTEN, VoxelBox, VoxelPos, WriteVoxels,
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
}

impl Buffer {
    /// A buffer of air.
    pub fn new(size: IVec3) -> Result<Self, BufferError> {
        if size.min_element() < 0
            || size.max_element() > MAX_SIDE
            || size.as_i64vec3().element_product() > MAX_VOXELS
        {
            return Err(BufferError::BadSize(size));
        }
        let size_in_sections: IVec3 = (size + 15) >> 4;
        let sections = vec![Section::uniform(AIR); size_in_sections.element_product() as usize];
        Ok(Self { size, size_in_sections, sections, metadata: FxHashMap::default() })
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
        self.sections.iter_mut().for_each(Section::tidy);
        self.sections
            .iter()
            .flat_map(Section::ids)
            .copied()
            .filter(|&id| Some(id) != except)
            .max()
            .unwrap_or(AIR)
    }

    /// Little-endian ids; y counts fastest, then x, then z.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![0; 2 * self.size.element_product() as usize];
        for (pos, section) in self.editable_area().sections().zip(&self.sections) {
            for (row, range) in self.byte_ranges(pos) {
                for (y, id) in bytes[range].as_chunks_mut().0.iter_mut().enumerate() {
                    *id = section.get(Cell { row: row as u8, y: y as u8 }).to_le_bytes();
                }
            }
        }
        bytes
    }

    /// The reverse of [`Self::to_bytes`].
    pub fn from_bytes(size: IVec3, bytes: &[u8]) -> Result<Self, BufferError> {
        let mut buffer = Self::new(size)?;
        let expected = 2 * size.element_product() as usize;
        if bytes.len() != expected {
            return Err(BufferError::WrongByteCount { size, expected, given: bytes.len() });
        }
        for (index, pos) in buffer.editable_area().sections().enumerate() {
            let mut rows = [[AIR; 16]; ROWS];
            for (row, range) in buffer.byte_ranges(pos) {
                for (id, pair) in rows[row].iter_mut().zip(bytes[range].as_chunks().0) {
                    *id = BlockId::from_le_bytes(*pair);
                }
            }
            buffer.sections[index] = Section::from_rows(&rows);
        }
        Self::check_id(buffer.highest_id(None).into())?;
        Ok(buffer)
    }

    /// Each row of a section that lies in the buffer, with its place among the bytes.
    fn byte_ranges(&self, pos: SectionPos) -> impl Iterator<Item = (usize, std::ops::Range<usize>)> + use<> {
        let (size, part) = (self.size, pos.area().intersection(self.editable_area()));
        let floor = VoxelBox { max: part.max.with_y(part.min.y + 1), ..part };
        floor.voxels().map(move |voxel| {
            let start = 2 * (voxel.0.y + size.y * (voxel.0.x + size.x * voxel.0.z)) as usize;
            (Cell::of(voxel).row as usize, start..start + 2 * (part.max.y - part.min.y) as usize)
        })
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
    }

    fn set_metadata(&mut self, pos: VoxelPos, value: Option<Metadata>) {
        self.metadata.entry(pos.column()).or_default().set(Spot::of(pos), value);
    }
}
