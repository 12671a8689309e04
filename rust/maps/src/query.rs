//! Tells what the map has at a spot.

use std::task::{Poll, Waker, ready};

use glam::{IVec2, Vec2};

use crate::atlas::{Reader, Sheet};
use crate::features::{Kind, Level, Shape, Tile};
use crate::grid::{WORLD_SIZE, wrapped};
use crate::patch::Profile;
use crate::raster::Window;
use crate::{Answer, Atlas, StyleSettings};

/// How far a street's label may lie from the street, and a tree's crown from its point, in voxels.
const LABEL_REACH: f32 = 2.0;
const TREE_RADIUS: f32 = 3.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Feature {
    /// "building", "road", "water", "tree" or "land".
    pub kind: &'static str,
    /// The source's own word. It and the name are empty where the tile has none.
    pub class: String,
    pub name: String,
    /// In metres, where the tile gives one.
    pub height: Option<f32>,
}

impl Atlas {
    /// The topmost feature, seen from above.
    pub fn poll_feature_at(
        &self,
        spot: [i32; 2],
        style: &StyleSettings,
        waker: &Waker,
    ) -> Answer<Option<Feature>> {
        let (sheets, spot) = ready!(self.poll_sheets_at(spot, waker))?;
        let feature = |sheet: &Sheet| feature_at(sheet, sheet.local(spot.as_dvec2() + 0.5), style);
        Poll::Ready(Ok(sheets.first().and_then(feature)))
    }

    /// Whether the tile at a spot is absent, or has nothing that is drawn.
    pub fn poll_is_blank(&self, spot: [i32; 2], waker: &Waker) -> Answer<bool> {
        let is_blank = |Sheet { tile, .. }: &Sheet| tile.shapes.is_empty() && tile.contours.is_empty();
        self.poll_sheets_at(spot, waker).map_ok(|(sheets, _)| sheets.iter().all(is_blank))
    }

    /// Also gives the spot on the map.
    fn poll_sheets_at(&self, [x, z]: [i32; 2], waker: &Waker) -> Answer<(Vec<Sheet>, IVec2)> {
        let spot = IVec2::new(wrapped(x), z.clamp(-1, WORLD_SIZE));
        let mut reader = ready!(Reader::poll_new(self, spot, 1, waker))?;
        reader.survey(Window { corner: spot, step: 1, side: 1 }, 0).map_ok(|sheets| (sheets, spot))
    }
}

fn feature_at(sheet: &Sheet, point: Vec2, style: &StyleSettings) -> Option<Feature> {
    let tile = &*sheet.tile;
    let distance =
        |shape: &Shape, reach: f32| tile.nearest_on(shape, point, reach).map(|at| at.distance(point));
    let rank = |shape: &Shape| match shape.kind {
        Kind::Building(storeys) if tile.encloses(shape, point) => {
            Some((5 + u8::from(storeys.is_part), storeys.top.unwrap_or(0.0), "building"))
        }
        Kind::Tree if shape.low.distance(point) < TREE_RADIUS => Some((4, 0.0, "tree")),
        Kind::Way(way) if way.level != Level::Tunnel => {
            let paved = Profile::of(way, sheet, style).paved;
            Some((3, paved - distance(shape, paved)?, "road"))
        }
        Kind::Water(_) if tile.encloses(shape, point) => Some((2, 1.0, "water")),
        Kind::Stream { metres } => {
            distance(shape, 0.5 * metres * sheet.voxels_per_metre).map(|_| (2, 0.0, "water"))
        }
        Kind::Cover { cover, is_broad } if tile.encloses(shape, point) => {
            Some((u8::from(!is_broad), f32::from(cover as u8), "land"))
        }
        _ => None,
    };
    let found = tile.shapes.iter().filter_map(|shape| Some((rank(shape)?, shape)));
    let ((.., kind), shape) = found.max_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
    let name = match tile.name(shape) {
        "" => label_of(tile, shape, point).map_or("", |label| tile.name(label)),
        name => name,
    };
    let height = if let Kind::Building(storeys) = shape.kind { storeys.top } else { None };
    Some(Feature { kind, class: tile.class(shape).into(), name: name.into(), height })
}

/// Most schemas keep names in layers of their own: lines along streets, and points within areas.
fn label_of<'a>(tile: &'a Tile, shape: &Shape, point: Vec2) -> Option<&'a Shape> {
    let on_line = matches!(shape.kind, Kind::Way(_) | Kind::Stream { .. })
        .then(|| tile.nearest_on(shape, point, f32::INFINITY))
        .flatten();
    let is_in_building = |label: &Shape| {
        tile.shapes
            .iter()
            .any(|other| matches!(other.kind, Kind::Building(_)) && tile.encloses(other, label.low))
    };
    let distance = |label: &Shape| match (label.kind, shape.kind, on_line) {
        (Kind::StreetName, _, Some(at)) => Some(tile.nearest_on(label, at, LABEL_REACH)?.distance(at)),
        // A park takes its name from a point of its own class, and not from a kiosk in it.
        (Kind::PlaceName, Kind::Cover { .. }, _) if tile.class(label) != tile.class(shape) => None,
        (Kind::PlaceName, kind, None) if tile.encloses(shape, label.low) => {
            (matches!(kind, Kind::Building(_)) || !is_in_building(label)).then(|| label.low.distance(point))
        }
        _ => None,
    };
    let labels = tile.labels.iter().filter_map(|label| Some((distance(label)?, label)));
    labels.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, label)| label)
}
