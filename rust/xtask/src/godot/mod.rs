//! Finding Godot and running it.

mod debian;
mod release;
mod run;
pub mod variants;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

pub use self::run::{judge_aloud, judge_quietly, judge_with_log};
use crate::process;

const MINIMUM_VERSION: (u32, u32) = (4, 6);
const NAMES_ON_PATH: [&str; 3] = ["godot", "godot4", "Godot"];

pub struct Godot {
    program: PathBuf,
    brings_drivers: bool,
}

impl Godot {
    /// Takes `$GODOT`, else a recent enough Godot on `PATH`, else installs one into the cache.
    pub fn find() -> Result<Self> {
        let godot = if let Some(name) = env::var_os("GODOT").filter(|name| !name.is_empty()) {
            which::which(&name)
                .context("there is no such program")
                .and_then(|program| Self::checked(program, false))
                .with_context(|| format!("GODOT is set to {}", name.display()))?
        } else if let Some(godot) = Self::on_path() {
            godot
        } else {
            Self::cached().context("cannot get Godot; to use your own, set GODOT to its path")?
        };
        println!("Using {}", godot.program.display());
        Ok(godot)
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.env("GODOT_SILENCE_ROOT_WARNING", "1");
        command
    }

    /// Whether it has its own graphics libraries, so that the system needs none.
    pub fn brings_drivers(&self) -> bool {
        self.brings_drivers
    }

    fn on_path() -> Option<Self> {
        let mut candidates =
            NAMES_ON_PATH.into_iter().filter_map(|name| which::which_all(name).ok()).flatten();
        candidates.find_map(|program| Self::checked(program, false).ok())
    }

    fn cached() -> Result<Self> {
        match debian::host_codename() {
            Some(codename) => Self::checked(debian::ensure_installed(&codename)?, true),
            None => Self::checked(release::ensure_installed()?, false),
        }
    }

    fn checked(program: PathBuf, brings_drivers: bool) -> Result<Self> {
        let (major, minor) = ask_version(&program)?;
        let (needed_major, needed_minor) = MINIMUM_VERSION;
        ensure!(
            (major, minor) >= MINIMUM_VERSION,
            "that is Godot {major}.{minor}, and Strata needs {needed_major}.{needed_minor} or later"
        );
        Ok(Self { program, brings_drivers })
    }
}

fn ask_version(program: &Path) -> Result<(u32, u32)> {
    let mut command = Command::new(program);
    command.arg("--version");
    let mut answer = Vec::new();
    // The exit code says nothing: Godot 3 prints its version and fails.
    process::watch(command, Duration::from_secs(60), |line| {
        answer.push(line.to_owned());
        Ok(())
    })?;
    answer.iter().find_map(|line| parse_version(line)).with_context(|| {
        let first_line = answer.first().map_or("", String::as_str);
        format!("{} does not answer --version as Godot does, but with `{first_line}`", program.display())
    })
}

fn parse_version(line: &str) -> Option<(u32, u32)> {
    let mut parts = line.split('.');
    Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_read_as_numbers() {
        assert_eq!(parse_version("4.6.3.stable.debian4.6.3+ds-2"), Some((4, 6)));
        assert_eq!(parse_version("4.10.beta1.official.0123abc"), Some((4, 10)));
        assert_eq!(parse_version("Python 3.11.7"), None);
    }
}
