//! A URL or a path with `{z}`, `{x}` and `{y}` in it.

use crate::{TileError, TileKey};

/// Other spellings, and the placeholders of web maps that do not depend on the tile.
const REWRITES: [(&str, &str); 13] = [
    ("%7B", "{"),
    ("%7b", "{"),
    ("%7D", "}"),
    ("%7d", "}"),
    ("{Z}", "{z}"),
    ("{X}", "{x}"),
    ("{Y}", "{y}"),
    ("{zoom}", "{z}"),
    ("{s}", "a"),
    ("{a-c}", "a"),
    ("{a-d}", "a"),
    ("{r}", ""),
    ("{ratio}", ""),
];

#[derive(Clone)]
pub struct Template(String);

impl Template {
    /// `None` if the text has no placeholder for a tile's address.
    pub fn parse(text: &str) -> Result<Option<Self>, TileError> {
        let text = REWRITES.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
        match [text.contains("{z}"), text.contains("{x}"), text.contains("{y}") || text.contains("{-y}")] {
            [true, true, true] => Ok(Some(Self(text))),
            [false, false, false] => Ok(None),
            _ => Err(TileError::permanent("a template needs all of {z}, {x} and {y}")),
        }
    }

    /// Counts rows from the south.
    pub fn into_tms(self) -> Self {
        Self(self.0.replace("{y}", "{-y}"))
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    pub fn fill(&self, key: TileKey) -> String {
        [("{z}", key.z.into()), ("{x}", key.x), ("{y}", key.y), ("{-y}", key.y_from_south())]
            .iter()
            .fold(self.0.clone(), |text, (name, value)| text.replace(name, &value.to_string()))
    }
}
