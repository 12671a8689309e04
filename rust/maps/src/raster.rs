//! Draws polygons and lines into square grids.
//!
//! Everything is worked out in the world's own coordinates, so two windows agree on each cell that they share.

use std::ops::Range;

use glam::{DVec2, IVec2, Vec2};

/// Cells count along z first, as the rows of a column do.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub corner: IVec2,
    /// A cell's width in voxels.
    pub step: i32,
    /// In cells.
    pub side: i32,
}

/// Cells along z that a polygon covers.
pub struct Span {
    pub cells: Range<usize>,
    /// Whether its first and its last cell lie on an edge that runs more along x than along z.
    pub ends_run_along_x: [bool; 2],
}

/// A cell near a segment.
pub struct Touch {
    pub cell: usize,
    pub distance: f32,
    /// Where the nearest point lies, from 0 to 1.
    pub share: f32,
    pub spot: IVec2,
}

impl Window {
    pub fn len(self) -> usize {
        (self.side * self.side) as usize
    }

    /// In voxels.
    pub fn width(self) -> i32 {
        self.side * self.step
    }

    pub fn middle(self) -> DVec2 {
        self.corner.as_dvec2() + f64::from(self.width()) / 2.0
    }

    /// The voxel at a cell's corner.
    #[inline]
    pub fn spot(self, cell: usize) -> IVec2 {
        self.corner + IVec2::new(cell as i32 / self.side, cell as i32 % self.side) * self.step
    }

    /// That of a voxel within the window.
    #[inline]
    pub fn cell(self, spot: IVec2) -> usize {
        let place = (spot - self.corner) >> self.step.ilog2();
        (place.x * self.side + place.y) as usize
    }

    pub fn shrunk(self, cells: i32) -> Self {
        Self { corner: self.corner + cells * self.step, side: self.side - 2 * cells, ..self }
    }

    /// Row by row, the cells that are at least `inset` from the rim.
    pub fn rows(self, inset: usize) -> impl DoubleEndedIterator<Item = Range<usize>> {
        let side = self.side as usize;
        (inset..side - inset).map(move |x| x * side + inset..(x + 1) * side - inset)
    }

    /// The four cells that share a side with one that is not on the rim: west, east, north and south.
    #[inline]
    pub fn beside(self, cell: usize) -> [usize; 4] {
        [cell - self.side as usize, cell + self.side as usize, cell - 1, cell + 1]
    }

    #[inline]
    pub fn around(self, cell: usize) -> [usize; 8] {
        let [west, east, north, south] = self.beside(cell);
        [west - 1, west, west + 1, north, south, east - 1, east, east + 1]
    }

    /// The first row or column whose middle is at or past `at`, within `limits`.
    #[inline]
    fn first_from(self, axis: usize, at: f64, limits: &Range<i32>) -> i32 {
        let exact = (at - f64::from(self.corner[axis])) / f64::from(self.step) - 0.5;
        let exact = exact.clamp(limits.start.into(), limits.end.into());
        exact as i32 + i32::from(f64::from(exact as i32) < exact)
    }

    #[inline]
    fn middle_of(self, axis: usize, index: i32) -> f64 {
        f64::from(self.corner[axis] + index * self.step) + f64::from(self.step) / 2.0
    }

    /// The rows and the columns whose middles lie from `low` to before `high`.
    pub fn within(self, low: DVec2, high: DVec2) -> [Range<i32>; 2] {
        let all = 0..self.side;
        [0, 1].map(|axis| self.first_from(axis, low[axis], &all)..self.first_from(axis, high[axis], &all))
    }

    /// Gives the cells within `limits` whose middles lie in a polygon. `edges` count from `origin`.
    pub fn fill(
        self,
        origin: DVec2,
        edges: impl Iterator<Item = [Vec2; 2]>,
        [xs, zs]: &[Range<i32>; 2],
        mut visit: impl FnMut(Span),
    ) {
        let mut crossings = Vec::with_capacity(2 * xs.len() + 8);
        for edge in edges {
            let [from, to] = edge.map(|point| origin + point.as_dvec2());
            let (from, to) = if from.x < to.x { (from, to) } else { (to, from) };
            let rows = self.first_from(0, from.x, xs)..self.first_from(0, to.x, xs);
            let slope = (to.y - from.y) / (to.x - from.x);
            for x in rows {
                let z = self.first_from(1, from.y + slope * (self.middle_of(0, x) - from.x), zs);
                crossings.push((x as u32) << 16 | (z as u32) << 1 | u32::from(slope.abs() <= 1.0));
            }
        }
        crossings.sort_unstable();
        for ends in crossings.as_chunks::<2>().0 {
            let [start, end] =
                ends.map(|at| (at >> 16) as usize * self.side as usize + (at as u16 >> 1) as usize);
            if start < end {
                visit(Span { cells: start..end, ends_run_along_x: ends.map(|at| at & 1 == 1) });
            }
        }
    }

    /// Gives the cells whose middles lie within `radius` of a segment.
    #[inline]
    pub fn stroke(self, [from, to]: [DVec2; 2], radius: f32, mut visit: impl FnMut(Touch)) {
        let (reach, run) = (f64::from(radius), to - from);
        let [xs, zs] = self.within(from.min(to) - reach, from.max(to) + reach);
        let (slope, short_run) = (run.y / run.x, run.as_vec2());
        let (half_chord, per_length) =
            (reach * run.length() / run.x.abs(), short_run.length_squared().recip());
        for x in xs {
            let across = self.middle_of(0, x) - from.x;
            let near = if slope.abs() < 8.0 {
                let z = from.y + slope * across;
                self.first_from(1, z - half_chord, &zs)..self.first_from(1, z + half_chord, &zs)
            } else {
                zs.clone()
            };
            for z in near {
                let offset = Vec2::new(across as f32, (self.middle_of(1, z) - from.y) as f32);
                let share = (offset.dot(short_run) * per_length).clamp(0.0, 1.0);
                let distance = (offset - short_run * share).length();
                if distance < radius {
                    let spot = self.corner + IVec2::new(x, z) * self.step;
                    visit(Touch { cell: (x * self.side + z) as usize, distance, share, spot });
                }
            }
        }
    }

    /// Lowers each distance to the shortest way from a lower one: 2 for a step sideways and 3 for a diagonal one.
    /// `step` is asked before a cell takes its distance from another, and may refuse.
    pub fn spread(self, distances: &mut [u8], mut step: impl FnMut(usize, usize) -> bool) {
        let mut relax = |cell: usize, nears: [usize; 4]| {
            if distances[cell] <= 2 {
                return;
            }
            for (from, cost) in nears.into_iter().zip([3, 2, 3, 2]) {
                let distance = distances[from].saturating_add(cost);
                if distance < distances[cell] && step(from, cell) {
                    distances[cell] = distance;
                }
            }
        };
        let side = self.side as usize;
        for row in self.rows(1) {
            row.for_each(|cell| relax(cell, [cell - side - 1, cell - side, cell - side + 1, cell - 1]));
        }
        for row in self.rows(1).rev() {
            row.rev().for_each(|cell| relax(cell, [cell + side + 1, cell + side, cell + side - 1, cell + 1]));
        }
    }
}

/// A value for each cell of a window, which takes no memory until one is set.
#[derive(Default)]
pub struct Plane<T>(Vec<T>);

impl<T: Copy + Default> Plane<T> {
    #[inline]
    pub fn get(&self, cell: usize) -> T {
        self.0.get(cell).copied().unwrap_or_default()
    }

    #[inline]
    pub fn cells_mut(&mut self, window: Window) -> &mut [T] {
        if self.0.is_empty() {
            self.0 = vec![T::default(); window.len()];
        }
        &mut self.0
    }

    pub fn is_unused(&self) -> bool {
        self.0.is_empty()
    }
}
