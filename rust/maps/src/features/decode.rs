//! Reads a vector tile. A damaged feature is skipped, and a tile past the limits is refused.

use fast_mvt::proto::GeomType;
use fast_mvt::{MvtCoord, MvtError, MvtGeometry, MvtLayerRef, MvtLineString, MvtPolygon, MvtReaderRef};
use glam::Vec2;
use rustc_hash::FxHashSet;

use super::districts::Districts;
use super::schema::{Geometry, Theme, kind_of, theme_of};
use super::tags::{Dictionary, Key};
use super::{End, Kind, Level, Shape, Tile, Way};

pub const MAX_FEATURES: usize = 200_000;
pub const MAX_VERTICES: usize = 2_000_000;
/// How often the boxes of all polygons may cover the tile, and how often all edges may cross it. These bound the work
/// of drawing, and dense cities stay under a tenth of them.
const MAX_OVERDRAW: f32 = 2_000.0;
const MAX_CROSSINGS: f32 = 20_000.0;
const MAX_CUT_SHAPES: usize = 8192;
/// A longer path could overflow the area by which rings are told from holes.
const MAX_PATH: u64 = 1 << 31;

#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    #[error("it cannot be read as a vector tile ({0})")]
    Format(#[from] MvtError),
    #[error("it has {0} features, and the limit is {MAX_FEATURES}")]
    Features(usize),
    #[error("it has {0} vertices, and the limit is {MAX_VERTICES}")]
    Vertices(usize),
    #[error(
        "its shapes cover it more than {MAX_OVERDRAW} times, or cross it more than {MAX_CROSSINGS} times"
    )]
    Overdraw,
}

impl Tile {
    /// `size` is the tile's side in voxels.
    pub fn decode(bytes: &[u8], size: i32) -> Result<Self, DecodeError> {
        let reader = MvtReaderRef::new(bytes)?;
        let features = reader.layers().map(MvtLayerRef::feature_count).sum();
        let words = reader.layers().flat_map(MvtLayerRef::features).map(|it| it.geometry_commands().len());
        let vertices = words.sum::<usize>() / 2;
        if features > MAX_FEATURES {
            return Err(DecodeError::Features(features));
        } else if vertices > MAX_VERTICES {
            return Err(DecodeError::Vertices(vertices));
        }
        let mut decoder = Decoder { tile: Self::default(), size: size as f32, scale: 1.0 };
        for layer in reader.layers().filter(|layer| layer.extent() > 0) {
            if let Some(theme) = theme_of(layer.name()) {
                decoder.add_layer(layer, theme);
            }
        }
        decoder.finish()
    }
}

struct Decoder {
    tile: Tile,
    size: f32,
    /// Voxels for each unit of the current layer.
    scale: f32,
}

/// What the shapes of one feature share: its kind, and where its class and name are among the texts.
type Traits = (Kind, [u32; 2]);

impl Decoder {
    fn add_layer(&mut self, layer: MvtLayerRef, theme: Theme) {
        self.scale = self.size / layer.extent() as f32;
        let dictionary = Dictionary::of(layer);
        let mut kept_texts = vec![None; dictionary.values.len()];
        for feature in layer.features() {
            let geometry = match feature.geom_type() {
                Some(GeomType::Point) => Geometry::Point,
                Some(GeomType::Linestring) => Geometry::Line,
                Some(GeomType::Polygon) => Geometry::Area,
                _ => continue,
            };
            let tags = dictionary.read(feature.tags());
            let path = || feature.geometry_commands().iter().map(|&word| u64::from(word)).sum::<u64>();
            let Some(kind) = kind_of(theme, geometry, &tags).filter(|_| path() < MAX_PATH) else { continue };
            let Ok(geometry) = feature.geometry() else { continue };
            let texts = [[Key::Subclass, Key::Class], [Key::Name, Key::LatinName]].map(|keys| {
                tags.first_text(keys).map_or(u32::MAX, |(index, text)| {
                    *kept_texts[index].get_or_insert_with(|| {
                        self.tile.texts.push(text.into());
                        self.tile.texts.len() as u32 - 1
                    })
                })
            });
            self.add_geometry((kind, texts), &geometry);
        }
    }

    fn add_geometry(&mut self, traits: Traits, geometry: &MvtGeometry) {
        match geometry {
            MvtGeometry::Point(point) => self.add_units(traits, [&[point.0][..]]),
            MvtGeometry::MultiPoint(points) => {
                points.iter().for_each(|it| self.add_units(traits, [&[it.0][..]]))
            }
            MvtGeometry::LineString(line) => self.add_line(traits, line),
            MvtGeometry::MultiLineString(lines) => lines.iter().for_each(|line| self.add_line(traits, line)),
            MvtGeometry::Polygon(polygon) => self.add_polygon(traits, polygon),
            MvtGeometry::MultiPolygon(polygons) => {
                polygons.iter().for_each(|it| self.add_polygon(traits, it))
            }
            _ => {}
        }
    }

    fn add_polygon(&mut self, traits: Traits, polygon: &MvtPolygon) {
        let rings = std::iter::once(polygon.exterior()).chain(polygon.interiors());
        self.add_units(traits, rings.map(|ring| &ring.0[..]));
    }

    fn add_line(&mut self, traits: Traits, line: &MvtLineString) {
        match traits.0 {
            // Cut at the border, where the next tile's piece of it begins.
            Kind::Way(way) if way.level != Level::Ground => {
                let points: Vec<_> = line.0.iter().map(|&unit| scaled(unit, self.scale)).collect();
                clipped(&points, self.size).into_iter().for_each(|piece| self.add(traits, [piece]));
            }
            _ => self.add_units(traits, [&line.0[..]]),
        }
    }

    fn add_units<'a>(&mut self, traits: Traits, rings: impl IntoIterator<Item = &'a [MvtCoord]>) {
        let scale = self.scale;
        self.add(traits, rings.into_iter().map(|ring| ring.iter().map(move |&unit| scaled(unit, scale))));
    }

    fn add(
        &mut self,
        (kind, [class, name]): Traits,
        rings: impl IntoIterator<Item: IntoIterator<Item = Vec2>>,
    ) {
        let shape = Shape { class, name, ..self.tile.store(kind, rings) };
        let half = self.size / 2.0;
        match kind {
            Kind::StreetName | Kind::PlaceName => self.tile.labels.push(shape),
            _ if !shape.is_near(Vec2::splat(half), half) => {}
            Kind::Contour { .. } => self.tile.contours.push(shape),
            _ => self.tile.shapes.push(shape),
        }
    }

    fn finish(self) -> Result<Tile, DecodeError> {
        let Self { mut tile, size, .. } = self;
        let (mut overdraw, mut crossings) = (0.0, 0.0);
        for shape in tile.shapes.iter().chain(&tile.contours) {
            let span = |from: Vec2, to: Vec2| ((to - from).abs() / size).min(Vec2::ONE);
            if !matches!(shape.kind, Kind::Way(_) | Kind::Stream { .. } | Kind::Contour { .. }) {
                overdraw += span(shape.low, shape.high).element_product();
            }
            crossings += tile.edges(shape).map(|[from, to]| span(from, to).max_element()).sum::<f32>();
        }
        if overdraw > MAX_OVERDRAW || crossings > MAX_CROSSINGS {
            return Err(DecodeError::Overdraw);
        }
        let is_cut = |shape: &Shape| {
            matches!(shape.kind, Kind::Building(_) | Kind::Water(_))
                && (shape.low.min_element() <= 0.0 || shape.high.max_element() >= size)
        };
        let cut = (0..).zip(&tile.shapes).filter(|(_, shape)| is_cut(shape));
        tile.cut_shapes = cut.map(|(index, _)| index).take(MAX_CUT_SHAPES).collect();
        (tile.ends, tile.districts) = (ends(&tile), Districts::of(&tile, size));
        tile.points.shrink_to_fit();
        tile.shapes.shrink_to_fit();
        Ok(tile)
    }
}

fn scaled(unit: MvtCoord, scale: f32) -> Vec2 {
    Vec2::new(unit.x as f32, unit.y as f32) * scale
}

/// The pieces of a line that lie within the tile.
fn clipped(line: &[Vec2], size: f32) -> Vec<Vec<Vec2>> {
    let mut pieces: Vec<Vec<Vec2>> = Vec::new();
    for &[from, to] in line.array_windows() {
        let (mut enter, mut leave) = (0.0_f32, 1.0_f32);
        for axis in 0..2 {
            let run = to[axis] - from[axis];
            if run != 0.0 {
                let [near, far] = [0.0, size].map(|border| (border - from[axis]) / run);
                (enter, leave) = (enter.max(near.min(far)), leave.min(near.max(far)));
            } else if !(0.0..size).contains(&from[axis]) {
                leave = 0.0;
            }
        }
        if enter < leave && from != to {
            let [from, to] =
                [enter, leave].map(|share| from.lerp(to, share).clamp(Vec2::ZERO, Vec2::splat(size)));
            match pieces.last_mut().filter(|piece| piece.last() == Some(&from)) {
                Some(piece) => piece.push(to),
                None => pieces.push(vec![from, to]),
            }
        }
    }
    pieces
}

fn ends(tile: &Tile) -> Vec<End> {
    let (mut ends, mut on_ground) = (Vec::new(), FxHashSet::default());
    let bits = |point: Vec2| point.to_array().map(f32::to_bits);
    for (index, shape) in (0..).zip(&tile.shapes) {
        let (Kind::Way(Way { level, .. }), &[first, .., last]) = (shape.kind, tile.outline(shape)) else {
            continue;
        };
        if level == Level::Ground {
            on_ground.extend([first, last].map(bits));
        } else {
            let end = |(at, is_last)| End { at, shape: index, is_last, meets_ground: false };
            ends.extend([(first, false), (last, true)].map(end));
        }
    }
    ends.iter_mut().for_each(|end| end.meets_ground = on_ground.contains(&bits(end.at)));
    ends.sort_by(|a, b| a.at.x.total_cmp(&b.at.x));
    ends
}
