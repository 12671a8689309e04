//! The few attributes of a feature that matter, under whichever name its schema gives them.

use fast_mvt::{MvtLayerRef, MvtValueRef};

#[derive(Clone, Copy)]
pub enum Key {
    Class,
    Subclass,
    Name,
    LatinName,
    Height,
    /// OpenMapTiles gives every building one.
    RenderHeight,
    MinHeight,
    Elevation,
    /// Holds "bridge" or "tunnel".
    Structure,
    Bridge,
    Tunnel,
    OneWay,
    Link,
    Layer,
    Indoor,
    Hidden,
    Extrude,
    Intermittent,
    Sport,
}

const KEY_COUNT: usize = Key::Sport as usize + 1;

fn key_named(name: &str) -> Option<Key> {
    Some(match name {
        "class" | "kind" => Key::Class,
        "subclass" | "type" | "kind_detail" => Key::Subclass,
        "name" => Key::Name,
        "name:latin" => Key::LatinName,
        "height" => Key::Height,
        "render_height" => Key::RenderHeight,
        "min_height" | "render_min_height" => Key::MinHeight,
        "ele" | "elevation" => Key::Elevation,
        "brunnel" | "structure" => Key::Structure,
        "bridge" | "is_bridge" => Key::Bridge,
        "tunnel" | "is_tunnel" => Key::Tunnel,
        "oneway" => Key::OneWay,
        "link" | "is_link" | "ramp" => Key::Link,
        "layer" => Key::Layer,
        "indoor" => Key::Indoor,
        "hide_3d" | "underground" => Key::Hidden,
        "extrude" => Key::Extrude,
        "intermittent" => Key::Intermittent,
        "sport" => Key::Sport,
        _ => return None,
    })
}

/// A layer's tables of keys and values.
pub struct Dictionary<'a> {
    keys: Vec<Option<Key>>,
    pub values: Vec<MvtValueRef<'a>>,
}

impl<'a> Dictionary<'a> {
    pub fn of(layer: MvtLayerRef<'a>) -> Self {
        Self {
            keys: layer.keys().iter().map(|name| key_named(name)).collect(),
            values: layer.values().collect(),
        }
    }

    pub fn read(&self, pairs: &[u32]) -> Tags<'_> {
        let mut indices = [usize::MAX; KEY_COUNT];
        for &[key, value] in pairs.as_chunks().0 {
            if let Some(&Some(key)) = self.keys.get(key as usize) {
                indices[key as usize] = value as usize;
            }
        }
        Tags { values: &self.values, indices }
    }
}

pub struct Tags<'a> {
    values: &'a [MvtValueRef<'a>],
    indices: [usize; KEY_COUNT],
}

impl<'a> Tags<'a> {
    pub fn has(&self, key: Key) -> bool {
        self.indices[key as usize] < self.values.len()
    }

    /// Where the first of these keys that holds some text has it in the dictionary.
    pub fn first_text(&self, keys: [Key; 2]) -> Option<(usize, &'a str)> {
        keys.into_iter()
            .map(|key| (self.indices[key as usize], self.text(key)))
            .find(|(_, text)| !text.is_empty())
    }

    /// Empty if there is none.
    pub fn text(&self, key: Key) -> &'a str {
        match self.values.get(self.indices[key as usize]) {
            Some(MvtValueRef::String(text)) => text,
            _ => "",
        }
    }

    pub fn number(&self, key: Key) -> Option<f32> {
        let number = match *self.values.get(self.indices[key as usize])? {
            MvtValueRef::Float(number) => number,
            MvtValueRef::Double(number) => number as f32,
            MvtValueRef::Int(number) | MvtValueRef::SInt(number) => number as f32,
            MvtValueRef::UInt(number) => number as f32,
            MvtValueRef::Bool(is_set) => is_set.into(),
            MvtValueRef::String(text) => text.trim_end_matches([' ', 'm']).parse().ok()?,
            MvtValueRef::Null => return None,
        };
        number.is_finite().then_some(number)
    }

    pub fn is_set(&self, key: Key) -> bool {
        matches!(self.text(key), "true" | "yes") || self.number(key).is_some_and(|number| number != 0.0)
    }
}
