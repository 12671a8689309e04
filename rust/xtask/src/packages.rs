//! System packages, installed through apt when they are missing.

use std::io::{self, IsTerminal};
use std::process::{Command, Stdio};

use anyhow::{Result, bail, ensure};

use crate::process;

/// Makes sure that `program` is on `PATH`. `package` is Debian's name for what provides it.
pub fn ensure_program(program: &str, package: &str) -> Result<()> {
    if which::which(program).is_ok() { Ok(()) } else { install(&[package]) }
}

/// Installs those of `packages` that are missing. Without apt their names mean nothing, so the
/// program that needs them is left to say what it lacks.
pub fn ensure_libraries(packages: &[&str]) -> Result<()> {
    if !has_apt() {
        return Ok(());
    }
    let missing: Vec<&str> = packages.iter().copied().filter(|package| !is_installed(package)).collect();
    if missing.is_empty() { Ok(()) } else { install(&missing) }
}

pub fn install(packages: &[&str]) -> Result<()> {
    let names = packages.join(" ");
    ensure!(has_apt(), "install your system's equivalent of Debian's {names}, then try again");
    if !is_root() && !user_agrees(&names)? {
        bail!("system packages are missing; install them with: sudo apt-get install {names}");
    }
    eprintln!("Installing {names}");
    // One unreachable third-party source fails the update, although the packages may be at hand.
    if let Err(error) = process::run(apt_get().arg("update")) {
        eprintln!("{error:#}; trying with the package lists there are");
    }
    process::run(apt_get().args(["install", "--yes", "--no-install-recommends"]).args(packages))
}

fn user_agrees(names: &str) -> Result<bool> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Ok(false);
    }
    eprint!("Missing system packages: {names}. Install them with sudo apt-get? [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

fn apt_get() -> Command {
    let mut command = Command::new(if is_root() { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-oDPkg::Lock::Timeout=120"]);
    command.stdin(Stdio::null());
    command
}

fn has_apt() -> bool {
    cfg!(target_os = "linux") && which::which("apt-get").is_ok()
}

fn is_installed(package: &str) -> bool {
    let mut query = Command::new("dpkg-query");
    query.args(["--show", "--showformat=${db:Status-Status}\n", package]);
    process::probe(&mut query).is_some_and(|states| states.lines().any(|state| state == "installed"))
}

fn is_root() -> bool {
    process::probe(Command::new("id").arg("-u")).is_some_and(|id| id.trim() == "0")
}
