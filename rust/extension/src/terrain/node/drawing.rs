//! A terrain's materials and its water.

use std::time::{Duration, Instant};

use strata_voxel::VoxelPos;

use super::VoxelTerrain;
use crate::render::{Overrides, WaterQuality, is_headless};
use crate::terrain::scene::Scene;
use crate::tracing::Outlook;

/// The ray volume takes this share of the frame's budget on top of it.
const RAYS_SHARE: u32 = 3;

impl VoxelTerrain {
    pub(super) fn overrides(&self) -> Overrides {
        let shared = [
            &self.material_override,
            &self.cutout_material_override,
            &self.translucent_material_override,
            &self.water_material_override,
        ];
        let water_quality = match self.water_quality {
            Self::WATER_PLAIN => WaterQuality::Plain,
            Self::WATER_REFLECTING => WaterQuality::Reflecting,
            _ => WaterQuality::Traced,
        };
        let guests = self.tracing_materials.elements().unwrap_or_default().into_iter().flatten().collect();
        Overrides { shared: shared.map(Option::clone), water_quality, guests }
    }

    /// Without an eye, rays are traced around the node.
    pub(super) fn follow_with_rays(&mut self, eye: Option<VoxelPos>, budget: Duration) {
        let within =
            |value: f32, least: f32, most| if value.is_nan() { least } else { value.clamp(least, most) };
        let (wave_height, clarity) =
            (within(self.water_waves, 0.0, 16.0), within(self.water_clarity, 0.01, 4096.0));
        let eye = eye.unwrap_or(VoxelPos(self.placement().origin()));
        let outlook = Outlook { eye, camera: self.camera(), wave_height, clarity };
        let Scene { tracing, renderer, .. } = self.scene();
        if is_headless() {
            drop(renderer.take_changes());
        } else {
            tracing.update(renderer, &outlook, Instant::now() + budget / RAYS_SHARE);
        }
    }
}
