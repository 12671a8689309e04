//! The renderers and physics engines that Strata supports, and how to make Godot use each.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::files;

pub struct Renderer {
    pub name: &'static str,
    /// Part of the banner that Godot prints when this renderer starts.
    pub evidence: &'static str,
}

pub const FORWARD_PLUS: Renderer = Renderer { name: "forward_plus", evidence: " - Forward+ - " };

pub const RENDERERS: [Renderer; 3] = [
    FORWARD_PLUS,
    Renderer { name: "mobile", evidence: " - Forward Mobile - " },
    Renderer { name: "gl_compatibility", evidence: " - Compatibility - " },
];

impl Renderer {
    pub fn select(&self, godot: &mut Command) {
        godot.args(["--rendering-method", self.name]);
    }
}

pub struct PhysicsEngine {
    pub name: &'static str,
    /// Part of the line that `tests/runner.gd` prints when this engine runs.
    pub evidence: &'static str,
    feature_tag: &'static str,
}

pub const PHYSICS_ENGINES: [PhysicsEngine; 2] = [
    PhysicsEngine { name: "GodotPhysics3D", evidence: "Physics: GodotPhysics", feature_tag: "godot_physics" },
    PhysicsEngine { name: "Jolt Physics", evidence: "Physics: JoltPhysics", feature_tag: "jolt_physics" },
];

const OVERRIDE_HEADER: &str = "; Written by cargo xtask. It has no effect without these feature tags.";

impl PhysicsEngine {
    /// Godot has no command-line switch for this, so `override.cfg` ties each engine to a feature tag
    /// and the environment sets the tag. The file is the same for every engine and inert on its own,
    /// so neither a killed run nor a concurrent one can change what another process uses.
    pub fn select(&self, godot: &mut Command, project: &Path) -> Result<()> {
        let path = project.join("override.cfg");
        let is_foreign = fs::read_to_string(&path).is_ok_and(|text| !text.starts_with(OVERRIDE_HEADER));
        ensure!(!is_foreign, "the physics tests need {}: move yours elsewhere", path.display());
        let settings = PHYSICS_ENGINES
            .map(|engine| format!("3d/physics_engine.{}=\"{}\"\n", engine.feature_tag, engine.name));
        files::write(&path, format!("{OVERRIDE_HEADER}\n\n[physics]\n\n{}", settings.concat()))?;
        godot.env("GODOT_EDITOR_CUSTOM_FEATURES", self.feature_tag);
        Ok(())
    }
}
