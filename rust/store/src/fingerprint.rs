//! Hashes by which a file knows its generator.

use strata_voxel::{AIR, Column};

use crate::Names;
use crate::codec::Writer;

/// What was hashed, and its hash.
pub type FingerprintPart = (String, u32);

pub fn hash_bytes(bytes: &[u8]) -> u32 {
    crc32fast::hash(bytes)
}

/// The same for the same blocks, whatever their ids and however they are stored.
pub fn hash_column(column: &Column, names: &Names) -> u32 {
    let mut sum = 0u32;
    for y in column.heights() {
        column.section(y).for_each_id(|id, voxels| {
            if id != AIR {
                let mut name = names[id as usize].as_ref().clone();
                name.1.sort();
                let mut out = Writer(y.to_le_bytes().into());
                out.name(&name.into());
                out.0.extend(voxels.0.iter().flat_map(|row| row.to_le_bytes()));
                sum = sum.wrapping_add(hash_bytes(&out.0));
            }
        });
    }
    sum
}
