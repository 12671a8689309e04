//! Godot projects that hold the addon: the demo project, and empty ones as a user would make.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fs, io};

use anyhow::{Context, Result, ensure};

use crate::godot::{self, Godot};
use crate::judge::Judge;
use crate::workspace::{ADDON, DEMO_PROJECT, Workspace};
use crate::{files, library};

/// Godot sees only its project folder, so these appear there as links or copies.
pub const LINKED_FOLDERS: [&str; 2] = ["addons", "tests"];

const COPY_MARKER: &str = ".copied-by-xtask";
const IMPORT_TIME_LIMIT: Duration = Duration::from_secs(300);

pub struct Project<'a> {
    pub godot: &'a Godot,
    pub folder: PathBuf,
}

impl<'a> Project<'a> {
    /// The demo project, with the addon and the tests in it.
    pub fn demo(workspace: &Workspace, godot: &'a Godot) -> Result<Self> {
        let folder = workspace.root.join(DEMO_PROJECT);
        for name in LINKED_FOLDERS {
            link_or_copy(&Path::new("..").join(name), &folder.join(name))?;
        }
        Ok(Self { godot, folder })
    }

    /// A new project in `folder`, with default settings and nothing but a copy of the addon.
    pub fn with_only_the_addon(workspace: &Workspace, godot: &'a Godot, folder: PathBuf) -> Result<Self> {
        files::write(&folder.join("project.godot"), "config_version=5\n")?;
        files::mirror(&workspace.root.join(ADDON), &folder.join(ADDON))?;
        Ok(Self { godot, folder })
    }

    /// Does what opening the editor does: registers the extension and class names, and imports assets.
    pub fn import(&self) -> Result<()> {
        // Godot can crash at exit when it discovers an extension in the middle of a headless import.
        let extension_list = self.folder.join(".godot/extension_list.cfg");
        let entry = format!("res://{ADDON}/{}", library::MANIFEST);
        if !fs::read_to_string(&extension_list).is_ok_and(|list| list.contains(&entry)) {
            files::write(&extension_list, entry + "\n")?;
        }
        let mut command = self.command();
        command.args(["--headless", "--import"]);
        godot::judge_quietly(command, IMPORT_TIME_LIMIT, Judge::default())
            .into_result()
            .context("Godot could not import the project cleanly")
    }

    pub fn command(&self) -> Command {
        let mut command = self.godot.command();
        command.arg("--path").arg(&self.folder);
        command
    }

    pub fn headless_script(&self, script: impl AsRef<Path>) -> Command {
        let mut command = self.command();
        command.args(["--headless", "--script"]).arg(script.as_ref());
        command
    }
}

/// `target` is relative to the folder of `link`, so that the checkout can be moved.
fn link_or_copy(target: &Path, link: &Path) -> Result<()> {
    if link.is_symlink() {
        if fs::read_link(link)? == target {
            return Ok(());
        }
        // Unlike `remove_file`, this also removes a Windows link to a folder. It follows no link.
        fs::remove_dir_all(link)?;
    }
    if link.exists() || symlink_folder(target, link).is_err() {
        refresh_copy(&link.with_file_name("").join(target), link)?;
    }
    Ok(())
}

fn refresh_copy(source: &Path, copy: &Path) -> Result<()> {
    let marker = copy.join(COPY_MARKER);
    ensure!(!copy.exists() || marker.exists(), "{} is in the way: move it elsewhere", copy.display());
    let mirrored = files::mirror(source, copy);
    files::write(&marker, "")?;
    mirrored
}

#[cfg(unix)]
fn symlink_folder(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(windows)]
fn symlink_folder(target: &Path, link: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_dir(target, link)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_and_copies_both_follow_their_source() -> Result<()> {
        let root = tempfile::tempdir()?;
        let (source, target) = (root.path().join("tests"), Path::new("..").join("tests"));
        let (link, copy) = (root.path().join("project/link"), root.path().join("project/copy"));
        files::write(&source.join("test.gd"), "old")?;
        refresh_copy(&source, &copy)?;
        link_or_copy(&target, &link)?;

        files::write(&source.join("test.gd"), "new")?;
        for folder in [link, copy] {
            link_or_copy(&target, &folder)?;
            assert_eq!(fs::read_to_string(folder.join("test.gd"))?, "new");
        }
        Ok(())
    }

    #[test]
    fn a_folder_that_someone_else_made_is_left_alone() -> Result<()> {
        let root = tempfile::tempdir()?;
        let precious = root.path().join("project/addons/other/plugin.gd");
        files::write(&root.path().join("addons/strata/a.gd"), "")?;
        files::write(&precious, "")?;
        let error = link_or_copy(Path::new("../addons"), &root.path().join("project/addons")).unwrap_err();
        assert!(error.to_string().contains("in the way"));
        assert!(precious.exists());
        Ok(())
    }
}
