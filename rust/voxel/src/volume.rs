//! Reading and editing anything that is made of sections.

use crate::{
    BlockId, Cell, ColumnPos, Mask, Metadata, Paste, Section, SectionPos, Shape, Spot, Spots, Stroke, Turn,
    VoxelBox, VoxelPos,
};

pub trait ReadVoxels {
    /// `None` where nothing is loaded.
    fn section(&self, pos: SectionPos) -> Option<&Section>;

    #[inline]
    fn voxel(&self, pos: VoxelPos) -> Option<BlockId> {
        Some(self.section(pos.section())?.get(Cell::of(pos)))
    }

    fn column_metadata(&self, _pos: ColumnPos) -> Option<&Spots<Metadata>> {
        None
    }

    fn metadata(&self, pos: VoxelPos) -> Option<&Metadata> {
        self.column_metadata(pos.column())?.get(Spot::of(pos))
    }

    /// Column by column.
    fn metadata_in(&self, area: VoxelBox) -> Vec<(VoxelPos, Metadata)> {
        self.metadata_among(area.columns(), area)
    }

    fn metadata_among(
        &self,
        columns: impl Iterator<Item = ColumnPos>,
        area: VoxelBox,
    ) -> Vec<(VoxelPos, Metadata)> {
        let mut found = Vec::new();
        for column in columns {
            let all = self.column_metadata(column).into_iter().flat_map(Spots::iter);
            let all = all.map(|(spot, value)| (spot.in_column(column), value));
            found.extend(all.filter(|&(pos, _)| area.contains(pos)).map(|(pos, value)| (pos, value.clone())));
        }
        found
    }
}

pub trait WriteVoxels: ReadVoxels {
    /// Every write is clipped to this.
    fn editable_area(&self) -> VoxelBox;

    /// The stroke must lie in the editable area. A voxel that changes its type loses its metadata.
    fn paint(&mut self, pos: SectionPos, stroke: Stroke, id: BlockId);

    /// Paints those voxels of the stroke that pass `replaces`.
    fn paint_over(
        &mut self,
        pos: SectionPos,
        stroke: Stroke,
        id: BlockId,
        replaces: impl Fn(BlockId) -> bool,
    ) {
        let Some(section) = self.section(pos) else {
            return self.paint_over_later(pos, stroke, id, replaces);
        };
        if let Some(stroke) = Stroke::of(&(section.mask_where(replaces) & stroke.to_mask())) {
            self.paint(pos, stroke, id);
        }
    }

    /// [`Self::paint_over`] where nothing is loaded.
    fn paint_over_later(&mut self, _: SectionPos, _: Stroke, _: BlockId, _: impl Fn(BlockId) -> bool) {}

    /// Part of a [`Paste`] over chosen blocks, where nothing is loaded. Only the voxels that it will write lose their
    /// metadata and take what is given for them.
    fn paste_over_later(&mut self, _: SectionPos, _: &Mask, _: BlockId, _: &[BlockId], _: &Spots<Metadata>) {}

    /// The voxel must lie in the editable area. `None` erases.
    fn set_metadata(&mut self, pos: VoxelPos, value: Option<Metadata>);

    /// Erases the metadata under a stroke.
    fn wipe_metadata(&mut self, pos: SectionPos, stroke: Stroke) {
        match self.column_metadata(pos.column()) {
            Some(metadata) if metadata.is_empty() => {}
            Some(metadata) => {
                let spots: Vec<_> = metadata.under(pos.0.y, stroke).map(|(spot, _)| spot).collect();
                spots.into_iter().for_each(|spot| self.set_metadata(spot.in_column(pos.column()), None));
            }
            None => self.wipe_metadata_later(pos, stroke),
        }
    }

    /// [`Self::wipe_metadata`] where nothing is loaded.
    fn wipe_metadata_later(&mut self, _: SectionPos, _: Stroke) {}

    /// Told the clipped bounds of each edit once it is whole.
    fn edited(&mut self, _area: VoxelBox) {}

    #[inline(always)]
    fn fill(&mut self, shape: &Shape, id: BlockId) {
        self.fill_all(std::slice::from_ref(shape), id);
    }

    /// As one edit.
    #[inline(always)]
    fn fill_all(&mut self, shapes: &[Shape], id: BlockId) {
        let mut whole = VoxelBox::default();
        for shape in shapes {
            let area = shape.bounds().intersection(self.editable_area());
            shape.for_each_stroke(
                area,
                #[inline(always)]
                |pos, stroke| self.paint(pos, stroke, id),
            );
            if !area.is_empty() {
                whole = if whole.is_empty() { area } else { whole.union(area) };
            }
        }
        self.edited(whole);
    }

    /// Like [`Self::fill`], but only over voxels that pass `replaces`.
    fn fill_over(&mut self, shape: &Shape, id: BlockId, replaces: impl Fn(BlockId) -> bool) {
        let area = shape.bounds().intersection(self.editable_area());
        shape.for_each_stroke(area, |pos, stroke| self.paint_over(pos, stroke, id, &replaces));
        self.edited(area);
    }

    /// Copies the box `from` of `source` so that its low corner lands on `to`.
    /// Voxels that are not loaded, or that hold `skipped`, are left out. The others take the source's metadata, or none.
    fn copy_from(
        &mut self,
        source: &impl ReadVoxels,
        from: VoxelBox,
        to: VoxelPos,
        skipped: Option<BlockId>,
    ) {
        Paste::at_corner(from, to, Turn::NONE).apply(source, self, |id| (Some(id) != skipped).then_some(id));
    }
}
