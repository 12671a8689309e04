//! What a source says about itself.

use serde_json::Value;

use crate::Encoding;
use crate::key::MAX_ZOOM;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Info {
    pub min_zoom: u8,
    pub max_zoom: u8,
    /// The source states no zooms, and may have higher ones elsewhere. Do not keep such an `Info`:
    /// see [`Source::poll_info_near`](crate::Source::poll_info_near).
    pub is_guess: bool,
    /// The names of the vector layers. Empty if the source states none.
    pub layers: Vec<String>,
    /// Plain text. Empty if the source states none.
    pub attribution: String,
    pub encoding: Option<Encoding>,
}

impl Info {
    /// Reads all but the zooms from TileJSON, or from the metadata of an archive or a folder.
    pub(crate) fn from_metadata(metadata: &Value) -> Self {
        let text = |name: &str| metadata[name].as_str().unwrap_or_default();
        let encoding = match text("encoding").trim().to_lowercase().as_str() {
            "terrarium" => Some(Encoding::Terrarium),
            "mapbox" | "terrain-rgb" | "terrainrgb" => Some(Encoding::TerrainRgb),
            _ => None,
        };
        // MBTiles, and folders that were made from it, keep the list in a text of its own.
        let inner: Value = serde_json::from_str(text("json")).unwrap_or_default();
        let layers = [metadata, &inner].into_iter().filter_map(|it| it["vector_layers"].as_array()).flatten();
        let layers = layers.filter_map(|layer| Some(layer["id"].as_str()?.into())).collect();
        Self { layers, attribution: plain_text(text("attribution")), encoding, ..Self::default() }
    }

    /// `None` if there are no zooms.
    pub(crate) fn with_zooms(self, zooms: impl IntoIterator<Item = u8>) -> Option<Self> {
        let zooms: Vec<u8> = zooms.into_iter().map(|zoom| zoom.min(MAX_ZOOM)).collect();
        Some(Self { min_zoom: *zooms.iter().min()?, max_zoom: *zooms.iter().max()?, ..self })
    }
}

/// Tools that copy an MBTiles file's metadata leave its numbers as text.
pub fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())
}

fn plain_text(mut html: &str) -> String {
    let mut text = String::new();
    while let Some((before, rest)) = html.split_once('<')
        && let Some((tag, after)) = rest.split_once('>')
    {
        text.extend([before, if tag.starts_with("br") { " " } else { "" }]);
        html = after;
    }
    text.push_str(html);
    html_escape::decode_html_entities(&text).split_whitespace().collect::<Vec<_>>().join(" ")
}
