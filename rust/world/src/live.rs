//! A loaded column, and how much of it the scene has.

use std::sync::Arc;

use strata_voxel::{AIR, BlockTable, ColumnPos, Layer, SharedColumn, SkyHeights};

use crate::plan::{Demand, Needs};
use crate::sight::Reached;

/// Counts up with each snapshot, so that a result can be told from a newer one. 0 is never given out.
pub(crate) type Ticket = u64;

#[derive(Clone, Default)]
pub(crate) struct LiveSection {
    pub reached: Reached,
    /// Whether a reached voxel lies in the section or against it, so that some face of it may show.
    pub exposed: bool,
    pub in_sight_queue: bool,
    /// Whether it is among the changes that wait for a rebuild.
    pub is_being_edited: bool,
    /// Whether a mesh was ordered since the column was last undrawn.
    pub ordered: bool,
    pub delivered: Ticket,
    /// The fingerprint of the light in the mesh that the scene has.
    pub light: Option<u64>,
}

impl LiveSection {
    /// For sections that are drawn whether or not the flood of sight gets there.
    pub fn in_the_open() -> Self {
        Self { reached: Reached::All, exposed: true, ..Self::default() }
    }
}

pub(crate) struct LiveColumn {
    pub voxels: SharedColumn,
    /// As it was generated or saved, before any edit. It shares the sections that were not edited.
    pub terrain: SharedColumn,
    /// Whether someone holds its current version, and is to be told of the next.
    pub is_followed: bool,
    pub bytes: usize,
    /// Counts the strokes painted since it was loaded.
    pub writes: u64,
    /// The voxels before the edits that no rebuild has taken up yet. Builds use these, so that the difference is all
    /// that a rebuild has to catch up on.
    pub before_edits: Option<SharedColumn>,
    /// Marks the voxels that were ever edited, near which liquids may flow, as `Record::written_voxels` does.
    pub edited: Layer,
    /// Of [`Self::shown_voxels`].
    pub sky: Arc<SkyHeights>,
    pub sections: Box<[LiveSection]>,
    pub demand: Demand,
    pub loaded_at: Ticket,
    pub drawn_since: Option<Ticket>,
    /// The newest order of colliders.
    pub colliders: Option<Ticket>,
    pub has_unordered_sections: bool,
    pub in_build_queue: bool,
    /// Queued sight checks, edited sections and undelivered builds.
    pub unfinished: u32,
}

impl LiveColumn {
    pub fn new(voxels: SharedColumn, demand: Demand, loaded_at: Ticket, blocks: &BlockTable) -> Self {
        Self {
            terrain: voxels.clone(),
            is_followed: false,
            writes: 0,
            sky: Arc::new(SkyHeights::of(&voxels, blocks)),
            before_edits: None,
            edited: Layer::default(),
            bytes: voxels.bytes(),
            sections: vec![LiveSection::default(); voxels.heights().len()].into(),
            voxels,
            demand,
            loaded_at,
            drawn_since: None,
            colliders: None,
            has_unordered_sections: false,
            in_build_queue: false,
            unfinished: 0,
        }
    }

    #[inline]
    pub fn section(&self, y: i32) -> Option<&LiveSection> {
        self.sections.get((y - self.voxels.heights().start) as usize)
    }

    #[inline]
    pub fn section_mut(&mut self, y: i32) -> Option<&mut LiveSection> {
        self.sections.get_mut((y - self.voxels.heights().start) as usize)
    }

    #[inline]
    pub fn report_change(&mut self, pos: ColumnPos, changed: &mut Vec<ColumnPos>) {
        if std::mem::take(&mut self.is_followed) {
            changed.push(pos);
        }
    }

    /// For the first write to a section since the last rebuild.
    #[cold]
    pub fn begin_edit(&mut self, y: i32) {
        self.before_edits.get_or_insert_with(|| self.voxels.clone());
        self.unfinished += 1;
        if self.section(y).is_none() {
            self.grow_to(y);
        }
        self.section_mut(y).into_iter().for_each(|section| section.is_being_edited = true);
    }

    /// Makes room for something that is built above or below the column.
    fn grow_to(&mut self, y: i32) {
        let old = self.voxels.heights();
        SharedColumn::make_mut(&mut self.voxels).set_heights(old.start.min(y)..old.end.max(y + 1));
        let added = |count: i32| vec![LiveSection::in_the_open(); count.max(0) as usize];
        self.sections = [&added(old.start - y)[..], &self.sections, &added(y + 1 - old.end)].concat().into();
    }

    pub fn has_faces(&self, y: i32) -> bool {
        self.section(y).is_some_and(|section| section.exposed) && !self.voxels.section(y).is_only(AIR)
    }

    pub fn shown_voxels(&self) -> &SharedColumn {
        self.before_edits.as_ref().unwrap_or(&self.voxels)
    }

    pub fn lacks_meshes(&self, draw_limit: u16) -> bool {
        match self.drawn_since {
            Some(_) => self.has_unordered_sections,
            None => self.demand.needs.contains(Needs::MESHES) && self.demand.distance < draw_limit,
        }
    }

    pub fn lacks_colliders(&self) -> bool {
        self.demand.needs.contains(Needs::COLLIDERS) && self.colliders.is_none()
    }

    /// Whether the scene has all that is wanted of the column.
    pub fn is_settled(&self, draw_limit: u16) -> bool {
        self.unfinished == 0 && !self.lacks_meshes(draw_limit) && !self.lacks_colliders()
    }

    /// Returns whether it was drawn.
    pub fn undraw(&mut self) -> bool {
        let was_drawn = self.drawn_since.take().is_some();
        if was_drawn {
            self.sections.iter_mut().for_each(|section| (section.ordered, section.light) = (false, None));
        }
        was_drawn
    }
}
