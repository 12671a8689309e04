//! Heights from a picture.

use strata_worldgen::passes::HeightNoise;

use crate::math::lerp;
use crate::settings::{SettingError, within};

pub const MAX_IMAGE_SIDE: usize = 16_384;

/// Pixels of 0 to 1, or beyond that range in a float image, row by row.
pub struct Pixels {
    pub width: usize,
    pub values: Vec<f32>,
}

impl Pixels {
    /// The first channel of a PNG, with all 16 bits if it has them.
    pub fn from_png(bytes: &[u8]) -> Result<Self, SettingError> {
        let failure = |error: png::DecodingError| {
            SettingError(format!("it is not a readable PNG: {}", error.to_string().trim_end_matches('.')))
        };
        let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().map_err(failure)?;
        let (width, height) = reader.info().size();
        within("its longer side", width.max(height) as usize, 1, MAX_IMAGE_SIDE)?;
        let mut frame = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let info = reader.next_frame(&mut frame).map_err(failure)?;
        let sample_bytes = if info.bit_depth == png::BitDepth::Sixteen { 2 } else { 1 };
        let pixels = frame[..info.buffer_size()].chunks(sample_bytes * info.color_type.samples());
        let value =
            |pixel: &[u8]| f32::from(u16::from_be_bytes([pixel[0], pixel[sample_bytes - 1]])) / 65_535.0;
        Ok(Self { width: info.width as usize, values: pixels.map(value).collect() })
    }
}

/// Lays an image over the world with its middle at (0, 0), and interpolates between its pixels.
pub struct HeightImage {
    pixels: Pixels,
    /// Voxels for each pixel.
    scale: f64,
    /// Otherwise its edge runs on for ever.
    repeats: bool,
}

impl HeightImage {
    pub fn new(pixels: Pixels, scale: f64, repeats: bool) -> Result<Self, SettingError> {
        if pixels.width == 0 || pixels.values.is_empty() {
            return Err(SettingError("the image is empty".into()));
        } else if let Some(index) = pixels.values.iter().position(|value| !value.is_finite()) {
            let (x, y) = (index % pixels.width, index / pixels.width);
            return Err(SettingError(format!("pixel ({x}, {y}) of the image is not a finite number")));
        }
        Ok(Self { pixels, scale: within("image_scale", scale, 0.01, 1e6)?, repeats })
    }

    /// The two pixels along one axis that a voxel lies between, and how far towards the second.
    fn between(&self, voxel: i32, side: usize) -> ([usize; 2], f32) {
        let at = f64::from(voxel) / self.scale + (side / 2) as f64;
        let (first, side) = (at.floor() as i64, side as i64);
        let pixel = |index: i64| if self.repeats { index.rem_euclid(side) } else { index.clamp(0, side - 1) } as usize;
        ([pixel(first), pixel(first + 1)], (at - first as f64) as f32)
    }
}

impl HeightNoise for HeightImage {
    fn fill(&self, spots: &[[i32; 2]], values: &mut [f32]) {
        let Pixels { width, values: pixels } = &self.pixels;
        for (&[x, z], value) in spots.iter().zip(values) {
            let (([left, right], across), (rows, down)) =
                (self.between(x, *width), self.between(z, pixels.len() / width));
            let [upper, lower] =
                rows.map(|row| lerp(pixels[row * width + left], pixels[row * width + right], across));
            *value = 2.0 * lerp(upper, lower, down) - 1.0;
        }
    }
}
