//! A world that repeats along x keeps each column's edits under its place in the first lap.

use strata_voxel::{ColumnPos, EDGE};

/// How many columns go round the world. The default never repeats.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lap(Option<i32>);

impl Lap {
    /// `voxels` is a positive multiple of 16.
    pub fn of_voxels(voxels: i32) -> Self {
        Self(Some(voxels / EDGE))
    }

    #[inline]
    pub(crate) fn home(self, pos: ColumnPos) -> ColumnPos {
        self.0.map_or(pos, |columns| ColumnPos::new(pos.x.rem_euclid(columns), pos.z))
    }

    /// The x at which each lap begins that has a column from `west` to `east`.
    pub(crate) fn starts(self, west: i32, east: i32) -> Vec<i32> {
        let Some(columns) = self.0 else { return vec![0] };
        (west.div_euclid(columns)..=east.div_euclid(columns)).map(|lap| lap * columns).collect()
    }
}
