//! The default library.

use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, Texture2D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use strata_textures::{SIZE, Texture};

use super::VoxelBlockType;
use super::compile::FACING;
use crate::collections::{List, States};

const BUILDING: &[&str] = &["building"];
const VEGETATION: &[&str] = &["vegetation"];
const PLANT: &[&str] = &["vegetation", "washable"];

/// Scripts may depend on the ids, and worlds on the priorities, so new types go at the end.
const TYPES: &[(&str, Texture, &[&str])] = &[
    ("stone", Texture::Stone, &[]),
    ("dirt", Texture::Dirt, &[]),
    ("grass", Texture::GrassSide, &[]),
    ("sand", Texture::Sand, &[]),
    ("water", Texture::Water, &["water"]),
    ("log", Texture::LogSide, VEGETATION),
    ("leaves", Texture::Leaves, VEGETATION),
    ("glass", Texture::Glass, BUILDING),
    ("torch", Texture::Torch, &["washable"]),
    ("gravel", Texture::Gravel, &["road"]),
    ("snow", Texture::Snow, &[]),
    ("planks", Texture::Planks, BUILDING),
    ("bricks", Texture::Bricks, BUILDING),
    ("cobblestone", Texture::Cobblestone, &["road"]),
    ("planks_slab", Texture::Planks, BUILDING),
    ("planks_stairs", Texture::Planks, BUILDING),
    ("cobblestone_slab", Texture::Cobblestone, BUILDING),
    ("cobblestone_stairs", Texture::Cobblestone, BUILDING),
    ("lantern", Texture::Lantern, BUILDING),
    ("chest", Texture::ChestSide, BUILDING),
    ("lava", Texture::Lava, &[]),
    ("tall_grass", Texture::TallGrass, PLANT),
    ("moss", Texture::MossSide, &[]),
    ("dry_grass", Texture::DryGrassSide, &[]),
    ("sandstone", Texture::Sandstone, &[]),
    ("red_sandstone", Texture::RedSandstone, &[]),
    ("coal_ore", Texture::CoalOre, &[]),
    ("iron_ore", Texture::IronOre, &[]),
    ("gold_ore", Texture::GoldOre, &[]),
    ("diamond_ore", Texture::DiamondOre, &[]),
    ("birch_log", Texture::BirchBark, VEGETATION),
    ("spruce_log", Texture::SpruceBark, VEGETATION),
    ("birch_leaves", Texture::BirchLeaves, VEGETATION),
    ("spruce_leaves", Texture::Needles, VEGETATION),
    ("autumn_leaves", Texture::AutumnLeaves, VEGETATION),
    ("blossom", Texture::Blossom, VEGETATION),
    ("cactus", Texture::Cactus, VEGETATION),
    ("fern", Texture::Fern, PLANT),
    ("dry_tuft", Texture::DryTuft, PLANT),
    ("reeds", Texture::Reeds, PLANT),
    ("poppy", Texture::Poppy, PLANT),
    ("buttercup", Texture::Buttercup, PLANT),
    ("cornflower", Texture::Cornflower, PLANT),
    ("plaster", Texture::Plaster, BUILDING),
    ("half_timber", Texture::HalfTimber, BUILDING),
    ("stone_bricks", Texture::StoneBricks, BUILDING),
    ("roof_tiles", Texture::RoofTiles, BUILDING),
    ("roof_tiles_slab", Texture::RoofTiles, BUILDING),
    ("roof_tiles_stairs", Texture::RoofTiles, BUILDING),
    ("slate", Texture::Slate, BUILDING),
    ("slate_slab", Texture::Slate, BUILDING),
    ("slate_stairs", Texture::Slate, BUILDING),
    ("thatch", Texture::Thatch, BUILDING),
    ("thatch_slab", Texture::Thatch, BUILDING),
    ("thatch_stairs", Texture::Thatch, BUILDING),
    ("window", Texture::Window, BUILDING),
    ("post", Texture::SpruceBark, BUILDING),
    ("fence", Texture::Planks, BUILDING),
    ("street_lamp", Texture::StreetLamp, BUILDING),
    ("path", Texture::Path, &["road"]),
    ("path_slab", Texture::Path, &["road"]),
    ("farmland", Texture::Farmland, &[]),
    ("wheat", Texture::Wheat, PLANT),
    ("asphalt", Texture::Asphalt, &["road"]),
    ("asphalt_slab", Texture::Asphalt, &["road"]),
    ("road_marking", Texture::RoadPaint, &["road"]),
    ("road_marking_slab", Texture::RoadPaint, &["road"]),
    ("pavement", Texture::Pavement, &["road"]),
    ("pavement_slab", Texture::Pavement, &["road"]),
    ("sleepers", Texture::Sleepers, &["road"]),
    ("rail", Texture::Rail, &["road"]),
    ("paving", Texture::Paving, &[]),
    ("concrete", Texture::Concrete, BUILDING),
    ("limestone", Texture::Limestone, BUILDING),
    ("ochre_plaster", Texture::Plaster, BUILDING),
    ("rose_plaster", Texture::Plaster, BUILDING),
    ("glazing", Texture::Glazing, BUILDING),
    ("zinc", Texture::Zinc, BUILDING),
    ("turf", Texture::Turf, &[]),
    ("clay_court", Texture::Clay, &[]),
    ("pitch_line", Texture::RoadPaint, &[]),
    ("pool_tiles", Texture::PoolTiles, &[]),
    ("crops", Texture::Crops, &[]),
    ("blue_plaster", Texture::Plaster, BUILDING),
];

pub fn block_types() -> impl Iterator<Item = Gd<VoxelBlockType>> {
    let mut textures = FxHashMap::default();
    TYPES.iter().map(move |&(name, sides, tags)| {
        let mut resource = VoxelBlockType::new_gd();
        let mut block = resource.bind_mut();
        let mut texture =
            |texture: Texture| textures.entry(texture).or_insert_with(|| painted(texture)).clone();
        block.name = name.into();
        block.tags = tags.iter().copied().map(GString::from).collect();
        block.set_texture(texture(sides));
        adjust(&mut block, name, texture);
        drop(block);
        resource
    })
}

fn adjust(block: &mut VoxelBlockType, name: &str, mut texture: impl FnMut(Texture) -> Option<Gd<Texture2D>>) {
    let facing = || (FACING.0, FACING.1.iter().map(ToGodot::to_variant).collect::<VarArray>());
    match name {
        "grass" => {
            block.set_texture_top(texture(Texture::GrassTop));
            block.set_texture_bottom(texture(Texture::Dirt));
            block.random_tickable = true;
        }
        "moss" | "dry_grass" => {
            block.set_texture_top(texture(if name == "moss" {
                Texture::MossTop
            } else {
                Texture::DryGrassTop
            }));
            block.set_texture_bottom(texture(Texture::Dirt));
        }
        "log" | "birch_log" | "spruce_log" => {
            block.set_texture_top(texture(Texture::LogTop));
            block.set_texture_bottom(texture(Texture::LogTop));
            block.states = dictionary([("axis", varray!["y", "x", "z"])]);
        }
        "leaves" | "birch_leaves" | "spruce_leaves" | "autumn_leaves" | "blossom" => {
            (block.transparency, block.priority) = (VoxelBlockType::TRANSPARENCY_CUTOUT, -1);
            block.dims_sky_light = true;
        }
        "glass" => (block.transparency, block.roughness) = (VoxelBlockType::TRANSPARENCY_TRANSLUCENT, 0.1),
        "water" => {
            (block.transparency, block.roughness) = (VoxelBlockType::TRANSPARENCY_TRANSLUCENT, 0.15);
            make_liquid(block);
            let foaming = dictionary([("texture", texture(Texture::WhiteWater))]);
            block.variants = dictionary([("level=falling", foaming)]);
        }
        "lava" => {
            // The cut-out material draws both sides, for whoever falls in.
            (block.transparency, block.light_emission) = (VoxelBlockType::TRANSPARENCY_CUTOUT, 15);
            make_liquid(block);
            (block.flow_interval, block.flow_drop, block.flow_renews) = (1.0, 2, false);
            block.flow_hardens_into = "cobblestone".into();
        }
        "torch" => {
            set_box(block, [7, 0, 7], [2, 10, 2]);
            (block.light_emission, block.collision_enabled) = (14, false);
            block.states = dictionary([facing(), ("on_wall", varray![false, true])]);
            let foot = Vector3::new(0.5, 0.0, 0.5);
            let leaning = Transform3D::IDENTITY.translated(-foot).rotated(Vector3::RIGHT, -0.4);
            let on_wall = leaning.translated(Vector3::new(0.5, 0.2, 0.98));
            let changes = dictionary([("shape_transform", on_wall)]);
            block.variants = dictionary([("on_wall=true", changes)]);
        }
        "chest" => {
            set_box(block, [1, 0, 1], [14, 14, 14]);
            block.set_texture_front(texture(Texture::ChestFront));
            block.states = dictionary([facing()]);
        }
        "blue_plaster" => block.color = Color::from_rgb(0.8, 0.9, 1.0),
        "ochre_plaster" => block.color = Color::from_rgb(1.0, 0.9, 0.68),
        "rose_plaster" => block.color = Color::from_rgb(1.0, 0.84, 0.8),
        "glazing" | "rail" => block.roughness = 0.3,
        "lantern" => block.light_emission = 15,
        "window" => {
            set_box(block, [0, 0, 3], [16, 16, 2]);
            (block.transparency, block.states) =
                (VoxelBlockType::TRANSPARENCY_CUTOUT, dictionary([facing()]));
        }
        "post" => set_box(block, [6, 0, 6], [4, 16, 4]),
        "fence" => {
            set_boxes(block, &[([6, 0, 6], [4, 16, 4]), ([0, 5, 7], [16, 3, 2]), ([0, 11, 7], [16, 3, 2])]);
            block.states = dictionary([facing()]);
        }
        "street_lamp" => {
            set_boxes(block, &[([4, 0, 4], [8, 10, 8]), ([3, 10, 3], [10, 2, 10]), ([6, 12, 6], [4, 2, 4])]);
            block.set_texture_top(texture(Texture::SpruceBark));
            block.light_emission = 15;
        }
        _ if name.ends_with("_slab") => block.shape = VoxelBlockType::SHAPE_SLAB,
        _ if name.ends_with("_stairs") => block.shape = VoxelBlockType::SHAPE_STAIRS,
        "cactus" => set_box(block, [2, 0, 2], [12, 16, 12]),
        _ if block.tags.contains("washable") => {
            (block.shape, block.priority) = (VoxelBlockType::SHAPE_PLANT, -2)
        }
        _ => {}
    }
}

fn make_liquid(block: &mut VoxelBlockType) {
    (block.shape, block.collision_enabled, block.collision_mask) = (VoxelBlockType::SHAPE_LIQUID, false, 2);
}

/// In sixteenths.
fn set_box(block: &mut VoxelBlockType, corner: [u8; 3], size: [u8; 3]) {
    set_boxes(block, &[(corner, size)]);
}

fn set_boxes(block: &mut VoxelBlockType, boxes: &[([u8; 3], [u8; 3])]) {
    let scaled = |parts: &[u8; 3]| Vector3::from_array(parts.map(f32::from)) / 16.0;
    let boxes = boxes.iter().map(|(corner, size)| Aabb::new(scaled(corner), scaled(size)));
    (block.shape, block.boxes) = (VoxelBlockType::SHAPE_BOXES, List::new(boxes.collect()));
}

fn dictionary<const N: usize>(entries: [(&str, impl ToGodot); N]) -> States {
    let entries = entries.into_iter().map(|(key, value)| (key.to_variant(), value.to_variant()));
    States(entries.collect::<VarDictionary>().upcast_any_dictionary())
}

fn painted(texture: Texture) -> Option<Gd<Texture2D>> {
    let image =
        Image::create_from_data(SIZE as i32, SIZE as i32, false, Format::RGBA8, &texture.paint().into())?;
    ImageTexture::create_from_image(&image).map(Gd::upcast)
}
