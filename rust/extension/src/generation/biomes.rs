use godot::prelude::*;
use strata_landscape::biomes::{BiomeSettings, default_biomes};
use strata_landscape::passes::Biomes;
use strata_worldgen::Pass;

use super::biome::VoxelBiome;
use super::native::{Context, NativePass, read_each};
use crate::collections::ResourceList;
use crate::errors::Fallible;
use crate::resources::changing_setters;

/// Covers the ground with the soil, beaches and strata of the biome that its climate gives.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelPassBiomes {
    /// Where several fit, the first is taken; where none does, the nearest. Read-only: assign a changed duplicate.
    #[export]
    #[var(set)]
    #[init(val = ResourceList::read_only([]))]
    biomes: ResourceList<VoxelBiome>,
    /// How far neighbours mingle, as a share of the range of temperature and moisture.
    #[export(range = (0.0, 1.0))]
    #[var(set)]
    #[init(val = BiomeSettings::default().blend)]
    blend: f32,
    /// Beaches reach about this far above the sea.
    #[export(range = (0.0, 64.0))]
    #[var(set)]
    #[init(val = BiomeSettings::default().beach_height)]
    beach_height: f32,
    base: Base<Resource>,
}

changing_setters!(VoxelPassBiomes {
    set_blend(blend: f32);
    set_beach_height(beach_height: f32);
} lists {
    set_biomes(biomes: VoxelBiome);
});

#[godot_api(secondary)]
impl VoxelPassBiomes {
    /// With the biomes of the default world.
    #[func]
    pub fn create_default() -> Gd<Self> {
        let mut pass = Self::new_gd();
        pass.bind_mut()
            .set_biomes(ResourceList::read_only(default_biomes().iter().map(VoxelBiome::of).map(Some)));
        pass
    }
}

impl VoxelPassBiomes {
    /// A pass without biomes has those of the default world.
    pub fn settings(&self) -> Fallible<BiomeSettings> {
        let biomes = read_each("biome", &self.biomes, VoxelBiome::settings)?;
        let biomes = if biomes.is_empty() { default_biomes() } else { biomes };
        Ok(BiomeSettings { biomes, blend: self.blend, beach_height: self.beach_height })
    }
}

#[godot_dyn]
impl NativePass for VoxelPassBiomes {
    fn compile(&self, context: &Context) -> Fallible<Box<dyn Pass>> {
        Ok(Box::new(Biomes::new(&context.ground, context.biomes()?)?))
    }
}
