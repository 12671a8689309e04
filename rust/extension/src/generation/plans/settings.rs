//! The properties that planned passes have in common.

use godot::prelude::*;
use strata_landscape::Roles;
use strata_worldgen::plans::PlanGrid;

use crate::collections::{States, elements};
use crate::convert::saturated;
use crate::errors::Fallible;
use crate::generation::native::{block_variant, read_block};

pub fn grid(name: &GString, spacing: i64, radius: i64, chance: f32) -> PlanGrid {
    PlanGrid { name: name.to_string(), spacing: saturated(spacing), radius: saturated(radius), chance }
}

pub fn roles_dictionary(roles: &Roles) -> States {
    let entries = roles.iter().map(|(role, blocks)| {
        let blocks: VarArray = blocks.iter().map(block_variant).collect();
        (role.to_variant(), if blocks.len() == 1 { blocks.at(0) } else { blocks.to_variant() })
    });
    States(entries.collect::<VarDictionary>().upcast_any_dictionary())
}

pub fn read_roles(dictionary: &States) -> Fallible<Roles> {
    let read = |(role, value): (Variant, Variant)| {
        let (setting, choices) = (format!("blocks[\"{role}\"]"), elements(&value).unwrap_or(vec![value]));
        Ok((
            role.to_string(),
            choices.iter().map(|block| read_block(&setting, block)).collect::<Fallible<_>>()?,
        ))
    };
    dictionary.0.iter_shared().map(read).collect()
}
