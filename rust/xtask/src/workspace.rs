//! The checkout: where its parts are, and how to call cargo in it.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;
use walkdir::{DirEntry, WalkDir};

use crate::process;
use crate::project::LINKED_FOLDERS;

pub const DEMO_PROJECT: &str = "godot_project";
pub const ADDON: &str = "addons/strata";

pub struct Workspace {
    pub root: PathBuf,
    pub target_dir: PathBuf,
}

impl Workspace {
    /// Asks cargo, since a path compiled in would be wrong when checkouts share a target folder.
    pub fn locate() -> Result<Self> {
        let json = process::stdout(cargo().args(["metadata", "--no-deps", "--format-version=1"]))?;
        let metadata: Value = serde_json::from_str(&json)?;
        let path = |key: &str| {
            metadata[key].as_str().map(PathBuf::from).with_context(|| format!("cargo reports no {key}"))
        };
        Ok(Self { root: path("workspace_root")?, target_dir: path("target_directory")? })
    }

    /// Every GDScript source file, once each, sorted, relative to the root and with `/` as separator.
    pub fn gdscript_files(&self) -> Result<Vec<String>> {
        let mut scripts = Vec::new();
        let walk = WalkDir::new(&self.root).min_depth(1).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(|entry| self.is_source(entry)) {
            let entry = entry?;
            if entry.path().extension().is_some_and(|extension| extension == "gd") {
                scripts.push(with_slashes(entry.path().strip_prefix(&self.root)?));
            }
        }
        Ok(scripts)
    }

    /// The scripts whose path starts with `prefix` and contains `filter`.
    pub fn scripts_matching(&self, prefix: &str, filter: Option<&str>) -> Result<Vec<String>> {
        let mut scripts = self.gdscript_files()?;
        scripts.retain(|path| path.starts_with(prefix) && filter.is_none_or(|filter| path.contains(filter)));
        Ok(scripts)
    }

    fn is_source(&self, entry: &DirEntry) -> bool {
        let path = entry.path();
        let is_hidden = entry.file_name().to_string_lossy().starts_with('.');
        let is_build_output = path == self.target_dir || path == self.root.join("target");
        let is_link = LINKED_FOLDERS.iter().any(|name| path == self.root.join(DEMO_PROJECT).join(name));
        !(is_hidden || is_build_output || is_link)
    }
}

pub fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    // `cargo run` describes this crate in the environment. Some build scripts watch those variables,
    // and would run again each time one switches between xtask and plain cargo.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(&name);
        }
    }
    command
}

fn with_slashes(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files;

    #[test]
    fn scripts_are_listed_once_and_can_be_filtered() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let workspace = Workspace { root: folder.path().into(), target_dir: folder.path().join("out") };
        for path in [
            "godot_project/.godot/cached.gd",
            "godot_project/demo/demo.gd",
            "godot_project/tests/headless/test_edits.gd",
            "out/leftover.gd",
            "tests/headless/test_edits.gd",
            "tests/headless/test_edits.gd.uid",
            "tests/headless/test_passes.gd",
        ] {
            files::write(&workspace.root.join(path), "")?;
        }
        assert_eq!(
            workspace.gdscript_files()?,
            ["godot_project/demo/demo.gd", "tests/headless/test_edits.gd", "tests/headless/test_passes.gd"]
        );
        assert_eq!(workspace.scripts_matching("tests/", Some("pass"))?, ["tests/headless/test_passes.gd"]);
        Ok(())
    }
}
