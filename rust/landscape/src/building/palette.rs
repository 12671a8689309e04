//! The blocks that a structure is made of, by their role in it.

use strata_voxel::{BlockId, BlockTable};

use crate::{Block, SettingError};

/// Each role with the blocks that may fill it.
pub type Roles = Vec<(String, Vec<Block>)>;

pub struct Palette(Vec<(&'static str, Vec<BlockId>)>);

impl Palette {
    /// `defaults` gives each role's names with spaces between them.
    pub fn roles(defaults: &[(&str, &str)]) -> Roles {
        defaults
            .iter()
            .map(|(role, names)| (role.to_string(), names.split(' ').map(Block::from).collect()))
            .collect()
    }

    /// A role that `chosen` leaves out takes its default.
    pub fn new(
        defaults: &[(&'static str, &str)],
        chosen: &Roles,
        blocks: &BlockTable,
    ) -> Result<Self, SettingError> {
        let known: Vec<_> = defaults.iter().map(|(role, _)| *role).collect();
        if let Some((role, _)) = chosen.iter().find(|(role, _)| !known.contains(&role.as_str())) {
            return Err(SettingError(format!(
                "blocks has no role '{role}'; its roles are {}",
                known.join(", ")
            )));
        }
        let resolve = |(role, (_, default)): (&'static str, (String, Vec<Block>))| {
            let choices =
                chosen.iter().find(|(name, _)| name == role).map_or(&default, |(_, choices)| choices);
            let setting = format!("blocks[\"{role}\"]");
            if choices.is_empty() {
                return Err(SettingError(format!("{setting} is empty")));
            }
            Ok((
                role,
                choices.iter().map(|block| block.required(blocks, &setting)).collect::<Result<_, _>>()?,
            ))
        };
        known.into_iter().zip(Self::roles(defaults)).map(resolve).collect::<Result<_, _>>().map(Self)
    }

    /// # Panics
    /// If there is no such role.
    pub fn all(&self, role: &str) -> &[BlockId] {
        &self.0.iter().find(|(known, _)| *known == role).expect("the defaults list every role").1
    }

    /// One `choice` picks blocks that belong together from roles that list equally many.
    pub fn pick(&self, role: &str, choice: u32) -> BlockId {
        let all = self.all(role);
        all[choice as usize % all.len()]
    }

    pub fn first(&self, role: &str) -> BlockId {
        self.pick(role, 0)
    }
}
