//! The pages of 8 x 8 columns for one material.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use glam::IVec3;
use godot::prelude::*;
use strata_voxel::{ColumnPos, SectionPos, VoxelBox};

use super::page_list::{PageList, Pages};
use super::page_store::PageStore;

const COLUMNS_SHIFT: i32 = 3;
const HALF_SIDE: i32 = 1 << (COLUMNS_SHIFT - 1);

pub struct Region {
    /// Ordered, so that the picture does not depend on which section came first.
    pub sections: BTreeMap<(ColumnPos, i32), Pages>,
    pub list: PageList,
    /// Pages are drawn towards this section, if it is set.
    eye: Option<SectionPos>,
}

impl Region {
    /// One region lies around zero, so a small world is a single draw call.
    pub fn key(column: ColumnPos) -> ColumnPos {
        ColumnPos::new((column.x + HALF_SIDE) >> COLUMNS_SHIFT, (column.z + HALF_SIDE) >> COLUMNS_SHIFT)
    }

    pub fn new(first: SectionPos, mesh: Rid) -> Self {
        // The engine sorts translucent regions by their zeros, so those are their middles and at a common height.
        let middle: IVec3 = ((first.0 + HALF_SIDE) >> COLUMNS_SHIFT) << COLUMNS_SHIFT;
        let corner = SectionPos(middle.with_y((first.0.y + 32) & !63)).corner();
        Self { sections: BTreeMap::new(), list: PageList::new(corner, mesh), eye: None }
    }

    /// Returns whether the pages need another order for this eye.
    pub fn look_from(&mut self, eye: SectionPos) -> bool {
        let middle = self.list.corner.section().0;
        let nearest = SectionPos(eye.0.clamp(middle - HALF_SIDE, middle + HALF_SIDE).with_y(eye.0.y));
        self.eye.replace(nearest) != Some(nearest)
    }

    pub fn upload(&mut self, store: &PageStore) {
        let mut sections: Vec<_> =
            self.sections.iter().map(|(&(column, y), pages)| (column.section(y), pages)).collect();
        if let Some(eye) = self.eye {
            sections.sort_by_key(|(pos, _)| Reverse(pos.0.manhattan_distance(eye.0)));
        }
        let corner = self.list.corner.0;
        let bounds = sections.iter().map(|(pos, _)| pos.area()).reduce(VoxelBox::union).unwrap_or_default();
        let runs: Vec<_> =
            sections.into_iter().map(|(pos, pages)| (pos.corner().0 - corner, pages)).collect();
        self.list.upload(store, &runs, bounds.moved(-corner));
    }
}
