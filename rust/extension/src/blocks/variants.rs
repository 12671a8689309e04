//! Copies of a block type whose properties differ in some of its states.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use strata_voxel::{BlockType, UNWRITTEN};

use super::VoxelBlockType;
use crate::collections::States;
use crate::errors::{Fallible, in_range};

const MAX_VARIANTS: usize = 256;
/// These make the type what it is.
const FIXED: [&str; 3] = ["name", "states", "variants"];

struct Rule {
    /// The index of a state, and of the value that it must have.
    conditions: Vec<(usize, usize)>,
    changes: AnyDictionary,
}

impl VoxelBlockType {
    /// The copies, and which of them each combination of states uses, in the form of [`BlockType::variant_of`].
    /// `block` gives the states.
    pub(super) fn variants_for(&self, block: &BlockType) -> Fallible<(Vec<Gd<Self>>, Vec<u16>)> {
        // The table refuses a type with too many ids.
        if self.variants.0.is_empty() || block.id_count() >= UNWRITTEN.into() {
            return Ok(Default::default());
        }
        in_range("the number of variants", self.variants.0.len(), 0, MAX_VARIANTS)?;
        let rules =
            self.variants.0.iter_shared().map(|(key, changes)| Rule::new(&key.to_string(), &changes, block));
        let mut rules: Vec<_> = rules.collect::<Fallible<_>>()?;
        // The more exact rule wins, whatever order the dictionary was saved in.
        rules.sort_by(|a, b| (a.conditions.len(), &a.conditions).cmp(&(b.conditions.len(), &b.conditions)));

        let (mut copies, mut variant_of) = (Vec::new(), Vec::new());
        let mut known = FxHashMap::from_iter([(Vec::new(), 0)]);
        for combination in 0..block.id_count() {
            let choices: Vec<_> = block.choices(combination).map(|(_, choice)| choice).collect();
            let applies = |&index: &usize| {
                rules[index].conditions.iter().all(|&(state, value)| choices[state] == value)
            };
            let applying: Vec<_> = (0..rules.len()).filter(applies).collect();
            if !known.contains_key(&applying) {
                copies.push(self.changed_by(applying.iter().map(|&index| &rules[index]))?);
                known.insert(
                    applying.clone(),
                    in_range("the number of variants", copies.len(), 0, MAX_VARIANTS)? as u16,
                );
            }
            variant_of.push(known[&applying]);
        }
        Ok((copies, variant_of))
    }

    fn changed_by<'a>(&self, rules: impl Iterator<Item = &'a Rule>) -> Fallible<Gd<Self>> {
        let mut copy = self.to_gd().duplicate_resource();
        let properties = copy.get_property_list();
        for (name, value) in rules.flat_map(|rule| rule.changes.iter_shared()) {
            let name = name.to_string();
            let property = properties.iter_shared().find(|known| known.at("name").to_string() == name);
            let property = property.filter(|_| !FIXED.contains(&name.as_str()));
            let property =
                property.ok_or_else(|| format!("'{name}' is no property that a variant can change"))?;
            if !fits(&value, &property) {
                return Err(format!(
                    "a variant gives '{name}' the value {value}, which is of the wrong type"
                )
                .into());
            }
            copy.set(&name, &value);
        }
        Ok(copy)
    }
}

/// Those that a variant's changes name, so that the type can pass their changes on.
pub(super) fn resources_in(variants: &States) -> Vec<Gd<Resource>> {
    let changes = variants.0.iter_shared().filter_map(|(_, changes)| changes.try_to::<AnyDictionary>().ok());
    changes
        .flat_map(|changes| {
            changes.iter_shared().filter_map(|(_, value)| value.try_to().ok()).collect::<Vec<_>>()
        })
        .collect()
}

/// `property` is an entry of a property list.
fn fits(value: &Variant, property: &VarDictionary) -> bool {
    match (VariantType::from_ord(property.at("type").to()), value.get_type()) {
        (VariantType::OBJECT, VariantType::OBJECT) => value
            .try_to::<Gd<Object>>()
            .is_ok_and(|object| object.is_class(&property.at("class_name").to_string())),
        (VariantType::OBJECT, VariantType::NIL)
        | (VariantType::FLOAT, VariantType::INT)
        | (VariantType::STRING, VariantType::STRING_NAME)
        | (VariantType::PACKED_STRING_ARRAY, VariantType::ARRAY) => true,
        (wanted, given) => wanted == given,
    }
}

impl Rule {
    fn new(key: &str, changes: &Variant, block: &BlockType) -> Fallible<Self> {
        let condition = |text: &str| {
            let (name, value) = text.split_once('=')?;
            let state = block.states.iter().position(|state| state.name == name.trim())?;
            Some((state, block.states[state].values.iter().position(|known| known == value.trim())?))
        };
        let conditions = key.split(',').map(condition).collect::<Option<_>>();
        Ok(Self {
            conditions: conditions.ok_or_else(|| {
                format!("the variant '{key}' must name its states, as in 'lit=true, half=top'")
            })?,
            changes: changes
                .try_to()
                .map_err(|_| format!("the variant '{key}' needs a dictionary of properties"))?,
        })
    }
}
