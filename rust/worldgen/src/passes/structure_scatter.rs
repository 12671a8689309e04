//! Stands structures on the ground.

use std::sync::Arc;
use std::task::{Poll, Waker};

use fastrand::Rng;
use glam::IVec3;
use strata_voxel::{
    BlockError, BlockId, BlockTable, ColumnPos, EDGE, Paste, Structure, Surface, Turn, VoxelBox, VoxelPos,
    WriteVoxels,
};

use super::scatter::{density_at, root_at};
use crate::canvas::call_seed;
use crate::plans::{MAX_FAR_STEP, cover_with_paste};
use crate::{Canvas, FarArea, FarSampler, Noise, Pass, PassError, Reach};

/// A structure in one of the ways that it may stand.
pub struct Stance {
    structure: Arc<Structure>,
    anchor: IVec3,
    turn: Turn,
    block: Box<dyn Fn(BlockId) -> Option<BlockId> + Send + Sync>,
}

impl Stance {
    pub fn new(
        structure: Arc<Structure>,
        anchor: IVec3,
        turn: Turn,
        blocks: &BlockTable,
    ) -> Result<Self, BlockError> {
        Ok(Self { block: Box::new(structure.ids_in(blocks, turn)?), structure, anchor, turn })
    }

    fn paste_at(&self, to: IVec3) -> Paste<'static> {
        let from = self.structure.voxels.editable_area();
        Paste { from, anchor: self.anchor, to: VoxelPos(to), turn: self.turn, over: None }
    }

    /// The most voxels that it spreads sideways from its anchor.
    pub fn radius(&self) -> i32 {
        let area = self.paste_at(IVec3::ZERO).landing();
        (-area.min).max(area.max - 1).with_y(0).max_element()
    }
}

pub struct StructureScatter {
    /// Each is as likely. There must be at least one.
    pub stances: Vec<Stance>,
    /// These three are as in [`super::Scatter`].
    pub ground: BlockId,
    pub density: f32,
    pub forests: Option<Noise>,
    pub may_overlap: bool,
}

/// Where a structure will stand if the ground suits it.
struct Site<'a> {
    stance: &'a Stance,
    spot: IVec3,
    /// One voxel high.
    footprint: VoxelBox,
    rank: u64,
}

impl StructureScatter {
    /// They depend on no voxel, so a call can know its neighbours' without reading them. `seed` is the pass's.
    fn sites(&self, seed: u64, column: ColumnPos) -> impl Iterator<Item = Site<'_>> {
        let corner = column.section(0).corner().0;
        let mut rng = Rng::with_seed(call_seed(seed, column));
        let density = density_at(self.density, self.forests.as_ref(), [corner.x + 8, corner.z + 8]);
        (0..(density + rng.f32()) as u32).map(move |_| {
            let stance = &self.stances[rng.u32(..self.stances.len() as u32) as usize];
            let spot = corner + IVec3::new(rng.i32(0..EDGE), 0, rng.i32(0..EDGE));
            let area = stance.paste_at(spot).landing();
            let footprint = VoxelBox { min: area.min.with_y(0), max: area.max.with_y(1) };
            Site { stance, spot, footprint, rank: rng.u64(..) }
        })
    }

    /// Of two sites that overlap, the lower in rank gives way.
    fn is_crowded_out(&self, seed: u64, site: &Site, radius: i32) -> bool {
        let mut near = site.footprint.grown(radius).columns().flat_map(|column| self.sites(seed, column));
        !self.may_overlap
            && near.any(|other| {
                other.rank > site.rank && !other.footprint.intersection(site.footprint).is_empty()
            })
    }

    fn radius(&self) -> i32 {
        self.stances.iter().map(Stance::radius).max().unwrap_or(0)
    }
}

impl Pass for StructureScatter {
    fn reach(&self) -> Reach {
        Reach { read: 0, write: (self.radius() + EDGE - 1) / EDGE }
    }

    fn generate(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        let (radius, seed) = (self.radius(), canvas.pass_seed());
        // Roots are found before any structure covers them.
        let rooted: Vec<_> = self
            .sites(seed, canvas.column())
            .filter_map(|site| Some((root_at(canvas, site.spot.x, site.spot.z, self.ground)?, site)))
            .filter(|(_, site)| !self.is_crowded_out(seed, site, radius))
            .collect();
        for (root, Site { stance, .. }) in rooted {
            stance.paste_at(root).apply(&stance.structure.voxels, canvas, &stance.block);
        }
        Ok(())
    }

    fn far_sampler(&self) -> Option<&dyn FarSampler> {
        Some(self)
    }
}

impl FarSampler for StructureScatter {
    /// A structure is taken to stand on the ground of the sample that falls on it.
    fn sample_far(&self, area: &mut FarArea, _: &Waker) -> Poll<Result<(), PassError>> {
        let radius = self.radius();
        // Each sample would have to look through many columns, and few would find anything.
        if area.step > MAX_FAR_STEP && radius > EDGE {
            return Poll::Ready(Ok(()));
        }
        for sample in area.samples.iter_mut() {
            let (Surface { ground, water }, [x, z]) = (sample.surface, sample.spot);
            if sample.ground_block != self.ground || water > ground {
                continue;
            }
            let spot = VoxelPos::new(x, 0, z);
            let near = VoxelBox::sized(spot, IVec3::ONE).grown(radius).columns();
            for site in near.flat_map(|column| self.sites(area.seed, column)) {
                if site.footprint.contains(spot) && !self.is_crowded_out(area.seed, &site, radius) {
                    let (stance, root) = (site.stance, site.spot.with_y(ground));
                    let voxels = &stance.structure.voxels;
                    cover_with_paste(sample, &stance.paste_at(root), voxels, &*stance.block, area.blocks);
                }
            }
            sample.cover = sample.cover.map(|(block, top)| (block, top.min(area.ys.end)));
        }
        Poll::Ready(Ok(()))
    }
}
