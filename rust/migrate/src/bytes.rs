//! Reads little-endian numbers off the front of a slice.

/// Why a chunk cannot be read. It completes a sentence that starts with the chunk.
pub(crate) type Flaw = String;

pub(crate) struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, length: u64) -> Result<&'a [u8], Flaw> {
        let taken = usize::try_from(length).ok().and_then(|length| self.0.split_off(..length));
        taken.ok_or_else(|| "is cut short".into())
    }

    /// An unsigned number of up to 8 bytes.
    pub fn number(&mut self, width: u64) -> Result<u64, Flaw> {
        self.take(width).map(little_endian)
    }
}

#[inline]
pub(crate) fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}
