//! Reads `.smesh` files, trusting nothing in them.

mod group;
pub(crate) mod layout;

use std::sync::Arc;
use std::{fmt, io};

use glam::{Vec3, Vec4};
use rustc_hash::FxHashSet;

pub(crate) use group::Group;
use layout::{GroupLink, Header, MAGIC, VERSION};

use crate::{MAX_SURFACES, page_triangles};

const HEADER_BYTES: u64 = size_of::<Header>() as u64;
const MAX_LEVELS: u32 = 1 << 16;

/// The bytes of a file. Read from the opening thread and from the streamer's.
pub trait Source: Send + Sync {
    fn read_at(&self, offset: u64, length: usize) -> io::Result<Vec<u8>>;
    fn size(&self) -> u64;
}

impl Source for Vec<u8> {
    fn read_at(&self, offset: u64, length: usize) -> io::Result<Vec<u8>> {
        let bytes = usize::try_from(offset).ok().and_then(|offset| self.get(offset..)?.get(..length));
        bytes.map(<[u8]>::to_vec).ok_or_else(|| io::ErrorKind::UnexpectedEof.into())
    }

    fn size(&self) -> u64 {
        self.len() as u64
    }
}

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("this is not a streamed mesh file")]
    Foreign,
    #[error("the file has format version {0}, and this Strata reads up to {VERSION}: update Strata")]
    Newer(u32),
    #[error("the file is cut short: it has {found} of {expected} bytes")]
    Truncated { found: u64, expected: u64 },
    #[error("the file is damaged: {0}")]
    Damaged(&'static str),
    #[error("the file cannot be read: {0}")]
    Io(#[from] io::Error),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub min: Vec3,
    pub max: Vec3,
}

/// An open file, of which only the header, the attachment and the root pages are in memory.
pub struct MeshFile {
    source: Arc<dyn Source>,
    header: Header,
    attachment: Vec<u8>,
    root: Group,
}

impl MeshFile {
    pub fn open(source: Arc<dyn Source>) -> Result<Self, FileError> {
        let header = read_header(&*source)?;
        let attachment = read_exactly(&*source, HEADER_BYTES, header.attachment_length as usize)?;
        if crc32fast::hash(&attachment) != header.attachment_checksum {
            return Err(FileError::Damaged("the attachment fails its checksum"));
        }
        let root = read_group(&*source, &header, header.root)?;
        Ok(Self { source, header, attachment, root })
    }

    pub fn aabb(&self) -> Aabb {
        Aabb { min: self.header.aabb[0].into(), max: self.header.aabb[1].into() }
    }

    /// Centre and radius. It holds every page's own and parent sphere too, so it bounds their projected
    /// errors.
    pub fn bounding_sphere(&self) -> Vec4 {
        self.header.sphere.into()
    }

    pub fn surface_count(&self) -> usize {
        self.header.surface_count as usize
    }

    pub fn attachment(&self) -> &[u8] {
        &self.attachment
    }

    pub fn level_count(&self) -> usize {
        self.header.root.level as usize + 1
    }

    /// At full detail.
    pub fn triangle_count(&self) -> u64 {
        self.header.triangle_count
    }

    /// Of all levels together.
    pub fn page_count(&self) -> u64 {
        self.header.page_count
    }

    pub fn root_page_count(&self) -> usize {
        self.root.entries.len()
    }

    /// Reads the whole mesh, without cracks and wound clockwise. Level 0 is full detail, each further one has
    /// about half the triangles, and any past the last gives the last.
    pub fn triangles(&self, level: usize) -> Result<Vec<[[f32; 3]; 3]>, FileError> {
        let mut triangles = Vec::new();
        let mut unread = vec![self.header.root];
        let mut seen = FxHashSet::default();
        let mut bytes_read = 0;
        while let Some(link) = unread.pop() {
            bytes_read += u64::from(link.packed_length);
            if bytes_read > self.header.file_size {
                return Err(FileError::Damaged("groups overlap"));
            }
            let group = self.read_group(link)?;
            for (entry, page) in group.entries.iter().zip(group.page_bytes()) {
                match entry.finer().filter(|finer| finer.level as usize >= level) {
                    Some(finer) => unread.extend(seen.insert(finer).then_some(finer)),
                    None => triangles.extend(page_triangles(page)),
                }
            }
        }
        Ok(triangles)
    }

    /// The coarsest level, which is in memory: each triangle with its surface, wound clockwise.
    pub fn root_triangles(&self) -> impl Iterator<Item = (usize, [Vec3; 3])> {
        self.root.entries.iter().zip(self.root.page_bytes()).flat_map(|(entry, page)| {
            page_triangles(page).map(|corners| (entry.surface.into(), corners.map(Vec3::from)))
        })
    }

    pub(crate) fn root(&self) -> (GroupLink, &Group) {
        (self.header.root, &self.root)
    }

    pub(crate) fn read_group(&self, link: GroupLink) -> Result<Group, FileError> {
        read_group(&*self.source, &self.header, link)
    }
}

impl fmt::Debug for MeshFile {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("MeshFile").field("header", &self.header).finish_non_exhaustive()
    }
}

fn read_header(source: &dyn Source) -> Result<Header, FileError> {
    let size = source.size();
    let bytes = read_exactly(source, 0, size.min(HEADER_BYTES) as usize)?;
    let after_magic = bytes.strip_prefix(&MAGIC).ok_or(FileError::Foreign)?;
    // Before all else, because a newer header may have another size and checksum.
    if let Some(version) = after_magic.first_chunk().map(|bytes| u32::from_le_bytes(*bytes))
        && version > VERSION
    {
        return Err(FileError::Newer(version));
    }
    let header: Header = bytemuck::try_pod_read_unaligned(&bytes)
        .map_err(|_| FileError::Truncated { found: size, expected: HEADER_BYTES })?;
    if header.checksum != header.expected_checksum() {
        return Err(FileError::Damaged("the header fails its checksum"));
    }
    if size < header.file_size {
        return Err(FileError::Truncated { found: size, expected: header.file_size });
    }
    let is_plausible = header.version == VERSION
        && (1..=MAX_SURFACES).contains(&(header.surface_count as usize))
        && HEADER_BYTES + u64::from(header.attachment_length) <= header.file_size
        && header.root.level < MAX_LEVELS
        && header.aabb.as_flattened().iter().chain(&header.sphere).all(|value| value.is_finite());
    if is_plausible { Ok(header) } else { Err(FileError::Damaged("the header is out of range")) }
}

fn read_group(source: &dyn Source, header: &Header, link: GroupLink) -> Result<Group, FileError> {
    if !(u64::from(link.packed_length)..=header.file_size).contains(&link.distance_from_end) {
        return Err(FileError::Damaged("a group lies outside the file"));
    }
    let packed =
        read_exactly(source, header.file_size - link.distance_from_end, link.packed_length as usize)?;
    Group::unpack(&packed, link, header.surface_count as usize)
}

fn read_exactly(source: &dyn Source, offset: u64, length: usize) -> Result<Vec<u8>, FileError> {
    let bytes = if length == 0 { Vec::new() } else { source.read_at(offset, length)? };
    if bytes.len() != length {
        let (found, expected) = (offset + bytes.len() as u64, offset + length as u64);
        return Err(FileError::Truncated { found, expected });
    }
    Ok(bytes)
}
