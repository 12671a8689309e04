//! Checks what users set.

use std::fmt::Display;

use strata_voxel::{BlockId, BlockTable};

/// Names the setting and says what is wrong with it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SettingError(pub String);

impl SettingError {
    /// Says which part of a larger whole the setting belongs to.
    pub fn of(self, owner: impl Display) -> Self {
        Self(format!("{owner}: {}", self.0))
    }
}

/// Refuses NaN too.
pub fn within<T: PartialOrd + Display + Copy>(
    name: &str,
    value: T,
    low: T,
    high: T,
) -> Result<T, SettingError> {
    let is_within = (low..=high).contains(&value);
    is_within
        .then_some(value)
        .ok_or_else(|| SettingError(format!("{name} must be {low} to {high}, not {value}")))
}

/// A block as a setting gives it, before there is a library to look it up in.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Block {
    #[default]
    Unset,
    Id(i64),
    Name(String),
}

impl From<&str> for Block {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl Block {
    pub fn optional(&self, blocks: &BlockTable, setting: &str) -> Result<Option<BlockId>, SettingError> {
        let id = match self {
            Self::Unset => return Ok(None),
            Self::Id(id) => blocks.check_id(*id),
            Self::Name(name) => blocks.id(name, &[]),
        };
        id.map(Some).map_err(|error| SettingError(error.to_string()).of(setting))
    }

    pub fn required(&self, blocks: &BlockTable, setting: &str) -> Result<BlockId, SettingError> {
        self.optional(blocks, setting)?.ok_or_else(|| SettingError(format!("{setting} is not set")))
    }
}

/// The block in another state, or as it is if its type has no such state.
pub fn in_state(blocks: &BlockTable, id: BlockId, state: &str, value: &str) -> BlockId {
    blocks.id(&blocks.type_of(id).name, &[(state.into(), value.into())]).unwrap_or(id)
}
