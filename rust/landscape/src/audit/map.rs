//! The ground and water of some columns.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use strata_voxel::{Cell, ColumnPos, ROWS, Surface, VoxelPos};
use strata_worldgen::spots_of;

pub const SIDES: [[i32; 2]; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];

/// Heights count from sea level.
#[derive(Clone, Copy)]
pub struct Place {
    pub ground: i16,
    pub water: i16,
    /// The number of its flat, from 1 on, once that is known.
    pub flat: u32,
}

impl Place {
    pub fn is_wet(self) -> bool {
        self.water > self.ground
    }
}

#[derive(Default)]
pub struct SurfaceMap {
    columns: FxHashMap<ColumnPos, Box<[Place; ROWS]>>,
    /// Whether each has water. In order, so that findings do not depend on the threads.
    index: BTreeMap<ColumnPos, bool>,
}

impl SurfaceMap {
    pub fn insert(&mut self, pos: ColumnPos, surface: &[Surface; ROWS], sea_level: i32) {
        let place = |at: Surface| Place {
            ground: (at.ground - sea_level) as i16,
            water: (at.water - sea_level) as i16,
            flat: 0,
        };
        self.index.insert(pos, surface.iter().any(|at| at.water > at.ground));
        self.columns.insert(pos, Box::new(surface.map(place)));
    }

    #[inline]
    pub fn get(&self, [x, z]: [i32; 2]) -> Option<Place> {
        let voxel = VoxelPos::new(x, 0, z);
        Some(self.columns.get(&voxel.column())?[Cell::of(voxel).row as usize])
    }

    #[inline]
    pub fn get_mut(&mut self, [x, z]: [i32; 2]) -> Option<&mut Place> {
        let voxel = VoxelPos::new(x, 0, z);
        Some(&mut self.columns.get_mut(&voxel.column())?[Cell::of(voxel).row as usize])
    }

    pub fn places(&self) -> impl Iterator<Item = ([i32; 2], Place)> {
        self.index.keys().flat_map(|pos| spots_of(*pos).into_iter().zip(*self.columns[pos]))
    }

    pub fn columns_with_water(&self) -> Vec<ColumnPos> {
        self.index.iter().filter(|(_, has_water)| **has_water).map(|(pos, _)| *pos).collect()
    }

    /// Whether any place within `radius` passes the test.
    pub fn any_within(&self, [x, z]: [i32; 2], radius: i32, test: impl Fn(Option<Place>) -> bool) -> bool {
        let square = (-radius..=radius).flat_map(|dx| (-radius..=radius).map(move |dz| (dx, dz)));
        square
            .filter(|(dx, dz)| dx * dx + dz * dz <= radius * radius)
            .any(|(dx, dz)| test(self.get([x + dx, z + dz])))
    }
}
