//! Finds the sections that can be seen, by flooding from the sky and from viewers through all but opaque voxels.
//!
//! The flood is exact to the voxel. It only grows: a cave that is sealed again stays meshed until it unloads.

use strata_voxel::{
    AIR, BlockTable, Cell, ColumnPos, EDGE, Face, Mask, Section, SectionPos, SharedColumn, Stroke, VoxelBox,
    VoxelPos, flood,
};

use crate::live::{LiveColumn, LiveSection};
use crate::state::State;

/// Which of a section's open voxels the flood has reached.
#[derive(Clone, Default)]
pub(crate) enum Reached {
    #[default]
    Nothing,
    Some(Box<Mask>),
    All,
}

fn open_voxels(section: &Section, blocks: &BlockTable) -> Mask {
    section.mask_where(|id| !blocks.is_opaque(id))
}

impl LiveColumn {
    /// Spells out what is reached, so that what the edit opens does not count as reached too.
    #[inline]
    pub fn prepare_for_edit(&mut self, y: i32, blocks: &BlockTable) {
        let reached = &mut self.sections[(y - self.voxels.heights().start) as usize].reached;
        if let Reached::All = reached {
            *reached = Reached::Some(Box::new(open_voxels(self.voxels.section(y), blocks)));
        }
    }

    fn reached(&self, y: i32, blocks: &BlockTable) -> Option<Mask> {
        match &self.section(y)?.reached {
            Reached::Nothing => None,
            Reached::Some(voxels) => Some(**voxels),
            Reached::All => Some(open_voxels(self.voxels.section(y), blocks)),
        }
    }
}

impl State {
    /// Starts the flood in a column that was just loaded.
    pub fn let_sky_in(&mut self, pos: ColumnPos) {
        let Some(column) = self.columns.get_mut(&pos) else { return };
        // What is built above or below the generator's sections is always drawn.
        let heights = self.generated_heights.clone();
        let is_seen = |&y: &i32| self.settings.mesh_everything || column.voxels.section(y).is_only(AIR);
        let sky = heights.clone().rev().take_while(is_seen).last().unwrap_or(heights.end);
        for (y, section) in column.voxels.heights().zip(&mut column.sections) {
            if !(heights.start..sky).contains(&y) {
                *section = LiveSection::in_the_open();
            }
        }
        // Sections that nothing reaches yet are checked when something does.
        let mut reached_beside = vec![false; heights.len()];
        for side in Face::SIDES.map(Face::normal).map(|side| pos.offset(side.x, side.z)) {
            let Some(neighbour) = self.columns.get_mut(&side) else {
                reached_beside.iter_mut().for_each(|reached| *reached |= !self.area.touches_column(side));
                continue;
            };
            for (reached, section) in
                reached_beside.iter_mut().zip(heights.clone().filter_map(|y| neighbour.section(y)))
            {
                *reached |= !matches!(section.reached, Reached::Nothing);
            }
            self.sight_queue
                .extend((sky..heights.end).filter(|&y| neighbour.claim_check(y)).map(|y| side.section(y)));
        }
        for y in (heights.start..sky).rev() {
            if y == sky - 1
                || reached_beside[(y - heights.start) as usize]
                || (y == heights.start && self.seen_from_below)
            {
                self.queue_sight_check(pos.section(y));
            }
        }
    }

    /// The underside of the world shows only to a viewer below it.
    pub fn set_seen_from_below(&mut self, seen: bool) {
        if !std::mem::replace(&mut self.seen_from_below, seen) && seen {
            let bottoms: Vec<_> =
                self.columns.keys().map(|pos| pos.section(self.generated_heights.start)).collect();
            bottoms.into_iter().for_each(|pos| self.queue_sight_check(pos));
        }
    }

    /// Floods from a viewer. Returns whether it stands somewhere that was not reached.
    pub fn look_from(&mut self, eye: VoxelPos, revealed: &mut Vec<SectionPos>) -> bool {
        let (pos, cell, blocks) = (eye.section(), Cell::of(eye), &self.settings.blocks);
        let is_new = self.columns.get(&pos.column()).is_some_and(|column| {
            column.section(pos.0.y).is_some()
                && !blocks.is_opaque(column.voxels.section(pos.0.y).get(cell))
                && column.reached(pos.0.y, blocks).is_none_or(|reached| !reached.get(cell))
        });
        if is_new {
            self.spread(pos, Stroke::cell(cell).to_mask(), revealed);
        }
        is_new
    }

    fn queue_sight_check(&mut self, pos: SectionPos) {
        if self.columns.get_mut(&pos.column()).is_some_and(|column| column.claim_check(pos.0.y)) {
            self.sight_queue.push_back(pos);
        }
    }

    pub fn queue_sight_check_first(&mut self, pos: SectionPos) {
        if let Some(column) = self.columns.get_mut(&pos.column()) {
            column.claim_check(pos.0.y);
            self.sight_queue.push_front(pos);
        }
    }

    /// Runs up to `count` queued checks, and adds the sections that they expose to `revealed`.
    pub fn check_sight(&mut self, count: usize, revealed: &mut Vec<SectionPos>) {
        for _ in 0..count {
            let Some(pos) = self.sight_queue.pop_front() else { return };
            if self.columns.get_mut(&pos.column()).is_some_and(|column| column.release_check(pos.0.y)) {
                let mut seeds = Mask::EMPTY;
                for face in Face::ALL {
                    if let Some(outside) = self.reached(pos.beyond(face)) {
                        seeds = seeds | Mask::EMPTY.looking(face, &outside);
                    }
                }
                self.spread(pos, seeds, revealed);
            }
        }
    }

    fn reached(&self, pos: SectionPos) -> Option<Mask> {
        let Some(column) = self.columns.get(&pos.column()) else {
            return (!self.area.touches_column(pos.column())).then_some(Mask::FULL);
        };
        if self.generated_heights.contains(&pos.0.y) {
            column.reached(pos.0.y, &self.settings.blocks)
        } else {
            (self.seen_from_below || pos.0.y >= self.generated_heights.end).then_some(Mask::FULL)
        }
    }

    /// `seeds` are the section's voxels that touch a reached one.
    fn spread(&mut self, pos: SectionPos, seeds: Mask, revealed: &mut Vec<SectionPos>) {
        let (y, blocks) = (pos.0.y, &self.settings.blocks);
        let Some(column) = self.columns.get_mut(&pos.column()) else { return };
        let before = column.reached(y, blocks).unwrap_or(Mask::EMPTY);
        let seeds = seeds | before;
        if seeds.is_empty() {
            return;
        }
        let open = open_voxels(column.voxels.section(y), blocks);
        let after = flood(&seeds, &open);
        let Some(section) = column.section_mut(y) else { return };
        section.reached = match after {
            _ if after == open => Reached::All,
            _ if after.is_empty() => Reached::Nothing,
            _ => Reached::Some(Box::new(after)),
        };
        if !std::mem::replace(&mut section.exposed, true) {
            column.has_unordered_sections = true;
            if column.voxels.section(y).is_packed() {
                let section = SharedColumn::make_mut(&mut column.voxels).section_mut(y);
                *section = section.unpacked();
                column.bytes = column.voxels.bytes();
            }
            revealed.push(pos);
            self.queue_build(pos.column());
        }
        let Some(VoxelBox { min, max }) = (after & !before).bounds() else { return };
        let touched = [min.x == 0, max.x == EDGE, min.y == 0, max.y == EDGE, min.z == 0, max.z == EDGE];
        for face in Face::ALL.into_iter().filter(|&face| touched[face as usize]) {
            self.queue_sight_check(pos.beyond(face));
        }
    }
}

impl LiveColumn {
    /// Returns whether the section has to be put in the queue.
    fn claim_check(&mut self, y: i32) -> bool {
        let claimed = self.section_mut(y).is_some_and(|section| {
            !matches!(section.reached, Reached::All) && !std::mem::replace(&mut section.in_sight_queue, true)
        });
        self.unfinished += u32::from(claimed);
        claimed
    }

    /// Returns whether the check is still due.
    fn release_check(&mut self, y: i32) -> bool {
        let was_claimed =
            self.section_mut(y).is_some_and(|section| std::mem::take(&mut section.in_sight_queue));
        self.unfinished -= u32::from(was_claimed);
        was_claimed
    }
}
