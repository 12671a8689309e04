//! Turns a terrain's resources into settings for its world.

use std::sync::Arc;

use godot::prelude::*;
use strata_voxel::VoxelBox;
use strata_world::{Lap, Settings};

use crate::blocks::VoxelBlockLibrary;
use crate::errors::Fallible;
use crate::generation::VoxelGeneratorMultipass;

/// The properties that regenerate the world when they change, with the defaults filled in.
pub struct Configuration {
    pub generator: Gd<VoxelGeneratorMultipass>,
    pub library: Gd<VoxelBlockLibrary>,
    pub bounds: VoxelBox,
    pub surface_only: bool,
}

impl Configuration {
    /// After a mistake the settings generate nothing, but still name the blocks if they can.
    pub fn compile(&self) -> (Settings, Fallible<()>) {
        let bounds = self.bounds.intersection(VoxelBox::WORLD);
        let mut settings = Settings { bounds, mesh_everything: !self.surface_only, ..Settings::default() };
        let result = self.fill_in(&mut settings);
        (settings, result)
    }

    fn fill_in(&self, settings: &mut Settings) -> Fallible<()> {
        settings.blocks = self.library.bind().table()?;
        settings.blocks.check_references()?;
        let generator = self.generator.bind();
        let pipeline = generator.compile(&settings.blocks)?;
        if settings.bounds.is_empty() {
            return Err("bounds_min must be below bounds_max on every axis".into());
        } else if settings.bounds.intersection(pipeline.area()).is_empty() {
            return Err("the bounds lie wholly above or below the generator's columns".into());
        }
        if generator.map().is_some() {
            settings.lap = Lap::of_voxels(strata_maps::grid::WORLD_SIZE);
        }
        settings.cache_bytes = generator.cache_bytes()?;
        settings.pipeline = Some(Arc::new(pipeline));
        Ok(())
    }

    pub fn warnings(&self) -> Vec<String> {
        match self.compile() {
            (_, Err(error)) => vec![format!("Nothing is generated: {error}.")],
            (settings, Ok(())) => {
                settings.pipeline.iter().flat_map(|pipeline| self.generator.bind().advice(pipeline)).collect()
            }
        }
    }
}
