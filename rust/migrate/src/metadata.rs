//! The values that a chunk attaches to its voxels.

use glam::IVec3;
use strata_voxel::Metadata;

use crate::bytes::{Bytes, Flaw};
use crate::variant::{self, Value};

#[derive(Default)]
pub(crate) struct ChunkMetadata {
    /// By position within the chunk.
    pub values: Vec<(IVec3, Metadata)>,
    /// Whether the chunk has more, which cannot be carried.
    pub is_partial: bool,
}

impl ChunkMetadata {
    /// `input` is what lies between the channels and the epilogue.
    pub fn read(mut input: Bytes, version: u64, edge: i32) -> Result<Self, Flaw> {
        let mut metadata = Self::default();
        if input.0.is_empty() {
            return Ok(metadata);
        } else if input.number(4)? != input.0.len() as u64 {
            return Err("has metadata of the wrong length".into());
        } else if version < 4 {
            // These hold variants of engines before Godot 4.0, whose types have other numbers.
            return Ok(Self { is_partial: true, ..metadata });
        }
        // The first item belongs to the chunk as a whole.
        let mut voxel = None;
        loop {
            match (read_item(&mut input)?, voxel) {
                (Value::Nil, _) => {}
                (Value::Plain(value), Some(voxel)) => metadata.values.push((voxel, value)),
                (Value::Unmeasurable, _) => return Ok(Self { is_partial: true, ..metadata }),
                _ => metadata.is_partial = true,
            }
            if input.0.is_empty() {
                return Ok(metadata);
            }
            let at = [input.number(2)?, input.number(2)?, input.number(2)?];
            voxel = Some(IVec3::from_array(at.map(|along| along as i32)));
            // Voxel Tools saves such values, though no voxel can reach them.
            voxel = voxel.filter(|voxel| voxel.max_element() < edge);
        }
    }
}

fn read_item(input: &mut Bytes) -> Result<Value, Flaw> {
    match input.number(1)? {
        0 => Ok(Value::Nil),
        1 => Ok(Value::Plain(variant::of_integer(input.number(8)?))),
        32 => variant::read(input),
        // A type of the game's own C++ code.
        33.. => Ok(Value::Unmeasurable),
        other => Err(format!("has metadata of the unknown type {other}")),
    }
}
