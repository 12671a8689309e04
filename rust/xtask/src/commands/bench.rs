//! `cargo xtask bench`

use std::time::Duration;

use anyhow::{Context, Result};

use crate::godot::{self, Godot};
use crate::judge::Judge;
use crate::project::Project;
use crate::workspace::{Workspace, cargo};
use crate::{library, process};

const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);

pub fn run(workspace: &Workspace, filter: Option<&str>) -> Result<()> {
    library::build(workspace)?;
    process::run(cargo().args(["bench", "--package", "strata-world", "--"]).args(filter))?;

    let scripts = workspace.scripts_matching("tests/bench/bench_", filter)?;
    if scripts.is_empty() {
        println!("No GDScript benchmark to run.");
        return Ok(());
    }
    let godot = Godot::find()?;
    let project = Project::demo(workspace, &godot)?;
    project.import()?;
    for script in scripts {
        println!("\n== {script}");
        let command = project.headless_script(format!("res://{script}"));
        godot::judge_aloud(command, TIME_LIMIT, Judge::default()).into_result().context(script)?;
    }
    Ok(())
}
