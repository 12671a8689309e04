//! File operations that a concurrent reader never sees half done.

use std::fs;
use std::io;
use std::path::Path;

use anyhow::{Context, Result};

/// Writes a file, and creates the folders above it.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace(path, |staged| fs::write(staged, contents))
}

/// Copies a file. A process that has the old one mapped, as Godot has the library, keeps it intact.
pub fn copy(source: &Path, destination: &Path) -> Result<()> {
    replace(destination, |staged| fs::copy(source, staged).map(drop))
        .with_context(|| format!("cannot copy {}", source.display()))
}

/// Makes `destination` a copy of the folder `source`. The `.uid` and `.import` files that Godot put
/// beside the copies stay, because it warns when they vanish.
pub fn mirror(source: &Path, destination: &Path) -> Result<()> {
    fs::create_dir_all(destination)?;
    for entry in fs::read_dir(destination)? {
        let entry = entry?;
        let original = source.join(entry.file_name());
        let is_sidecar = original.extension().is_some_and(|suffix| suffix == "uid" || suffix == "import");
        if original.exists() || (is_sidecar && original.with_extension("").exists()) {
            continue;
        }
        if entry.file_type()?.is_dir() {
            fs::remove_dir_all(entry.path())?;
        } else {
            fs::remove_file(entry.path())?;
        }
    }
    for entry in fs::read_dir(source).with_context(|| format!("cannot read {}", source.display()))? {
        let entry = entry?;
        let transfer = if entry.path().is_dir() { mirror } else { copy };
        transfer(&entry.path(), &destination.join(entry.file_name()))?;
    }
    Ok(())
}

fn replace(path: &Path, fill: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
    let folder = path.parent().with_context(|| format!("{} is in no folder", path.display()))?;
    let attempt = || {
        fs::create_dir_all(folder)?;
        // A rename is atomic only within one file system.
        let staging = tempfile::tempdir_in(folder)?;
        let staged = staging.path().join("staged");
        fill(&staged)?;
        fs::rename(&staged, path)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reader_of_the_replaced_file_keeps_the_old_bytes() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let (built, installed) = (folder.path().join("built"), folder.path().join("bin/installed"));
        write(&built, "new")?;
        write(&installed, "old")?;
        let reader = fs::File::open(&installed)?;
        copy(&built, &installed)?;
        assert_eq!(io::read_to_string(reader)?, "old");
        assert_eq!(fs::read_to_string(&installed)?, "new");
        assert_eq!(fs::read_dir(folder.path().join("bin"))?.count(), 1);
        Ok(())
    }

    #[test]
    fn a_mirror_drops_deleted_files_and_keeps_the_sidecars_of_the_rest() -> Result<()> {
        let (source, copy) = (tempfile::tempdir()?, tempfile::tempdir()?);
        write(&source.path().join("deep/kept.gd"), "new")?;
        for name in ["deep/kept.gd", "deep/kept.gd.uid", "deep/gone.gd", "deep/gone.gd.uid", "gone/a.gd"] {
            write(&copy.path().join(name), "old")?;
        }
        mirror(source.path(), copy.path())?;
        assert_eq!(fs::read_to_string(copy.path().join("deep/kept.gd"))?, "new");
        assert!(copy.path().join("deep/kept.gd.uid").exists());
        assert_eq!(fs::read_dir(copy.path().join("deep"))?.count(), 2);
        assert!(!copy.path().join("gone").exists());
        Ok(())
    }
}
