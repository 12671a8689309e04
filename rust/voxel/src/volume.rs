//! Reading and editing anything that is made of sections.

use glam::IVec3;

use crate::{BlockId, Cell, Mask, Section, SectionPos, Shape, Stroke, VoxelBox, VoxelPos};

pub trait ReadVoxels {
    /// `None` where nothing is loaded.
    fn section(&self, pos: SectionPos) -> Option<&Section>;

    #[inline]
    fn voxel(&self, pos: VoxelPos) -> Option<BlockId> {
        Some(self.section(pos.section())?.get(Cell::of(pos)))
    }
}

pub trait WriteVoxels: ReadVoxels {
    /// Every write is clipped to this.
    fn editable_area(&self) -> VoxelBox;

    /// The stroke must lie in the editable area.
    fn paint(&mut self, pos: SectionPos, stroke: Stroke, id: BlockId);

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

    /// Like [`Self::fill`], but only over loaded voxels that pass `replaces`.
    fn fill_over(&mut self, shape: &Shape, id: BlockId, replaces: impl Fn(BlockId) -> bool) {
        let area = shape.bounds().intersection(self.editable_area());
        shape.for_each_stroke(area, |pos, stroke| {
            let voxels = self.section(pos).map_or(Mask::EMPTY, |section| section.mask_where(&replaces));
            if let Some(stroke) = Stroke::of(&(voxels & stroke.to_mask())) {
                self.paint(pos, stroke, id);
            }
        });
        self.edited(area);
    }

    /// Copies the box `from` of `source` so that its low corner lands on `to`.
    /// Voxels that are not loaded, or that hold `skipped`, are left out.
    fn copy_from(
        &mut self,
        source: &impl ReadVoxels,
        from: VoxelBox,
        to: VoxelPos,
        skipped: Option<BlockId>,
    ) {
        let area = VoxelBox::sized(to, from.max - from.min).intersection(self.editable_area());
        if area.is_empty() {
            return;
        }
        let from = VoxelBox::sized(VoxelPos(from.min + (area.min - to.0)), area.max - area.min);
        for source_pos in from.sections() {
            let Some(section) = source.section(source_pos) else { continue };
            let corner: IVec3 = area.min + (source_pos.corner().0 - from.min);
            let landing = VoxelBox::sized(VoxelPos(corner), IVec3::splat(16)).intersection(area);
            let taken = Mask::from_box(landing.moved(-corner));
            section.for_each_id(|id, voxels| {
                if Some(id) == skipped {
                    return;
                }
                let voxels = *voxels & taken;
                for pos in landing.sections() {
                    if let Some(stroke) = Stroke::of(&voxels.shifted(corner - pos.corner().0)) {
                        self.paint(pos, stroke, id);
                    }
                }
            });
        }
        self.edited(area);
    }
}
