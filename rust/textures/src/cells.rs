//! A Voronoi diagram that repeats with the texture: the shapes of facets, cobbles and bark plates.

use crate::canvas::{SIDE, wrapped_index};
use crate::random::Random;

/// What one pixel knows of the cell that it lies in. Lengths are in cell widths and heights.
#[derive(Clone, Copy, Default)]
pub struct Cell {
    pub id: usize,
    /// A value in `-1.0..1.0` that the whole cell shares.
    pub tone: f32,
    /// The pixel's offset from the cell's seed point.
    pub offset: (f32, f32),
    /// How much further the second nearest seed point is: 0 on a border.
    pub margin: f32,
}

impl Cell {
    /// Shades the cell as a dome: positive towards the top left.
    pub fn light(&self) -> f32 {
        -0.6 * self.offset.0 - self.offset.1
    }
}

pub struct Cells(Vec<Cell>);

impl Cells {
    /// Seeds a staggered grid. `jitter` runs from 0 for a honeycomb to 0.5 for shards.
    pub fn new(random: &mut Random, columns: i32, rows: i32, jitter: f32) -> Self {
        let (width, height) = (SIDE as f32 / columns as f32, SIDE as f32 / rows as f32);
        let mut cells = vec![Cell::default(); (SIDE * SIDE) as usize];
        let mut nearest_two = vec![[f32::MAX; 2]; cells.len()];
        for id in 0..columns * rows {
            let (column, row) = (id % columns, id / columns);
            let seed_x = column as f32 + 0.5 * (row % 2) as f32 + jitter * random.signed();
            let seed_y = row as f32 + jitter * random.signed();
            let tone = random.signed();
            for y in reach(seed_y, height) {
                for x in reach(seed_x, width) {
                    let offset = (x as f32 / width - seed_x, y as f32 / height - seed_y);
                    let squared = offset.0 * offset.0 + offset.1 * offset.1;
                    let index = wrapped_index(x, y);
                    let [first, second] = nearest_two[index];
                    nearest_two[index] = [first.min(squared), second.min(first.max(squared))];
                    if squared < first {
                        cells[index] = Cell { id: id as usize, tone, offset, margin: 0.0 };
                    }
                }
            }
        }
        for (cell, [first, second]) in cells.iter_mut().zip(nearest_two) {
            cell.margin = second.sqrt() - first.sqrt();
        }
        Self(cells)
    }

    pub fn at(&self, x: i32, y: i32) -> Cell {
        self.0[wrapped_index(x, y)]
    }

    /// Whether the pixel (`dx`, `dy`) away lies in another cell.
    pub fn ends_towards(&self, x: i32, y: i32, dx: i32, dy: i32) -> bool {
        self.at(x, y).id != self.at(x + dx, y + dy).id
    }
}

/// The pixels along one axis to which a seed point can be the nearest or second nearest.
fn reach(seed: f32, cell_size: f32) -> std::ops::RangeInclusive<i32> {
    ((seed - 1.3) * cell_size) as i32..=((seed + 1.3) * cell_size) as i32
}
