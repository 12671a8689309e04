//! What a terrain's horizon needs of the scene.

use godot::classes::{Camera3D, ProjectSettings};
use godot::prelude::*;
use strata_horizon::Sight;
use strata_world::{Settings, TileCache, Viewer};

use super::VoxelTerrain;
use crate::generation::VoxelGeneratorMultipass;
use crate::saving::hash_settings;
use crate::terrain::camera::sight_of;
use crate::terrain::placement::transform_of;
use crate::terrain::viewer::current_camera;

const CACHE_FOLDER: &str = "user://strata/horizon";

impl VoxelTerrain {
    pub(super) fn camera(&self) -> Option<Gd<Camera3D>> {
        current_camera(&self.base())
    }

    /// Each viewer comes with its horizon distance.
    pub(super) fn sights(&self, viewers: &[(Viewer, i32)]) -> Vec<Sight> {
        let far_seeing =
            viewers.iter().filter(|(viewer, horizon)| viewer.draws && *horizon > viewer.view_distance);
        let (camera, placement, pixels) = (self.camera(), self.placement(), self.horizon_cell_pixels);
        far_seeing
            .map(|(viewer, horizon)| sight_of(viewer, *horizon, pixels, camera.as_ref(), &placement))
            .collect()
    }

    pub(super) fn fit_camera(&mut self) {
        let distance = self.scene().far.distance().filter(|_| self.horizon_fits_camera);
        if let Some((distance, mut camera)) = distance.zip(self.camera()) {
            let scale = transform_of(&self.base()).basis.get_scale().abs();
            self.camera_fit.fit(&mut camera, distance as f32 * scale.x.max(scale.z));
        }
    }
}

/// `None` where far samplers make tiles sooner than a disk would give them.
pub(super) fn tile_cache(settings: &Settings, generator: &Gd<VoxelGeneratorMultipass>) -> Option<TileCache> {
    settings.pipeline.as_ref().filter(|pipeline| !pipeline.has_far_samplers())?;
    let folder = ProjectSettings::singleton().globalize_path(CACHE_FOLDER).to_string();
    let hash = hash_settings(generator, &settings.blocks);
    Some(TileCache::new(folder.into(), hash, &settings.blocks, settings.bounds))
}
