//! The default library.

use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, Texture2D};
use godot::prelude::*;
use strata_textures::{SIZE, Texture};

use super::VoxelBlockType;

/// Worlds depend on the order and the priorities, so new types go at the end.
const TYPES: [(&str, Texture, &[&str]); 14] = [
    ("stone", Texture::Stone, &[]),
    ("dirt", Texture::Dirt, &[]),
    ("grass", Texture::GrassSide, &[]),
    ("sand", Texture::Sand, &[]),
    ("water", Texture::Water, &["water"]),
    ("log", Texture::LogSide, &["vegetation"]),
    ("leaves", Texture::Leaves, &["vegetation"]),
    ("glass", Texture::Glass, &["building"]),
    ("torch", Texture::Torch, &[]),
    ("gravel", Texture::Gravel, &["road"]),
    ("snow", Texture::Snow, &[]),
    ("planks", Texture::Planks, &["building"]),
    ("bricks", Texture::Bricks, &["building"]),
    ("cobblestone", Texture::Cobblestone, &["road"]),
];

pub fn block_types() -> impl Iterator<Item = Gd<VoxelBlockType>> {
    TYPES.into_iter().map(|(name, sides, tags)| {
        let mut resource = VoxelBlockType::new_gd();
        let mut block = resource.bind_mut();
        block.name = name.into();
        block.tags = tags.iter().copied().map(GString::from).collect();
        block.set_texture(painted(sides));
        adjust(&mut block, sides);
        drop(block);
        resource
    })
}

fn adjust(block: &mut VoxelBlockType, sides: Texture) {
    match sides {
        Texture::GrassSide => {
            block.set_texture_top(painted(Texture::GrassTop));
            block.set_texture_bottom(painted(Texture::Dirt));
        }
        Texture::LogSide => {
            let rings = painted(Texture::LogTop);
            block.set_texture_top(rings.clone());
            block.set_texture_bottom(rings);
        }
        Texture::Leaves => (block.transparency, block.priority) = (VoxelBlockType::TRANSPARENCY_CUTOUT, -1),
        Texture::Glass => {
            (block.transparency, block.roughness) = (VoxelBlockType::TRANSPARENCY_TRANSLUCENT, 0.1)
        }
        Texture::Water => {
            (block.transparency, block.roughness) = (VoxelBlockType::TRANSPARENCY_TRANSLUCENT, 0.15);
            (block.collision_enabled, block.collision_mask) = (false, 2);
        }
        Texture::Torch => block.light_emission = 14,
        _ => {}
    }
}

fn painted(texture: Texture) -> Option<Gd<Texture2D>> {
    let image =
        Image::create_from_data(SIZE as i32, SIZE as i32, false, Format::RGBA8, &texture.paint().into())?;
    ImageTexture::create_from_image(&image).map(Gd::upcast)
}
