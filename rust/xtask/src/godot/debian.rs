//! Godot from Debian testing, unpacked into a private folder with all the libraries it needs.
//! Debian stable has only Godot 3, and the host's own packages stay as they are.

use std::env::consts::ARCH;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{cache, files, packages, process};

/// Debian testing by its codename, so that Godot does not change when testing moves on to the next.
const SUITE: &str = "forky";
const PACKAGES: [&str; 6] =
    ["godot", "libegl1", "libgl1", "libgl1-mesa-dri", "libvulkan1", "mesa-vulkan-drivers"];
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
const LAUNCHER: &str = "godot";

/// The release that the host runs, if it is Debian itself. Derivatives have other mirrors and keys.
pub fn host_codename() -> Option<String> {
    let os_release = fs::read_to_string("/etc/os-release").ok()?;
    let field = |key: &str| {
        os_release.lines().find_map(|line| line.strip_prefix(key)).map(|value| value.trim_matches('"'))
    };
    (field("ID=")? == "debian").then(|| field("VERSION_CODENAME=").unwrap_or("sid").to_owned())
}

/// Returns the path of a launcher that takes Godot's arguments.
pub fn ensure_installed(host_codename: &str) -> Result<PathBuf> {
    let folder = cache::path(&format!("godot-debian-{SUITE}"))?;
    cache::ensure(&folder, || install(&folder, host_codename))?;
    Ok(folder.join(LAUNCHER))
}

fn install(folder: &Path, host_codename: &str) -> Result<()> {
    packages::ensure_program("patchelf", "patchelf")?;
    eprintln!("Unpacking Godot from Debian {SUITE} into {}", folder.display());
    let (apt_state, root) = (folder.join("apt"), folder.join("root"));
    for package in download(&apt_state, &host_mirror(host_codename)?)? {
        process::run(Command::new("dpkg-deb").arg("--extract").arg(package).arg(&root))?;
    }
    fs::remove_dir_all(apt_state)?;
    bind_to_private_libraries(&root)?;

    let launcher = folder.join(LAUNCHER);
    files::write(&launcher, launcher_script(&root))?;
    process::run(Command::new("chmod").arg("+x").arg(launcher))
}

fn host_mirror(host_codename: &str) -> Result<String> {
    let sources = process::stdout(Command::new("apt-get").args([
        "indextargets",
        "--no-release-info",
        "--format=$(REPO_URI) $(RELEASE) $(COMPONENT)",
    ]))?;
    let mirror = choose_mirror(&sources, host_codename).context("apt's sources name no Debian mirror")?;
    Ok(mirror.to_owned())
}

/// Third-party repositories use Debian's release names too, but only Debian has `-updates` suites,
/// and its mirrors mostly end in `/debian/`.
fn choose_mirror<'a>(sources: &'a str, host_codename: &str) -> Option<&'a str> {
    let releases = [host_codename, "oldstable", "stable", "testing", "unstable", "sid"];
    let ranked = sources.lines().filter_map(|line| {
        let (uri, suite) = line.strip_suffix(" main")?.split_once(' ')?;
        let release = suite.trim_end_matches("-updates");
        releases.contains(&release).then_some((uri, (release == suite, !uri.ends_with("/debian/"))))
    });
    ranked.min_by_key(|&(_, doubts)| doubts).map(|(uri, _)| uri)
}

/// Runs apt on a state of its own in which nothing is installed, so that it fetches every dependency,
/// down to the C library. The host's proxy settings still apply, but not its pins and hooks.
fn download(state: &Path, mirror: &str) -> Result<Vec<PathBuf>> {
    let archives = state.join("cache/archives");
    for folder in [state.join("lists/partial"), archives.join("partial"), state.join("empty")] {
        fs::create_dir_all(folder)?;
    }
    fs::write(state.join("status"), "")?;
    fs::write(state.join("sources.list"), format!("deb [signed-by={KEYRING}] {mirror} {SUITE} main\n"))?;
    let config = state.join("apt.conf");
    fs::write(&config, apt_config(state))?;

    let apt_get = |arguments: &[&str]| {
        process::run(Command::new("apt-get").arg("-qq").arg("--config-file").arg(&config).args(arguments))
    };
    apt_get(&["update"]).context("if the signature was refused, upgrade debian-archive-keyring")?;
    apt_get(&[&["install", "--yes", "--download-only", "--no-install-recommends"], &PACKAGES[..]].concat())?;
    files_in(&archives, |name| name.ends_with(".deb"))
}

fn apt_config(state: &Path) -> String {
    let state = state.display();
    // apt's sandbox user cannot enter a private home folder. Others than root never switch user.
    format!(
        r#"#clear APT::Default-Release;
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
APT::Update::Error-Mode "any";
APT::Sandbox::User "root";
Acquire::Retries "3";
Dir::Cache "{state}/cache";
Dir::Cache::Archives "{state}/cache/archives";
Dir::State "{state}";
Dir::State::Lists "{state}/lists";
Dir::State::Status "{state}/status";
Dir::Etc::SourceList "{state}/sources.list";
Dir::Etc::SourceParts "{state}/empty";
Dir::Etc::Preferences "{state}/preferences";
Dir::Etc::PreferencesParts "{state}/empty";
"#
    )
}

/// Godot needs a newer C library than the host's. `LD_LIBRARY_PATH` would force that on the host's
/// programs that Godot starts, so the path is written into Godot instead.
fn bind_to_private_libraries(root: &Path) -> Result<()> {
    let godot = root.join("usr/bin/godot");
    let libraries = root.join(format!("usr/lib/{ARCH}-linux-gnu"));
    let patchelf = || Command::new("patchelf");

    let host_loader = process::stdout(patchelf().arg("--print-interpreter").arg(&godot))?;
    let loader_name = Path::new(host_loader.trim()).file_name().context("Godot names no loader")?;
    process::run(patchelf().arg("--set-interpreter").arg(libraries.join(loader_name)).arg(&godot))?;

    // An RPATH, unlike a RUNPATH, is inherited by everything loaded later: drivers and extensions.
    let search_path = std::env::join_paths([&libraries, &libraries.join("pulseaudio")])?;
    process::run(patchelf().args(["--force-rpath", "--set-rpath"]).arg(search_path).arg(&godot))?;

    // A library with a RUNPATH of its own inherits nothing, and would look in the host's folders.
    for library in files_in(&libraries, |name| name.contains(".so"))? {
        let own_path = process::probe(patchelf().arg("--print-rpath").arg(&library));
        if own_path.is_some_and(|path| !path.trim().is_empty()) {
            process::run(patchelf().arg("--remove-rpath").arg(&library))?;
        }
    }
    Ok(())
}

/// The private Mesa takes the place of the host's. NVIDIA's driver has to match the kernel, so it
/// comes from the host.
fn launcher_script(root: &Path) -> String {
    let root = root.to_string_lossy().replace('\'', r"'\''");
    format!(
        r#"#!/bin/sh
root='{root}'
drivers=$root/usr/share/vulkan/icd.d:/usr/share/vulkan/icd.d/nvidia_icd.json:/etc/vulkan/icd.d
export VK_DRIVER_FILES="${{VK_DRIVER_FILES:-$drivers}}"
exec "$root/usr/bin/godot" "$@"
"#
    )
}

/// The regular files directly in `folder` whose names are wanted.
fn files_in(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_file() && is_wanted(&entry.file_name().to_string_lossy()) {
            paths.push(entry.path());
        }
    }
    Ok(paths)
}

#[cfg(test)]
mod tests {
    use super::*;

    const OTHER_SOURCES: &str = "\
        https://vendor.example/debian/ bookworm stable\n\
        https://vendor.example/apt/ bookworm main\n\
        http://mirror.example/debian-security/ bookworm-security main\n";

    #[test]
    fn the_mirror_is_told_from_security_and_vendor_sources() {
        let sources = format!("{OTHER_SOURCES}http://mirror.example/debian/ bookworm main\n");
        assert_eq!(choose_mirror(&sources, "bookworm"), Some("http://mirror.example/debian/"));
    }

    #[test]
    fn a_mirror_with_any_path_is_known_by_its_updates_suite() {
        let sources = format!("{OTHER_SOURCES}mirror+file:/etc/apt/mirrors/list/ stable-updates main\n");
        assert_eq!(choose_mirror(&sources, "bookworm"), Some("mirror+file:/etc/apt/mirrors/list/"));
    }

    #[test]
    fn sources_for_no_debian_release_give_no_mirror() {
        assert_eq!(choose_mirror("https://vendor.example/debian/ nodistro main\n", "bookworm"), None);
    }
}
