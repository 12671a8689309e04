//! Collects packed groups, finest first, and writes them in reverse.

use std::io::Write;

use glam::{Vec3, Vec4};

use super::bounds::enclosing_sphere;
use super::geometry::Geometry;
use super::hierarchy::BakedPage;
use super::{BakeError, BakeReport};
use crate::PAGE_BYTES;
use crate::file::Group;
use crate::file::layout::{GroupHeader, GroupLink, Header, MAGIC, MAX_GROUP_PAGES, VERSION};
use crate::page::write_page;

pub fn pack_group(geometry: &Geometry, header: GroupHeader, pages: &[BakedPage]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(pages.len() * PAGE_BYTES);
    for page in pages {
        write_page(&page.strip.map(|corner| geometry.vertex(corner)), &mut bytes);
    }
    Group { header, entries: pages.iter().map(|page| page.entry).collect(), pages: bytes }.pack()
}

pub struct Writer<'a> {
    geometry: &'a Geometry,
    aabb: [Vec3; 2],
    groups: Vec<Vec<u8>>,
    group_bytes: u64,
    level: u32,
    report: BakeReport,
}

impl<'a> Writer<'a> {
    pub fn new(geometry: &'a Geometry, leaves: &[BakedPage]) -> Self {
        let points = leaves.iter().flat_map(|page| page.strip.iter()).map(|&at| geometry.position(at).into());
        let aabb = points.fold([Vec3::MAX, Vec3::MIN], |[min, max], point| [min.min(point), max.max(point)]);
        let (triangles, pages) = (triangle_count(leaves), leaves.len() as u64);
        let report = BakeReport {
            triangles,
            full_detail_pages: pages,
            stored_triangles: triangles,
            pages,
            ..BakeReport::default()
        };
        Self { geometry, aabb, groups: Vec::new(), group_bytes: 0, level: 0, report }
    }

    /// `coarser` are the pages that were simplified from the group.
    pub fn add_group(&mut self, packed: Vec<u8>, page_count: usize, coarser: &[BakedPage]) -> GroupLink {
        self.report.pages += coarser.len() as u64;
        self.report.stored_triangles += triangle_count(coarser);
        self.group_bytes += packed.len() as u64;
        let link = GroupLink {
            distance_from_end: self.group_bytes,
            packed_length: packed.len() as u32,
            checksum: crc32fast::hash(&packed),
            page_count: page_count as u16,
            coarser_page_count: coarser.len() as u16,
            level: self.level,
        };
        self.groups.push(packed);
        link
    }

    pub fn end_level(&mut self) {
        self.level += 1;
    }

    pub fn finish(
        mut self,
        roots: &[BakedPage],
        attachment: &[u8],
        mut out: impl Write,
    ) -> Result<BakeReport, BakeError> {
        if roots.len() > MAX_GROUP_PAGES {
            return Err(BakeError::TooLarge("coarsest level"));
        }
        let sphere = enclosing_sphere(roots.iter().map(|page| Vec4::from(page.entry.own_sphere))).into();
        let packed =
            pack_group(self.geometry, GroupHeader { parent_sphere: sphere, parent_error: f32::MAX }, roots);
        let root = self.add_group(packed, roots.len(), &[]);
        let mut header = Header {
            magic: MAGIC,
            version: VERSION,
            checksum: 0,
            file_size: (size_of::<Header>() + attachment.len()) as u64 + self.group_bytes,
            triangle_count: self.report.triangles,
            page_count: self.report.pages,
            aabb: self.aabb.map(Vec3::into),
            sphere,
            surface_count: self.geometry.surface_count() as u32,
            group_count: self.groups.len() as u32,
            attachment_length: attachment.len() as u32,
            attachment_checksum: crc32fast::hash(attachment),
            root,
        };
        header.checksum = header.expected_checksum();
        out.write_all(bytemuck::bytes_of(&header))?;
        out.write_all(attachment)?;
        self.groups.iter().rev().try_for_each(|group| out.write_all(group))?;
        out.flush()?;
        let levels = self.level as usize + 1;
        Ok(BakeReport { root_pages: roots.len(), levels, file_bytes: header.file_size, ..self.report })
    }
}

fn triangle_count(pages: &[BakedPage]) -> u64 {
    pages.iter().map(|page| u64::from(page.entry.triangles)).sum()
}
