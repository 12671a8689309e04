//! Unpacks what a file or a server gave, and tells a whole tile from anything else.

use std::io::Read;

use bytes::Bytes;
use flate2::bufread::{MultiGzDecoder, ZlibDecoder};

use crate::TileError;

/// Holds before and after decompression, and for TileJSON and an archive's directories too.
pub const MAX_TILE_BYTES: usize = 16 << 20;
pub const PNG_MAGIC: &[u8] = b"\x89PNG";
pub const SQLITE_MAGIC: &[u8] = b"SQLite format 3";
const PNG_END: &[u8] = b"IEND\xae\x42\x60\x82";
/// The tag of a layer, the only field that a vector tile has.
const LAYER_TAG: u64 = 3 << 3 | 2;

/// A tile without a byte is no tile.
pub fn unpack_tile(bytes: Bytes) -> Result<Option<Bytes>, TileError> {
    let bytes = decompress(bytes)?;
    if bytes.is_empty() {
        return Ok(None);
    }
    let is_whole = match &bytes[..] {
        png if png.starts_with(PNG_MAGIC) => png.windows(PNG_END.len()).rev().any(|end| end == PNG_END),
        [b'R', b'I', b'F', b'F', a, b, c, d, rest @ ..] => {
            rest.len() >= u32::from_le_bytes([*a, *b, *c, *d]) as usize
        }
        [0xff, 0xd8, 0xff, ..] => {
            return Err(TileError::permanent("it is a JPEG picture, not a vector or elevation tile"));
        }
        other if is_vector_tile(other) => true,
        other if is_web_page(other) => return Err(TileError::temporary("it is a web page, not a tile")),
        _ => false,
    };
    if !is_whole {
        return Err(TileError::temporary("it is cut short, or is not a vector tile, PNG or WebP"));
    }
    Ok(Some(bytes))
}

/// Goes by the contents, since names and headers are often wrong.
pub fn decompress(mut bytes: Bytes) -> Result<Bytes, TileError> {
    // A server may compress a file that is compressed already.
    for _ in 0..2 {
        bytes = match bytes[..] {
            [0x1f, 0x8b, ..] => inflate(MultiGzDecoder::new(&bytes[..]), bytes.len())?,
            [0x78, 0x01 | 0x5e | 0x9c | 0xda, ..] => inflate(ZlibDecoder::new(&bytes[..]), bytes.len())?,
            _ => break,
        };
    }
    Ok(bytes)
}

fn inflate(decoder: impl Read, packed_length: usize) -> Result<Bytes, TileError> {
    let mut bytes = Vec::with_capacity((packed_length * 3).min(MAX_TILE_BYTES));
    match decoder.take(MAX_TILE_BYTES as u64 + 1).read_to_end(&mut bytes) {
        Ok(..=MAX_TILE_BYTES) => Ok(bytes.into()),
        Ok(_) => Err(TileError::too_large(MAX_TILE_BYTES)),
        Err(error) => Err(TileError::temporary(format_args!("it cannot be decompressed ({error})"))),
    }
}

pub fn is_web_page(bytes: &[u8]) -> bool {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start().starts_with(b"<")
}

/// Whether the outermost protobuf fields end where the bytes do, and one of them is a layer.
fn is_vector_tile(mut bytes: &[u8]) -> bool {
    let mut has_layer = false;
    while !bytes.is_empty() {
        let Some(tag) = skip_field(&mut bytes) else { return false };
        has_layer |= tag == LAYER_TAG;
    }
    has_layer
}

fn skip_field(bytes: &mut &[u8]) -> Option<u64> {
    let tag = take_varint(bytes)?;
    let length = match tag & 7 {
        0 => take_varint(bytes).and(Some(0))?,
        1 => 8,
        2 => take_varint(bytes)?,
        5 => 4,
        _ => return None,
    };
    bytes.split_off(..usize::try_from(length).ok()?).and(Some(tag))
}

fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let last = bytes.iter().take(10).position(|byte| byte & 0x80 == 0)?;
    Some(bytes.split_off(..=last)?.iter().rev().fold(0, |value, byte| value << 7 | u64::from(byte & 0x7f)))
}
