use godot::classes::{Material, Mesh, Texture2D};
use godot::prelude::*;

use super::variants::resources_in;
use crate::collections::{List, States};
use crate::resources::{changing_setters, rewatch};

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
    /// Faces north, which is -z, until a state turns the block.
    #[export]
    #[var(set)]
    pub texture_front: Option<Gd<Texture2D>>,
    #[export]
    #[var(set)]
    pub texture_back: Option<Gd<Texture2D>>,
    /// Towards -x.
    #[export]
    #[var(set)]
    pub texture_left: Option<Gd<Texture2D>>,
    #[export]
    #[var(set)]
    pub texture_right: Option<Gd<Texture2D>>,
    /// Takes the place of the terrain's.
    #[export]
    #[var(set)]
    pub material: Option<Gd<Material>>,
    #[export(enum = (Opaque, Cutout, Translucent))]
    #[var(set)]
    pub transparency: i64,
    #[export(range = (0.0, 1.0))]
    #[var(set)]
    #[init(val = 1.0)]
    pub roughness: f32,
    /// The level of the light that it gives, and how brightly it glows.
    #[export(range = (0.0, 15.0))]
    #[var(set)]
    pub light_emission: i64,
    /// Sky light fades below the block as it does sideways.
    #[export]
    #[var(set)]
    pub dims_sky_light: bool,
    #[export(enum = (Cube, Slab, Stairs, Plant, Boxes, Mesh, Liquid))]
    #[var(set)]
    pub shape: i64,
    /// What rays and bodies hit, and what `SHAPE_BOXES` draws. The voxel spans 0 to 1.
    #[export]
    #[var(set)]
    pub boxes: List<Aabb>,
    #[export]
    #[var(set)]
    pub mesh: Option<Gd<Mesh>>,
    /// Moves what is drawn of any shape but a cube or a liquid.
    #[export]
    #[var(set)]
    pub shape_transform: Transform3D,
    /// Each state's name, with an array of its values. The type owns an id for each combination.
    #[export]
    #[var(set)]
    pub states: States,
    /// Each key is a condition such as `"lit=true"`, and its value holds the properties that then differ.
    #[export]
    #[var(set)]
    pub variants: States,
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
    pub random_tickable: bool,
    #[export]
    #[var(set)]
    pub tags: PackedStringArray,

    #[export_group(name = "Flow", prefix = "flow_")]
    /// Seconds from one step to the next.
    #[export(range = (0.0, 10.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 0.25)]
    pub flow_interval: f64,
    /// Levels lost with each step sideways, of 8.
    #[export(range = (1.0, 8.0))]
    #[var(set)]
    #[init(val = 1)]
    pub flow_drop: i64,
    /// Whether a voxel between two sources becomes one.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub flow_renews: bool,
    /// The block that it turns into where it meets a liquid that names none.
    #[export]
    #[var(set)]
    pub flow_hardens_into: GString,
    watched_in_variants: Vec<Gd<Resource>>,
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
    set_dims_sky_light(dims_sky_light: bool);
    set_shape(shape: i64);
    set_boxes(boxes: List<Aabb>);
    set_shape_transform(shape_transform: Transform3D);
    set_random_tickable(random_tickable: bool);
    set_flow_interval(flow_interval: f64);
    set_flow_drop(flow_drop: i64);
    set_flow_renews(flow_renews: bool);
    set_flow_hardens_into(flow_hardens_into: GString);
    set_material(material: Option<Gd<Material>>);
} watched {
    set_texture(texture: Texture2D);
    set_texture_top(texture_top: Texture2D);
    set_texture_bottom(texture_bottom: Texture2D);
    set_texture_front(texture_front: Texture2D);
    set_texture_back(texture_back: Texture2D);
    set_texture_left(texture_left: Texture2D);
    set_texture_right(texture_right: Texture2D);
    set_mesh(mesh: Mesh);
} also {
    #[func]
    fn set_variants(&mut self, variants: States) {
        let old = std::mem::replace(&mut self.watched_in_variants, resources_in(&variants));
        rewatch(&self.to_gd().callable("emit_changed"), old, self.watched_in_variants.clone());
        self.variants = variants;
        self.base_mut().emit_changed();
    }
});

#[godot_api(secondary)]
impl VoxelBlockType {
    #[constant]
    pub const TRANSPARENCY_OPAQUE: i64 = 0;
    #[constant]
    pub const TRANSPARENCY_CUTOUT: i64 = 1;
    #[constant]
    pub const TRANSPARENCY_TRANSLUCENT: i64 = 2;
    #[constant]
    pub const SHAPE_CUBE: i64 = 0;
    #[constant]
    pub const SHAPE_SLAB: i64 = 1;
    #[constant]
    pub const SHAPE_STAIRS: i64 = 2;
    #[constant]
    pub const SHAPE_PLANT: i64 = 3;
    #[constant]
    pub const SHAPE_BOXES: i64 = 4;
    #[constant]
    pub const SHAPE_MESH: i64 = 5;
    #[constant]
    pub const SHAPE_LIQUID: i64 = 6;
}
