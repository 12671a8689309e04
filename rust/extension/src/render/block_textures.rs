//! The look of each block id, as textures for the shader.

use godot::classes::image::{Format, Interpolation};
use godot::classes::{Image, ImageTexture, Texture2D, Texture2DArray};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use strata_voxel::{BlockId, BlockTable, Face, Level};

use super::model_texture::model_texture;
use crate::blocks::VoxelBlockLibrary;
use crate::errors::{Fallible, in_range};

/// `quads.gdshaderinc` has the same number.
const IDS_PER_ROW: usize = 256;
/// Larger textures are scaled down to this.
const MAX_TEXTURE_SIDE: i32 = 512;
const MAX_TEXTURES: usize = 2047;

pub struct BlockTextures {
    /// Layer 0 is white.
    layers: Gd<Texture2DArray>,
    /// A texel for each id.
    colors: Gd<ImageTexture>,
    /// Six texels for each id. Red and green hold the layer in 11 bits, the turns in 2 and whether the texture flows
    /// in 1; then come roughness and glow.
    faces: Gd<ImageTexture>,
    models: Gd<ImageTexture>,
}

impl BlockTextures {
    pub fn new(library: &VoxelBlockLibrary, blocks: &BlockTable) -> Fallible<Self> {
        let id_count = blocks.id_count().next_multiple_of(IDS_PER_ROW);
        let (mut colors, mut faces) = (vec![[255u8; 4]; id_count], vec![[[0, 0, 255, 0u8]; 6]; id_count]);
        let (mut textures, mut layer_of) = (Vec::new(), FxHashMap::default());
        let byte = |share: f32| (share * 255.0).round() as u8;
        for (id, look) in library.looks(blocks)?.into_iter().enumerate() {
            let traits = blocks.traits(id as BlockId);
            let flows = traits.level.is_some_and(|level| level != Level::Source);
            colors[id] = [look.color.r, look.color.g, look.color.b, look.color.a].map(byte);
            faces[id] = look.faces.map(|face| {
                let layer = face.texture.map_or(0, |texture| {
                    *layer_of.entry(texture.instance_id()).or_insert_with(|| {
                        textures.push(texture);
                        textures.len()
                    })
                });
                let flags = face.turns << 3 | u8::from(flows) << 5;
                [layer as u8, (layer >> 8) as u8 | flags, byte(look.roughness), traits.light_emission * 17]
            });
        }
        in_range("the number of different textures", textures.len(), 0, MAX_TEXTURES)?;
        Ok(Self {
            layers: texture_array(&textures)?,
            colors: table(IDS_PER_ROW, &colors, Format::RGBA8)?,
            faces: table(IDS_PER_ROW * Face::ALL.len(), faces.as_flattened(), Format::RGBA8)?,
            models: model_texture(blocks)?,
        })
    }

    pub fn uniforms(&self) -> [(&'static str, Rid); 4] {
        [
            ("strata_textures", self.layers.get_rid()),
            ("strata_colors", self.colors.get_rid()),
            ("strata_models", self.models.get_rid()),
            ("strata_faces", self.faces.get_rid()),
        ]
    }
}

fn image<const N: usize>(width: usize, texels: &[[u8; N]], format: Format) -> Fallible<Gd<Image>> {
    let height = (texels.len() / width) as i32;
    Ok(Image::create_from_data(width as i32, height, false, format, &texels.as_flattened().into())
        .ok_or("no image")?)
}

pub fn table<const N: usize>(width: usize, texels: &[[u8; N]], format: Format) -> Fallible<Gd<ImageTexture>> {
    Ok(ImageTexture::create_from_image(&image(width, texels, format)?).ok_or("the engine made no texture")?)
}

/// Every layer takes the size of the largest. A texture that has no pixels yet is white until it changes.
fn texture_array(textures: &[Gd<Texture2D>]) -> Fallible<Gd<Texture2DArray>> {
    let white = image(1, &[[255; 4]], Format::RGBA8)?;
    let pixels = textures
        .iter()
        .map(|texture| texture.get_image().filter(|image| !image.is_empty()).unwrap_or(white.clone()));
    let images: Vec<_> = [white.clone()].into_iter().chain(pixels).collect();
    let side = images
        .iter()
        .map(|image| image.get_width().max(image.get_height()))
        .fold(1, i32::max)
        .min(MAX_TEXTURE_SIDE);
    let layer = |source: &Gd<Image>| {
        let mut image = source.duplicate_resource();
        image.decompress();
        image.clear_mipmaps();
        image.convert(Format::RGBA8);
        let interpolation =
            if image.get_width() > side { Interpolation::LANCZOS } else { Interpolation::NEAREST };
        image.resize_ex(side, side).interpolation(interpolation).done();
        // Or the colour under the holes would bleed into the mipmaps.
        image.fix_alpha_edges();
        image.generate_mipmaps();
        image
    };
    let mut array = Texture2DArray::new_gd();
    match array.create_from_images(&images.iter().map(layer).collect()) {
        godot::global::Error::OK => Ok(array),
        error => Err(format!("the engine refused the block textures ({error:?})").into()),
    }
}
