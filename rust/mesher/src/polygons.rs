//! Unpacks quads for ordinary meshes, as `quads.gdshaderinc` does for pages.

use glam::Vec3;
use strata_voxel::{BlockTable, Polygon, Vertex};

use crate::{Extent, QuadParts};

impl QuadParts {
    /// Within its section. The texture of a cube's face is turned clockwise by `turns` quarters.
    pub fn polygon(&self, blocks: &BlockTable, turns: u8) -> Polygon {
        let voxel = self.cell.offset().as_vec3();
        let size = match self.extent {
            Extent::Faces(size) => size.map(f32::from),
            Extent::Model(number) => {
                let model = blocks.model(self.block);
                return model.quads[(number - model.first_quad) as usize]
                    .polygon
                    .moved(|at| at + voxel, |way| way);
            }
        };
        let (normal, [u, v]) =
            (self.face.normal().as_vec3(), Self::axes(self.face).map(|way| way.normal().as_vec3()));
        let up = (0..turns).fold(self.face.texture_axes()[1].as_vec3(), |up, _| up.cross(normal));
        let clockwise = if u.cross(v).dot(normal) > 0.0 { [0, 2, 3, 1] } else { [0, 1, 3, 2] };
        let vertices = clockwise.map(|corner: usize| {
            let spanned = u * size[0] * (corner & 1) as f32 + v * size[1] * (corner >> 1) as f32;
            let lowering = Vec3::Y * f32::from(self.corners[corner].lowering()) / 16.0;
            let position = voxel + normal.max(Vec3::ZERO) + spanned - lowering;
            Vertex {
                position: position.into(),
                normal: normal.into(),
                uv: [position.dot(up.cross(normal)), -position.dot(up)],
            }
        });
        Polygon { vertices, color: [1.0; 4], texture: self.face as u32 }
    }
}
