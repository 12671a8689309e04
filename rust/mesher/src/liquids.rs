//! The surfaces of liquids: cube faces whose upper corners are lowered.

use glam::IVec3;
use strata_voxel::{BlockId, Face, Level, Mask, Padded, WATER_MATERIAL};

use crate::greedy::Faces;
use crate::section::{SectionMesh, Surroundings};
use crate::smooth_light::{even_corners, smooth_corners};
use crate::{Extent, QuadParts};

/// In sixteenths: how high a source stands.
const BRIM: u16 = 14;
/// How much a corner of water foams, which takes the place of its occlusion.
const FOAM_AT_BANKS: u8 = 1;
const FOAM_UNDER_FALLS: u8 = 3;

#[inline(always)]
pub(crate) fn add_quads(around: &Surroundings, mesh: &mut SectionMesh) {
    let Surroundings { blocks, section, sections, light, .. } = around;
    let liquid_of = |id: BlockId| blocks.traits(id).level.map(|_| blocks.type_index(id));
    for first in around.groups(liquid_of) {
        let is_member = |id: BlockId| liquid_of(id) == liquid_of(first);
        let body = Padded::gather(sections, is_member);
        let is_shallow =
            |id: BlockId| is_member(id) && matches!(blocks.traits(id).level, Some(Level::Flowing(_)));
        for face in Face::ALL {
            let exposed = body.at(IVec3::ZERO) & !body.at(face.normal());
            // A surface lies below whatever stands on it, so it shows, and takes the light of its own voxel.
            let (visible, front) = if face == Face::Up {
                (exposed, IVec3::ZERO)
            } else {
                (exposed & !around.sealed(face), face.normal())
            };
            if visible.is_empty() {
                continue;
            }
            let sloped = match face {
                Face::Up => near_slope(&body, &Padded::gather(sections, is_shallow)),
                Face::Down => Mask::EMPTY,
                _ => !body.at(IVec3::Y),
            };
            let uneven = light.uneven(face, front).unwrap_or(Mask::EMPTY);
            let foams = face == Face::Up && blocks.traits(first).material == WATER_MATERIAL;
            let foaming = if foams { sloped | near_bank(&around.opaque) } else { Mask::EMPTY };
            Faces::new(visible, &[visible & !sloped & !uneven & !foaming; 2], &around.same, face).merge(
                face,
                |cell, size| {
                    let (block, at) = (section.get(cell), cell.offset());
                    let mut corners = if uneven.get(cell) {
                        smooth_corners(light, at + front, face)
                    } else {
                        even_corners(light, at + front)
                    };
                    let [u, v] = QuadParts::axes(face).map(Face::normal);
                    let mut occlusion = 0;
                    for (index, corner) in (0..).zip(&mut corners) {
                        let point = face.normal().max(IVec3::ZERO) + u * (index & 1) + v * (index >> 1);
                        if foaming.get(cell) {
                            occlusion |= foam(&around.opaque, &body, at + point.with_y(0)) << (2 * index);
                        }
                        if point.y == 1 && sloped.get(cell) {
                            *corner = corner.lowered(lowering(around, &body, at + point.with_y(0)));
                        } else if face == Face::Up {
                            *corner = corner.lowered(16 - BRIM);
                        }
                    }
                    let quad =
                        QuadParts { cell, face, extent: Extent::Faces(size), occlusion, block, corners };
                    mesh.quads_of(blocks.traits(block).material).push(quad.into());
                },
            );
        }
    }
}

/// The offsets of the voxels that share a corner with one at its level.
#[inline(always)]
fn level_neighbours() -> impl Iterator<Item = IVec3> {
    (0..9).map(|index| IVec3::new(index / 3 - 1, 0, index % 3 - 1))
}

/// The four that meet at the corner of `voxel` with the lowest x and z. What depends only on them lets faces meet.
fn around_corner(voxel: IVec3) -> [IVec3; 4] {
    [IVec3::ZERO, IVec3::X, IVec3::Z, IVec3::X + IVec3::Z].map(|back| voxel - back)
}

#[inline(always)]
fn near_bank(opaque: &Padded) -> Mask {
    level_neighbours().fold(Mask::EMPTY, |near, offset| near | opaque.at(offset))
}

fn foam(opaque: &Padded, body: &Padded, voxel: IVec3) -> u8 {
    let foam_of = |at: IVec3| match body.get(at) && body.get(at + IVec3::Y) {
        true => FOAM_UNDER_FALLS,
        false => FOAM_AT_BANKS * u8::from(opaque.get(at)),
    };
    around_corner(voxel).map(foam_of).into_iter().fold(0, u8::max)
}

/// The voxels that share a corner with one that is shallow, or that has more of the liquid on it.
#[inline(always)]
fn near_slope(body: &Padded, shallow: &Padded) -> Mask {
    let mut sloped = Mask::EMPTY;
    for offset in level_neighbours() {
        sloped = sloped | shallow.at(offset) | (body.at(offset) & body.at(offset + IVec3::Y));
    }
    sloped
}

fn lowering(around: &Surroundings, body: &Padded, voxel: IVec3) -> u16 {
    let (mut sum, mut count, mut is_brimming) = (0, 0, false);
    for at in around_corner(voxel) {
        let traits = around.blocks.traits(around.sections.voxel(at));
        match traits.level.filter(|_| body.get(at)) {
            Some(_) if body.get(at + IVec3::Y) => return 0,
            Some(Level::Flowing(eighths)) => (sum, count) = (sum + u16::from(eighths), count + 1),
            Some(_) => is_brimming = true,
            None => count += u16::from(!traits.is_cube || traits.opacity == strata_voxel::Opacity::Invisible),
        }
    }
    16 - if is_brimming { BRIM } else { (BRIM * sum / (8 * count)).max(1) }
}
