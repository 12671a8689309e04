use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::{Files, SystemFiles};

#[derive(Clone)]
pub struct Options {
    /// What paths are read through.
    pub files: Arc<dyn Files>,
    /// Holds downloads, and copies of MBTiles files that are not system files. Sources may share it.
    pub cache_folder: Option<PathBuf>,
    /// The limit for downloads. 0 keeps none.
    pub cache_bytes: u64,
    /// How many requests a source makes at once.
    pub max_requests: usize,
    /// How long a server may stay silent.
    pub timeout: Duration,
    pub user_agent: String,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            files: Arc::new(SystemFiles),
            cache_folder: None,
            cache_bytes: 512 << 20,
            max_requests: 6,
            timeout: Duration::from_secs(15),
            user_agent: concat!("Strata/", env!("CARGO_PKG_VERSION")).into(),
        }
    }
}
