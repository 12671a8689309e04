//! Values on a square lattice, in a continent's own coordinates.

use std::ops::{Index, IndexMut};

use glam::{IVec2, Vec2};

use crate::math::lerp;

/// The steps to a node's neighbours: the four sides, then the diagonals.
const STEPS: [[isize; 2]; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [1, -1], [-1, 1]];
const DIAGONAL: f32 = std::f32::consts::SQRT_2;
/// The length of each step, in spacings.
pub const STEP_LENGTHS: [f32; 8] = [1.0, 1.0, 1.0, 1.0, DIAGONAL, DIAGONAL, DIAGONAL, DIAGONAL];

/// Node `x + z * side` lies at `(x, z) * spacing`.
#[derive(Clone, Copy, Debug)]
pub struct Lattice {
    pub side: usize,
    pub spacing: f32,
}

impl Lattice {
    pub fn nodes(self) -> std::ops::Range<usize> {
        0..self.side * self.side
    }

    #[inline]
    pub fn position(self, node: usize) -> Vec2 {
        let (node, side) = (node as u32, self.side as u32);
        Vec2::new((node % side) as f32, (node / side) as f32) * self.spacing
    }

    /// The node must not lie on the border.
    #[inline(always)]
    pub fn neighbours(self, node: usize) -> [usize; 8] {
        STEPS.map(|[x, z]| node.wrapping_add_signed(x + z * self.side as isize))
    }

    pub fn inner_nodes(self) -> impl DoubleEndedIterator<Item = usize> {
        (1..self.side - 1).flat_map(move |z| z * self.side + 1..(z + 1) * self.side - 1)
    }

    /// The nodes whose cells touch the box.
    pub fn cells_in(self, low: Vec2, high: Vec2) -> impl Iterator<Item = usize> {
        let last = IVec2::splat(self.side as i32 - 1);
        let [low, high] = [low, high].map(|at| (at / self.spacing).as_ivec2().clamp(IVec2::ZERO, last));
        (low.y..=high.y).flat_map(move |z| (low.x..=high.x).map(move |x| x as usize + z as usize * self.side))
    }

    /// The node at the low corner of the cell, and the position within it. Stays a cell away from the border.
    #[inline(always)]
    pub fn locate(self, at: Vec2) -> (usize, Vec2) {
        let at = (at / self.spacing).clamp(Vec2::ONE, Vec2::splat(self.side as f32 - 3.0));
        let cell = at.as_ivec2();
        (cell.x as usize + cell.y as usize * self.side, at - cell.as_vec2())
    }
}

#[derive(Clone)]
pub struct Grid<T> {
    pub lattice: Lattice,
    pub values: Vec<T>,
}

impl<T: Copy> Grid<T> {
    pub fn filled(lattice: Lattice, value: T) -> Self {
        Self { lattice, values: vec![value; lattice.nodes().len()] }
    }

    pub fn from_fn(lattice: Lattice, value: impl FnMut(usize) -> T) -> Self {
        Self { lattice, values: lattice.nodes().map(value).collect() }
    }

    #[inline(always)]
    pub fn bilinear<const N: usize>(&self, at: Vec2, read: impl Fn(T) -> [f32; N]) -> [f32; N] {
        let ((node, within), side) = (self.lattice.locate(at), self.lattice.side);
        let [a, b, c, d] =
            [read(self[node]), read(self[node + 1]), read(self[node + side]), read(self[node + side + 1])];
        std::array::from_fn(|i| lerp(lerp(a[i], b[i], within.x), lerp(c[i], d[i], within.x), within.y))
    }
}

impl Grid<f32> {
    /// The cubic B-spline, which has no creases.
    #[inline(always)]
    pub fn spline(&self, at: Vec2) -> f32 {
        let ((node, within), side) = (self.lattice.locate(at), self.lattice.side);
        let (across, down) = (spline_weights(within.x), spline_weights(within.y));
        let mut sums = [0.0; 4];
        for (row, weight) in down.into_iter().enumerate() {
            let values = &self.values[node - side - 1 + row * side..][..4];
            sums = std::array::from_fn(|i| sums[i] + values[i] * weight);
        }
        (sums[0] * across[0] + sums[1] * across[1]) + (sums[2] * across[2] + sums[3] * across[3])
    }

    /// Lowers each value to that of a neighbour plus the distance to it, which makes a distance field.
    pub fn spread_distances(&mut self) {
        let lattice = self.lattice;
        let mut relax = |node: usize, steps: [usize; 4]| {
            let neighbours = lattice.neighbours(node);
            let through = |step: usize| self[neighbours[step]] + STEP_LENGTHS[step] * lattice.spacing;
            self[node] = steps.into_iter().map(through).fold(self[node], f32::min);
        };
        lattice.inner_nodes().for_each(|node| relax(node, [3, 5, 6, 1]));
        lattice.inner_nodes().rev().for_each(|node| relax(node, [2, 4, 7, 0]));
    }
}

#[inline(always)]
fn spline_weights(t: f32) -> [f32; 4] {
    let rest = 1.0 - t;
    let outer = |t: f32| t * t * t * (1.0 / 6.0);
    let inner = |t: f32| 2.0 / 3.0 - t * t * (1.0 - 0.5 * t);
    [outer(rest), inner(t), inner(rest), outer(t)]
}

impl<T> Index<usize> for Grid<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, node: usize) -> &T {
        &self.values[node]
    }
}

impl<T> IndexMut<usize> for Grid<T> {
    #[inline(always)]
    fn index_mut(&mut self, node: usize) -> &mut T {
        &mut self.values[node]
    }
}
