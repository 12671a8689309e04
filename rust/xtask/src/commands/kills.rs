//! `cargo xtask kills`

use std::time::Duration;

use anyhow::Result;

use crate::godot::{self, Godot};
use crate::judge::Judge;
use crate::library;
use crate::project::Project;
use crate::workspace::Workspace;

const TIME_PER_KILL: Duration = Duration::from_secs(60);

pub fn run(workspace: &Workspace, kills: u32) -> Result<()> {
    library::build(workspace)?;
    let godot = Godot::find()?;
    let project = Project::demo(workspace, &godot)?;
    project.import()?;
    let mut command = project.headless_script("res://tests/runner.gd");
    command.args(["--", "res://tests/headless/test_save_kills.gd"]).env("STRATA_KILLS", kills.to_string());
    godot::judge_aloud(command, TIME_PER_KILL * kills.max(1), Judge::for_tests()).into_result()
}
