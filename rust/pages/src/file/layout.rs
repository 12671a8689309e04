//! The structures of a `.smesh` file, byte for byte as `docs/smesh-format.md` specifies them.

use bytemuck::{Pod, Zeroable};

const _: () = assert!(cfg!(target_endian = "little"), "these structures are copied to and from files");

pub const MAGIC: [u8; 8] = *b"STRATAMS";
pub const VERSION: u32 = 1;
/// Bounds what a damaged file can make a reader allocate.
pub const MAX_GROUP_PAGES: usize = 1 << 15;

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Header {
    pub magic: [u8; 8],
    pub version: u32,
    pub checksum: u32,
    pub file_size: u64,
    pub triangle_count: u64,
    pub page_count: u64,
    pub aabb: [[f32; 3]; 2],
    pub sphere: [f32; 4],
    pub surface_count: u32,
    pub group_count: u32,
    pub attachment_length: u32,
    pub attachment_checksum: u32,
    pub root: GroupLink,
}

impl Header {
    pub fn expected_checksum(&self) -> u32 {
        crc32fast::hash(&bytemuck::bytes_of(self)[std::mem::offset_of!(Self, file_size)..])
    }
}

/// Where a group lies, and what must be known before reading it. All zeros for none.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
pub struct GroupLink {
    /// Counted from the end, because finer groups are packed before the size of coarser ones is known.
    pub distance_from_end: u64,
    pub packed_length: u32,
    pub checksum: u32,
    pub page_count: u16,
    /// How many pages were simplified from this group.
    pub coarser_page_count: u16,
    pub level: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct GroupHeader {
    pub parent_sphere: [f32; 4],
    pub parent_error: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct PageEntry {
    pub bounds: [f32; 4],
    pub cone: [f32; 4],
    pub own_sphere: [f32; 4],
    pub own_error: f32,
    pub surface: u16,
    pub triangles: u16,
    pub finer: GroupLink,
}

impl PageEntry {
    pub fn finer(&self) -> Option<GroupLink> {
        (self.finer.page_count > 0).then_some(self.finer)
    }
}
