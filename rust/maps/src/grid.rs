//! Web Mercator, with one voxel for each tile of zoom 25.

use std::f64::consts::PI;

use glam::{DVec2, IVec2};
use strata_tiles::TileKey;

pub const VOXEL_ZOOM: u8 = 25;
/// Voxels around the equator, and from the map's northern edge to its southern one.
pub const WORLD_SIZE: i32 = 1 << VOXEL_ZOOM;
const MAX_LATITUDE: f64 = 85.051_128_779_806_6;
const SIZE: f64 = WORLD_SIZE as f64;
const EQUATOR_METRES: f64 = 2.0 * PI * 6_378_137.0;

/// The x and z of the voxel that holds a place. Longitudes wrap, and the polar caps give the map's edge.
pub fn geo_to_voxel(latitude: f64, longitude: f64) -> [i32; 2] {
    let north = libm::asinh(libm::tan(on_map(latitude).to_radians()));
    let (x, z) = ((longitude + 180.0).rem_euclid(360.0) / 360.0, 0.5 - north / (2.0 * PI));
    [x, z].map(|share| ((share * SIZE) as i32).clamp(0, WORLD_SIZE - 1))
}

/// The latitude and longitude of a voxel's middle.
pub fn voxel_to_geo([x, z]: [i32; 2]) -> [f64; 2] {
    let latitude = libm::atan(libm::sinh(northing(f64::from(z) + 0.5))).to_degrees();
    [latitude, (f64::from(wrapped(x)) + 0.5) / SIZE * 360.0 - 180.0]
}

/// In metres.
pub fn voxel_size(latitude: f64) -> f64 {
    EQUATOR_METRES / SIZE * libm::cos(on_map(latitude).to_radians())
}

pub(crate) fn voxels_per_metre(z: f64) -> f32 {
    (SIZE / EQUATOR_METRES * libm::cosh(northing(z.clamp(0.0, SIZE)))) as f32
}

pub(crate) fn wrapped(x: i32) -> i32 {
    x & (WORLD_SIZE - 1)
}

fn on_map(latitude: f64) -> f64 {
    latitude.clamp(-MAX_LATITUDE, MAX_LATITUDE)
}

fn northing(z: f64) -> f64 {
    PI * (1.0 - 2.0 * z / SIZE)
}

/// A tile's square in the world, which goes on past the date line and the map's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Square {
    pub zoom: u8,
    pub place: IVec2,
}

impl Square {
    pub fn holding(spot: IVec2, zoom: u8) -> Self {
        Self { zoom, place: spot >> (VOXEL_ZOOM - zoom) }
    }

    pub fn of(key: TileKey) -> Self {
        Self { zoom: key.z, place: IVec2::new(key.x as i32, key.y as i32) }
    }

    /// Those that hold a voxel from `low` to `high`, both included.
    pub fn over(low: IVec2, high: IVec2, zoom: u8) -> impl Iterator<Item = Self> {
        let [low, high] = [low, high].map(|spot| Self::holding(spot, zoom).place);
        (low.x..=high.x)
            .flat_map(move |x| (low.y..=high.y).map(move |z| Self { zoom, place: IVec2::new(x, z) }))
    }

    pub fn size(self) -> i32 {
        WORLD_SIZE >> self.zoom
    }

    pub fn corner(self) -> IVec2 {
        self.place * self.size()
    }

    pub fn middle(self) -> DVec2 {
        (self.place.as_dvec2() + 0.5) * f64::from(self.size())
    }

    pub fn offset(self, by: IVec2) -> Self {
        Self { place: self.place + by, ..self }
    }

    pub fn parent(self) -> Self {
        Self { zoom: self.zoom - 1, place: self.place >> 1 }
    }

    /// `None` past the map's northern and southern edges.
    pub fn key(self) -> Option<TileKey> {
        let count = 1 << self.zoom;
        let key = TileKey { z: self.zoom, x: (self.place.x & (count - 1)) as u32, y: self.place.y as u32 };
        (0..count).contains(&self.place.y).then_some(key)
    }
}
