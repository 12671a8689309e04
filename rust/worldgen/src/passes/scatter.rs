//! Plants trees, whose crowns cross column borders.

use std::task::{Poll, Waker};

use fastrand::Rng;
use glam::{DVec3, IVec3};
use strata_voxel::{AIR, BlockId, EDGE, ReadVoxels, Shape, VoxelBox, VoxelPos, WriteVoxels};

use crate::noise::mix;
use crate::{Canvas, FarArea, FarSampler, Noise, Pass, PassError, Reach};

pub struct Scatter {
    /// Trees stand only where this block is the top voxel.
    pub ground: BlockId,
    pub trunk: BlockId,
    pub leaves: BlockId,
    /// Tries for each column, in the heart of a forest.
    pub density: f32,
    /// Gathers trees into forests and leaves clearings between. Without it they spread evenly.
    pub forests: Option<Noise>,
    /// The shortest and the tallest trunk.
    pub trunk_heights: [i32; 2],
    pub crown_radius: f64,
}

pub(super) fn density_at(density: f32, forests: Option<&Noise>, spot: [i32; 2]) -> f32 {
    density * forests.map_or(1.0, |noise| (0.3 + 3.0 * noise.at(spot)).clamp(0.03, 1.0))
}

/// The voxel above the top one at a spot of the call's own column, if that is `ground`.
pub(super) fn root_at(canvas: &Canvas, x: i32, z: i32, ground: BlockId) -> Option<IVec3> {
    let area = canvas.main_area();
    let used = area
        .section_heights()
        .rev()
        .find(|&y| canvas.section(canvas.column().section(y)).is_some_and(|section| !section.is_only(AIR)))?;
    let downwards = (area.min.y..(used + 1) * EDGE).rev();
    let top = downwards.map(|y| VoxelPos::new(x, y, z)).find(|&pos| canvas.voxel(pos) != Some(AIR))?;
    (canvas.voxel(top) == Some(ground)).then_some(top.0 + IVec3::Y)
}

impl Scatter {
    fn density_at(&self, spot: [i32; 2]) -> f32 {
        density_at(self.density, self.forests.as_ref(), spot)
    }

    fn plant(&self, canvas: &mut Canvas, root: IVec3, rng: &mut Rng) {
        let height =
            self.trunk_heights[0] + rng.u32(0..=self.trunk_heights[0].abs_diff(self.trunk_heights[1])) as i32;
        let top = root + IVec3::Y * (height - 1);
        let radius = self.crown_radius * (0.75 + 0.25 * rng.f64());
        let mut grow =
            |centre, radius| canvas.fill_over(&Shape::Sphere { centre, radius }, self.leaves, |id| id == AIR);
        grow(top.as_dvec3() + DVec3::Y * 0.4, radius * 0.9);
        for _ in 0..3 {
            let lean = DVec3::new(rng.f64() - 0.5, rng.f64() * 0.6 - 0.35, rng.f64() - 0.5);
            grow(top.as_dvec3() + lean * radius * 1.2, radius * 0.7);
        }
        canvas.fill(&Shape::Box(VoxelBox::spanning(VoxelPos(root), VoxelPos(top))), self.trunk);
    }
}

impl Pass for Scatter {
    fn reach(&self) -> Reach {
        // A crown's lobes end 1.3 radii from the trunk. It reads as far, to leave the ground alone.
        let columns = (self.crown_radius * 1.3 / f64::from(EDGE)) as i32 + 1;
        Reach { read: columns, write: columns }
    }

    fn generate(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        let area = canvas.main_area();
        let mut rng = Rng::with_seed(canvas.call_seed());
        let tries = (self.density_at([area.min.x + 8, area.min.z + 8]) + rng.f32()) as u32;
        // Roots are found before any crown covers them.
        let mut roots: Vec<IVec3> = Vec::new();
        for _ in 0..tries {
            let (x, z) = (area.min.x + rng.i32(0..EDGE), area.min.z + rng.i32(0..EDGE));
            let is_free = roots.iter().all(|root| (root.x - x).abs().max((root.z - z).abs()) > 2);
            roots.extend(root_at(canvas, x, z, self.ground).filter(|_| is_free));
        }
        roots.into_iter().for_each(|root| self.plant(canvas, root, &mut rng));
        Ok(())
    }

    fn far_sampler(&self) -> Option<&dyn FarSampler> {
        Some(self)
    }
}

impl FarSampler for Scatter {
    /// Covers about the share of the ground that real crowns do.
    fn sample_far(&self, area: &mut FarArea, _: &Waker) -> Poll<Result<(), PassError>> {
        let crown_share = (3.0 * self.crown_radius * self.crown_radius) as f32 / (EDGE * EDGE) as f32;
        let height = (self.trunk_heights[0] + self.trunk_heights[1]) / 2 + self.crown_radius as i32;
        for sample in area.samples.iter_mut() {
            let has_soil =
                sample.ground_block == self.ground && sample.surface.water == sample.surface.ground;
            if has_soil
                && Rng::with_seed(mix(area.seed, sample.spot)).f32()
                    < self.density_at(sample.spot) * crown_share
            {
                sample.cover = Some((self.leaves, (sample.surface.ground + height).min(area.ys.end)));
            }
        }
        Poll::Ready(Ok(()))
    }
}
