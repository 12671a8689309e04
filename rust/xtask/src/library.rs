//! Builds the extension and puts it where the addon loads it from.

use std::env::consts::{ARCH, DLL_SUFFIX, OS};
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::workspace::{ADDON, Workspace, cargo};
use crate::{files, process};

pub const PACKAGE: &str = "strata";
pub const MANIFEST: &str = "strata.gdextension";

pub fn build(workspace: &Workspace) -> Result<()> {
    let addon = workspace.root.join(ADDON);
    let manifest =
        fs::read_to_string(addon.join(MANIFEST)).with_context(|| format!("cannot read {MANIFEST}"))?;
    let destination = addon.join(path_in_addon(&manifest, OS, ARCH)?);

    let messages = process::stdout(cargo().args([
        "build",
        "--release",
        "--package",
        PACKAGE,
        "--message-format=json-render-diagnostics",
    ]))?;
    files::copy(&built_library(&messages).context("cargo built no dynamic library")?, &destination)?;
    println!("Built {}", destination.display());
    Ok(())
}

/// Cargo's own report is right for any target folder or `build.target` setting.
fn built_library(messages: &str) -> Option<PathBuf> {
    messages
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter(|message| message["target"]["name"] == PACKAGE)
        .find_map(|message| {
            let mut paths = message["filenames"].as_array()?.iter().filter_map(Value::as_str);
            paths.find(|path| path.ends_with(DLL_SUFFIX)).map(PathBuf::from)
        })
}

fn path_in_addon<'a>(manifest: &'a str, os: &str, arch: &str) -> Result<&'a str> {
    let platform = format!("{os}.{}", if arch == "aarch64" { "arm64" } else { arch });
    manifest
        .lines()
        .skip_while(|line| line.trim() != "[libraries]")
        .skip(1)
        .take_while(|line| !line.starts_with('['))
        .filter_map(|line| line.split_once('='))
        .find(|(key, _)| key.trim() == platform)
        .map(|(_, path)| path.trim().trim_matches('"'))
        .with_context(|| format!("{MANIFEST} names no library for {platform}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const ADDON_MANIFEST: &str = include_str!("../../../addons/strata/strata.gdextension");

    #[test]
    fn the_addon_names_a_library_for_each_desktop_platform() -> Result<()> {
        for (os, suffix) in [("linux", "so"), ("windows", "dll"), ("macos", "dylib")] {
            for (arch, godot_arch) in [("x86_64", "x86_64"), ("aarch64", "arm64")] {
                let path = path_in_addon(ADDON_MANIFEST, os, arch)?;
                assert!(
                    path.starts_with("bin/") && path.ends_with(&format!("{godot_arch}.{suffix}")),
                    "{path}"
                );
            }
        }
        Ok(())
    }

    #[test]
    fn an_unlisted_platform_is_named_in_the_error() {
        let error = path_in_addon(ADDON_MANIFEST, "freebsd", "x86_64").unwrap_err();
        assert!(error.to_string().contains("freebsd.x86_64"));
    }
}
