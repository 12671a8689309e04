//! A cube of voxels, in block format 2, 3 or 4.

use crate::bytes::{Bytes, Flaw};
use crate::metadata::ChunkMetadata;

const CHANNELS: usize = 8;
const EPILOGUE: [u8; 4] = 0x900d_f00d_u32.to_le_bytes();

pub(crate) struct Channel<'a> {
    /// One value for all voxels, or one for each: y counts fastest, then x, then z.
    pub values: &'a [u8],
    /// The bytes of a value.
    pub width: usize,
}

impl<'a> Channel<'a> {
    fn read(input: &mut Bytes<'a>, volume: u64) -> Result<Self, Flaw> {
        let format = input.number(1)?;
        let (width, count) = match (format >> 4, format & 15) {
            (depth @ 0..4, 0) => (1 << depth, volume),
            (depth @ 0..4, 1) => (1 << depth, 1),
            _ => return Err(format!("has the unknown channel format {format}")),
        };
        Ok(Self { values: input.take(width * count)?, width: width as usize })
    }

    pub fn is_uniform(&self) -> bool {
        self.values[self.width..] == self.values[..self.values.len() - self.width]
    }
}

pub(crate) struct Chunk<'a> {
    pub types: Channel<'a>,
    /// Whether a channel that is not imported, such as that of smooth terrain, holds a shape.
    pub has_other_channels: bool,
    pub metadata: ChunkMetadata,
}

impl<'a> Chunk<'a> {
    pub fn read(bytes: &'a [u8], edge: i32) -> Result<Self, Flaw> {
        let mut input = Bytes(bytes);
        let version = input.number(1)?;
        if !(2..=4).contains(&version) {
            return Err(format!("has format version {version}, and only 2 to 4 can be imported"));
        }
        input.0 = input.0.strip_suffix(&EPILOGUE).ok_or("lacks its closing mark")?;
        let size = [input.number(2)?, input.number(2)?, input.number(2)?];
        if size != [edge as u64; 3] {
            return Err(format!("has the size {size:?}, where the save's is {edge}"));
        }
        let volume = size.iter().product();
        let types = Channel::read(&mut input, volume)?;
        let mut has_other_channels = false;
        for _ in 1..CHANNELS {
            has_other_channels |= !Channel::read(&mut input, volume)?.is_uniform();
        }
        Ok(Self { types, has_other_channels, metadata: ChunkMetadata::read(input, version, edge)? })
    }
}
