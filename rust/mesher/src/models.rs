//! The quads of blocks that are neither cubes nor liquids.

use glam::IVec3;
use strata_voxel::{BlockId, Cell, Face, ModelQuad, Opacity};

use crate::occlusion::occlusion_around;
use crate::section::{SectionMesh, Surroundings};
use crate::smooth_light::smooth_corners;
use crate::{Extent, Quad, QuadParts};

#[inline(always)]
pub(crate) fn add_quads(around: &Surroundings, mesh: &mut SectionMesh) {
    let Surroundings { blocks, section, .. } = around;
    for &block in section.ids().iter().filter(|&&id| blocks.traits(id).is_model()) {
        let quads = mesh.quads_of(blocks.traits(block).material);
        section.mask_where(|id| id == block).for_each_cell(|cell| add_model(around, cell, block, quads));
    }
}

fn add_model(around: &Surroundings, cell: Cell, block: BlockId, quads: &mut Vec<Quad>) {
    let (blocks, at) = (around.blocks, cell.offset());
    let (model, is_translucent) = (blocks.model(block), blocks.opacity(block) == Opacity::Translucent);
    // For each face, inside the voxel and on its side.
    let mut shadings = [[None; 2]; 6];
    for (number, ModelQuad { face, footprint, .. }) in (model.first_quad..).zip(&model.quads) {
        let (face, front): (Face, IVec3) = (*face, if footprint.is_some() { at + face.normal() } else { at });
        let is_hidden = footprint.is_some_and(|footprint| {
            let neighbour = around.sections.voxel(front);
            let hides = blocks.opacity(neighbour) == Opacity::Opaque
                || blocks.type_index(neighbour) == blocks.type_index(block);
            hides && blocks.model(neighbour).cover[face.opposite() as usize].covers(&footprint)
        });
        if is_hidden {
            continue;
        }
        let (occlusion, corners) = *shadings[face as usize][usize::from(footprint.is_some())]
            .get_or_insert_with(|| {
                let occlusion =
                    if is_translucent { 0 } else { occlusion_around(&around.opaque, front, face) };
                (occlusion, smooth_corners(around.light, front, face))
            });
        quads.push(QuadParts { cell, face, extent: Extent::Model(number), occlusion, block, corners }.into());
    }
}
