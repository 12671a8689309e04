//! Values on a square lattice, in a continent's own coordinates.

use std::iter::repeat;
use std::ops::{Index, IndexMut, Range};

use glam::Vec2;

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
    pub fn nodes(self) -> Range<usize> {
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

    pub fn inner_rows(self) -> impl DoubleEndedIterator<Item = Range<usize>> {
        (1..self.side - 1).map(move |z| z * self.side + 1..(z + 1) * self.side - 1)
    }

    pub fn inner_nodes(self) -> impl Iterator<Item = usize> {
        self.inner_rows().flatten()
    }

    /// The nodes whose cells touch the box.
    #[inline(always)]
    pub fn cells_in(self, low: Vec2, high: Vec2) -> impl Iterator<Item = usize> {
        let cell = |at: f32| (((at / self.spacing) as i32).max(0) as usize).min(self.side - 1);
        let (xs, zs) = (cell(low.x)..cell(high.x) + 1, cell(low.y)..cell(high.y) + 1);
        zs.flat_map(move |z| z * self.side + xs.start..z * self.side + xs.end)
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

    /// The values of a run's neighbours, as one slice for each step.
    #[inline(always)]
    pub fn around(&self, run: Range<usize>) -> [&[T]; 8] {
        let firsts = self.lattice.neighbours(run.start);
        let mut slices = [&self.values[..0]; 8];
        for step in 0..8 {
            slices[step] = &self.values[firsts[step]..][..run.len()];
        }
        slices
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
        let (lattice, spacing) = (self.lattice, self.lattice.spacing);
        let mut lowest = vec![0.0; lattice.side];
        for (row, is_forwards) in
            lattice.inner_rows().zip(repeat(true)).chain(lattice.inner_rows().rev().zip(repeat(false)))
        {
            self.lowest_through_neighbours(row.clone(), spacing, &mut lowest);
            let mut last = f32::MAX;
            let carry = |(value, &lowest): (&mut f32, &f32)| {
                last = lesser(lowest, last + spacing);
                *value = last;
            };
            let values = self.values[row].iter_mut().zip(&lowest);
            if is_forwards { values.for_each(carry) } else { values.rev().for_each(carry) }
        }
    }

    /// For each node of a run, the least of its value and of each neighbour's plus `rise` for each spacing between.
    #[inline(always)]
    pub fn lowest_through_neighbours(&self, run: Range<usize>, rise: f32, lowest: &mut [f32]) {
        let (own, around) = (&self.values[run.clone()], self.around(run));
        let lowest = &mut lowest[..own.len()];
        for at in 0..own.len() {
            let least = |first: usize| {
                let pair = |step: usize| lesser(around[step][at], around[step + 1][at]);
                lesser(pair(first), pair(first + 2)) + STEP_LENGTHS[first] * rise
            };
            lowest[at] = lesser(own[at], lesser(least(0), least(4)));
        }
    }
}

/// One instruction, where `f32::min` takes several for the sake of NaN.
#[inline(always)]
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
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
