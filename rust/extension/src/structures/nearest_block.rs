//! Finds the block of a library that looks most like a colour.

use glam::Vec3;
use godot::classes::Texture2D;
use godot::classes::image::{Format, Interpolation};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use strata_vox::{Rgb, Swatch};
use strata_voxel::{BlockId, BlockTable, Opacity};

use crate::blocks::VoxelBlockLibrary;
use crate::errors::Fallible;

/// Larger textures are scaled down to this before their mean is taken.
const MAX_SIDE: i32 = 32;

pub struct Swatches(Vec<(BlockId, Swatch)>);

impl Swatches {
    pub fn of(library: &VoxelBlockLibrary, blocks: &BlockTable) -> Fallible<Self> {
        let (mut swatches, mut means) = (Vec::new(), FxHashMap::default());
        for (id, look) in (0..).zip(library.looks(blocks)?).filter(|&(id, _)| is_plain(id, blocks)) {
            let tint = look.color.srgb_to_linear();
            let faces = look.faces.map(|face| {
                let mean =
                    face.texture.map(|it| *means.entry(it.instance_id()).or_insert_with(|| mean_of(&it)));
                mean.unwrap_or(Vec3::ONE) * Vec3::new(tint.r, tint.g, tint.b)
            });
            swatches.push((id, Swatch::new(faces)));
        }
        Ok(Self(swatches))
    }

    pub fn nearest(&self, color: Rgb) -> Fallible<BlockId> {
        let distances = self.0.iter().map(|(id, swatch)| (*id, swatch.distance(color)));
        let nearest = distances.min_by(|a, b| a.1.total_cmp(&b.1));
        Ok(nearest.ok_or("the library has no plain cube to stand for a colour")?.0)
    }
}

/// A solid cube in its default state, which gives no light and whose look no material hides.
fn is_plain(id: BlockId, blocks: &BlockTable) -> bool {
    let block = blocks.type_of(id);
    blocks.traits(id).is_cube
        && matches!(block.opacity, Opacity::Opaque | Opacity::Cutout)
        && (block.light_emission, block.material, block.has_collider) == (0, None, true)
        && blocks.states(id).all(|(_, choice)| choice == 0)
}

/// A texture that has no pixels is drawn white.
fn mean_of(texture: &Gd<Texture2D>) -> Vec3 {
    let Some(image) = texture.get_image().filter(|image| !image.is_empty()) else { return Vec3::ONE };
    let mut image = image.duplicate_resource();
    image.decompress();
    image.clear_mipmaps();
    image.convert(Format::RGBA8);
    if image.get_width().max(image.get_height()) > MAX_SIDE {
        image.resize_ex(MAX_SIDE, MAX_SIDE).interpolation(Interpolation::TRILINEAR).done();
    }
    Swatch::mean(image.get_data().as_slice().as_chunks().0)
}
