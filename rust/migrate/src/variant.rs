//! Finds the end of a value of Godot 4's `var_to_bytes`, which Voxel Tools stores without a length.

use strata_voxel::{MAX_METADATA_BYTES, MAX_METADATA_DEPTH, Metadata};

use crate::bytes::{Bytes, Flaw};

const NIL: u64 = 0;
const INT: u64 = 2;
/// Numbers take 8 bytes instead of 4, or an object is only its id.
const WIDE: u64 = 1 << 16;
/// The top bit of a count is a flag.
const COUNT: u64 = 0x7fff_ffff;

pub(crate) enum Value {
    Nil,
    Plain(Metadata),
    /// Strata's metadata cannot hold it.
    Unfit,
    /// Its end is unknown, so nothing after it can be read either.
    Unmeasurable,
}

pub(crate) fn of_integer(number: u64) -> Metadata {
    ((INT | WIDE) as u32).to_le_bytes().into_iter().chain(number.to_le_bytes()).collect()
}

pub(crate) fn read(input: &mut Bytes) -> Result<Value, Flaw> {
    let start = input.0;
    let mut walk = Walk { input, is_plain: true };
    let is_measured = walk.value(MAX_METADATA_DEPTH)?;
    let bytes = &start[..start.len() - walk.input.0.len()];
    Ok(if !is_measured {
        Value::Unmeasurable
    } else if !walk.is_plain || bytes.len() > MAX_METADATA_BYTES {
        Value::Unfit
    } else if u64::from(bytes[0]) == NIL {
        Value::Nil
    } else {
        Value::Plain(bytes.into())
    })
}

struct Walk<'a, 'b> {
    input: &'a mut Bytes<'b>,
    is_plain: bool,
}

impl Walk<'_, '_> {
    /// Returns whether it reached the end. The numbers are those of `Variant.Type`.
    fn value(&mut self, depth_left: usize) -> Result<bool, Flaw> {
        let header = self.input.number(4)?;
        let (kind, real) = (header & 0xff, if header & WIDE == 0 { 4 } else { 8 });
        self.is_plain &= !(23..=26).contains(&kind);
        match kind {
            NIL | 25 => self.skip(0),
            1 => self.skip(4),
            INT | 3 => self.skip(real),
            4 | 21 | 29 => self.list(1),
            5 => self.skip(2 * real),
            6 | 23 => self.skip(8),
            7 | 12 | 14 | 15 => self.skip(4 * real),
            8 | 13 | 20 => self.skip(16),
            9 => self.skip(3 * real),
            10 => self.skip(12),
            11 | 16 => self.skip(6 * real),
            17 => self.skip(9 * real),
            18 => self.skip(12 * real),
            19 => self.skip(16 * real),
            22 => self.node_path(),
            24 if header & WIDE != 0 => self.skip(8),
            26 => self.list(1).and_then(|()| self.skip(8)),
            27 => return self.collection(header, 2, depth_left),
            28 => return self.collection(header, 1, depth_left),
            30 | 32 => self.list(4),
            31 | 33 => self.list(8),
            34 => self.input.number(4).and_then(|count| self.strings(count)),
            35 => self.list(2 * real),
            36 => self.list(3 * real),
            37 => self.list(16),
            38 => self.list(4 * real),
            _ => return Ok(false),
        }?;
        Ok(true)
    }

    fn skip(&mut self, length: u64) -> Result<(), Flaw> {
        self.input.take(length.next_multiple_of(4)).map(drop)
    }

    fn list(&mut self, item_bytes: u64) -> Result<(), Flaw> {
        self.input.number(4).and_then(|count| self.skip(count * item_bytes))
    }

    fn strings(&mut self, count: u64) -> Result<(), Flaw> {
        (0..count).try_for_each(|_| self.list(1))
    }

    fn node_path(&mut self) -> Result<(), Flaw> {
        let (names, subnames) = (self.input.number(4)? & COUNT, self.input.number(4)?);
        self.skip(4)?;
        self.strings(names + subnames)
    }

    /// An entry of an array has one part, and one of a dictionary two. Each part may be typed.
    fn collection(&mut self, header: u64, parts: u64, depth_left: usize) -> Result<bool, Flaw> {
        for part in 0..parts {
            match header >> (16 + 2 * part) & 3 {
                0 => {}
                1 => self.is_plain &= self.input.number(4)? <= 38,
                // By a class or a script.
                _ => {
                    self.is_plain = false;
                    self.list(1)?;
                }
            }
        }
        for _ in 0..(self.input.number(4)? & COUNT) * parts {
            if depth_left == 0 || !self.value(depth_left - 1)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
