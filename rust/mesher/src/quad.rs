//! The 16-byte quad that pages hold. `docs/architecture.md` specifies it, and `terrain.gdshaderinc` reads it.

use bytemuck::{Pod, Zeroable};
use strata_voxel::{BlockId, Face};

/// A corner under open sky, with no block light, that is not lowered.
const DAYLIT_CORNER: u16 = 0x3f;

/// Two RGBA16 texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    place: u16,
    shape: u16,
    block: BlockId,
    /// 0 for the face of a cube.
    model: u16,
    corners: [u16; 4],
}

/// Equal cube faces, merged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rectangle {
    /// The lowest voxel, within its section.
    pub voxel: [u8; 3],
    pub face: Face,
    /// 1 to 16, along [`Rectangle::axes`].
    pub size: [u8; 2],
    /// 0 (open) to 3 in two bits for each corner. The corner at `u` and `v`, each 0 or 1, is number `u + 2 * v`.
    pub occlusion: u8,
    pub block: BlockId,
}

impl Rectangle {
    /// The directions u and v that a rectangle on this face spans.
    pub const fn axes(face: Face) -> [Face; 2] {
        [[Face::Up, Face::South], [Face::East, Face::South], [Face::Up, Face::East]][face.axis()]
    }
}

impl From<Rectangle> for Quad {
    #[inline(always)]
    fn from(Rectangle { voxel, face, size, occlusion, block }: Rectangle) -> Self {
        let ([x, y, z], [u, v]) = (voxel.map(u16::from), size.map(u16::from));
        Self {
            place: x | (y << 4) | (z << 8) | ((face as u16) << 12),
            shape: (u - 1) | ((v - 1) << 4) | (u16::from(occlusion) << 8),
            block,
            model: 0,
            corners: [DAYLIT_CORNER; 4],
        }
    }
}

impl From<Quad> for Rectangle {
    fn from(Quad { place, shape, block, .. }: Quad) -> Self {
        Self {
            voxel: [0, 4, 8].map(|shift| (place >> shift) as u8 & 15),
            face: Face::ALL[usize::from(place >> 12)],
            size: [0, 4].map(|shift| ((shape >> shift) as u8 & 15) + 1),
            occlusion: (shape >> 8) as u8,
            block,
        }
    }
}
