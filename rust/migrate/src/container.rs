//! The compression around a chunk.

use std::borrow::Cow;

use ruzstd::decoding::FrameDecoder;

use crate::bytes::{Bytes, Flaw};

/// Compressed or not.
pub(crate) const MAX_CHUNK_BYTES: u64 = 32 << 20;

enum Codec {
    Plain,
    Lz4,
    Zstandard,
}

pub(crate) struct Container {
    codec: Codec,
    stored: Vec<u8>,
    /// Once it is unpacked.
    length: usize,
}

pub(crate) fn check_length(length: u64) -> Result<usize, Flaw> {
    if length > MAX_CHUNK_BYTES {
        return Err(format!("has {length} bytes, and the limit is {} MiB", MAX_CHUNK_BYTES >> 20));
    }
    Ok(length as usize)
}

impl Container {
    pub fn new(stored: Vec<u8>) -> Result<Self, Flaw> {
        let mut input = Bytes(&stored);
        let (codec, length) = match input.number(1)? {
            0 => (Codec::Plain, input.0.len() as u64),
            1 => (Codec::Lz4, (input.number(4)? as u32).swap_bytes().into()),
            2 => (Codec::Lz4, input.number(4)?),
            3 => (Codec::Zstandard, input.number(4)?),
            other => return Err(format!("has the unknown compression {other}")),
        };
        Ok(Self { codec, length: check_length(length)?, stored })
    }

    /// The memory that it takes, packed and unpacked.
    pub fn bytes(&self) -> usize {
        self.stored.len() + self.length
    }

    pub fn unpack(&self) -> Result<Cow<'_, [u8]>, Flaw> {
        let decompress: fn(&[u8], &mut [u8]) -> Option<usize> = match self.codec {
            Codec::Plain => return Ok(self.stored[1..].into()),
            Codec::Lz4 => |packed, out| lz4_flex::block::decompress_into(packed, out).ok(),
            Codec::Zstandard => |packed, out| FrameDecoder::new().decode_all(packed, out).ok(),
        };
        let mut unpacked = vec![0; self.length];
        if decompress(&self.stored[5..], &mut unpacked) != Some(self.length) {
            return Err("does not decompress".into());
        }
        Ok(unpacked.into())
    }
}
