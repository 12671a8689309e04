//! An ordinary mesh of a buffer's blocks, for icons and held items.

use godot::classes::base_material_3d::{CullMode, Feature, Flags, TextureFilter, TextureParam, Transparency};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Material, StandardMaterial3D, Texture2D};
use godot::obj::IndexEnum;
use godot::prelude::*;
use strata_mesher::{QuadParts, mesh_section};
use strata_voxel::{
    BlockId, BlockTable, Buffer, Light, Neighbourhood, Opacity, Polygon, ReadVoxels, Section, SectionPos,
    WriteVoxels,
};

use super::VoxelBlockLibrary;
use super::looks::Look;
use crate::errors::{Fallible, in_range};
use crate::render::draws_only_terrain;

const MAX_QUADS: usize = 1 << 20;
/// The engine's limit.
const MAX_SURFACES: usize = 256;

/// What blocks must have in common to share a surface.
#[derive(PartialEq)]
struct Finish {
    own_material: Option<i64>,
    texture: Option<Gd<Texture2D>>,
    opacity: Opacity,
    roughness: f32,
    /// Black unless it glows.
    emission: Color,
}

pub fn plain_mesh(mut buffer: Buffer, library: &VoxelBlockLibrary) -> Fallible<Gd<ArrayMesh>> {
    let blocks = library.table()?;
    blocks.check_id(buffer.highest_id(None).into())?;
    let (looks, mut surfaces, mut quad_count) =
        (library.looks(&blocks)?, Vec::<(Finish, Vec<Polygon>)>::new(), 0);
    for pos in buffer.editable_area().sections() {
        let sections =
            Neighbourhood::new(|offset| buffer.section(SectionPos(pos.0 + offset)).unwrap_or(Section::AIR));
        let mesh = mesh_section(&sections, &Light::DAYLIGHT, &blocks);
        quad_count = in_range("the number of quads", quad_count + mesh.quad_count(), 0, MAX_QUADS)?;
        for quad in mesh.0.into_iter().flat_map(|(_, quads)| quads).map(QuadParts::from) {
            let look = &looks[usize::from(quad.block)];
            let polygon = quad.polygon(&blocks, look.faces[quad.face as usize].turns);
            let finish = Finish::of(quad.block, &blocks, look, polygon.texture as usize);
            let index = surfaces.iter().position(|(known, _)| *known == finish).unwrap_or_else(|| {
                surfaces.push((finish, Vec::new()));
                surfaces.len() - 1
            });
            in_range("the number of different materials", surfaces.len(), 0, MAX_SURFACES)?;
            let ([r, g, b, a], corner) = (polygon.color, pos.corner().0.as_vec3());
            let Color { r, g, b, a } = Color::from_rgba(r, g, b, a).linear_to_srgb() * look.color;
            surfaces[index]
                .1
                .push(Polygon { color: [r, g, b, a], ..polygon.moved(|at| at + corner, |way| way) });
        }
    }
    let mut mesh = ArrayMesh::new_gd();
    for (index, (finish, polygons)) in (0..).zip(surfaces) {
        mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays(&polygons));
        mesh.surface_set_material(index, &finish.material());
    }
    Ok(mesh)
}

fn arrays(polygons: &[Polygon]) -> VarArray {
    let vertices = || polygons.iter().flat_map(|polygon| polygon.vertices.map(|vertex| (vertex, polygon)));
    let triangles = |(first, polygon): (i32, &Polygon)| {
        let count = if polygon.vertices[2] == polygon.vertices[3] { 3 } else { 6 };
        [0, 1, 2, 0, 2, 3].map(|corner| first + corner).into_iter().take(count)
    };
    let positions: PackedVector3Array =
        vertices().map(|(vertex, _)| Vector3::from_array(vertex.position)).collect();
    let normals: PackedVector3Array =
        vertices().map(|(vertex, _)| Vector3::from_array(vertex.normal)).collect();
    let uvs: PackedVector2Array = vertices().map(|(vertex, _)| Vector2::from_array(vertex.uv)).collect();
    let tangents: PackedFloat32Array =
        vertices().flat_map(|(_, polygon)| polygon.tangent().extend(1.0).to_array()).collect();
    let color = |[r, g, b, a]: [f32; 4]| Color::from_rgba(r, g, b, a);
    let colors: PackedColorArray = vertices().map(|(_, polygon)| color(polygon.color)).collect();
    let indices: PackedInt32Array = (0..).step_by(4).zip(polygons).flat_map(triangles).collect();

    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
    for (kind, array) in [
        (ArrayType::VERTEX, positions.to_variant()),
        (ArrayType::NORMAL, normals.to_variant()),
        (ArrayType::TANGENT, tangents.to_variant()),
        (ArrayType::TEX_UV, uvs.to_variant()),
        (ArrayType::COLOR, colors.to_variant()),
        (ArrayType::INDEX, indices.to_variant()),
    ] {
        arrays.set(kind.to_index(), &array);
    }
    arrays
}

impl Finish {
    fn of(id: BlockId, blocks: &BlockTable, look: &Look, face: usize) -> Self {
        let glow = f32::from(blocks.traits(id).light_emission) / 15.0;
        Self {
            own_material: blocks.type_of(id).material,
            texture: look.faces[face].texture.clone(),
            opacity: blocks.opacity(id),
            roughness: look.roughness,
            emission: (look.color.srgb_to_linear() * glow).linear_to_srgb().with_alpha(1.0),
        }
    }

    fn material(&self) -> Gd<Material> {
        let own = self.own_material.and_then(|id| Gd::try_from_instance_id(InstanceId::from_i64(id)).ok());
        if let Some(own) = own.filter(|own| !draws_only_terrain(own)) {
            return own;
        }
        let mut material = StandardMaterial3D::new_gd();
        material.set_texture(TextureParam::ALBEDO, self.texture.as_ref());
        material.set_texture_filter(TextureFilter::NEAREST_WITH_MIPMAPS);
        material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        material.set_flag(Flags::SRGB_VERTEX_COLOR, true);
        material.set_roughness(self.roughness);
        material.set_specular(0.5 - 0.4 * self.roughness);
        if self.emission != Color::BLACK {
            material.set_feature(Feature::EMISSION, true);
            material.set_emission(self.emission);
            if let Some(texture) = &self.texture {
                material.set_texture(TextureParam::EMISSION, texture);
                material.set_emission_operator(godot::classes::base_material_3d::EmissionOperator::MULTIPLY);
            }
        }
        if self.opacity != Opacity::Opaque {
            let is_cut_out = self.opacity == Opacity::Cutout;
            material.set_transparency(if is_cut_out {
                Transparency::ALPHA_SCISSOR
            } else {
                Transparency::ALPHA
            });
            material.set_cull_mode(CullMode::DISABLED);
        }
        material.upcast()
    }
}
