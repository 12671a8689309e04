//! `cargo xtask pictures`

use std::time::Duration;

use anyhow::Result;

use crate::display::Display;
use crate::godot::variants::FORWARD_PLUS;
use crate::godot::{self, Godot};
use crate::judge::Judge;
use crate::library;
use crate::project::Project;
use crate::workspace::Workspace;

const TIME_LIMIT: Duration = Duration::from_secs(1800);

pub fn run(workspace: &Workspace, filter: Option<&str>) -> Result<()> {
    let godot = Godot::find()?;
    library::build(workspace)?;
    let project = Project::demo(workspace, &godot)?;
    project.import()?;
    let (display, mut command) = (Display::open(&godot)?, project.command());
    display.attach(&mut command);
    FORWARD_PLUS.select(&mut command);
    command.args(["--resolution", "1600x900", "--script", "res://tests/pictures/take_pictures.gd", "--"]);
    command.arg(workspace.root.join("docs/images")).args(filter);
    godot::judge_aloud(command, TIME_LIMIT, Judge::default()).into_result()
}
