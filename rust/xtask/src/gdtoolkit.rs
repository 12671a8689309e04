//! gdlint and gdformat, at one version so that everyone formats alike.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{cache, packages, process};

const VERSION: &str = "4.5.0";

/// A command for `gdlint` or `gdformat`: the one on `PATH` if its version is right, else a private one.
pub fn command(tool: &str) -> Result<Command> {
    let version = process::probe(Command::new(tool).arg("--version"));
    if version.is_some_and(|version| version.split_whitespace().last() == Some(VERSION)) {
        return Ok(Command::new(tool));
    }
    let environment = cache::path(&format!("gdtoolkit-{VERSION}"))?;
    cache::ensure(&environment, || install(&environment))?;
    Ok(Command::new(program_in(&environment, tool)))
}

fn install(environment: &Path) -> Result<()> {
    if find_python().is_none() {
        packages::install(&["python3-venv"])?;
    }
    let python = find_python().context("gdtoolkit needs Python 3 with its venv module on PATH")?;
    eprintln!("Installing gdtoolkit {VERSION} into {}", environment.display());
    process::run(Command::new(python).args(["-m", "venv"]).arg(environment))?;
    process::run(
        Command::new(program_in(environment, "python"))
            .args(["-m", "pip", "install", "--quiet", "--no-input", "--disable-pip-version-check"])
            .arg(format!("gdtoolkit=={VERSION}")),
    )
}

fn find_python() -> Option<&'static str> {
    // Debian's Python comes without ensurepip, which venv needs.
    ["python3", "python", "py"]
        .into_iter()
        .find(|python| process::probe(Command::new(python).args(["-c", "import ensurepip, venv"])).is_some())
}

fn program_in(environment: &Path, name: &str) -> PathBuf {
    let folder = if cfg!(windows) { "Scripts" } else { "bin" };
    environment.join(folder).join(name).with_extension(std::env::consts::EXE_EXTENSION)
}
