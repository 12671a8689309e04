//! Checks metadata from another machine before the engine reads it.
//!
//! The bytes are in the engine's binary format for a `Variant`. Its own decoder prints errors on damaged input, and makes
//! an object for an object's id.

use strata_store::Reader;

const MAX_DEPTH: usize = 64;

const NIL: u32 = 0;
const STRING: u32 = 4;
const STRING_NAME: u32 = 21;
const NODE_PATH: u32 = 22;
const DICTIONARY: u32 = 27;
const ARRAY: u32 = 28;
const PACKED_BYTES: u32 = 29;
const PACKED_STRINGS: u32 = 34;
const OBJECT: u32 = 24;
const TYPE_COUNT: u32 = 39;

/// Whether the bytes are exactly one value without objects, scripts, callables, signals or RIDs.
pub fn is_plain_variant(bytes: &[u8]) -> bool {
    let mut input = Reader(bytes);
    value(&mut input, MAX_DEPTH).is_some() && input.0.is_empty()
}

/// Returns its type.
fn value(input: &mut Reader, depth_left: usize) -> Option<u32> {
    let header = input.count()?;
    let (kind, flags) = (header & 0xffff, header >> 16);
    let real = if flags & 1 == 1 { 8 } else { 4 };
    match kind {
        STRING | STRING_NAME => text(input, false)?,
        NODE_PATH => {
            let (names, subnames) = (input.count()?.checked_sub(1 << 31)?, input.count()?);
            (input.count()? <= 1).then_some(())?;
            (0..names.checked_add(subnames)?).try_for_each(|_| text(input, false))?;
        }
        ARRAY => container(input, &[flags & 3], depth_left)?,
        DICTIONARY => container(input, &[flags & 3, flags >> 2 & 3], depth_left)?,
        PACKED_STRINGS => (0..input.count()?).try_for_each(|_| text(input, true))?,
        PACKED_BYTES.. => {
            let length = (input.count()? as usize).checked_mul(element_size(kind, real)?)?;
            input.0.split_off(..length.checked_next_multiple_of(4)?)?;
        }
        _ => drop(input.0.split_off(..fixed_size(kind, real)?)?),
    }
    Some(kind)
}

fn fixed_size(kind: u32, real: usize) -> Option<usize> {
    Some(match kind {
        NIL => 0,
        1 => 4,                       // bool
        2 | 3 => real,                // int, float
        6 => 8,                       // Vector2i
        10 => 12,                     // Vector3i
        8 | 13 | 20 => 16,            // Rect2i, Vector4i, Color
        5 => 2 * real,                // Vector2
        9 => 3 * real,                // Vector3
        7 | 12 | 14 | 15 => 4 * real, // Rect2, Vector4, Plane, Quaternion
        11 | 16 => 6 * real,          // Transform2D, AABB
        17 => 9 * real,               // Basis
        18 => 12 * real,              // Transform3D
        19 => 16 * real,              // Projection
        _ => return None,
    })
}

/// Of a packed array.
fn element_size(kind: u32, real: usize) -> Option<usize> {
    Some(match kind {
        PACKED_BYTES => 1,
        30 | 32 => 4,   // int32, float32
        31 | 33 => 8,   // int64, float64
        35 => 2 * real, // Vector2
        36 => 3 * real, // Vector3
        37 => 16,       // Color
        38 => 4 * real, // Vector4
        _ => return None,
    })
}

fn text(input: &mut Reader, ends_in_zero: bool) -> Option<()> {
    let bytes = input.bytes()?;
    input.0.split_off(..bytes.len().wrapping_neg() % 4)?;
    let bytes = if ends_in_zero { bytes.strip_suffix(&[0])? } else { bytes };
    (str::from_utf8(bytes).is_ok() && !bytes.contains(&0)).then_some(())
}

/// An element has one value for each of `typings`, which say how its type is given.
fn container(input: &mut Reader, typings: &[u32], depth_left: usize) -> Option<()> {
    let mut required = [None; 2];
    for (required, typing) in required.iter_mut().zip(typings) {
        *required = match typing {
            0 => None,
            1 => Some(input.count().filter(|&kind| kind < TYPE_COUNT && kind != OBJECT)?),
            // An array of some class that holds nothing but null.
            2 => text(input, false).map(|()| Some(NIL))?,
            _ => return None,
        };
    }
    for _ in 0..input.count().filter(|count| count >> 31 == 0)? {
        for required in &required[..typings.len()] {
            let kind = value(input, depth_left.checked_sub(1)?)?;
            required.is_none_or(|required| required == kind).then_some(())?;
        }
    }
    Some(())
}
