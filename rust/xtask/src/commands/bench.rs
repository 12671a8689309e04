//! `cargo xtask bench`

use std::time::Duration;

use anyhow::{Context, Result};

use crate::display::{self, Display};
use crate::godot::{self, Godot};
use crate::judge::Judge;
use crate::project::Project;
use crate::workspace::{Workspace, cargo};
use crate::{library, process};

const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);
const RUST_BENCHMARKS: [(&str, &str); 5] = [
    ("strata-landscape", "landscape"),
    ("strata-maps", "maps"),
    ("strata-world", "mesher"),
    ("strata-world", "generation"),
    ("strata-pages", "bake"),
];

pub fn run(workspace: &Workspace, filter: Option<&str>) -> Result<()> {
    library::build(workspace)?;
    for (package, name) in RUST_BENCHMARKS {
        if filter.is_none_or(|filter| name.contains(filter)) {
            process::run(cargo().args(["bench", "--package", package, "--bench", name]))?;
        }
    }

    let scripts = workspace.scripts_matching("tests/bench/bench_", filter)?;
    let drawn = workspace.scripts_matching("tests/bench/rendering/bench_", filter)?;
    if scripts.is_empty() && drawn.is_empty() {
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
    for script in drawn {
        println!("\n== {script}");
        let mut command = project.command();
        // A desktop has the real GPU.
        let display = (!display::has_desktop()).then(|| Display::open(&godot)).transpose()?;
        display.iter().for_each(|display| display.attach(&mut command));
        command.args(["--script", &format!("res://{script}")]);
        godot::judge_aloud(command, TIME_LIMIT, Judge::default()).into_result().context(script)?;
    }
    Ok(())
}
