//! What a server needs of its world: versions of columns, and what has changed between two.

use std::sync::Arc;

use strata_store::Names;
use strata_voxel::{Column, ColumnPos, Layer, SharedColumn, Stroke};

use crate::World;

/// A loaded column at one moment. Later edits go to a copy.
#[derive(Clone)]
pub struct ColumnVersion {
    pub voxels: SharedColumn,
    /// Without its edits.
    pub terrain: SharedColumn,
}

impl World {
    /// `None` if it is not loaded. [`Self::take_changed_columns`] tells when this version is outdated.
    pub fn follow_column(&self, pos: ColumnPos) -> Option<ColumnVersion> {
        let mut state = self.state.lock();
        let column = state.columns.get_mut(&pos)?;
        column.is_followed = true;
        let (voxels, terrain) = (column.voxels.clone(), column.terrain.clone());
        Some(ColumnVersion { voxels, terrain: state.clipped(pos, terrain) })
    }

    pub fn take_changed_columns(&self) -> Vec<ColumnPos> {
        std::mem::take(&mut self.state.lock().changed_versions)
    }

    /// Of the blocks, by id.
    pub fn names(&self) -> Names {
        self.state.lock().edits.names().clone()
    }
}

/// The writes that turn one version of a column into another.
pub fn differences(before: &Column, after: &Column) -> Layer {
    let (mut layer, old, new) = (Layer::default(), before.heights(), after.heights());
    for y in old.start.min(new.start)..old.end.max(new.end) {
        let (before, after) = (before.section(y), after.section(y));
        // Clones of a section share their list of ids.
        if std::ptr::eq(before.ids(), after.ids()) || before.ids().len() == 1 && before.ids() == after.ids() {
            continue;
        }
        let before = before.unpacked();
        after.for_each_id(|id, voxels| {
            let changed = *voxels & before.mask_where(|old| old != id);
            Stroke::of(&changed).into_iter().for_each(|stroke| layer.paint(y, stroke, id));
        });
    }
    for (spot, _) in before.metadata.iter().filter(|&(spot, _)| after.metadata.get(spot).is_none()) {
        layer.metadata.set(spot, Some(None));
    }
    for (spot, value) in after.metadata.iter() {
        let is_same = before.metadata.get(spot).is_some_and(|old| Arc::ptr_eq(old, value) || old == value);
        // Writing the voxel may erase it.
        if !is_same || layer.written(spot).is_some() {
            layer.metadata.set(spot, Some(Some(value.clone())));
        }
    }
    layer
}
