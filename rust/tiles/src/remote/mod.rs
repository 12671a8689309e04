//! Sources on a server.

use std::sync::Arc;
use std::task::{Poll, Waker};

use bytes::Bytes;

use crate::tilejson::TileSet;
use crate::{Info, Options, TileError, TileKey};

pub enum Remote {}

impl Remote {
    pub fn at(_url: String, _options: Options) -> Result<Self, TileError> {
        Err(TileError::permanent("only local tiles are supported"))
    }

    pub fn of(set: TileSet, options: Options) -> Result<Self, TileError> {
        Self::at(set.template.text().into(), options)
    }

    pub fn poll_info(&self, _: Option<TileKey>, _: &Waker) -> Poll<Result<Arc<Info>, TileError>> {
        match *self {}
    }

    pub fn poll_tile(&self, _: TileKey, _: &Waker) -> Poll<Result<Option<Bytes>, TileError>> {
        match *self {}
    }
}
