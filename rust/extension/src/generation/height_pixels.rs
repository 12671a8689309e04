//! Reads heights from an image or its file.

use godot::classes::image::Format;
use godot::classes::{FileAccess, Image};
use godot::global::Error;
use godot::prelude::*;
use strata_landscape::Pixels;

use crate::errors::Fallible;

/// The red channel.
pub fn of_image(image: &Gd<Image>) -> Fallible<Pixels> {
    if image.is_empty() {
        return Err("the image is empty".into());
    }
    let mut floats = Image::new_gd();
    floats.copy_from(image);
    if floats.is_compressed() && floats.decompress() != Error::OK {
        return Err("the image is compressed in a format that this build of Godot cannot unpack".into());
    }
    floats.clear_mipmaps();
    floats.convert(Format::RF);
    let values =
        floats.get_data().as_slice().as_chunks().0.iter().map(|bytes| f32::from_ne_bytes(*bytes)).collect();
    Ok(Pixels { width: floats.get_width() as usize, values })
}

/// Godot would keep only 8 bits of a 16-bit PNG.
pub fn of_file(path: &GString) -> Fallible<Pixels> {
    let read = || -> Fallible<Pixels> {
        if !FileAccess::file_exists(path) {
            return Err("there is no such file".into());
        }
        let bytes = FileAccess::get_file_as_bytes(path);
        match path.get_extension().to_lower().to_string().as_str() {
            "png" => Ok(Pixels::from_png(bytes.as_slice())?),
            "exr" => {
                let mut image = Image::new_gd();
                image.load_exr_from_buffer(&bytes);
                of_image(&image)
            }
            _ => Err("it must be a PNG or an EXR".into()),
        }
    };
    read().map_err(|error| format!("image_file '{path}': {error}").into())
}
