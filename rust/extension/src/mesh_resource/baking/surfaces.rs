//! Reads the triangles of a Godot mesh.

use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Mesh, RenderingServer};
use godot::obj::IndexEnum;
use godot::prelude::*;
use strata_pages::Surface;

use super::Losses;

const LOST_ARRAYS: [(ArrayType, &str); 7] = [
    (ArrayType::COLOR, "vertex colors"),
    (ArrayType::TEX_UV2, "UV2"),
    (ArrayType::BONES, "bones"),
    (ArrayType::CUSTOM0, "custom channels"),
    (ArrayType::CUSTOM1, "custom channels"),
    (ArrayType::CUSTOM2, "custom channels"),
    (ArrayType::CUSTOM3, "custom channels"),
];

/// One for each of the mesh's, so that indices carry over. Those of points or lines come out empty.
pub fn read_surfaces(mesh: &Gd<Mesh>, losses: &mut Losses) -> Vec<Surface> {
    if mesh.clone().try_cast::<ArrayMesh>().is_ok_and(|mesh| mesh.get_blend_shape_count() > 0) {
        losses.add("blend shapes");
    }
    (0..mesh.get_surface_count()).map(|index| read_surface(mesh, index, losses)).collect()
}

fn read_surface(mesh: &Gd<Mesh>, index: i32, losses: &mut Losses) -> Surface {
    let primitive = primitive_type(mesh, index);
    if !has_triangles(primitive) {
        losses.add("surfaces of points or lines");
        return Surface::default();
    }
    let arrays = mesh.surface_get_arrays(index);
    let array = |kind: ArrayType| arrays.get(kind.to_index()).unwrap_or_default();
    for (_, name) in LOST_ARRAYS.into_iter().filter(|&(kind, _)| array(kind).booleanize()) {
        losses.add(name);
    }
    let tangents: PackedFloat32Array = array(ArrayType::TANGENT).try_to().unwrap_or_default();
    let uvs: PackedVector2Array = array(ArrayType::TEX_UV).try_to().unwrap_or_default();
    let indices: PackedInt32Array = array(ArrayType::INDEX).try_to().unwrap_or_default();
    let mut surface = Surface {
        positions: vectors(&array(ArrayType::VERTEX)),
        normals: vectors(&array(ArrayType::NORMAL)),
        tangents: tangents.as_slice().as_chunks().0.to_vec(),
        uvs: uvs.as_slice().iter().map(Vector2::to_array).collect(),
        indices: bytemuck::cast_slice(indices.as_slice()).to_vec(),
    };
    if primitive == PrimitiveType::TRIANGLE_STRIP {
        surface.indices = unstrip(&corners(&surface));
        if surface.indices.is_empty() {
            return Surface::default();
        }
    }
    surface
}

pub fn has_triangles(primitive: PrimitiveType) -> bool {
    matches!(primitive, PrimitiveType::TRIANGLES | PrimitiveType::TRIANGLE_STRIP)
}

/// The indices, which a surface may leave implied.
pub fn corners(surface: &Surface) -> Vec<u32> {
    if surface.indices.is_empty() {
        (0..surface.positions.len() as u32).collect()
    } else {
        surface.indices.clone()
    }
}

fn unstrip(strip: &[u32]) -> Vec<u32> {
    let triangle = |(index, run): (usize, &[u32])| match index % 2 {
        0 => [run[0], run[1], run[2]],
        _ => [run[1], run[0], run[2]],
    };
    strip.windows(3).enumerate().flat_map(triangle).collect()
}

fn vectors(array: &Variant) -> Vec<[f32; 3]> {
    // `try_to` would convert between the two kinds.
    if array.get_type() == VariantType::PACKED_VECTOR2_ARRAY {
        let flat: PackedVector2Array = array.to();
        return flat.as_slice().iter().map(|point| [point.x, point.y, 0.0]).collect();
    }
    array
        .try_to::<PackedVector3Array>()
        .unwrap_or_default()
        .as_slice()
        .iter()
        .map(Vector3::to_array)
        .collect()
}

/// `Mesh` itself does not tell scripts.
fn primitive_type(mesh: &Gd<Mesh>, index: i32) -> PrimitiveType {
    const SCRIPTED: &str = "_surface_get_primitive_type";
    let answer = match mesh.clone().try_cast::<ArrayMesh>() {
        Ok(mesh) => return mesh.surface_get_primitive_type(index),
        Err(mut mesh) if mesh.has_method(SCRIPTED) => mesh.call(SCRIPTED, vslice![index]),
        Err(mesh) => {
            RenderingServer::singleton().mesh_get_surface(mesh.get_rid(), index).get_or_nil("primitive")
        }
    };
    answer.try_to().unwrap_or(PrimitiveType::TRIANGLES)
}
