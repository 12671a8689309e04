//! Sources on a server.

mod client;
mod disk;
mod document;
mod headers;
mod jobs;
mod seal;
mod server;
mod zooms;

use std::sync::{Arc, OnceLock};
use std::task::{Poll, Waker, ready};

use bytes::Bytes;
use rayon::{ThreadPool, ThreadPoolBuilder};

use self::document::Supply;
use self::jobs::Jobs;
use self::server::Server;
use self::zooms::ZoomSearch;
use crate::tilejson::TileSet;
use crate::{Info, Location, Options, TileError, TileKey};

pub struct Remote {
    url: String,
    server: Arc<Server>,
    /// One for each request that may be under way. They end by themselves once this is dropped.
    threads: ThreadPool,
    supply: OnceLock<Arc<Supply>>,
    opening: Jobs<(), Arc<Supply>>,
    tiles: Jobs<TileKey, Option<Bytes>>,
    zooms: ZoomSearch,
}

impl Remote {
    pub fn at(url: String, options: &Options) -> Result<Self, TileError> {
        match TileSet::from_template(&Location::Url(url.clone()))? {
            Some(set) => Self::of(set, options),
            None => Self::new(url, OnceLock::new(), options),
        }
    }

    pub fn of(set: TileSet, options: &Options) -> Result<Self, TileError> {
        let url = set.template.fill(TileKey { z: 0, x: 0, y: 0 });
        Self::new(url, Arc::new(Supply::Files(set)).into(), options)
    }

    fn new(url: String, supply: OnceLock<Arc<Supply>>, options: &Options) -> Result<Self, TileError> {
        client::parse_url(&url)?;
        let threads = ThreadPoolBuilder::new().num_threads(options.max_requests.max(1));
        Ok(Self {
            url,
            server: Arc::new(Server::new(options)),
            threads: threads.thread_name(|_| "strata-tiles".into()).build().map_err(TileError::permanent)?,
            supply,
            opening: Jobs::new(|_| 0),
            tiles: Jobs::new(|tile| tile.as_ref().map_or(0, Bytes::len)),
            zooms: ZoomSearch::default(),
        })
    }

    pub fn poll_info(&self, place: Option<TileKey>, waker: &Waker) -> Poll<Result<Arc<Info>, TileError>> {
        let stated = match &**ready!(self.poll_supply(waker))? {
            Supply::Archive(archive, _) => return Poll::Ready(Ok(archive.info())),
            Supply::Files(set) => &set.info,
        };
        match place {
            Some(place) if stated.is_guess => {
                self.zooms.poll(stated, place, |key| self.poll_tile(key, waker).map_ok(|tile| tile.is_some()))
            }
            _ => Poll::Ready(Ok(self.zooms.found().unwrap_or_else(|| Arc::new(stated.clone())))),
        }
    }

    pub fn poll_tile(&self, key: TileKey, waker: &Waker) -> Poll<Result<Option<Bytes>, TileError>> {
        let supply = ready!(self.poll_supply(waker))?.clone();
        // What is on disk must not queue behind requests that hang.
        if !self.tiles.knows(key)
            && let Some(tile) = supply.stored_tile(&self.server, key)
        {
            return Poll::Ready(Ok(tile));
        }
        let server = self.server.clone();
        // The nearer the land, the higher the zoom that it is read from.
        self.tiles.poll(key, key.z, waker, &self.threads, move || supply.fetch_tile(&server, key))
    }

    pub fn reject(&self, key: TileKey, error: TileError) {
        self.supply.get().inspect(|supply| supply.forget_tile(&self.server, key));
        self.tiles.reject(key, error);
    }

    fn poll_supply(&self, waker: &Waker) -> Poll<Result<&Arc<Supply>, TileError>> {
        if let Some(supply) = self.supply.get() {
            return Poll::Ready(Ok(supply));
        }
        let (server, url) = (self.server.clone(), self.url.clone());
        let supply =
            self.opening.poll((), 0, waker, &self.threads, move || Supply::load(server, &url).map(Arc::new));
        supply.map_ok(|supply| self.supply.get_or_init(|| supply))
    }
}
