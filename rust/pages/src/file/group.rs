//! Packs and unpacks a group: the pages that were simplified together, and so stream together.

use super::FileError;
use super::layout::{GroupHeader, GroupLink, MAX_GROUP_PAGES, PageEntry};
use crate::{PAGE_BYTES, PAGE_VERTICES, PageRecord};

const LZ4_MAX_RATIO: usize = 255;

pub struct Group {
    pub header: GroupHeader,
    pub entries: Vec<PageEntry>,
    /// [`PAGE_BYTES`] for each entry.
    pub pages: Vec<u8>,
}

impl Group {
    pub fn pack(&self) -> Vec<u8> {
        let parts = [bytemuck::bytes_of(&self.header), bytemuck::cast_slice(&self.entries), &self.pages];
        let mut packed = lz4_flex::block::compress(&parts.concat());
        packed.shrink_to_fit();
        packed
    }

    pub fn unpack(packed: &[u8], link: GroupLink, surface_count: usize) -> Result<Self, FileError> {
        if crc32fast::hash(packed) != link.checksum {
            return Err(FileError::Damaged("a group fails its checksum"));
        }
        let page_count = usize::from(link.page_count);
        let pages_start = size_of::<GroupHeader>() + page_count * size_of::<PageEntry>();
        let length = pages_start + page_count * PAGE_BYTES;
        if !(1..=MAX_GROUP_PAGES).contains(&page_count) || length / LZ4_MAX_RATIO > packed.len() {
            return Err(FileError::Damaged("a group has an impossible number of pages"));
        }
        let mut bytes = vec![0; length];
        if lz4_flex::block::decompress_into(packed, &mut bytes).ok() != Some(length) {
            return Err(FileError::Damaged("a group does not unpack"));
        }
        let (header, entries) = bytes[..pages_start].split_at(size_of::<GroupHeader>());
        let header = bytemuck::pod_read_unaligned(header);
        let entries = bytemuck::pod_collect_to_vec(entries);
        bytes.drain(..pages_start);
        let group = Self { header, entries, pages: bytes };
        if !group.entries.iter().all(|entry| group.is_plausible(entry, link, surface_count)) {
            return Err(FileError::Damaged("a page's entry is out of range"));
        }
        Ok(group)
    }

    /// Levels must fall, so that no chain of links can loop.
    fn is_plausible(&self, entry: &PageEntry, link: GroupLink, surface_count: usize) -> bool {
        let vectors = [entry.bounds, entry.cone, entry.own_sphere, self.header.parent_sphere];
        vectors.as_flattened().iter().all(|value| value.is_finite())
            && self.header.parent_error.is_finite()
            && (0.0..self.header.parent_error).contains(&entry.own_error)
            && usize::from(entry.surface) < surface_count
            && usize::from(entry.triangles) <= PAGE_VERTICES - 2
            && entry.finer().is_none_or(|finer| finer.level < link.level)
    }

    pub fn page_bytes(&self) -> impl Iterator<Item = &[u8]> {
        self.pages.as_chunks::<PAGE_BYTES>().0.iter().map(|page| &page[..])
    }

    pub fn record(&self, entry: &PageEntry) -> PageRecord {
        PageRecord {
            bounds: entry.bounds,
            cone: entry.cone,
            own_sphere: entry.own_sphere,
            parent_sphere: self.header.parent_sphere,
            own_error: entry.own_error,
            parent_error: self.header.parent_error,
            surface_and_triangles: u32::from(entry.surface) | u32::from(entry.triangles) << 16,
            finer_resident: 0,
        }
    }
}
