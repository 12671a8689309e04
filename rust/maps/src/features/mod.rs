//! What a vector tile holds, in words that are the same for every schema.

mod decode;
mod districts;
mod schema;
mod tags;

use std::ops::Range;

pub use decode::{MAX_FEATURES, MAX_VERTICES};
pub use districts::District;
use glam::{IVec2, Vec2};
pub use schema::{holds_contours, is_flowing};

/// In the order of drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cover {
    Bare,
    Residential,
    /// Land of no stated use among many buildings, and the same along a street.
    Yard,
    City,
    Commercial,
    Industrial,
    Farmland,
    Meadow,
    Plaza,
    Park,
    Orchard,
    Lawn,
    Scrub,
    Forest,
    Wetland,
    Rock,
    Ice,
    Sand,
    Parking,
    Playground,
    Pitch,
    Court,
    Pier,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Water {
    Sea,
    /// The schema does not tell seas from lakes.
    Unnamed,
    Inland,
    Pool,
}

/// In the order of drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Road {
    Trail,
    Track,
    Footway,
    Pier,
    Pedestrian,
    Railway,
    Service,
    Street,
    Tertiary,
    Secondary,
    Primary,
    Motorway,
    Taxiway,
    Runway,
    Crossing,
    Tramway,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Ground,
    Bridge,
    Tunnel,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Way {
    pub road: Road,
    pub level: Level,
    pub is_one_way: bool,
}

/// In metres above the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Storeys {
    pub bottom: f32,
    pub top: Option<f32>,
    /// Whether `top` is probably only the tile maker's default.
    pub is_stand_in: bool,
    /// A part takes the place of the outline that it lies in.
    pub is_part: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A broad one comes from satellite pictures, and lies under all others.
    Cover {
        cover: Cover,
        is_broad: bool,
    },
    Water(Water),
    Stream {
        metres: f32,
    },
    Way(Way),
    Building(Storeys),
    Tree,
    /// An area is the land at this height and above.
    Contour {
        metres: f32,
        is_area: bool,
    },
    StreetName,
    PlaceName,
}

/// One polygon with its holes, one line or one point.
#[derive(Clone, Debug)]
pub struct Shape {
    pub kind: Kind,
    pub low: Vec2,
    pub high: Vec2,
    rings: Range<u32>,
    class: u32,
    name: u32,
}

/// An end of a bridge or a tunnel.
#[derive(Clone, Copy, Debug)]
pub struct End {
    pub at: Vec2,
    pub shape: u32,
    pub is_last: bool,
    /// Whether a way on the ground ends there too.
    pub meets_ground: bool,
}

/// Positions are voxels from the tile's corner.
#[derive(Default)]
pub struct Tile {
    pub shapes: Vec<Shape>,
    /// Names, which are not drawn.
    pub labels: Vec<Shape>,
    pub contours: Vec<Shape>,
    /// The buildings and waters that reach the tile's border.
    pub cut_shapes: Vec<u32>,
    /// In the order of x.
    pub ends: Vec<End>,
    districts: districts::Districts,
    points: Vec<Vec2>,
    rings: Vec<Range<u32>>,
    texts: Vec<Box<str>>,
}

impl Tile {
    /// A ring's last point is its first.
    pub fn rings(&self, shape: &Shape) -> impl Iterator<Item = &[Vec2]> + Clone {
        let rings = self.rings[shape.rings.start as usize..shape.rings.end as usize].iter();
        rings.map(|ring| &self.points[ring.start as usize..ring.end as usize])
    }

    pub fn outline(&self, shape: &Shape) -> &[Vec2] {
        self.rings(shape).next().unwrap_or_default()
    }

    pub fn edges(&self, shape: &Shape) -> impl Iterator<Item = [Vec2; 2]> {
        self.rings(shape).flat_map(|ring| ring.array_windows().copied())
    }

    pub fn class(&self, shape: &Shape) -> &str {
        self.texts.get(shape.class as usize).map_or("", |text| text)
    }

    pub fn name(&self, shape: &Shape) -> &str {
        self.texts.get(shape.name as usize).map_or("", |text| text)
    }

    /// In order, where a polygon's edges cross the line on which `axis` has this value.
    pub fn crossings(&self, shape: &Shape, axis: usize, value: f32) -> Vec<f32> {
        let crosses = |[from, to]: &[Vec2; 2]| (from[axis] <= value) != (to[axis] <= value);
        let place =
            |[from, to]: [Vec2; 2]| from.lerp(to, (value - from[axis]) / (to[axis] - from[axis]))[1 - axis];
        let mut places: Vec<_> = self.edges(shape).filter(crosses).map(place).collect();
        places.sort_unstable_by(f32::total_cmp);
        places
    }

    pub fn encloses(&self, shape: &Shape, point: Vec2) -> bool {
        shape.is_near(point, 0.0)
            && self.crossings(shape, 0, point.x).partition_point(|&z| z <= point.y) % 2 == 1
    }

    /// The point of a shape's edges that is nearest to another, if that is within `reach`.
    pub fn nearest_on(&self, shape: &Shape, point: Vec2, reach: f32) -> Option<Vec2> {
        let nearest = |[from, to]: [Vec2; 2]| {
            let share = (point - from).dot(to - from) / from.distance_squared(to).max(f32::EPSILON);
            from.lerp(to, share.clamp(0.0, 1.0))
        };
        let points = shape.is_near(point, reach).then(|| self.edges(shape).map(nearest))?;
        points
            .min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
            .filter(|at| at.distance(point) < reach)
    }

    /// What stands in for a missing tile: the sea of its parent, within which its corner lies at `offset`.
    pub fn sea_of(parent: &Self, offset: IVec2, size: i32) -> Self {
        let (mut tile, offset, half) = (Self::default(), offset.as_vec2(), size as f32 / 2.0);
        let is_sea =
            |shape: &&Shape| shape.kind == Kind::Water(Water::Sea) && shape.is_near(offset + half, half);
        for sea in parent.shapes.iter().filter(is_sea) {
            let rings = parent.rings(sea).map(|ring| ring.iter().map(|point| point - offset));
            let shape = tile.store(sea.kind, rings);
            tile.shapes.push(shape);
        }
        tile
    }

    fn store(&mut self, kind: Kind, rings: impl IntoIterator<Item: IntoIterator<Item = Vec2>>) -> Shape {
        let (first_ring, first_point) = (self.rings.len() as u32, self.points.len());
        for ring in rings {
            let start = self.points.len() as u32;
            self.points.extend(ring);
            self.rings.push(start..self.points.len() as u32);
        }
        let (low, high) = self.points[first_point..]
            .iter()
            .fold((Vec2::MAX, Vec2::MIN), |(low, high), &point| (low.min(point), high.max(point)));
        Shape { kind, low, high, rings: first_ring..self.rings.len() as u32, class: u32::MAX, name: u32::MAX }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + (self.shapes.capacity() + self.labels.capacity() + self.contours.capacity())
                * size_of::<Shape>()
            + self.points.capacity() * size_of::<Vec2>()
            + self.rings.capacity() * size_of::<Range<u32>>()
            + self.ends.capacity() * size_of::<End>()
            + self.texts.iter().map(|text| text.len() + 2 * size_of::<Box<str>>()).sum::<usize>()
    }
}

impl Shape {
    /// Whether its box comes within `reach` of the point along both axes.
    #[inline]
    pub fn is_near(&self, point: Vec2, reach: f32) -> bool {
        self.low.cmple(point + reach).all() && self.high.cmpge(point - reach).all()
    }
}

#[inline]
pub fn lerp(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}
