//! TileJSON: a document that gives a template, zooms and an attribution.

use bytes::Bytes;
use serde_json::Value;

use crate::info::number;
use crate::payload::{decompress, is_web_page};
use crate::template::Template;
use crate::{Info, Location, TileError};

/// Where tiles lie, and what is known of them.
#[derive(Clone)]
pub struct TileSet {
    pub template: Template,
    pub is_remote: bool,
    pub info: Info,
}

impl TileSet {
    /// `None` if the location is no template. A URL may end in `#maxzoom=14`, which is not sent.
    pub fn from_template(location: &Location) -> Result<Option<Self>, TileError> {
        let (text, fragment, is_remote) = match location {
            Location::Url(url) => {
                let (url, fragment) = url.split_once('#').unwrap_or((url, ""));
                (url, fragment, true)
            }
            Location::Path(path) => (path.as_str(), "", false),
        };
        let Some(template) = Template::parse(text)? else { return Ok(None) };
        let metadata = fragment.split('&').filter_map(|pair| pair.split_once('=')).collect();
        Self::new(template, is_remote, &metadata).map(Some)
    }

    pub fn from_tilejson(bytes: Bytes, location: &Location) -> Result<Self, TileError> {
        let document = parse_json(bytes)?;
        let tiles = &document["tiles"];
        let Some(link) = tiles[0].as_str().or(tiles.as_str()) else {
            return Err(TileError::permanent(match document.get("sources") {
                Some(_) => "it is a map style, not TileJSON: give the URL of one of its \"sources\"",
                None => "it is JSON without a list of \"tiles\", so it is not TileJSON",
            }));
        };
        let Some(set) = Self::from_template(&location.follow(link)?)? else {
            return Err(TileError::permanent("its \"tiles\" have no {z}, {x} and {y}"));
        };
        Self::new(set.template, set.is_remote, &document)
    }

    fn new(template: Template, is_remote: bool, metadata: &Value) -> Result<Self, TileError> {
        let zoom = |name: &str| match number(&metadata[name]) {
            _ if metadata[name].is_null() => Ok(None),
            Some(zoom @ 0.0..=30.0) => Ok(Some(zoom as u8)),
            _ => Err(TileError::permanent(format_args!("{name} must be a number from 0 to 30"))),
        };
        let (min_zoom, max_zoom) = (zoom("minzoom")?.unwrap_or(0), zoom("maxzoom")?);
        if max_zoom.is_some_and(|max_zoom| max_zoom < min_zoom) {
            return Err(TileError::permanent("minzoom is above maxzoom"));
        }
        let template = match metadata["scheme"].as_str().map(|scheme| scheme.trim().to_lowercase()).as_deref()
        {
            Some("tms") => template.into_tms(),
            Some("xyz" | "") | None => template,
            Some(_) => return Err(TileError::permanent("scheme must be \"xyz\" or \"tms\"")),
        };
        let (is_guess, max_zoom) = (max_zoom.is_none(), max_zoom.unwrap_or(min_zoom));
        let info = Info { min_zoom, max_zoom, is_guess, ..Info::from_metadata(metadata) };
        Ok(Self { template, is_remote, info })
    }
}

pub fn parse_json(bytes: Bytes) -> Result<Value, TileError> {
    let bytes = decompress(bytes)?;
    if is_web_page(&bytes) {
        return Err(TileError::temporary("it is a web page, not TileJSON"));
    }
    serde_json::from_slice(bytes.trim_prefix("\u{feff}".as_bytes())).map_err(|error| {
        TileError::temporary(format_args!(
            "it is not PMTiles, MBTiles, a {{z}}/{{x}}/{{y}} template or TileJSON in UTF-8 ({error})"
        ))
    })
}
