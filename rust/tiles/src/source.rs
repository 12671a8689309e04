use std::fmt::Display;
use std::sync::Arc;
use std::task::{Poll, Waker};

use bytes::Bytes;

use crate::local::{Found, Local};
use crate::remote::Remote;
use crate::{Info, Location, Options, TileError, TileKey, public_name};

/// Tiles from a folder, an archive or a server. Dropping it never waits for the network.
pub struct Source {
    name: String,
    kind: Kind,
}

enum Kind {
    Local(Local),
    Remote(Remote),
}

impl Source {
    /// Opens and checks local files at once. Makes no request.
    pub fn open(location: &str, options: Options) -> Result<Arc<Self>, TileError> {
        let name = public_name(location);
        let open = || match Location::parse(location)? {
            Location::Url(url) => Remote::at(url, &options).map(Kind::Remote),
            Location::Path(path) => match Local::open(&path, &options)? {
                Found::Local(local) => Ok(Kind::Local(local)),
                Found::Remote(set) => Remote::of(set, &options).map(Kind::Remote),
            },
        };
        let kind = open().map_err(|error| TileError::permanent(error).about(&name))?;
        Ok(Arc::new(Self { name, kind }))
    }

    /// Names the source in messages, without any key.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Cheap once it has been ready. Where a place is known, use [`Self::poll_info_near`].
    pub fn poll_info(&self, waker: &Waker) -> Poll<Result<Arc<Info>, TileError>> {
        self.poll_info_at(None, waker)
    }

    /// A bare URL template states no zooms, and a server with one town on it can only be asked about that
    /// town. So ask with the place for which a tile is wanted, as a tile of any zoom (the higher the better),
    /// and ask again for each place for as long as [`Info::is_guess`] is set. A guess is right for its place.
    pub fn poll_info_near(&self, place: TileKey, waker: &Waker) -> Poll<Result<Arc<Info>, TileError>> {
        self.poll_info_at(place.is_valid().then_some(place), waker)
    }

    fn poll_info_at(&self, place: Option<TileKey>, waker: &Waker) -> Poll<Result<Arc<Info>, TileError>> {
        match &self.kind {
            Kind::Local(local) => Poll::Ready(Ok(local.info())),
            Kind::Remote(remote) => remote.poll_info(place, waker).map_err(|error| error.about(&self.name)),
        }
    }

    /// Gives the decompressed tile, or `None` if there is no such tile. A local one is read on every call,
    /// so keep what is decoded from it. After an error, a later call tries again.
    pub fn poll_tile(&self, key: TileKey, waker: &Waker) -> Poll<Result<Option<Bytes>, TileError>> {
        let tile = match &self.kind {
            _ if !key.is_valid() => Poll::Ready(Ok(None)),
            Kind::Local(local) => Poll::Ready(local.tile(key)),
            Kind::Remote(remote) => remote.poll_tile(key, waker),
        };
        tile.map_err(|error| self.about_tile(key, error))
    }

    /// For a tile that could not be decoded. It leaves the caches, and counts as a request that failed.
    pub fn reject(&self, key: TileKey, cause: impl Display) -> TileError {
        let error = TileError::temporary(cause);
        if let Kind::Remote(remote) = &self.kind {
            remote.reject(key, error.clone());
        }
        self.about_tile(key, error)
    }

    fn about_tile(&self, key: TileKey, error: TileError) -> TileError {
        error.about(format_args!("tile {key} of {}", self.name))
    }
}
