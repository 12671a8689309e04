use godot::classes::Texture2D;
use godot::prelude::*;
use strata_voxel::{BlockState, BlockType, Face, Opacity};

use crate::collections::{States, elements};
use crate::errors::{Fallible, in_range};
use crate::resources::changing_setters;

/// One kind of block. A new one is an opaque white cube.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelBlockType {
    /// Without one, the type is called `type_<index>`, counting from 1.
    #[export]
    #[var(set)]
    pub name: GString,
    /// Multiplies the textures.
    #[export]
    #[var(set)]
    #[init(val = Color::WHITE)]
    pub color: Color,
    /// For every face that has no texture of its own.
    #[export]
    #[var(set)]
    pub texture: Option<Gd<Texture2D>>,
    #[export]
    #[var(set)]
    pub texture_top: Option<Gd<Texture2D>>,
    #[export]
    #[var(set)]
    pub texture_bottom: Option<Gd<Texture2D>>,
    #[export(enum = (Opaque, Cutout, Translucent))]
    #[var(set)]
    pub transparency: i64,
    #[export(range = (0.0, 1.0))]
    #[var(set)]
    #[init(val = 1.0)]
    pub roughness: f32,
    /// How brightly the block itself glows.
    #[export(range = (0.0, 15.0))]
    #[var(set)]
    pub light_emission: i64,
    /// Each state's name, with an array of its values. The type owns an id for each combination.
    #[export]
    #[var(set)]
    pub states: States,
    /// Decides between calls of one pass that write the same voxel.
    #[export]
    #[var(set)]
    pub priority: i64,
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub collision_enabled: bool,
    /// `VoxelTool.raycast` hits the block if its mask shares a bit with this.
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = 1)]
    pub collision_mask: i64,
    #[export]
    #[var(set)]
    pub tags: PackedStringArray,
    base: Base<Resource>,
}

changing_setters!(VoxelBlockType {
    set_name(name: GString);
    set_color(color: Color);
    set_transparency(transparency: i64);
    set_roughness(roughness: f32);
    set_light_emission(light_emission: i64);
    set_states(states: States);
    set_priority(priority: i64);
    set_collision_enabled(collision_enabled: bool);
    set_collision_mask(collision_mask: i64);
    set_tags(tags: PackedStringArray);
} watched {
    set_texture(texture: Texture2D);
    set_texture_top(texture_top: Texture2D);
    set_texture_bottom(texture_bottom: Texture2D);
});

#[godot_api(secondary)]
impl VoxelBlockType {
    #[constant]
    pub const TRANSPARENCY_OPAQUE: i64 = 0;
    #[constant]
    pub const TRANSPARENCY_CUTOUT: i64 = 1;
    #[constant]
    pub const TRANSPARENCY_TRANSLUCENT: i64 = 2;
}

impl VoxelBlockType {
    pub fn texture_of(&self, face: Face) -> Option<&Gd<Texture2D>> {
        let own = match face {
            Face::Up => self.texture_top.as_ref(),
            Face::Down => self.texture_bottom.as_ref(),
            _ => None,
        };
        own.or(self.texture.as_ref())
    }

    /// Each state with its values. Sorted by name, since Godot reorders a dictionary when it saves one as text.
    pub fn state_values(&self) -> Vec<(Variant, Vec<Variant>)> {
        let mut states: Vec<_> = self
            .states
            .0
            .iter_shared()
            .map(|(name, values)| (name, elements(&values).unwrap_or_default()))
            .collect();
        states.sort_by_cached_key(|(name, _)| name.to_string());
        states
    }

    /// `index` counts from 1.
    pub fn compile(&self, index: usize) -> Fallible<BlockType> {
        let name = if self.name.is_empty() { format!("type_{index}") } else { self.name.to_string() };
        let transparency = in_range(&format!("the transparency of '{name}'"), self.transparency, 0, 2)?;
        let state = |(name, values): (Variant, Vec<Variant>)| BlockState {
            name: name.to_string(),
            values: values.iter().map(Variant::to_string).collect(),
        };
        Ok(BlockType {
            name,
            opacity: [Opacity::Opaque, Opacity::Cutout, Opacity::Translucent][transparency as usize],
            states: self.state_values().into_iter().map(state).collect(),
            priority: crate::convert::saturated(self.priority),
            collision_mask: self.collision_mask as u32,
            has_collider: self.collision_enabled,
            is_vegetation: self.tags.contains("vegetation"),
            is_water: self.tags.contains("water"),
        })
    }
}
