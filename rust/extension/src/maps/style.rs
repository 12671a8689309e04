use godot::prelude::*;
use strata_maps::StyleSettings;

use crate::collections::States;
use crate::errors::Fallible;
use crate::generation::{read_roles, roles_dictionary};
use crate::resources::changing_setters;

/// Which blocks a `VoxelPassMap` builds with, and how.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelMapStyle {
    /// Each role with a block, or with an array to choose from.
    #[export]
    #[var(set)]
    #[init(val = roles_dictionary(&StyleSettings::default().blocks))]
    blocks: States,
    #[export(range = (2.0, 20.0, suffix = "m"))]
    #[var(set)]
    #[init(val = StyleSettings::default().storey_height)]
    storey_height: f32,
    /// For buildings that have none. At 0 it follows from their size and surroundings.
    #[export(range = (0.0, 500.0, suffix = "m"))]
    #[var(set)]
    #[init(val = StyleSettings::default().default_height)]
    default_height: f32,
    /// What the source gives to buildings whose height it does not know. It counts as none.
    #[export(range = (0.0, 500.0, 0.01, suffix = "m"))]
    #[var(set)]
    #[init(val = StyleSettings::default().placeholder_height)]
    placeholder_height: f32,
    /// Scales the width of each class of road.
    #[export(range = (0.25, 3.0))]
    #[var(set)]
    #[init(val = StyleSettings::default().road_width)]
    road_width: f32,
    /// Scales the number of trees in forests and parks.
    #[export(range = (0.0, 8.0))]
    #[var(set)]
    #[init(val = StyleSettings::default().tree_density)]
    tree_density: f32,
    base: Base<Resource>,
}

changing_setters!(VoxelMapStyle {
    set_blocks(blocks: States);
    set_storey_height(storey_height: f32);
    set_default_height(default_height: f32);
    set_placeholder_height(placeholder_height: f32);
    set_road_width(road_width: f32);
    set_tree_density(tree_density: f32);
});

impl VoxelMapStyle {
    pub fn settings(&self) -> Fallible<StyleSettings> {
        Ok(StyleSettings { blocks: read_roles(&self.blocks)?, ..self.measures() })
    }

    /// Without the blocks, which are slow to read.
    pub fn measures(&self) -> StyleSettings {
        let Self { storey_height, default_height, placeholder_height, road_width, tree_density, .. } = *self;
        StyleSettings {
            blocks: Vec::new(),
            storey_height,
            default_height,
            placeholder_height,
            road_width,
            tree_density,
        }
    }
}
