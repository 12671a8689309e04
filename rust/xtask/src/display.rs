//! A screen for Godot to draw on.

use std::env;
use std::io;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::godot::Godot;
use crate::packages;
use crate::process::{self, OwnedChild};

/// What a Godot that brings no libraries of its own loads to draw on X11 without a GPU.
const SOFTWARE_RENDERING_PACKAGES: [&str; 11] = [
    "libfontconfig1",
    "libgl1",
    "libgl1-mesa-dri",
    "libglx-mesa0",
    "libvulkan1",
    "libxcursor1",
    "libxi6",
    "libxinerama1",
    "libxkbcommon0",
    "libxrandr2",
    "mesa-vulkan-drivers",
];

pub enum Display {
    /// Xvfb with Mesa's software drivers, which give the same pixels on every machine.
    Virtual { number: u32, _server: OwnedChild },
    /// The desktop and its GPU, on systems that have no Xvfb.
    Desktop,
}

impl Display {
    pub fn open(godot: &Godot) -> Result<Self> {
        if !cfg!(target_os = "linux") {
            return Ok(Self::Desktop);
        }
        packages::ensure_program("Xvfb", "xvfb")?;
        if !godot.brings_drivers() {
            packages::ensure_libraries(&SOFTWARE_RENDERING_PACKAGES)?;
        }
        // Xvfb picks a free display itself, and prints its number once it accepts clients.
        let (reader, writer) = io::pipe()?;
        let server = OwnedChild::spawn(
            Command::new("Xvfb")
                .args(["-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset"])
                .stdin(Stdio::null())
                .stdout(writer),
        )?;
        let number = process::read_lines(reader).recv_timeout(Duration::from_secs(60));
        Ok(Self::Virtual { number: number.context("Xvfb did not start")?.parse()?, _server: server })
    }

    /// Sends a Godot command to this display. Call it before adding the arguments after `--`.
    pub fn attach(&self, godot: &mut Command) {
        godot.args(["--audio-driver", "Dummy"]);
        if let Self::Virtual { number, .. } = self {
            godot
                .args(["--display-driver", "x11"])
                .env("DISPLAY", format!(":{number}"))
                .env("VK_LOADER_DRIVERS_SELECT", "lvp_icd*")
                .env("LIBGL_ALWAYS_SOFTWARE", "1")
                .env("__GLX_VENDOR_LIBRARY_NAME", "mesa");
        }
    }
}

pub fn has_desktop() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
