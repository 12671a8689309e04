//! Tools installed once into the user's cache folder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

const COMPLETE_MARKER: &str = ".complete";

pub fn path(name: &str) -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("this user has no cache folder")?.join("strata").join(name))
}

/// Has `install` fill the empty `folder`, unless an earlier call got to the end.
///
/// The tools record their own absolute paths, so they cannot be built aside and renamed. A marker
/// written last tells a whole installation from an interrupted one.
pub fn ensure(folder: &Path, install: impl FnOnce() -> Result<()>) -> Result<()> {
    let cache = folder.parent().context("the cache entry is in no folder")?;
    fs::create_dir_all(cache).with_context(|| format!("cannot create {}", cache.display()))?;
    let lock = File::create(folder.with_added_extension("lock"))?;
    lock.lock()?;

    let marker = folder.join(COMPLETE_MARKER);
    if marker.exists() {
        return Ok(());
    }
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir(folder)?;
    install().with_context(|| format!("cannot install into {}", folder.display()))?;
    Ok(fs::write(marker, "")?)
}

#[cfg(test)]
mod tests {
    use anyhow::bail;

    use super::*;

    #[test]
    fn an_interrupted_installation_starts_over_and_a_whole_one_is_kept() -> Result<()> {
        let cache = tempfile::tempdir()?;
        let folder = cache.path().join("tool-1.0");
        let interrupted = ensure(&folder, || {
            fs::write(folder.join("half"), "")?;
            bail!("interrupted")
        });
        assert!(interrupted.is_err());

        ensure(&folder, || Ok(fs::write(folder.join("whole"), "")?))?;
        ensure(&folder, || bail!("installed twice"))?;
        assert!(folder.join("whole").exists());
        assert!(!folder.join("half").exists());
        Ok(())
    }
}
