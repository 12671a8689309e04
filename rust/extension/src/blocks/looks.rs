//! How each id is coloured and textured.

use godot::classes::Texture2D;
use godot::classes::base_material_3d::TextureParam;
use godot::prelude::*;
use strata_voxel::{BlockId, BlockTable, Face};

use super::geometry::surface_material;
use super::{VoxelBlockLibrary, VoxelBlockType};
use crate::errors::Fallible;

#[derive(Clone)]
pub struct FaceLook {
    pub texture: Option<Gd<Texture2D>>,
    /// Quarters, clockwise.
    pub turns: u8,
}

#[derive(Clone)]
pub struct Look {
    pub color: Color,
    pub roughness: f32,
    /// By face for a cube or a liquid, and otherwise by `Polygon::texture`.
    pub faces: [FaceLook; 6],
}

impl VoxelBlockLibrary {
    /// By id.
    pub fn looks(&self, blocks: &BlockTable) -> Fallible<Vec<Look>> {
        let (mut looks, mut variants) = (Vec::with_capacity(blocks.id_count()), Vec::new());
        for id in (0..blocks.id_count()).map(|id| id as BlockId) {
            if id == 0 || blocks.type_index(id) != blocks.type_index(id - 1) {
                let block = self.type_of(blocks, id).unwrap_or_else(VoxelBlockType::new_gd);
                let copies = block.bind().variants_for(blocks.type_of(id))?.0;
                variants = [block].iter().chain(&copies).map(|variant| variant.bind().look()).collect();
            }
            let mut look =
                variants.get(blocks.variant_index(id)).ok_or("a block's variants changed in place")?.clone();
            if blocks.traits(id).is_cube {
                let orientation = blocks.orientation(id);
                look.faces = Face::ALL.map(|face| {
                    let (source, turns) = orientation.source_of(face);
                    FaceLook { turns, ..look.faces[source as usize].clone() }
                });
            }
            looks.push(look);
        }
        Ok(looks)
    }
}

impl VoxelBlockType {
    fn look(&self) -> Look {
        let own = [
            &self.texture_left,
            &self.texture_right,
            &self.texture_bottom,
            &self.texture_top,
            &self.texture_front,
            &self.texture_back,
        ];
        let faces = std::array::from_fn(|index| {
            let texture = match self.mesh.as_ref().filter(|_| self.shape == Self::SHAPE_MESH) {
                Some(mesh) => (self.texture.clone())
                    .or_else(|| surface_material(mesh, index as i32)?.get_texture(TextureParam::ALBEDO)),
                None => own[index].clone().or(self.texture.clone()),
            };
            FaceLook { texture, turns: 0 }
        });
        Look { color: self.color, roughness: self.roughness, faces }
    }
}
