//! Builds the levels: groups neighbouring pages, halves each group, and splits it into pages again.
//!
//! A group's border is locked for one round only, since the next round draws other borders. Cignoni et al.,
//! "Batched Multi Triangulation", 2005; Karis, Stubbe and Wihlidal, "A Deep Dive into Nanite Virtualized
//! Geometry", 2021.

use glam::{Vec3, Vec4};
use rayon::prelude::*;

use super::bounds::{enclosing_sphere, sphere_and_cone};
use super::geometry::{Corner, Geometry, adapter};
use super::paging::split_into_strips;
use super::patch::Patch;
use super::simplify::simplify;
use super::writer::{Writer, pack_group};
use crate::file::layout::{GroupHeader, GroupLink, PageEntry};
use crate::page::strip_triangles;
use crate::{MAX_SURFACES, PAGE_VERTICES};

/// Larger groups have less locked border, and smaller ones stream more finely.
const GROUP_PAGES: usize = 24;
/// Groups grow up to this when a round achieves little.
const LARGEST_GROUP_PAGES: usize = GROUP_PAGES << 8;
/// Full detail is cut into pieces of at most this many triangles, which are paged in parallel.
const PIECE_TRIANGLES: usize = 4096;

pub struct BakedPage {
    pub strip: Box<[Corner; PAGE_VERTICES]>,
    pub entry: PageEntry,
}

pub fn full_detail_pages(geometry: &Geometry, surfaces: Vec<Vec<[u32; 3]>>) -> Vec<BakedPage> {
    let page_surface = |triangles: Vec<[u32; 3]>| {
        let position = |vertex: u32| Vec3::from(geometry.vertices[vertex as usize].position);
        let locate = |triangle: [u32; 3]| (triangle.into_iter().map(position).sum(), triangle);
        page_by_halves(geometry, &mut triangles.into_par_iter().map(locate).collect::<Vec<_>>())
    };
    surfaces.into_par_iter().flat_map_iter(page_surface).collect()
}

fn page_by_halves(geometry: &Geometry, located: &mut [(Vec3, [u32; 3])]) -> Vec<BakedPage> {
    if located.len() <= PIECE_TRIANGLES {
        let corners = located.iter().map(|(_, triangle)| triangle.map(|vertex| geometry.corner(vertex)));
        let patch = Patch::new(geometry, corners);
        // Loose triangles are paged by searching the whole piece, and lose nothing to more cuts.
        let is_loose = patch.corners.len() > 3 * located.len() / 2;
        if !is_loose || located.len() <= PIECE_TRIANGLES / 8 {
            return paginate(geometry, &patch, patch.triangles.clone());
        }
    }
    let grow = |(min, max): (Vec3, Vec3), &(point, _): &(Vec3, _)| (min.min(point), max.max(point));
    let (min, max) = located.iter().fold((Vec3::MAX, Vec3::MIN), grow);
    let (axis, middle) = ((max - min).max_position(), located.len() / 2);
    located.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (low, high) = located.split_at_mut(middle);
    let (mut pages, more) = rayon::join(|| page_by_halves(geometry, low), || page_by_halves(geometry, high));
    pages.extend(more);
    pages
}

/// The pages have the entries of full detail.
fn paginate(geometry: &Geometry, patch: &Patch, mut triangles: Vec<[u32; 3]>) -> Vec<BakedPage> {
    let surfaces: Vec<_> = patch.corners.iter().map(|&corner| geometry.surface(corner)).collect();
    let surface_of = |triangle: &[u32; 3]| surfaces[triangle[0] as usize];
    triangles.sort_by_key(surface_of);
    let mut pages = Vec::new();
    for same_surface in triangles.chunk_by(|a, b| surface_of(a) == surface_of(b)) {
        for strip in split_into_strips(patch, same_surface) {
            let (bounds, cone) = {
                let positions = strip.map(|vertex| patch.positions[vertex as usize]);
                let first_use = |vertex| strip.iter().position(|&other| other == vertex).unwrap_or(0) as u32;
                sphere_and_cone(&positions, strip_triangles(strip.map(first_use)))
            };
            let entry = PageEntry {
                bounds: bounds.into(),
                cone: cone.into(),
                own_sphere: bounds.into(),
                own_error: 0.0,
                surface: surface_of(&same_surface[0]),
                triangles: strip_triangles(strip).count() as u16,
                finer: GroupLink::default(),
            };
            pages.push(BakedPage { strip: Box::new(strip.map(|at| patch.corners[at as usize])), entry });
        }
    }
    pages
}

/// Hands every group to `writer`, finest first, and returns the pages that are left.
pub fn simplify_to_roots(
    geometry: &Geometry,
    mut pages: Vec<BakedPage>,
    writer: &mut Writer,
) -> Vec<BakedPage> {
    let mut group_pages = GROUP_PAGES;
    while !is_minimal(&pages) && group_pages <= LARGEST_GROUP_PAGES {
        let page_count = pages.len();
        let groups = partition(geometry, std::mem::take(&mut pages), group_pages);
        let is_locked = shared_positions(geometry, &groups);
        let outcomes: Vec<_> =
            groups.into_par_iter().map(|group| coarsen(geometry, &group, &is_locked).ok_or(group)).collect();
        for outcome in outcomes {
            match outcome {
                Ok(Coarsened { packed, finer_page_count, mut coarser }) => {
                    let link = writer.add_group(packed, finer_page_count, &coarser);
                    coarser.iter_mut().for_each(|page| page.entry.finer = link);
                    pages.extend(coarser);
                }
                Err(unchanged) => pages.extend(unchanged),
            }
        }
        if pages.len() < page_count {
            writer.end_level();
        } else if page_count <= group_pages {
            break;
        }
        if 8 * pages.len() > 7 * page_count {
            group_pages *= 2;
        }
    }
    pages
}

/// Whether no surface has more than one page.
fn is_minimal(pages: &[BakedPage]) -> bool {
    let mut is_seen = [false; MAX_SURFACES];
    pages.iter().all(|page| !std::mem::replace(&mut is_seen[usize::from(page.entry.surface)], true))
}

fn partition(geometry: &Geometry, pages: Vec<BakedPage>, group_pages: usize) -> Vec<Vec<BakedPage>> {
    if pages.len() <= group_pages + group_pages / 3 {
        return vec![pages];
    }
    let positions: Vec<_> = pages.iter().flat_map(|page| page.strip.map(|corner| corner.position)).collect();
    let mut group_of = vec![0; pages.len()];
    let group_count = meshopt::partition_clusters_with_positions(
        &mut group_of,
        &positions,
        &vec![PAGE_VERTICES as u32; pages.len()],
        &adapter(&geometry.vertices),
        group_pages,
    );
    let mut groups: Vec<_> = std::iter::repeat_with(Vec::new).take(group_count).collect();
    for (page, group) in pages.into_iter().zip(group_of) {
        groups[group as usize].push(page);
    }
    groups
}

/// By position id, whether more than one group uses it.
fn shared_positions(geometry: &Geometry, groups: &[Vec<BakedPage>]) -> Vec<bool> {
    let mut last_users = vec![0u32; geometry.vertices.len()];
    let mut is_shared = vec![false; geometry.vertices.len()];
    for (user, group) in (1..).zip(groups) {
        for corner in group.iter().flat_map(|page| page.strip.iter()) {
            let last_user = std::mem::replace(&mut last_users[corner.position as usize], user);
            is_shared[corner.position as usize] |= last_user != 0 && last_user != user;
        }
    }
    is_shared
}

struct Coarsened {
    packed: Vec<u8>,
    finer_page_count: usize,
    coarser: Vec<BakedPage>,
}

/// `None` if the group cannot be turned into fewer pages.
fn coarsen(geometry: &Geometry, group: &[BakedPage], is_locked: &[bool]) -> Option<Coarsened> {
    if is_minimal(group) {
        return None;
    }
    // Triangles that lose their neighbours pack worse, so half of them may need as many pages.
    let (mut coarser, added_error) = [2, 4].into_iter().find_map(|divisor| {
        let mut patch = Patch::new(geometry, group.iter().flat_map(|page| strip_triangles(*page.strip)));
        let target = patch.triangles.len().div_ceil(divisor);
        let simplified = simplify(geometry, &mut patch, is_locked, target)?;
        let pages = paginate(geometry, &patch, simplified.triangles);
        (pages.len() < group.len()).then_some((pages, simplified.error))
    })?;

    let sphere = enclosing_sphere(group.iter().map(|page| Vec4::from(page.entry.own_sphere)));
    let finer_error = group.iter().map(|page| page.entry.own_error).fold(0.0, f32::max);
    // Strictly larger even on a flat wall, so that a low enough threshold always reaches full detail.
    let least_step = (1e-5 * sphere.w).max(1e-3 * finer_error).max(1e-30);
    let header =
        GroupHeader { parent_sphere: sphere.into(), parent_error: finer_error + added_error.max(least_step) };
    for page in &mut coarser {
        (page.entry.own_sphere, page.entry.own_error) = (header.parent_sphere, header.parent_error);
    }
    Some(Coarsened { packed: pack_group(geometry, header, group), finer_page_count: group.len(), coarser })
}
