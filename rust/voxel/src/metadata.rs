//! Bytes that a game attaches to single voxels.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec3;

use crate::{BlockId, BlockTable, Cell, ColumnPos, Section, Stroke, VoxelPos};

pub type Metadata = Arc<[u8]>;

pub const MAX_METADATA_BYTES: usize = 1 << 24;
/// Of arrays and dictionaries within each other.
pub const MAX_METADATA_DEPTH: usize = 64;

/// A voxel within its column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    /// Of its section.
    pub height: i32,
    pub cell: Cell,
}

impl Spot {
    #[inline]
    pub fn of(pos: VoxelPos) -> Self {
        Self { height: pos.0.y >> 4, cell: Cell::of(pos) }
    }

    pub fn in_column(self, column: ColumnPos) -> VoxelPos {
        let Cell { row, y } = self.cell;
        let local = IVec3::new((row >> 4).into(), y.into(), (row & 15).into());
        VoxelPos(column.section(self.height).corner().0 + local)
    }
}

/// Values for a few voxels of a column. Clones share them until one is written to.
#[derive(Clone, Debug, PartialEq)]
pub struct Spots<T>(Option<Arc<BTreeMap<Spot, T>>>);

impl<T> Default for Spots<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Clone> Spots<T> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn get(&self, spot: Spot) -> Option<&T> {
        self.0.as_ref()?.get(&spot)
    }

    /// `None` removes the value.
    pub fn set(&mut self, spot: Spot, value: Option<T>) {
        if let Some(value) = value {
            Arc::make_mut(self.0.get_or_insert_default()).insert(spot, value);
        } else if let Some(values) = self.0.as_mut().filter(|values| values.contains_key(&spot)) {
            Arc::make_mut(values).remove(&spot);
            self.0.take_if(|values| values.is_empty());
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Spot, &T)> {
        self.0.iter().flat_map(|values| values.iter()).map(|(&spot, value)| (spot, value))
    }

    /// Memory in use, given the length of each value.
    pub fn bytes(&self, length: impl Fn(&T) -> usize) -> usize {
        self.iter().map(|(_, value)| size_of::<(Spot, T)>() + length(value)).sum()
    }

    /// The spots with a value that a stroke in the section at `height` covers.
    pub fn under<'a>(&'a self, height: i32, stroke: Stroke<'a>) -> impl Iterator<Item = (Spot, &'a T)> {
        let rows = if let Stroke::Row(part) = stroke { [part.row(); 2] } else { [0, u8::MAX] };
        let range = Spot { height, cell: Cell { row: rows[0], y: 0 } }..=Spot {
            height,
            cell: Cell { row: rows[1], y: 15 },
        };
        let near = self.0.iter().flat_map(move |values| values.range(range.clone()));
        near.filter(move |(spot, _)| stroke.covers(spot.cell)).map(|(&spot, value)| (spot, value))
    }

    /// The spots that lose their metadata when `id` is painted on `section`: it stays only with its type.
    pub fn displaced(
        &self,
        (height, section): (i32, &Section),
        stroke: Stroke,
        id: BlockId,
        blocks: &BlockTable,
    ) -> Vec<Spot> {
        let spots = self.under(height, stroke).map(|(spot, _)| spot);
        spots.filter(|spot| blocks.type_index(section.get(spot.cell)) != blocks.type_index(id)).collect()
    }
}
