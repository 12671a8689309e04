//! A server, seen through the cache on disk.

use super::client::{Client, Outcome, Reply, Request};
use super::disk::{Disk, Entry};
use crate::files::digest;
use crate::{Options, TileError};

pub struct Server {
    pub client: Client,
    disk: Option<Disk>,
}

impl Server {
    pub fn new(options: &Options) -> Self {
        let folder = options.cache_folder.clone().filter(|_| options.cache_bytes > 0);
        Self {
            client: Client::new(options),
            disk: folder.map(|folder| Disk { folder, limit: options.cache_bytes }),
        }
    }

    /// However old it is.
    pub fn stored(&self, name: &str) -> Option<Entry> {
        self.disk.as_ref()?.get(name)
    }

    pub fn store(&self, name: &str, entry: &Entry) {
        if let Some(disk) = &self.disk {
            disk.put(name, entry);
        }
    }

    /// Takes a stored answer while it is fresh, and also while the server fails. Keeps only what `read` accepts.
    pub fn load<T>(
        &self,
        name: &str,
        fetch: impl FnOnce(&str) -> Result<Reply, TileError>,
        read: impl Fn(&Entry) -> Result<T, TileError>,
    ) -> Result<T, TileError> {
        let stored = self.stored(name);
        if let Some(entry) = stored.as_ref().filter(|entry| entry.is_fresh()) {
            return read(entry);
        }
        let reply = fetch(stored.as_ref().map_or("", |entry| &entry.validator));
        let value = reply.and_then(|reply| {
            let entry = match &stored {
                Some(stored) if reply.outcome == Outcome::Unchanged => {
                    stored.clone().lasting(reply.headers.lifetime(false))
                }
                _ => entry_of(reply),
            };
            read(&entry).inspect(|_| self.store(name, &entry))
        });
        match (value, stored) {
            (Err(error), Some(stored)) if error.is_temporary() => read(&stored),
            (value, _) => value,
        }
    }

    /// [`Self::load`] for a whole file that holds no links.
    pub fn load_file<T>(
        &self,
        url: &str,
        limit: usize,
        read: impl Fn(&Entry) -> Result<T, TileError>,
    ) -> Result<T, TileError> {
        let request = Request { url, range: None, limit };
        let fetch =
            |validator: &str| Ok(Reply { url: String::new(), ..self.client.get(&request, validator)? });
        self.load(url, fetch, read)
    }
}

pub fn entry_of(reply: Reply) -> Entry {
    let (version, is_missing) = (version_of(&reply), reply.body.is_empty());
    let validator = if is_missing { "" } else { reply.headers.validator() }.into();
    Entry { expires: None, validator, version, url: reply.url, body: reply.body }
        .lasting(reply.headers.lifetime(is_missing))
}

/// The same for all parts of one version of a file. A proxy may weaken a tag.
pub fn version_of(reply: &Reply) -> String {
    let length = match reply.outcome {
        Outcome::Part => reply.headers.content_range().and_then(|(_, total)| total),
        _ => Some(reply.body.len() as u64),
    };
    digest(format!("{} {length:?}", reply.headers.validator().trim_prefix("W/")).as_bytes())
}
