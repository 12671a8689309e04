//! Changes some blocks into another, and leaves the rest.

use godot::prelude::*;
use strata_voxel::{BlockId, BlockTable, Shape, WriteVoxels};

use super::choice::Choice;
use super::filling::{box_shape, sphere_shape};
use super::state::ToolState;
use super::target::with_voxels;
use crate::convert::Position;
use crate::errors::Fallible;

impl ToolState {
    pub fn replace_in_box(&self, begin: Position, end: Position, from: Variant, to: Variant) {
        self.replace("replace_in_box", box_shape(&begin, &end), &from, &to);
    }

    pub fn replace_in_sphere(&self, centre: Position, radius: f64, from: Variant, to: Variant) {
        self.replace("replace_in_sphere", sphere_shape(&centre, radius), &from, &to);
    }

    fn replace(&self, member: &str, shape: Fallible<Shape>, from: &Variant, to: &Variant) {
        let (from, to) = (Choice::list(from), Choice::of(to));
        self.edit(member, |locked| {
            let (shape, from, to) = (shape?, Choice::all_ids(&from?, locked)?, to?.ids(locked)?);
            let keeps_states = locked.blocks().filter(|_| to.len() > 1);
            let new_id = |old| keeps_states.map_or(to.start, |blocks| with_states_of(old, to.start, blocks));
            let mut changes: Vec<_> = from.into_iter().map(|old| (new_id(old), old)).collect();
            // No new block is then among the old ones, so the order of the changes does not matter.
            changes.retain(|(new, old)| new != old);
            changes.sort_unstable();
            let is_outside = locked.check_edit([shape.bounds()])?;
            for group in changes.chunk_by(|a, b| a.0 == b.0) {
                let is_old = |id| group.binary_search_by_key(&id, |&(_, old)| old).is_ok();
                with_voxels!(locked, |voxels| voxels.fill_over(&shape, group[0].0, is_old));
            }
            Ok(is_outside && !shape.bounds().is_empty())
        });
    }
}

/// `new`'s type, with those of `old`'s states that it has too.
fn with_states_of(old: BlockId, new: BlockId, blocks: &BlockTable) -> BlockId {
    blocks.nearest_id(&(blocks.type_of(new).name.clone(), blocks.name_of(old).1)).unwrap_or(new)
}
