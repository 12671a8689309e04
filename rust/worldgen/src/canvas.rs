//! What one call of a pass reads and writes.

use std::sync::Arc;

use strata_voxel::{
    AIR, BlockId, BlockTable, ColumnPos, Layer, Metadata, ReadVoxels, Section, SectionPos, SharedColumn,
    Spot, Spots, Stroke, VoxelBox, VoxelPos, WriteVoxels,
};

use crate::Reach;
use crate::noise::mix;

/// The writes of one call, by the column that they go to.
pub(crate) type Writes = Vec<(ColumnPos, Layer)>;

/// Shows the finished previous pass and this call's own writes, and nothing of any other call.
#[derive(Clone)]
pub struct Canvas {
    column: ColumnPos,
    reach: Reach,
    seed: u64,
    main_area: VoxelBox,
    editable_area: VoxelBox,
    /// The columns in read reach, copied when first written to.
    views: Vec<SharedColumn>,
    /// For the columns in write reach. Empty when that is only the call's own, which then needs no merge.
    layers: Vec<Layer>,
    blocks: Arc<BlockTable>,
    /// While there is none in reach, painting need not look for it.
    has_metadata: bool,
}

pub(crate) fn call_seed(pass_seed: u64, column: ColumnPos) -> u64 {
    mix(pass_seed, [column.x, column.z])
}

impl Canvas {
    pub(crate) fn new(
        column: ColumnPos,
        reach: Reach,
        seed: u64,
        views: Vec<SharedColumn>,
        blocks: Arc<BlockTable>,
    ) -> Self {
        let heights = views[0].heights();
        let area = |reach: i32| VoxelBox {
            min: column.offset(-reach, -reach).section(heights.start).corner().0,
            max: column.offset(reach + 1, reach + 1).section(heights.end).corner().0,
        };
        let layer_count = if reach.write == 0 { 0 } else { column.around(reach.write).count() };
        let layers = vec![Layer::default(); layer_count];
        let has_metadata = views.iter().any(|view| !view.metadata.is_empty());
        let (main_area, editable_area) = (area(0), area(reach.write));
        Self { column, reach, seed, main_area, editable_area, views, layers, blocks, has_metadata }
    }

    pub fn column(&self) -> ColumnPos {
        self.column
    }

    /// The call's own column.
    pub fn main_area(&self) -> VoxelBox {
        self.main_area
    }

    /// Differs for each generator seed, pass and column.
    pub fn call_seed(&self) -> u64 {
        call_seed(self.seed, self.column)
    }

    /// What [`crate::FarArea::seed`] is for the same pass.
    pub(crate) fn pass_seed(&self) -> u64 {
        self.seed
    }

    /// Paints all of `section` but its air into the call's own column, at a height that the column has.
    pub fn lay(&mut self, y: i32, section: Section) {
        let (pos, own) = (self.column.section(y), self.views.len() / 2);
        if self.views[own].section(y).is_only(AIR) && self.layers.is_empty() && !self.has_metadata {
            *SharedColumn::make_mut(&mut self.views[own]).section_mut(y) = section;
        } else {
            section.for_each_id(|id, voxels| {
                if id != AIR {
                    self.paint(pos, Stroke::Mask(voxels), id);
                }
            });
        }
    }

    /// Lets `draw` write only within `area`.
    pub(crate) fn within<T>(&mut self, area: VoxelBox, draw: impl FnOnce(&mut Self) -> T) -> T {
        let whole = self.editable_area;
        self.editable_area = whole.intersection(area);
        let result = draw(self);
        self.editable_area = whole;
        result
    }

    pub fn shows_the_same_as(&self, other: &Self) -> bool {
        self.views == other.views
    }

    pub(crate) fn into_own_column(mut self) -> SharedColumn {
        let mut column = self.views.swap_remove(self.views.len() / 2);
        // A column that is still shared was not written to.
        if let Some(written) = SharedColumn::get_mut(&mut column) {
            written.tidy();
        }
        column
    }

    pub(crate) fn into_writes(self) -> Writes {
        self.column.around(self.reach.write).zip(self.layers).filter(|(_, layer)| !layer.is_empty()).collect()
    }

    fn layer_mut(&mut self, column: ColumnPos) -> Option<&mut Layer> {
        self.layers.get_mut(self.column.index_around(self.reach.write, column)?)
    }

    #[cold]
    fn displace_metadata(&mut self, pos: SectionPos, stroke: Stroke, id: BlockId) {
        let (column, y) = (pos.column(), pos.0.y);
        let spots = match self.column_metadata(column).zip(self.section(pos)) {
            Some((metadata, section)) => metadata.displaced((y, section), stroke, id, &self.blocks),
            // Past its read reach, a call knows only the metadata that it has set itself.
            None => self
                .layer_mut(column)
                .iter()
                .flat_map(|layer| layer.metadata.under(y, stroke))
                .map(|(spot, _)| spot)
                .collect(),
        };
        spots.into_iter().for_each(|spot| self.set_metadata(spot.in_column(column), None));
    }
}

impl ReadVoxels for Canvas {
    #[inline]
    fn section(&self, pos: SectionPos) -> Option<&Section> {
        Some(self.views[self.column.index_around(self.reach.read, pos.column())?].section(pos.0.y))
    }

    fn column_metadata(&self, pos: ColumnPos) -> Option<&Spots<Metadata>> {
        Some(&self.views[self.column.index_around(self.reach.read, pos)?].metadata)
    }
}

impl WriteVoxels for Canvas {
    #[inline]
    fn editable_area(&self) -> VoxelBox {
        self.editable_area
    }

    #[inline(always)]
    fn paint(&mut self, pos: SectionPos, stroke: Stroke, id: BlockId) {
        if self.has_metadata {
            self.displace_metadata(pos, stroke, id);
        }
        if let Some(index) = self.column.index_around(self.reach.read, pos.column()) {
            SharedColumn::make_mut(&mut self.views[index]).section_mut(pos.0.y).paint(stroke, id);
        }
        if self.reach.write > 0
            && let Some(index) = self.column.index_around(self.reach.write, pos.column())
        {
            self.layers[index].paint(pos.0.y, stroke, id);
        }
    }

    fn set_metadata(&mut self, pos: VoxelPos, value: Option<Metadata>) {
        self.has_metadata = true;
        if let Some(index) = self.column.index_around(self.reach.read, pos.column()) {
            SharedColumn::make_mut(&mut self.views[index]).metadata.set(Spot::of(pos), value.clone());
        }
        if let Some(layer) = self.layer_mut(pos.column()) {
            layer.metadata.set(Spot::of(pos), Some(value));
        }
    }
}
