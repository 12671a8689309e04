//! A block type's shape, from its properties and its mesh.

use glam::{Affine3A, Vec3};
use godot::classes::{BaseMaterial3D, Mesh};
use godot::prelude::*;
use strata_voxel::{BlockBox, BlockShape, Liquid, Polygon, Vertex};

use super::VoxelBlockType;
use crate::errors::{Fallible, in_range};
use crate::mesh_resource::{Losses, corners, read_surfaces};

/// A block has six textures.
const MAX_SURFACES: i32 = 6;
const MAX_TRIANGLES: usize = 4096;
const MAX_BOXES: usize = 64;

impl VoxelBlockType {
    /// The shape, and the boxes that take the place of its own.
    pub(super) fn geometry(&self) -> Fallible<(BlockShape, Vec<BlockBox>)> {
        let mut boxes: Vec<_> =
            self.boxes.elements_named("box")?.into_iter().map(block_box).collect::<Fallible<_>>()?;
        in_range(
            "the number of boxes",
            boxes.len(),
            usize::from(self.shape == Self::SHAPE_BOXES),
            MAX_BOXES,
        )?;
        let shape = match in_range("the shape", self.shape, Self::SHAPE_CUBE, Self::SHAPE_LIQUID)? {
            Self::SHAPE_CUBE => BlockShape::Cube,
            Self::SHAPE_SLAB => BlockShape::slab(),
            Self::SHAPE_STAIRS => BlockShape::stairs(),
            Self::SHAPE_PLANT => BlockShape::Plant,
            Self::SHAPE_BOXES => BlockShape::Boxes(std::mem::take(&mut boxes)),
            Self::SHAPE_MESH => {
                BlockShape::Mesh(polygons(self.mesh.as_ref().ok_or("the shape needs a mesh")?)?)
            }
            _ => BlockShape::Liquid(Liquid {
                interval: in_range("flow_interval", self.flow_interval, 0.0, 3600.0)?,
                drop: in_range("flow_drop", self.flow_drop, 1, 8)? as u8,
                renews: self.flow_renews,
                hardens_into: Some(self.flow_hardens_into.to_string()).filter(|name| !name.is_empty()),
            }),
        };
        let Transform3D { basis, origin } = self.shape_transform;
        let columns = [basis.col_a(), basis.col_b(), basis.col_c(), origin].map(|column| column.to_array());
        let shape = shape.transformed(Affine3A::from_cols_array_2d(&columns));
        // The renderer's bounds allow for no more.
        let is_near = |at: Vec3| at.cmpge(Vec3::NEG_ONE).all() && at.cmple(Vec3::splat(2.0)).all();
        if let Some(far) = shape.polygons(false).iter().flat_map(Polygon::positions).find(|&at| !is_near(at))
        {
            return Err(format!(
                "the shape reaches {far}, but must stay within -1 to 2; see shape_transform"
            )
            .into());
        }
        Ok((shape, boxes))
    }
}

fn block_box(aabb: Aabb) -> Fallible<BlockBox> {
    let part = BlockBox::new(aabb.position.to_array(), aabb.end().to_array());
    // Rounding may take the sum of position and size past 1.
    let is_inside = part.min.cmpge(Vec3::ZERO).all() && part.max.cmple(Vec3::splat(1.0001)).all();
    if is_inside && part.min.cmplt(part.max).all() {
        Ok(BlockBox { max: part.max.min(Vec3::ONE), ..part })
    } else {
        Err(format!("a box has a volume and lies within 0 to 1, unlike {aabb}").into())
    }
}

pub(super) fn surface_material(mesh: &Gd<Mesh>, surface: i32) -> Option<Gd<BaseMaterial3D>> {
    (surface < mesh.get_surface_count()).then(|| mesh.surface_get_material(surface))??.try_cast().ok()
}

fn polygons(mesh: &Gd<Mesh>) -> Fallible<Vec<Polygon>> {
    in_range("the number of the mesh's surfaces", mesh.get_surface_count(), 1, MAX_SURFACES)?;
    let mut polygons = Vec::new();
    for (index, surface) in (0..).zip(read_surfaces(mesh, &mut Losses::default())) {
        let color = surface_material(mesh, index).map_or(Color::WHITE, |material| material.get_albedo());
        let Color { r, g, b, a } = color.srgb_to_linear();
        let vertex = |at: u32| {
            let position = *surface.positions.get(at as usize)?;
            let normal = surface.normals.get(at as usize).copied().unwrap_or_default();
            Some(Vertex { position, normal, uv: surface.uvs.get(at as usize).copied().unwrap_or_default() })
        };
        let corners = corners(&surface);
        in_range("the number of the mesh's triangles", polygons.len() + corners.len() / 3, 0, MAX_TRIANGLES)?;
        for &[first, second, third] in corners.as_chunks().0 {
            let [Some(first), Some(second), Some(third)] = [first, second, third].map(vertex) else {
                return Err("the mesh has an index past its vertices".into());
            };
            let mut polygon = Polygon {
                vertices: [first, second, third, third],
                color: [r, g, b, a],
                texture: index as u32,
            };
            if surface.normals.is_empty() {
                let flat = polygon.normal().to_array();
                polygon.vertices.iter_mut().for_each(|vertex| vertex.normal = flat);
            }
            polygons.push(polygon);
        }
    }
    Ok(polygons)
}
