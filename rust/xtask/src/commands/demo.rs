//! `cargo xtask demo`

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::display::{self, Display};
use crate::godot::variants::FORWARD_PLUS;
use crate::godot::{self, Godot};
use crate::judge::Judge;
use crate::project::Project;
use crate::workspace::{DEMO_PROJECT, Workspace};
use crate::{library, process};

const SCREENSHOT_TIME_LIMIT: Duration = Duration::from_secs(1800);

/// `name` is a folder of the demo project that holds a scene of the same name. It is given the `options`.
pub fn run(workspace: &Workspace, name: &str, options: &[&str]) -> Result<()> {
    let scene = format!("{name}/{name}.tscn");
    ensure!(workspace.root.join(DEMO_PROJECT).join(&scene).is_file(), "there is no demo named `{name}`");
    let godot = Godot::find()?;
    library::build(workspace)?;
    let project = Project::demo(workspace, &godot)?;
    project.import()?;
    if display::has_desktop() {
        process::run(project.command().arg(scene).arg("--").args(options))
    } else {
        println!("There is no display, so the demo is rendered in software and saved as a picture.");
        take_screenshot(&project, &scene, options, &workspace.target_dir.join(format!("{name}.png")))
    }
}

fn take_screenshot(project: &Project, scene: &str, options: &[&str], picture: &Path) -> Result<()> {
    if picture.exists() {
        fs::remove_file(picture)?;
    }
    let mut request = OsString::from("--screenshot=");
    request.push(picture);

    let display = Display::open(project.godot)?;
    let mut command = project.command();
    display.attach(&mut command);
    FORWARD_PLUS.select(&mut command);
    command.arg(scene).arg("--").arg(request).args(options);
    let judge = Judge::default().requiring(FORWARD_PLUS.evidence);
    godot::judge_aloud(command, SCREENSHOT_TIME_LIMIT, judge).into_result()?;

    ensure!(picture.is_file(), "the demo ended without saving {}", picture.display());
    println!("Screenshot saved to {}", picture.display());
    Ok(())
}
