//! `cargo xtask`: builds, tests, benchmarks and runs Strata. `docs/development.md` is its manual.

mod cache;
mod commands;
mod display;
mod files;
mod gdtoolkit;
mod godot;
mod judge;
mod library;
mod packages;
mod process;
mod project;
mod workspace;

use std::process::ExitCode;

use anyhow::{Result, bail};

use crate::workspace::Workspace;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  build           build the release library into addons/strata/bin
  demo [NAME]     build and run the terrain demo, `earth` or `streaming`; with no display, save a screenshot
  test [FILTER]   run every check, or only the Godot test files whose path contains FILTER
  kills [COUNT]   kill a game that is editing and saving, 200 times by default, and check its save
  audit [SEEDS]   check the rivers of the default world on 100 seeds, or as many as given
  map FILE [SEED] draw a shaded map of the default world as a PNG
  pictures [NAME] retake the manual's views of the default world and of maps
  bench [FILTER]  run the Rust and GDScript benchmarks";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    dispatch(&arguments).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn dispatch(arguments: &[&str]) -> Result<ExitCode> {
    match arguments {
        [] | ["help"] | [.., "--help" | "-h"] => println!("{USAGE}"),
        ["build"] => library::build(&Workspace::locate()?)?,
        ["demo"] => commands::demo::run(&Workspace::locate()?, "demo", &[])?,
        ["demo", name, options @ ..] => commands::demo::run(&Workspace::locate()?, name, options)?,
        ["test", filter @ ..] if filter.len() <= 1 => {
            return Ok(commands::test::run(&Workspace::locate()?, filter.first().copied()));
        }
        ["kills"] => commands::kills::run(&Workspace::locate()?, 200)?,
        ["kills", count] if count.parse::<u32>().is_ok() => {
            commands::kills::run(&Workspace::locate()?, count.parse()?)?
        }
        ["bench", filter @ ..] if filter.len() <= 1 => {
            commands::bench::run(&Workspace::locate()?, filter.first().copied())?;
        }
        ["pictures", filter @ ..] if filter.len() <= 1 => {
            commands::pictures::run(&Workspace::locate()?, filter.first().copied())?;
        }
        [tool @ ("audit" | "map"), arguments @ ..] => {
            let run =
                ["run", "--quiet", "--release", "--package", "strata-landscape", "--example", tool, "--"];
            process::run(workspace::cargo().args(run).args(arguments))?;
        }
        _ => bail!("`{}` is not a command\n\n{USAGE}", arguments.join(" ")),
    }
    Ok(ExitCode::SUCCESS)
}
