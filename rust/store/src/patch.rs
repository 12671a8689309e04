//! Writes to one column, which name their blocks and so outlive a change of library.

use std::sync::Arc;

use strata_voxel::{AIR, BlockId, BlockName, BlockTable, Cell, Column, Layer, Metadata, Spot, Stroke};

pub type Name = Arc<BlockName>;
/// Indexed by id.
pub type Names = Arc<Vec<Name>>;

pub fn names_of(blocks: &BlockTable) -> Names {
    Arc::new((0..blocks.id_count()).map(|id| blocks.name_of(id as BlockId).into()).collect())
}

/// Marks a voxel of [`Patch::wiped`].
pub(crate) const WIPED: BlockId = 0;

#[derive(Clone, Debug, Default)]
pub struct Patch {
    pub(crate) names: Names,
    /// Its ids index `names`.
    pub(crate) layer: Layer,
    /// Voxels that lose the metadata they had, whatever their type. Only in a journal.
    pub(crate) wiped: Layer,
    /// If there are any, only these blocks are written over, wiped or given metadata. Only in a journal.
    pub(crate) over: Vec<Name>,
}

impl Patch {
    /// What turns air into `column`, whose ids index `names`.
    pub fn of_column(column: &Column, names: Names) -> Self {
        let mut layer = Layer::default();
        for y in column.heights().filter(|&y| !column.section(y).is_only(AIR)) {
            *layer.section_mut(y) = column.section(y).clone();
        }
        column.metadata.iter().for_each(|(spot, value)| layer.metadata.set(spot, Some(Some(value.clone()))));
        Self { names, layer, ..Self::default() }
    }

    /// The writes of `layer`, whose ids index `names`.
    pub fn of_layer(layer: Layer, names: Names) -> Self {
        Self { names, layer, ..Self::default() }
    }

    /// The writes under the ids of `blocks`, and whether it has all their blocks. Those that it lacks are left out,
    /// with their metadata.
    pub fn to_layer(&self, blocks: &BlockTable) -> (Layer, bool) {
        let live: Vec<_> = self.names.iter().map(|name| blocks.nearest_id(name)).collect();
        let (mut layer, mut has_all) = (Layer::default(), true);
        for &(y, _) in self.layer.sections() {
            self.layer.for_each_write(y, |id, voxels| match live[id as usize] {
                Some(id) => layer.paint(y, Stroke::Mask(voxels), id),
                None => has_all = false,
            });
        }
        for (spot, value) in self.layer.metadata.iter() {
            if self.layer.written(spot).is_none_or(|id| live[id as usize].is_some()) {
                layer.metadata.set(spot, Some(value.clone()));
            }
        }
        (layer, has_all)
    }

    /// Has the patch erase, instead of set, each value of metadata that fails `test`. Returns whether all passed.
    pub fn sift_metadata(&mut self, test: impl Fn(&[u8]) -> bool) -> bool {
        let failing = self
            .layer
            .metadata
            .iter()
            .filter(|(_, value)| value.as_deref().is_some_and(|value| !test(value)));
        let failing: Vec<_> = failing.map(|(spot, _)| spot).collect();
        failing.iter().for_each(|&spot| self.set_metadata(spot, None));
        failing.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.layer.is_empty() && self.wiped.is_empty()
    }

    /// The smallest range of sections that holds `heights` and all that is written, but for air.
    pub fn heights_with(&self, heights: std::ops::Range<i32>) -> std::ops::Range<i32> {
        let is_solid = |&id: &BlockId| self.names.get(id as usize).is_some_and(|name| name.0 != "air");
        let written = self.layer.sections().iter().filter(|(_, section)| section.ids().iter().any(is_solid));
        written.fold(heights, |all, &(y, _)| all.start.min(y)..all.end.max(y + 1))
    }

    #[inline]
    fn id_of(&mut self, name: &Name) -> BlockId {
        let known = self.names.iter().position(|known| Arc::ptr_eq(known, name));
        known.unwrap_or_else(|| self.learn(name)) as BlockId
    }

    #[cold]
    fn learn(&mut self, name: &Name) -> usize {
        let names = Arc::make_mut(&mut self.names);
        let index = names.iter().position(|known| known == name).unwrap_or(names.len());
        // An equal name gives way, so that the next write finds this one by its address.
        names.splice(index..(index + 1).min(names.len()), [name.clone()]);
        index
    }

    /// The caller erases the metadata that this displaces.
    #[inline]
    pub(crate) fn paint(&mut self, y: i32, stroke: Stroke, name: &Name) {
        let id = self.id_of(name);
        self.layer.paint(y, stroke, id);
    }

    pub(crate) fn set_metadata(&mut self, spot: Spot, value: Option<Metadata>) {
        self.layer.metadata.set(spot, Some(value));
    }

    pub(crate) fn wipe(&mut self, y: i32, stroke: Stroke) {
        self.wiped.paint(y, stroke, WIPED);
        if self.layer.metadata.is_empty() {
            return;
        }
        let spots: Vec<_> = self.layer.metadata.under(y, stroke).map(|(spot, _)| spot).collect();
        spots.into_iter().for_each(|spot| self.layer.metadata.set(spot, None));
    }

    fn is_other_type(&self, id: BlockId, name: &Name) -> bool {
        self.names.get(id as usize).is_some_and(|own| own.0 != name.0)
    }

    /// Wipes the voxels of the stroke where this patch has written another type than `name`'s. They have had two
    /// types then, so whatever lies beneath cannot keep its metadata.
    pub(crate) fn wipe_retyped(&mut self, y: i32, stroke: Stroke, name: &Name) {
        let Some(section) = self.layer.section(y) else { return };
        if let Stroke::Row(part) = stroke
            && part.bits().is_power_of_two()
        {
            if self.is_other_type(
                section.get(Cell { row: part.row(), y: part.bits().trailing_zeros() as u8 }),
                name,
            ) {
                self.wipe(y, stroke);
            }
        } else if let Some(retyped) =
            Stroke::of(&(section.mask_where(|id| self.is_other_type(id, name)) & stroke.to_mask()))
        {
            self.wipe(y, retyped);
        }
    }

    /// Whether the stroke covers metadata that was set on a voxel of unknown type.
    pub(crate) fn has_loose_metadata(&self, y: i32, stroke: Stroke) -> bool {
        !self.layer.metadata.is_empty()
            && self
                .layer
                .metadata
                .under(y, stroke)
                .any(|(spot, value)| value.is_some() && self.layer.written(spot).is_none())
    }

    pub(crate) fn for_each_write(&self, mut visit: impl FnMut(i32, Stroke, &Name)) {
        for &(y, _) in self.layer.sections() {
            self.layer.for_each_write(y, |id, voxels| {
                Stroke::of(voxels).into_iter().for_each(|stroke| visit(y, stroke, &self.names[id as usize]));
            });
        }
    }

    /// Adds later edits. Neither patch may be of a journal.
    pub(crate) fn overlay(&mut self, later: &Self) {
        if self.is_empty() {
            return self.clone_from(later);
        }
        later.for_each_write(|y, stroke, name| {
            // The metadata of a block that the library lacks is hidden, so no edit has erased it.
            let under = self.layer.metadata.under(y, stroke).map(|(spot, _)| spot);
            let retyped: Vec<_> = under
                .filter(|&spot| self.layer.written(spot).is_some_and(|id| self.is_other_type(id, name)))
                .collect();
            retyped.into_iter().for_each(|spot| self.set_metadata(spot, None));
            self.paint(y, stroke, name);
        });
        later.layer.metadata.iter().for_each(|(spot, value)| self.set_metadata(spot, value.clone()));
    }

    /// Writes to the sections that the column has, and returns the spots whose metadata that displaced. Blocks
    /// that the library lacks are left out, with their metadata.
    pub fn apply(&self, column: &mut Column, blocks: &BlockTable) -> Vec<Spot> {
        let mut looked_up = vec![None; self.names.len()];
        let mut live_id = |id: BlockId| {
            let name = self.names.get(id as usize)?;
            *looked_up[id as usize].get_or_insert_with(|| blocks.nearest_id(name))
        };
        let (heights, mut displaced) = (column.heights(), Vec::new());
        for (y, section) in self.layer.sections().iter().filter(|(y, _)| heights.contains(y)) {
            let ids: Option<Vec<_>> = section.ids().iter().map(|&id| live_id(id)).collect();
            if let Some(ids) = ids.filter(|ids| column.metadata.is_empty() && are_distinct(ids)) {
                *column.section_mut(*y) = section.with_ids(ids);
                continue;
            }
            section.for_each_id(|id, voxels| {
                if let Some((id, stroke)) = live_id(id).zip(Stroke::of(voxels)) {
                    displaced.extend(column.metadata.displaced((*y, column.section(*y)), stroke, id, blocks));
                    column.section_mut(*y).paint(stroke, id);
                }
            });
            column.section_mut(*y).tidy();
        }
        displaced.iter().for_each(|&spot| column.metadata.set(spot, None));
        for (spot, value) in self.layer.metadata.iter() {
            if self.layer.written(spot).is_none_or(|id| live_id(id).is_some()) {
                column.metadata.set(spot, value.clone());
            }
        }
        displaced
    }

    /// Applies an entry of a journal, and returns plain edits that have the same effect on this column.
    pub(crate) fn replay(&self, column: &mut Column, blocks: &BlockTable) -> Self {
        let mut plain = Self { names: self.names.clone(), ..Self::default() };
        if self.over.is_empty() {
            plain.layer = self.layer.clone();
        } else {
            let over: Vec<_> = self.over.iter().filter_map(|name| blocks.nearest_id(name)).collect();
            self.for_each_write(|y, stroke, name| {
                let voxels = column.section(y).mask_where(|id| over.contains(&id)) & stroke.to_mask();
                Stroke::of(&voxels).into_iter().for_each(|stroke| plain.paint(y, stroke, name));
            });
            for (spot, value) in self.layer.metadata.iter() {
                if plain.layer.written(spot).is_some() {
                    plain.set_metadata(spot, value.clone());
                }
            }
        }
        let is_wiped = |&spot: &Spot| {
            self.wiped.written(spot).is_some()
                && (self.over.is_empty() || plain.layer.written(spot).is_some())
        };
        let spots = column.metadata.iter().map(|(spot, _)| spot);
        let mut erased: Vec<_> = spots.filter(is_wiped).collect();
        erased.iter().for_each(|&spot| column.metadata.set(spot, None));
        erased.extend(plain.apply(column, blocks));
        for spot in erased {
            if plain.layer.metadata.get(spot).is_none() {
                plain.set_metadata(spot, None);
            }
        }
        plain
    }

    pub(crate) fn pack(&mut self) {
        self.layer.pack();
        self.wiped.pack();
    }
}

pub(crate) fn are_distinct(ids: &[BlockId]) -> bool {
    let mut sorted = ids.to_vec();
    sorted.sort_unstable();
    sorted.is_sorted_by(|a, b| a < b)
}
