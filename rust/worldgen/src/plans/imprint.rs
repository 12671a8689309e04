//! What a plan does to coarse far samples. It is so much smaller that all plans in sight can be kept.

use std::sync::Arc;

use glam::{IVec2, IVec3, Vec3Swizzles};
use strata_voxel::{BlockId, BlockTable, Surface, VoxelBox, VoxelPos};

use super::{Piece, Plan, Plot};
use crate::{Canvas, FarSample, PassError};

/// It knows the spots at multiples of this, which are all that cells of twice the size or more ask for.
pub(super) const IMPRINT_STEP: i32 = 8;

#[derive(Clone, Copy)]
struct Mark {
    /// With its top block, where the plan changes it.
    ground: Option<(Surface, BlockId)>,
    cover: Option<(BlockId, i32)>,
    is_claimed: bool,
}

struct Imprint {
    bounds: VoxelBox,
    /// In steps, like `size`.
    first: IVec2,
    size: IVec2,
    /// With z counting fastest.
    marks: Vec<Mark>,
}

impl Plan {
    /// Stands in for the plan in far samples, and stamps nothing. A plan that is smaller stays as it is.
    pub(super) fn imprint(self: Arc<Self>, plot: &Plot) -> Result<Arc<Self>, PassError> {
        let bounds = self.bounds();
        let [first, last] = [bounds.min, bounds.max - 1].map(|corner| nearest_place(corner.xz()));
        let size = last - first + 1;
        if bounds.is_empty() || size.element_product() as usize * size_of::<Mark>() >= self.bytes() {
            return Ok(self);
        }
        let spot = |index: i32| ((first + IVec2::new(index / size.y, index % size.y)) * IMPRINT_STEP).into();
        let mark = |before: FarSample| {
            let (mut after, [x, z]) = (before, before.spot);
            self.sample_far(&mut after, plot.blocks());
            let ground = (after.surface, after.ground_block);
            let room = VoxelBox::sized(VoxelPos::new(x, after.surface.ground + 3, z), IVec3::ONE).grown(3);
            Mark {
                ground: (ground != (before.surface, before.ground_block)).then_some(ground),
                cover: after.cover.filter(|_| after.cover != before.cover),
                is_claimed: self.claims(room),
            }
        };
        let spots: Vec<_> = (0..size.element_product()).map(spot).collect();
        let marks = plot.survey(&spots)?.into_iter().map(mark).collect();
        let mut imprint = Self::at(self.position);
        imprint.add(Imprint { bounds, first, size, marks });
        Ok(Arc::new(imprint))
    }
}

fn nearest_place(spot: IVec2) -> IVec2 {
    (spot + IMPRINT_STEP / 2).div_euclid(IVec2::splat(IMPRINT_STEP))
}

impl Imprint {
    fn at(&self, spot: IVec2) -> &Mark {
        let place = (nearest_place(spot) - self.first).clamp(IVec2::ZERO, self.size - 1);
        &self.marks[(place.x * self.size.y + place.y) as usize]
    }
}

impl Piece for Imprint {
    fn bounds(&self) -> VoxelBox {
        self.bounds
    }

    fn stamp(&self, _: &mut Canvas) -> Result<(), PassError> {
        Ok(())
    }

    fn sample_far(&self, sample: &mut FarSample, _: &BlockTable) {
        let mark = self.at(sample.spot.into());
        if let Some(ground) = mark.ground {
            ((sample.surface, sample.ground_block), sample.cover) = (ground, None);
        }
        sample.cover = mark.cover.or(sample.cover);
    }

    fn claims(&self, area: VoxelBox) -> bool {
        self.at((area.min + (area.max - area.min) / 2).xz()).is_claimed
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.marks[..])
    }
}
