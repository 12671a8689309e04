//! The faces of cubes. One shows unless its neighbour seals it, or is the same block.

use strata_voxel::{BlockId, Face, Opacity};

use crate::greedy::Faces;
use crate::occlusion::Occlusion;
use crate::section::{SectionMesh, Surroundings};
use crate::smooth_light::{even_corners, smooth_corners};
use crate::{Extent, QuadParts};

#[inline(always)]
pub(crate) fn add_quads(around: &Surroundings, mesh: &mut SectionMesh) {
    let Surroundings { blocks, section, light, .. } = around;
    let group = |id: BlockId| {
        Some(blocks.traits(id))
            .filter(|traits| traits.is_cube)
            .map(|traits| (traits.material, traits.opacity))
    };
    let mut occlusion = Occlusion::NONE;
    for first in around.groups(group) {
        let (opacity, is_member) = (blocks.opacity(first), |id: BlockId| group(id) == group(first));
        let members = || section.ids().iter().copied().filter(|&id| is_member(id));
        let only_id = members().nth(1).is_none().then_some(first);
        let (voxels, quads) = (section.mask_where(is_member), mesh.quads_of(blocks.traits(first).material));
        if opacity == Opacity::Translucent {
            // Dark corners would lie on a pane instead of behind it.
            occlusion = Occlusion::NONE;
        }
        for face in Face::ALL {
            let mut visible = voxels & !around.sealed(face);
            for id in members().filter(|_| opacity != Opacity::Opaque) {
                let is_same = |other: BlockId| other == id;
                visible = visible & !(section.mask_where(is_same) & around.against(face, is_same));
            }
            if visible.is_empty() {
                continue;
            }
            if opacity != Opacity::Translucent {
                occlusion.compute(&around.opaque, face);
            }
            let uneven = light.uneven(face, face.normal());
            let plain = uneven.map_or(visible, |uneven| visible & !uneven);
            let mergeable = [plain & occlusion.even_along(0), plain & occlusion.even_along(1)];
            Faces::new(visible, &mergeable, &around.same, face).merge(
                face,
                #[inline(always)]
                |cell, size| {
                    let block = only_id.unwrap_or_else(
                        #[inline(always)]
                        || section.get(cell),
                    );
                    let front = cell.offset() + face.normal();
                    let corners = match &uneven {
                        Some(uneven) if uneven.get(cell) => smooth_corners(light, front, face),
                        _ => even_corners(light, front),
                    };
                    let (extent, occlusion) = (Extent::Faces(size), occlusion.at(cell));
                    quads.push(QuadParts { cell, face, extent, occlusion, block, corners }.into());
                },
            );
        }
    }
}
