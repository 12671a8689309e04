//! Elevation tiles: pictures whose colours are heights.

use std::fmt::Display;
use std::io::Cursor;
use std::ops::RangeInclusive;

use crate::TileError;
use crate::payload::PNG_MAGIC;

pub const MAX_IMAGE_SIDE: usize = 2048;
/// From the deepest trench to the highest peak. Anything else marks a gap in the data.
const ON_EARTH: RangeInclusive<f32> = -11_500.0..=9_500.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    TerrainRgb,
    Terrarium,
}

impl Encoding {
    #[inline]
    fn metres(self, [red, green, blue]: [u8; 3]) -> f32 {
        let value = i32::from_be_bytes([0, red, green, blue]);
        match self {
            Self::TerrainRgb => (value - 100_000) as f32 / 10.0,
            Self::Terrarium => (value - (32_768 << 8)) as f32 / 256.0,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Heights {
    pub side: usize,
    /// Row by row from the north-west, at the middles of the pixels. Gaps in the data are 0.
    pub metres: Vec<f32>,
}

/// Decodes a PNG or a lossless WebP. Without `encoding`, takes the one that gives heights found on Earth.
pub fn decode_heights(bytes: &[u8], encoding: Option<Encoding>) -> Result<Heights, TileError> {
    let picture = match bytes {
        png if png.starts_with(PNG_MAGIC) => decode_png(png)?,
        webp if webp.starts_with(b"RIFF") => decode_webp(webp)?,
        _ => return Err(TileError::permanent("an elevation tile must be a PNG or WebP picture")),
    };
    let encoding = encoding.map_or_else(|| picture.encoding(), Ok)?;
    // Some services add a rim of one or two pixels from the neighbouring tiles.
    let has_rim = |rim: &usize| picture.side >= 256 && (picture.side - 2 * rim).is_power_of_two();
    let rim = [1, 2].into_iter().find(has_rim).unwrap_or(0);
    let side = picture.side - 2 * rim;
    let mut metres = Vec::with_capacity(side * side);
    for row in picture.pixels.chunks_exact(picture.side * picture.channels).skip(rim).take(side) {
        metres.extend(row.chunks_exact(picture.channels).skip(rim).take(side).map(|pixel| {
            let height = colour(pixel).map(|colour| encoding.metres(colour));
            height.filter(|height| ON_EARTH.contains(height)).unwrap_or(0.0)
        }));
    }
    Ok(Heights { side, metres })
}

struct Picture {
    side: usize,
    /// 3, or 4 with alpha.
    channels: usize,
    pixels: Vec<u8>,
}

impl Picture {
    /// No colour is a height on Earth in both encodings.
    fn encoding(&self) -> Result<Encoding, TileError> {
        // The step shares no factor with a row's length, so the samples spread over the picture.
        let colours = || self.pixels.chunks_exact(self.channels).step_by(61).filter_map(colour);
        let fits = |encoding: &Encoding| {
            let misfits = colours().filter(|&colour| !ON_EARTH.contains(&encoding.metres(colour)));
            misfits.count() * 10 <= colours().count()
        };
        [Encoding::TerrainRgb, Encoding::Terrarium].into_iter().find(fits).ok_or_else(|| {
            TileError::permanent("the picture's colours are neither Terrain-RGB nor Terrarium heights")
        })
    }
}

/// Clear, black and white pixels mark gaps.
#[inline]
fn colour(pixel: &[u8]) -> Option<[u8; 3]> {
    match *pixel {
        [_, _, _, 0] | [0, 0, 0, ..] | [255, 255, 255, ..] => None,
        _ => pixel.first_chunk().copied(),
    }
}

fn decode_png(bytes: &[u8]) -> Result<Picture, TileError> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let side = check_size(decoder.read_header_info().map_err(damaged)?.size())?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let channels = reader.output_color_type().0.samples();
    if channels < 3 {
        return Err(TileError::permanent("a grey picture is not a Terrain-RGB or Terrarium tile"));
    }
    let mut pixels = vec![0; side * side * channels];
    reader.next_frame(&mut pixels).map_err(damaged)?;
    Ok(Picture { side, channels, pixels })
}

fn decode_webp(bytes: &[u8]) -> Result<Picture, TileError> {
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(bytes)).map_err(damaged)?;
    let side = check_size(decoder.dimensions())?;
    if decoder.is_lossy() {
        return Err(TileError::permanent("the WebP picture is lossy, which garbles heights"));
    }
    let channels = if decoder.has_alpha() { 4 } else { 3 };
    let mut pixels = vec![0; side * side * channels];
    decoder.read_image(&mut pixels).map_err(damaged)?;
    Ok(Picture { side, channels, pixels })
}

fn check_size((width, height): (u32, u32)) -> Result<usize, TileError> {
    if width != height || !(1..=MAX_IMAGE_SIDE).contains(&(width as usize)) {
        return Err(TileError::permanent(format_args!(
            "an elevation tile must be a square of at most {MAX_IMAGE_SIDE} pixels, not {width} x {height}"
        )));
    }
    Ok(width as usize)
}

fn damaged(error: impl Display) -> TileError {
    TileError::temporary(format_args!("the picture is damaged ({error})"))
}
