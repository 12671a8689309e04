//! Copies voxels from one volume to another, a mask at a time.

use glam::IVec3;
use rustc_hash::FxHashMap;

use crate::{
    BlockId, ColumnPos, Mask, Metadata, ReadVoxels, SectionPos, Spot, Spots, Stroke, Turn, VoxelBox,
    VoxelPos, WriteVoxels,
};

/// Where and how a box of voxels is copied.
#[derive(Clone, Copy, Debug)]
pub struct Paste<'a> {
    pub from: VoxelBox,
    /// The voxel of the source that lands on `to`, and about which the rest is turned. It must be near `from`.
    pub anchor: IVec3,
    pub to: VoxelPos,
    pub turn: Turn,
    /// If given, only these blocks are written over.
    pub over: Option<&'a [BlockId]>,
}

impl Paste<'_> {
    /// The low corner of the turned box lands on `to`.
    pub fn at_corner(from: VoxelBox, to: VoxelPos, turn: Turn) -> Self {
        let corner = turn.area(from.moved(-from.min)).min;
        Self { from, anchor: from.min + turn.inverse().offset(corner), to, turn, over: None }
    }

    /// The box that is written to, before clipping.
    pub fn landing(&self) -> VoxelBox {
        self.turn.area(self.from.moved(-self.anchor)).moved(self.to.0)
    }

    /// `block` gives the id to write for each of the source's, or `None` to leave those voxels out, as are those that
    /// are not loaded. The others take the source's metadata, or none.
    pub fn apply(
        &self,
        source: &impl ReadVoxels,
        target: &mut (impl WriteVoxels + ?Sized),
        block: impl Fn(BlockId) -> Option<BlockId>,
    ) {
        let area = self.landing().intersection(target.editable_area());
        if area.is_empty() {
            return;
        }
        let from = self.turn.inverse().area(area.moved(-self.to.0)).moved(self.anchor);
        let metadata = self.landed_metadata(source, from);
        for source_pos in from.sections() {
            let Some(section) = source.section(source_pos) else { continue };
            let whole = Self { from: source_pos.area(), ..*self }.landing();
            let landing = whole.intersection(area);
            let taken = Mask::from_box(landing.moved(-whole.min));
            section.for_each_id(|id, voxels| {
                let Some(id) = block(id) else { return };
                let voxels = self.turn.mask(voxels) & taken;
                for pos in landing.sections() {
                    let voxels = voxels.shifted(whole.min - pos.corner().0);
                    self.write(target, pos, voxels, id, metadata.get(&pos.column()));
                }
            });
        }
        target.edited(area);
    }

    fn landed_metadata(
        &self,
        source: &impl ReadVoxels,
        from: VoxelBox,
    ) -> FxHashMap<ColumnPos, Spots<Metadata>> {
        let mut landed = FxHashMap::<_, Spots<_>>::default();
        for (pos, value) in source.metadata_in(from) {
            let pos = VoxelPos(self.to.0 + self.turn.offset(pos.0 - self.anchor));
            landed.entry(pos.column()).or_default().set(Spot::of(pos), Some(value));
        }
        landed
    }

    #[inline]
    fn write(
        &self,
        target: &mut (impl WriteVoxels + ?Sized),
        pos: SectionPos,
        mut voxels: Mask,
        id: BlockId,
        metadata: Option<&Spots<Metadata>>,
    ) {
        if let Some(over) = self.over.filter(|_| !voxels.is_empty()) {
            let Some(section) = target.section(pos) else {
                return target.paste_over_later(
                    pos,
                    &voxels,
                    id,
                    over,
                    metadata.unwrap_or(&Spots::default()),
                );
            };
            voxels = voxels & section.mask_where(|old| over.contains(&old));
        }
        let Some(stroke) = Stroke::of(&voxels) else { return };
        target.wipe_metadata(pos, stroke);
        target.paint(pos, stroke, id);
        for (spot, value) in metadata.into_iter().flat_map(|all| all.under(pos.0.y, stroke)) {
            target.set_metadata(spot.in_column(pos.column()), Some(value.clone()));
        }
    }
}
