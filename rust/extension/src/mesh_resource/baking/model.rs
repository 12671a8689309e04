//! Surfaces with their materials, gathered for one file.

use glam::{Mat3, Vec3};
use godot::classes::{Material, Mesh};
use godot::prelude::*;
use strata_pages::Surface;

use super::Losses;
use super::surfaces::{corners, read_surfaces};

#[derive(Default)]
pub struct Model {
    pub surfaces: Vec<Surface>,
    pub materials: Vec<Option<Gd<Material>>>,
}

impl Model {
    pub fn of_mesh(mesh: &Gd<Mesh>, losses: &mut Losses) -> Self {
        let materials = (0..mesh.get_surface_count()).map(|index| mesh.surface_get_material(index)).collect();
        Self { surfaces: read_surfaces(mesh, losses), materials }
    }

    /// A surface without normals or tangents stays apart from one that has them, so that the baker computes
    /// what is missing.
    pub fn merge(&mut self, mut surface: Surface, material: Option<Gd<Material>>, transform: Transform3D) {
        if surface.positions.is_empty() {
            return;
        }
        surface.indices = corners(&surface);
        surface.indices.truncate(surface.indices.len() / 3 * 3);
        surface.uvs.resize(surface.positions.len(), [0.0; 2]);
        if transform != Transform3D::IDENTITY {
            apply(transform, &mut surface);
        }
        let lacks = |surface: &Surface| (surface.normals.is_empty(), surface.tangents.is_empty());
        let mut gathered = self.surfaces.iter_mut().zip(&self.materials);
        match gathered
            .find(|(other, its_material)| **its_material == material && lacks(other) == lacks(&surface))
        {
            Some((other, _)) => append(other, surface),
            None => {
                self.surfaces.push(surface);
                self.materials.push(material);
            }
        }
    }
}

fn append(whole: &mut Surface, part: Surface) {
    let first = whole.positions.len() as u32;
    whole.indices.extend(part.indices.iter().map(|index| index.saturating_add(first)));
    whole.positions.extend(part.positions);
    whole.normals.extend(part.normals);
    whole.tangents.extend(part.tangents);
    whole.uvs.extend(part.uvs);
}

fn apply(transform: Transform3D, surface: &mut Surface) {
    let [x, y, z] = transform.basis.to_cols().map(|column| Vec3::from(column.to_array()));
    let basis = Mat3::from_cols(x, y, z);
    let handedness = if basis.determinant() < 0.0 { -1.0 } else { 1.0 };
    // The cofactors point as the inverse transpose does, and also exist for a flattened mesh.
    let for_normals = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * handedness;
    for position in &mut surface.positions {
        *position = (transform * Vector3::from_array(*position)).to_array();
    }
    for normal in &mut surface.normals {
        *normal = (for_normals * Vec3::from(*normal)).normalize_or(Vec3::from(*normal)).into();
    }
    for tangent in &mut surface.tangents {
        let direction = Vec3::from_slice(tangent);
        *tangent = (basis * direction).normalize_or(direction).extend(tangent[3] * handedness).into();
    }
    if handedness < 0.0 {
        surface.indices.as_chunks_mut::<3>().0.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
}
