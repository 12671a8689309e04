//! The geometry of a block, before it is turned. A voxel spans 0 to 1.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3};

use super::Liquid;
use crate::Face;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BlockBox {
    pub min: Vec3,
    pub max: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub uv: [f32; 2],
}

/// A flat quad, clockwise from the front. A triangle repeats its last vertex.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Polygon {
    pub vertices: [Vertex; 4],
    /// Linear; multiplies the texture.
    pub color: [f32; 4],
    /// Which of the block's six textures it shows, numbered as faces are.
    pub texture: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum BlockShape {
    Cube,
    Liquid(Liquid),
    /// Two upright quads that cross.
    Plant,
    /// Each face shows the part of a cube's texture that lies behind it.
    Boxes(Vec<BlockBox>),
    Mesh(Vec<Polygon>),
}

impl BlockBox {
    pub const FULL: Self = Self::new([0.0; 3], [1.0; 3]);

    pub const fn new(min: [f32; 3], max: [f32; 3]) -> Self {
        Self { min: Vec3::from_array(min), max: Vec3::from_array(max) }
    }

    /// `movement` must keep the axes.
    pub(super) fn moved(self, movement: impl Fn(Vec3) -> Vec3) -> Self {
        let (a, b) = (movement(self.min), movement(self.max));
        Self { min: a.min(b), max: a.max(b) }
    }

    fn holds(self, point: Vec3) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    fn side(self, face: Face) -> Polygon {
        let (normal, [right, up]) = (face.normal().as_vec3(), face.texture_axes().map(|way| way.as_vec3()));
        let vertices = [up - right, up + right, right - up, -right - up].map(|towards| {
            let position = Vec3::select((towards + normal).cmpgt(Vec3::ZERO), self.max, self.min);
            let uv = Vec2::new((position - 0.5).dot(right), -(position - 0.5).dot(up)) + 0.5;
            Vertex { position: position.into(), normal: normal.into(), uv: uv.into() }
        });
        Polygon { vertices, color: [1.0; 4], texture: face as u32 }
    }
}

impl Polygon {
    pub fn positions(&self) -> [Vec3; 4] {
        self.vertices.map(|vertex| vertex.position.into())
    }

    /// Points to the front; zero if the polygon has no area.
    pub fn normal(&self) -> Vec3 {
        let [a, b, c, _] = self.positions();
        (c - a).cross(b - a).normalize_or_zero()
    }

    /// Along the texture's u.
    pub fn tangent(&self) -> Vec3 {
        let ([a, b, c, _], [at_a, at_b, at_c, _]) =
            (self.positions(), self.vertices.map(|vertex| Vec2::from(vertex.uv)));
        let (first, second) = (at_b - at_a, at_c - at_a);
        let along_u = ((b - a) * second.y - (c - a) * first.y) * first.perp_dot(second).signum();
        along_u.normalize_or((b - a).normalize_or(Vec3::X))
    }

    pub fn moved(mut self, point: impl Fn(Vec3) -> Vec3, direction: impl Fn(Vec3) -> Vec3) -> Self {
        for Vertex { position, normal, .. } in &mut self.vertices {
            (*position, *normal) = (point((*position).into()).into(), direction((*normal).into()).into());
        }
        self
    }

    fn transformed(self, transform: Affine3A) -> Self {
        let for_normals = transform.matrix3.inverse().transpose();
        let moved = self
            .moved(|at| transform.transform_point3(at), |normal| (for_normals * normal).normalize_or_zero());
        let [a, b, c, d] = moved.vertices;
        let reversed = if c == d { [a, c, b, b] } else { [a, d, c, b] };
        if transform.matrix3.determinant() < 0.0 { Self { vertices: reversed, ..moved } } else { moved }
    }

    fn upside_down(self) -> Self {
        self.transformed(
            Affine3A::from_translation(Vec3::Y) * Affine3A::from_scale(Vec3::new(1.0, -1.0, 1.0)),
        )
    }
}

pub(super) fn upside_down(point: Vec3) -> Vec3 {
    point.with_y(1.0 - point.y)
}

impl BlockShape {
    pub fn slab() -> Self {
        Self::Boxes(vec![BlockBox::new([0.0; 3], [1.0, 0.5, 1.0])])
    }

    /// They rise towards the north.
    pub fn stairs() -> Self {
        Self::Boxes(vec![
            BlockBox::new([0.0; 3], [1.0, 1.0, 0.5]),
            BlockBox::new([0.0, 0.0, 0.5], [1.0, 0.5, 1.0]),
        ])
    }

    /// Cubes and liquids stay as they are.
    pub fn transformed(self, transform: Affine3A) -> Self {
        if transform == Affine3A::IDENTITY || matches!(self, Self::Cube | Self::Liquid(_)) {
            return self;
        }
        Self::Mesh(self.polygons(false).into_iter().map(|polygon| polygon.transformed(transform)).collect())
    }

    /// None for cubes and liquids, whose faces the mesher makes.
    pub fn polygons(&self, is_upside_down: bool) -> Vec<Polygon> {
        let placed = |polygon: Polygon| if is_upside_down { polygon.upside_down() } else { polygon };
        match self {
            Self::Cube | Self::Liquid(_) => Vec::new(),
            Self::Plant => [0.0, 1.0].map(blade).map(placed).into(),
            Self::Mesh(polygons) => polygons.iter().copied().map(placed).collect(),
            // The boxes are mirrored and not their faces, so the textures stay upright.
            Self::Boxes(boxes) if is_upside_down => {
                outer_sides(&boxes.iter().map(|part| part.moved(upside_down)).collect::<Vec<_>>())
            }
            Self::Boxes(boxes) => outer_sides(boxes),
        }
    }

    pub(super) fn natural_boxes(&self) -> Vec<BlockBox> {
        match self {
            Self::Cube | Self::Liquid(_) => vec![BlockBox::FULL],
            Self::Plant => vec![BlockBox::new([0.125, 0.0, 0.125], [0.875, 0.8125, 0.875])],
            Self::Boxes(boxes) => boxes.clone(),
            Self::Mesh(polygons) => {
                let points = polygons.iter().flat_map(Polygon::positions);
                let (min, max) =
                    points.fold((Vec3::ONE, Vec3::ZERO), |(min, max), at| (min.min(at), max.max(at)));
                // A flat mesh must still be hit.
                let (min, max) = (min.min(max) - 1.0 / 64.0, max.max(min) + 1.0 / 64.0);
                vec![BlockBox {
                    min: min.clamp(Vec3::ZERO, Vec3::splat(0.98)),
                    max: max.clamp(Vec3::splat(0.02), Vec3::ONE),
                }]
            }
        }
    }
}

/// Leaves out each side that another box hides.
fn outer_sides(boxes: &[BlockBox]) -> Vec<Polygon> {
    let is_hidden = |side: &Polygon| {
        let just_outside = side.positions().map(|corner| corner + 0.001 * side.normal());
        boxes.iter().any(|other| just_outside.iter().all(|&point| other.holds(point)))
    };
    boxes
        .iter()
        .flat_map(|part| Face::ALL.map(|face| part.side(face)))
        .filter(|side| !is_hidden(side))
        .collect()
}

/// One diagonal of a plant. Its normals point up, so that it is shaded as the ground is.
fn blade(start_z: f32) -> Polygon {
    const INSET: f32 = 0.1;
    let vertices = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|[u, v]: [f32; 2]| {
        let [x, z] = [u, (start_z - u).abs()].map(|at| INSET + at * (1.0 - 2.0 * INSET));
        Vertex { position: [x, 1.0 - v, z], normal: [0.0, 1.0, 0.0], uv: [u, v] }
    });
    Polygon { vertices, color: [1.0; 4], texture: Face::South as u32 }
}
