//! Finds the visible faces of a section and turns them into quads.

use glam::IVec3;
use multiversion::multiversion;
use strata_voxel::{AIR, BlockTable, Face, Mask, Opacity};

use crate::greedy::Faces;
use crate::neighbourhood::Opaque;
use crate::occlusion::Occlusion;
use crate::{Neighbourhood, Quad, Rectangle};

/// Each is drawn with its own material.
pub const DRAWN_OPACITIES: [Opacity; 3] = [Opacity::Opaque, Opacity::Cutout, Opacity::Translucent];

/// Quads for each of [`DRAWN_OPACITIES`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SectionMesh(pub [Vec<Quad>; 3]);

impl SectionMesh {
    pub fn quad_count(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }
}

/// A face shows unless the voxel in front of it is opaque, or is the same block.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt"))]
pub fn mesh_section(sections: &Neighbourhood<'_>, blocks: &BlockTable) -> SectionMesh {
    let mut mesh = SectionMesh::default();
    let section = sections.at(IVec3::ZERO);
    let is_solid = |offset| sections.at(offset).ids().iter().all(|&id| blocks.is_opaque(id));
    if section.is_only(AIR) || (is_solid(IVec3::ZERO) && Face::ALL.iter().all(|face| is_solid(face.normal())))
    {
        return mesh;
    }
    let section = &section.unpacked();
    let opaque = Opaque::gather(sections, blocks);
    let same = [Face::East, Face::Up, Face::South].map(|face| section.same_as_neighbour(face));
    let mut occlusion = Occlusion::NONE;

    for (opacity, quads) in DRAWN_OPACITIES.into_iter().zip(&mut mesh.0) {
        let mut ids = section.ids().iter().filter(|&&id| blocks.opacity(id) == opacity);
        let Some(&first_id) = ids.next() else { continue };
        let only_id = ids.next().is_none().then_some(first_id);
        let voxels = section.mask_where(|id| blocks.opacity(id) == opacity);
        if opacity == Opacity::Translucent {
            // Dark corners would lie on the surface of water instead of under it.
            occlusion = Occlusion::NONE;
        }
        quads.reserve(512);
        for face in Face::ALL {
            let mut visible = voxels & !opaque.at(face.normal());
            if opacity != Opacity::Opaque {
                visible = visible & !against_same_block(sections, blocks, opacity, face);
            }
            if visible.is_empty() {
                continue;
            }
            if opacity != Opacity::Translucent {
                occlusion.compute(&opaque, face);
            }
            let mut faces = Faces { visible, joins: [Mask::EMPTY; 2] };
            for (axis, along) in Rectangle::axes(face).into_iter().enumerate() {
                let even = visible & occlusion.even_along(axis);
                faces.joins[axis] = even & even.looking(along, &Mask::EMPTY) & same[along.axis()];
            }
            faces.merge(
                face,
                #[inline(always)]
                |cell, size| {
                    let voxel = [cell.row / 16, cell.y, cell.row % 16];
                    let block = only_id.unwrap_or_else(
                        #[inline(always)]
                        || section.get(cell),
                    );
                    quads.push(Rectangle { voxel, face, size, occlusion: occlusion.at(cell), block }.into());
                },
            );
        }
        quads.shrink_to_fit();
    }
    mesh
}

/// The voxels of this opacity that have the same block past `face`.
#[inline(always)]
fn against_same_block(sections: &Neighbourhood, blocks: &BlockTable, opacity: Opacity, face: Face) -> Mask {
    let (inside, outside) = (sections.at(IVec3::ZERO), sections.at(face.normal()));
    let mut hidden = Mask::EMPTY;
    for &id in inside.ids().iter().filter(|&&id| blocks.opacity(id) == opacity) {
        let voxels = inside.mask_where(|other| other == id);
        hidden = hidden | (voxels & voxels.looking(face, &outside.mask_where(|other| other == id)));
    }
    hidden
}
