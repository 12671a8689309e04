//! Finds the highest zoom of a server that does not state it.

use std::collections::HashSet;
use std::sync::Arc;
use std::task::{Poll, ready};

use parking_lot::Mutex;

use crate::error::Cause;
use crate::{Info, TileError, TileKey};

/// Beyond this, servers only cut up their own tiles.
const HIGHEST: u8 = 16;
/// Most sources end here or above. One that seems to end lower may only be empty at the place that was tried.
const USUAL: u8 = 14;

type Answer<T> = Poll<Result<T, TileError>>;

#[derive(Default)]
pub struct ZoomSearch(Mutex<Progress>);

#[derive(Default)]
struct Progress {
    found: Option<Arc<Info>>,
    /// Tiles that count as missing while lower zooms are tried, with the last answer of that kind.
    refused: HashSet<TileKey>,
    refusal: Option<TileError>,
}

impl ZoomSearch {
    /// What is known so far.
    pub fn found(&self) -> Option<Arc<Info>> {
        self.0.lock().found.clone()
    }

    pub fn poll(
        &self,
        stated: &Info,
        place: TileKey,
        has_tile: impl Fn(TileKey) -> Answer<bool>,
    ) -> Answer<Arc<Info>> {
        let known = self.found();
        if let Some(info) = known.as_ref().filter(|info| !info.is_guess) {
            return Poll::Ready(Ok(info.clone()));
        }
        let exists = |key| self.exists(key, &has_tile);
        if let Some(info) = &known
            && !ready!(exists(place.at_zoom(info.max_zoom + 1)))?
        {
            return Poll::Ready(Ok(info.clone()));
        }
        let Some(mut zoom) = ready!(highest_at(place, stated.min_zoom, exists))? else {
            // A mistyped URL looks just like this, and must not become a world of empty land.
            let mut progress = self.0.lock();
            progress.refused.clear();
            return Poll::Ready(Err(progress.refusal.take().unwrap_or_else(|| {
                TileError::temporary("the server has no tile of any zoom at this place; check the URL")
            })));
        };
        // Only the quarter that holds the place may be empty.
        if zoom < HIGHEST && ready!(first_of(&place.at_zoom(zoom).children(), exists))?.is_some() {
            zoom += 1;
        }
        let mut progress = self.0.lock();
        progress.refused.clear();
        let info =
            progress.found.take().filter(|info| info.max_zoom >= zoom).unwrap_or_else(|| {
                Arc::new(Info { max_zoom: zoom, is_guess: zoom < USUAL, ..stated.clone() })
            });
        Poll::Ready(Ok(progress.found.insert(info).clone()))
    }

    fn exists(&self, key: TileKey, has_tile: impl Fn(TileKey) -> Answer<bool>) -> Answer<bool> {
        if self.0.lock().refused.contains(&key) {
            return Poll::Ready(Ok(false));
        }
        match has_tile(key) {
            Poll::Ready(Err(error)) if error.cause == Cause::Refused => {
                let mut progress = self.0.lock();
                progress.refused.insert(key);
                progress.refusal = Some(error);
                Poll::Ready(Ok(false))
            }
            answer => answer,
        }
    }
}

/// Asks for three zooms at a time.
fn highest_at(place: TileKey, lowest: u8, exists: impl Fn(TileKey) -> Answer<bool>) -> Answer<Option<u8>> {
    let keys: Vec<_> = (lowest..=HIGHEST.max(lowest)).rev().map(|zoom| place.at_zoom(zoom)).collect();
    for keys in keys.chunks(3) {
        if let Some(key) = ready!(first_of(keys, &exists))? {
            return Poll::Ready(Ok(Some(key.z)));
        }
    }
    Poll::Ready(Ok(None))
}

/// Asks for all at once.
fn first_of(keys: &[TileKey], exists: impl Fn(TileKey) -> Answer<bool>) -> Answer<Option<TileKey>> {
    let answers: Vec<_> = keys.iter().map(|&key| (key, exists(key))).collect();
    for (key, answer) in answers {
        if ready!(answer)? {
            return Poll::Ready(Ok(Some(key)));
        }
    }
    Poll::Ready(Ok(None))
}
