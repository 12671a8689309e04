//! The baker's input, and what it refuses.

use super::BakeError;

/// Squared areas must fit in an `f32`.
const MAX_MAGNITUDE: f32 = 1e9;

/// Triangles with one material. Front faces wind clockwise, as in Godot. An empty attribute is a missing one.
#[derive(Clone, Debug, Default)]
pub struct Surface {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    /// The binormal is `cross(normal, tangent.xyz) * tangent.w`.
    pub tangents: Vec<[f32; 4]>,
    pub uvs: Vec<[f32; 2]>,
    /// If empty, every three vertices are a triangle.
    pub indices: Vec<u32>,
}

impl Surface {
    pub(super) fn corner_count(&self) -> usize {
        if self.indices.is_empty() { self.positions.len() } else { self.indices.len() }
    }

    pub(super) fn validate(&self, surface: usize) -> Result<(), BakeError> {
        self.validate_attribute(surface, "positions", &self.positions)?;
        self.validate_attribute(surface, "normals", &self.normals)?;
        self.validate_attribute(surface, "tangents", &self.tangents)?;
        self.validate_attribute(surface, "UVs", &self.uvs)?;
        let (corner_count, vertex_count) = (self.corner_count(), self.positions.len());
        if !corner_count.is_multiple_of(3) {
            return Err(BakeError::IncompleteTriangle { surface, corner_count });
        }
        match self.indices.iter().find(|&&index| index as usize >= vertex_count) {
            Some(&index) => Err(BakeError::BadIndex { surface, index, vertex_count }),
            None => Ok(()),
        }
    }

    fn validate_attribute<const N: usize>(
        &self,
        surface: usize,
        attribute: &'static str,
        values: &[[f32; N]],
    ) -> Result<(), BakeError> {
        let (found, expected) = (values.len(), self.positions.len());
        if found != 0 && found != expected {
            return Err(BakeError::WrongLength { surface, attribute, found, expected });
        }
        match values.iter().position(|value| !value.iter().all(|part| part.abs() <= MAX_MAGNITUDE)) {
            Some(vertex) => Err(BakeError::BadNumber { surface, attribute, vertex }),
            None => Ok(()),
        }
    }
}
