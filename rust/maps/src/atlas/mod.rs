//! The sources of a map, and bounded caches of what was decoded from them.

mod contours;
mod pieces;
mod reader;

use std::fmt::Display;
use std::sync::Arc;
use std::task::{Poll, Waker, ready};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
pub(crate) use pieces::Piece;
pub(crate) use reader::{Reader, Sheet};
use strata_tiles::{Heights, Info, Source, TileError, TileKey, decode_heights};
use strata_worldgen::cache::Cache;
use strata_worldgen::{OnceCache, PassError};

use crate::features::{Tile, lerp};
use crate::grid::Square;

const TILE_CACHE_BYTES: usize = 64 << 20;
const HEIGHT_CACHE_BYTES: usize = 48 << 20;
/// Thousands of columns wait for one tile, and must not each read a damaged one again. A retry comes later.
const DAMAGE_MEMORY: Duration = Duration::from_millis(200);
/// What an entry costs, however little it holds.
const ENTRY_BYTES: usize = 256;

/// What waits for tiles. On `Pending` the waker is woken once it is worth asking again.
pub type Answer<T> = Poll<Result<T, PassError>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Content {
    Shapes,
    Elevation,
}

pub struct Atlas {
    shapes: Arc<Source>,
    elevation: Option<Arc<Source>>,
    uses_contours: bool,
    tiles: OnceCache<TileKey, Answer<Arc<Tile>>>,
    /// From the elevation source if there is one, else from contours.
    heights: OnceCache<TileKey, Answer<Option<Arc<Heights>>>>,
    damaged: Mutex<Cache<(Content, TileKey), (Instant, PassError)>>,
}

impl Atlas {
    pub fn new(shapes: Arc<Source>, elevation: Option<Arc<Source>>, uses_contours: bool) -> Self {
        let (tiles, heights) = (OnceCache::new(TILE_CACHE_BYTES), OnceCache::new(HEIGHT_CACHE_BYTES));
        Self { shapes, elevation, uses_contours, tiles, heights, damaged: Mutex::new(Cache::new(1 << 18)) }
    }

    /// What each source that has answered asks to be credited with.
    pub fn attributions(&self) -> Vec<String> {
        let stated = |source: &Arc<Source>| match source.poll_info(Waker::noop()) {
            Poll::Ready(Ok(info)) => Some(info.attribution.clone()),
            _ => None,
        };
        std::iter::once(&self.shapes).chain(&self.elevation).filter_map(stated).collect()
    }

    /// `None` if there is no such tile. Whatever is wrong with one tile fails only what needs it, and may be mended.
    fn poll_decoded<T, E: Display>(
        &self,
        (source, content): (&Source, Content),
        key: TileKey,
        waker: &Waker,
        decode: impl FnOnce(&[u8]) -> Result<T, E>,
    ) -> Answer<Option<T>> {
        let known = self.damaged.lock().get(&(content, key));
        if let Some((_, error)) = known.filter(|(at, _)| at.elapsed() < DAMAGE_MEMORY) {
            return Poll::Ready(Err(error));
        }
        let decoded = ready!(source.poll_tile(key, waker)).and_then(|bytes| {
            bytes.map(|bytes| decode(&bytes)).transpose().map_err(|cause| source.reject(key, cause))
        });
        Poll::Ready(decoded.map_err(|error| {
            let error = PassError::Retry(error.to_string());
            self.damaged.lock().insert((content, key), (Instant::now(), error.clone()), ENTRY_BYTES);
            error
        }))
    }

    /// A tile that does not exist has only the sea of the nearest one above it that does.
    fn poll_tile(&self, square: Square, waker: &Waker) -> Answer<Arc<Tile>> {
        let Some(key) = square.key() else { return Poll::Ready(Ok(Arc::default())) };
        let square = Square::of(key);
        let load = || {
            let decode = |bytes: &[u8]| Tile::decode(bytes, square.size());
            let tile = match ready!(self.poll_decoded((&self.shapes, Content::Shapes), key, waker, decode))? {
                Some(tile) => tile,
                None if key.z > ready!(poll_info(&self.shapes, key, waker))?.min_zoom => {
                    let parent = ready!(self.poll_tile(square.parent(), waker))?;
                    Tile::sea_of(&parent, square.corner() - square.parent().corner(), square.size())
                }
                None => Tile::default(),
            };
            Poll::Ready(Ok(Arc::new(tile)))
        };
        remembered(&self.tiles, key, waker, load, |tile| tile.bytes())
    }

    /// `None` where no zoom has any.
    fn poll_heights(&self, square: Square, waker: &Waker) -> Answer<Option<Arc<Heights>>> {
        let Some(key) = square.key() else { return Poll::Ready(Ok(None)) };
        let square = Square::of(key);
        let load = || {
            let Some(source) = &self.elevation else {
                let info = ready!(poll_info(&self.shapes, key, waker))?;
                return contours::poll_heights(self, &info, square, waker)
                    .map_ok(|heights| heights.map(Arc::new));
            };
            let info = ready!(poll_info(source, key, waker))?;
            let decode = |bytes: &[u8]| decode_heights(bytes, info.encoding);
            let heights = match ready!(self.poll_decoded((source, Content::Elevation), key, waker, decode))? {
                Some(heights) => Some(heights),
                None if key.z > info.min_zoom => {
                    ready!(self.poll_heights(square.parent(), waker))?.map(|parent| quarter(&parent, key))
                }
                None => None,
            };
            Poll::Ready(Ok(heights.map(Arc::new)))
        };
        let bytes =
            |heights: &Option<Arc<Heights>>| heights.as_ref().map_or(0, |it| size_of_val(&it.metres[..]));
        remembered(&self.heights, key, waker, load, bytes)
    }
}

/// Makes a value once. What failed or has to wait is not kept.
pub(crate) fn remembered<K: std::hash::Hash + Eq + Copy, T: Clone>(
    cache: &OnceCache<K, Answer<T>>,
    key: K,
    waker: &Waker,
    make: impl FnOnce() -> Answer<T>,
    bytes: impl FnOnce(&T) -> usize,
) -> Answer<T> {
    ready!(cache.get(key, Some(waker), || {
        let answer = make();
        let bytes =
            if let Poll::Ready(Ok(value)) = &answer { Some(ENTRY_BYTES + bytes(value)) } else { None };
        (answer, bytes)
    }))
}

fn poll_info(source: &Source, near: TileKey, waker: &Waker) -> Answer<Arc<Info>> {
    source.poll_info_near(near, waker).map_err(failure)
}

fn failure(error: TileError) -> PassError {
    if error.is_temporary() {
        PassError::Retry(error.to_string())
    } else {
        PassError::Fatal(error.to_string())
    }
}

/// The part of its parent that a tile covers, enlarged.
fn quarter(parent: &Heights, key: TileKey) -> Heights {
    let side = parent.side;
    let between = |half: u32, index: usize| {
        let at = (((half as usize & 1) * side + index) as f32 / 2.0 - 0.25).max(0.0);
        (at as usize, (at as usize + 1).min(side - 1), at.fract())
    };
    let pixel = |index: usize| {
        let ((west, east, across), (north, south, down)) =
            (between(key.x, index % side), between(key.y, index / side));
        let along =
            |row: usize| lerp(parent.metres[row * side + west], parent.metres[row * side + east], across);
        lerp(along(north), along(south), down)
    };
    Heights { side, metres: (0..side * side).map(pixel).collect() }
}
