use godot::classes::{Image, Noise};
use godot::prelude::*;
use strata_landscape::HeightImage;
use strata_worldgen::Pass;
use strata_worldgen::passes::{HeightNoise, Heightmap, Sea, Soil};

use super::engine_noise::EngineNoise;
use super::height_pixels;
use super::native::{Context, NativePass, block, optional_block};
use crate::errors::{Fallible, in_range};
use crate::resources::changing_setters;

const HEIGHT_LIMIT: f64 = 2e6;

/// Ground that is solid below `height_start + height_range * (noise + 1) / 2`. Blocks are given by id or name.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelPassHeightmap {
    /// Without one, the pass uses Strata's own noise and the generator's seed.
    #[export]
    #[var(set)]
    noise: Option<Gd<Noise>>,
    /// Takes the place of the noise: red 0 is `height_start`, and 1 is `height_range` higher.
    #[export]
    #[var(set)]
    image: Option<Gd<Image>>,
    /// Likewise, from a PNG of 8 or 16 bits or an EXR.
    #[export(file = "*.png,*.exr")]
    #[var(set)]
    image_file: GString,
    /// Voxels for each pixel. The middle of the image lies at (0, 0).
    #[export(range = (0.01, 64.0, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    image_scale: f64,
    /// Otherwise its edge runs on for ever.
    #[export]
    #[var(set)]
    image_repeats: bool,
    /// The size of the hills, in voxels, when `noise` is not set.
    #[export(range = (1.0, 4096.0, or_greater))]
    #[var(set)]
    #[init(val = 320.0)]
    wavelength: f64,
    #[export]
    #[var(set)]
    #[init(val = -50.0)]
    height_start: f64,
    #[export]
    #[var(set)]
    #[init(val = 130.0)]
    height_range: f64,
    #[export]
    #[var(set)]
    #[init(val = 1.to_variant())]
    block: Variant,
    /// The top voxel. Setting it turns the soil on.
    #[export]
    #[var(set)]
    surface_block: Variant,
    /// Under the top voxel; `block` if not set.
    #[export]
    #[var(set)]
    soil_block: Variant,
    /// The top voxel included.
    #[export(range = (1.0, 64.0))]
    #[var(set)]
    #[init(val = 4)]
    soil_depth: i64,
    /// Takes the place of the soil under water and beside it; `soil_block` if not set.
    #[export]
    #[var(set)]
    shore_block: Variant,
    /// Fills the air below `water_level`.
    #[export]
    #[var(set)]
    water_block: Variant,
    #[export]
    #[var(set)]
    water_level: i64,
    base: Base<Resource>,
}

changing_setters!(VoxelPassHeightmap {
    set_image_file(image_file: GString);
    set_image_scale(image_scale: f64);
    set_image_repeats(image_repeats: bool);
    set_wavelength(wavelength: f64);
    set_height_start(height_start: f64);
    set_height_range(height_range: f64);
    set_block(block: Variant);
    set_surface_block(surface_block: Variant);
    set_soil_block(soil_block: Variant);
    set_soil_depth(soil_depth: i64);
    set_shore_block(shore_block: Variant);
    set_water_block(water_block: Variant);
    set_water_level(water_level: i64);
} watched {
    set_noise(noise: Noise);
    set_image(image: Image);
});

impl VoxelPassHeightmap {
    fn heights(&self, seed: u64) -> Fallible<Box<dyn HeightNoise>> {
        let pixels = match (&self.noise, &self.image, self.image_file.is_empty()) {
            (None, None, true) => {
                let wavelength = in_range("wavelength", self.wavelength, 1.0, 1e9)?;
                return Ok(Box::new(strata_worldgen::Noise::new(seed, wavelength, 5, 0.48)));
            }
            (Some(noise), None, true) => return Ok(Box::new(EngineNoise::new(noise)?)),
            (None, Some(image), true) => height_pixels::of_image(image)?,
            (None, None, false) => height_pixels::of_file(&self.image_file)?,
            _ => return Err("set only one of noise, image and image_file".into()),
        };
        Ok(Box::new(HeightImage::new(pixels, self.image_scale, self.image_repeats)?))
    }
}

#[godot_dyn]
impl NativePass for VoxelPassHeightmap {
    fn compile(&self, context: &Context) -> Fallible<Box<dyn Pass>> {
        let (blocks, noise) = (&context.ground.blocks, self.heights(context.ground.seed)?);
        let rock = block(blocks, "block", &self.block)?;
        let below = optional_block(blocks, "soil_block", &self.soil_block)?.unwrap_or(rock);
        let shore = optional_block(blocks, "shore_block", &self.shore_block)?.unwrap_or(below);
        let depth = in_range("soil_depth", self.soil_depth, 1, 4096)? as i32;
        Ok(Box::new(Heightmap {
            noise,
            start: in_range("height_start", self.height_start, -HEIGHT_LIMIT, HEIGHT_LIMIT)?,
            range: in_range("height_range", self.height_range, -HEIGHT_LIMIT, HEIGHT_LIMIT)?,
            block: rock,
            soil: optional_block(blocks, "surface_block", &self.surface_block)?.map(|top| Soil {
                top,
                below,
                depth,
                shore,
            }),
            sea: optional_block(blocks, "water_block", &self.water_block)?
                .map(|block| Sea { block, level: crate::convert::saturated(self.water_level) }),
        }))
    }
}
