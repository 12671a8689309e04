//! The 16-byte quad that pages hold. `docs/architecture.md` specifies it, and `terrain.gdshaderinc` reads it.

use bytemuck::{Pod, Zeroable};
use strata_voxel::{BlockId, Cell, Face};

const IS_MODEL: u16 = 1 << 15;

/// Two RGBA16 texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    place: u16,
    shape: u16,
    block: BlockId,
    model: u16,
    corners: [Corner; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Corner(u16);

impl Corner {
    /// Each light is 0 to 63.
    #[inline(always)]
    pub fn lit(sky: u16, block: u16) -> Self {
        Self(sky | block << 6)
    }

    /// By up to 15 sixteenths of a voxel.
    #[inline(always)]
    pub fn lowered(self, sixteenths: u16) -> Self {
        Self(self.0 | sixteenths << 12)
    }

    pub fn light(self) -> [u16; 2] {
        [self.0 & 63, self.0 >> 6 & 63]
    }

    pub fn lowering(self) -> u16 {
        self.0 >> 12
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Equal cube faces, merged: 1 to 16 along each of [`QuadParts::axes`].
    Faces([u8; 2]),
    /// The number of a quad among those of the block table's models.
    Model(u32),
}

/// The corner at `u` and `v`, each 0 or 1, is number `u + 2 * v`. A model's quad is shaded as if it were that part
/// of its voxel's face which lies behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QuadParts {
    /// The lowest voxel.
    pub cell: Cell,
    pub face: Face,
    pub extent: Extent,
    /// 0 (open) to 3 in two bits for each corner.
    pub occlusion: u8,
    pub block: BlockId,
    pub corners: [Corner; 4],
}

impl QuadParts {
    /// The directions u and v that a rectangle on this face spans.
    pub const fn axes(face: Face) -> [Face; 2] {
        [[Face::Up, Face::South], [Face::East, Face::South], [Face::Up, Face::East]][face.axis()]
    }
}

impl From<QuadParts> for Quad {
    #[inline(always)]
    fn from(QuadParts { cell, face, extent, occlusion, block, corners }: QuadParts) -> Self {
        let [x, y, z] = [cell.row / 16, cell.y, cell.row % 16].map(u16::from);
        let (flag, size, model) = match extent {
            Extent::Faces([u, v]) => (0, u16::from(u - 1) | u16::from(v - 1) << 4, 0),
            Extent::Model(number) => (IS_MODEL, (number >> 16) as u16, number as u16),
        };
        let place = x | (y << 4) | (z << 8) | ((face as u16) << 12) | flag;
        Self { place, shape: size | (u16::from(occlusion) << 8), block, model, corners }
    }
}

impl From<Quad> for QuadParts {
    fn from(Quad { place, shape, block, model, corners }: Quad) -> Self {
        let [x, y, z] = [0, 4, 8].map(|shift| usize::from(place >> shift & 15));
        let extent = match place & IS_MODEL {
            0 => Extent::Faces([0, 4].map(|shift| ((shape >> shift) as u8 & 15) + 1)),
            _ => Extent::Model(u32::from(shape & 255) << 16 | u32::from(model)),
        };
        let face = Face::ALL[usize::from(place >> 12 & 7)];
        Self { cell: Cell::new(x, y, z), face, extent, occlusion: (shape >> 8) as u8, block, corners }
    }
}
