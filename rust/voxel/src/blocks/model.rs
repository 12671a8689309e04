//! A shape in one orientation, with what the mesher needs to cull and light it.

use glam::{Vec2, Vec3};

use super::shape::upside_down;
use super::{BlockBox, BlockShape, BlockType, Orientation, Polygon};
use crate::{Face, Mask};

/// Exporters and imports leave vertices this far from where they were meant to be.
const TOLERANCE: f32 = 0.001;

/// Part of a voxel's side, in 16 x 16 cells. Opposite sides count their cells alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint([u16; 16]);

impl Footprint {
    pub const FULL: Self = Self([u16::MAX; 16]);

    #[inline]
    pub fn covers(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).all(|(own, theirs)| theirs & !own == 0)
    }

    /// Every cell that the outline's bounds touch.
    fn around(outline: [Vec2; 4]) -> Self {
        let low = ((outline.into_iter().fold(Vec2::MAX, Vec2::min) + TOLERANCE) * 16.0).floor().as_ivec2();
        let high = ((outline.into_iter().fold(Vec2::MIN, Vec2::max) - TOLERANCE) * 16.0).ceil().as_ivec2();
        let high = high.max(low + 1);
        let row =
            |y: usize| if (low.y..high.y).contains(&(y as i32)) { Mask::span(low.x, high.x) } else { 0 };
        Self(std::array::from_fn(row))
    }

    /// The cells whose middle and corners the outlines cover between them.
    fn within(outlines: &[[Vec2; 4]]) -> Self {
        let holds = |outline: &[Vec2; 4], point: Vec2| {
            let sides =
                [0, 1, 2, 3].map(|at| (outline[(at + 1) % 4] - outline[at]).perp_dot(point - outline[at]));
            sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0)
        };
        let is_covered = |x: usize, y: usize| {
            [[0.5, 0.5], [0.03, 0.03], [0.97, 0.03], [0.03, 0.97], [0.97, 0.97]].into_iter().all(|inside| {
                let point = (Vec2::new(x as f32, y as f32) + Vec2::from(inside)) / 16.0;
                outlines.iter().any(|outline| holds(outline, point))
            })
        };
        Self(std::array::from_fn(|y| (0..16).fold(0, |bits, x| bits | u16::from(is_covered(x, y)) << x)))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ModelQuad {
    pub polygon: Polygon,
    /// It takes its light and occlusion as a cube's face of this direction would.
    pub face: Face,
    /// Set if it lies on that side of the voxel, where a neighbour can hide it.
    pub footprint: Option<Footprint>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// The number of its first quad among those of the whole table.
    pub first_quad: u32,
    pub quads: Vec<ModelQuad>,
    pub boxes: Vec<BlockBox>,
    /// What its quads cover of each side.
    pub cover: [Footprint; 6],
}

impl Model {
    pub(super) fn new(block: &BlockType, orientation: Orientation, first_quad: u32) -> Self {
        let polygons = block.shape.polygons(orientation.is_upside_down).into_iter();
        let quads: Vec<_> = polygons
            .filter(|polygon| polygon.normal() != Vec3::ZERO)
            .map(|polygon| polygon.moved(|at| orientation.turn_point(at), |way| orientation.turn(way)))
            .map(ModelQuad::new)
            .collect();
        let cover = Face::ALL.map(|face| {
            let on_side = quads.iter().filter(|quad| quad.face == face && quad.footprint.is_some());
            match block.shape {
                BlockShape::Cube => Footprint::FULL,
                _ => Footprint::within(&on_side.map(|quad| outline(&quad.polygon, face)).collect::<Vec<_>>()),
            }
        });
        let place =
            |at: Vec3| orientation.turn_point(if orientation.is_upside_down { upside_down(at) } else { at });
        let boxes = if block.boxes.is_empty() { block.shape.natural_boxes() } else { block.boxes.clone() };
        Self { first_quad, quads, boxes: boxes.into_iter().map(|part| part.moved(place)).collect(), cover }
    }

    /// Equal for types that give the same model.
    pub(super) fn key(block: &BlockType) -> Vec<u32> {
        let corners = |part: &BlockBox| [part.min.to_array(), part.max.to_array()];
        let boxes: Vec<_> = block.boxes.iter().chain(&block.shape.natural_boxes()).map(corners).collect();
        let counts = [block.boxes.len() as u32, boxes.len() as u32, (block.shape == BlockShape::Cube).into()];
        [&counts, bytemuck::cast_slice(&boxes), bytemuck::cast_slice(&block.shape.polygons(false))].concat()
    }
}

impl ModelQuad {
    fn new(polygon: Polygon) -> Self {
        let lies_on = |face: &Face| {
            let wall = f32::from(*face as u8 & 1);
            let is_inside = |at: &Vec3| at.min_element() > -TOLERANCE && at.max_element() < 1.0 + TOLERANCE;
            polygon.normal().dot(face.normal().as_vec3()) > 0.0
                && polygon
                    .positions()
                    .iter()
                    .all(|at| is_inside(at) && (at[face.axis()] - wall).abs() < TOLERANCE)
        };
        let side = Face::ALL.into_iter().find(lies_on);
        let shading: Vec3 = polygon.vertices.iter().map(|vertex| Vec3::from(vertex.normal)).sum();
        let axis = shading.abs().max_position();
        let face = side.unwrap_or(Face::ALL[2 * axis + usize::from(shading[axis] > 0.0)]);
        Self { polygon, face, footprint: side.map(|face| Footprint::around(outline(&polygon, face))) }
    }
}

fn outline(polygon: &Polygon, face: Face) -> [Vec2; 4] {
    polygon.positions().map(|at| Vec2::new(at[(face.axis() + 1) % 3], at[(face.axis() + 2) % 3]))
}
