//! Materials in a file's attachment, laid out as `docs/baking-meshes.md` says.

mod link;
mod reader;
mod writer;

use godot::classes::ClassDb;
use godot::prelude::*;

pub use reader::{links, read};
pub use writer::write;

const MAGIC: [u8; 4] = *b"MTL1";
/// Stops at containers that hold themselves.
const MAX_DEPTH: usize = 32;
/// Tags of the dictionaries that stand for values which `var_to_bytes` cannot hold as they are.
const LINKED: &str = "linked";
const EMBEDDED: &str = "embedded";
const ENTRIES: &str = "entries";

/// Only what makes up a look is stored or created, which rules out scripts and scenes.
fn is_part_of_a_look(class: &GString) -> bool {
    const BASES: [&str; 8] =
        ["Material", "Texture", "Image", "Shader", "ShaderInclude", "Noise", "Gradient", "Curve"];
    let (classes, class) = (ClassDb::singleton(), StringName::from(class));
    classes.class_exists(&class) && BASES.iter().any(|&base| classes.is_parent_class(&class, base))
}
