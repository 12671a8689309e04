//! Blocks that a script chooses by id or by name.

use godot::prelude::*;
use strata_voxel::BlockId;

use super::target::Locked;
use crate::collections::elements;
use crate::errors::Fallible;

pub enum Choice {
    /// Just that block.
    Id(i64),
    /// The type in any state.
    Name(String),
}

impl Choice {
    pub fn of(value: &Variant) -> Fallible<Self> {
        match value.get_type() {
            VariantType::INT => Ok(Self::Id(value.to())),
            VariantType::STRING | VariantType::STRING_NAME => Ok(Self::Name(value.to_string())),
            _ => Err(format!("a block is an id or a name, not {value}").into()),
        }
    }

    /// From one block, or from an array of them, packed or not.
    pub fn list(value: &Variant) -> Fallible<Vec<Self>> {
        Self::of(value)
            .map(|one| vec![one])
            .or_else(|error| elements(value).ok_or(error)?.iter().map(Self::of).collect())
    }

    /// The default state comes first.
    pub fn ids(&self, locked: &Locked) -> Fallible<std::ops::Range<BlockId>> {
        let (first, count) = match self {
            Self::Id(id) => (locked.check_id(*id)?, 1),
            Self::Name(name) => {
                let blocks = locked.library()?;
                let first = blocks.id(name, &[])?;
                (first, blocks.type_of(first).id_count() as BlockId)
            }
        };
        Ok(first..first + count)
    }

    /// Sorted, and each once.
    pub fn all_ids(choices: &[Self], locked: &Locked) -> Fallible<Vec<BlockId>> {
        let mut ids = Vec::new();
        for choice in choices {
            ids.extend(choice.ids(locked)?);
        }
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }
}
