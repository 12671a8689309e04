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
use crate::workspace::Workspace;
use crate::{library, process};

const SCREENSHOT_TIME_LIMIT: Duration = Duration::from_secs(600);

pub fn run(workspace: &Workspace) -> Result<()> {
    let godot = Godot::find()?;
    library::build(workspace)?;
    let project = Project::demo(workspace, &godot)?;
    project.import()?;
    if display::has_desktop() {
        process::run(&mut project.command())
    } else {
        println!("There is no display, so the demo is rendered in software and saved as a picture.");
        take_screenshot(&project, &workspace.target_dir.join("demo.png"))
    }
}

fn take_screenshot(project: &Project, picture: &Path) -> Result<()> {
    if picture.exists() {
        fs::remove_file(picture)?;
    }
    let mut request = OsString::from("--screenshot=");
    request.push(picture);

    let display = Display::open(project.godot)?;
    let mut command = project.command();
    display.attach(&mut command);
    FORWARD_PLUS.select(&mut command);
    command.arg("--").arg(request);
    let judge = Judge::default().requiring(FORWARD_PLUS.evidence);
    godot::judge_aloud(command, SCREENSHOT_TIME_LIMIT, judge).into_result()?;

    ensure!(picture.is_file(), "the demo ended without saving {}", picture.display());
    println!("Screenshot saved to {}", picture.display());
    Ok(())
}
