//! How each part of a tile is built on, from which what the map leaves unsaid is guessed.

use glam::{Vec2, Vec3};

use super::{Kind, Tile};

/// Cells along a tile.
const SIDE: usize = 8;
/// One hall counts for no more than this area, in voxels, and one tower for no more than this height.
const MAX_AREA: f32 = 2500.0;
const MAX_METRES: f32 = 30.0;
/// Sources fill in heights up to this where they know none.
const MAX_PLACEHOLDER_METRES: f32 = 5.0;
/// Of the built area. Fewer stated heights are those of landmarks.
const LEAST_STATED_SHARE: f32 = 0.2;

#[derive(Clone, Copy)]
pub struct District {
    /// The share of the land that buildings cover.
    pub density: f32,
    /// The mean height of those that state one, if enough do.
    pub usual_metres: Option<f32>,
}

/// For each cell: the share that is built on, that with a stated height, and that times the height.
#[derive(Default)]
pub struct Districts([[Vec3; SIDE]; SIDE]);

impl Districts {
    pub fn of(tile: &Tile, size: f32) -> Self {
        let (Self(mut cells), side) = (Self::default(), size / SIDE as f32);
        for shape in &tile.shapes {
            let Kind::Building(storeys) = shape.kind else { continue };
            let twice: f32 =
                tile.edges(shape).map(|[from, to]| (from - shape.low).perp_dot(to - shape.low)).sum();
            let [x, z] =
                (shape.low.midpoint(shape.high) / side).to_array().map(|at| (at as usize).min(SIDE - 1));
            let stated = storeys.top.filter(|&metres| metres > MAX_PLACEHOLDER_METRES);
            let weights = stated.map_or(Vec3::X, |metres| Vec3::new(1.0, 1.0, metres.min(MAX_METRES)));
            cells[x][z] += weights * (twice.abs() / 2.0).min(MAX_AREA) / (side * side);
        }
        let around = |at: usize| at.saturating_sub(1)..(at + 2).min(SIDE);
        Self(std::array::from_fn(|x| {
            std::array::from_fn(|z| {
                let sum: Vec3 = cells[around(x)].iter().flat_map(|row| &row[around(z)]).sum();
                sum / (around(x).len() * around(z).len()) as f32
            })
        }))
    }
}

impl Tile {
    /// Around a point, which is given as a share of the tile's side.
    #[inline]
    pub fn district(&self, share: Vec2) -> District {
        let at = (share * SIDE as f32 - 0.5).clamp(Vec2::ZERO, Vec2::splat(SIDE as f32 - 1.001));
        let (cells, x, z) = (&self.districts.0, at.x as usize, at.y as usize);
        let along = |x: usize| cells[x][z].lerp(cells[x][z + 1], at.y - z as f32);
        let [density, stated, volume] = along(x).lerp(along(x + 1), at.x - x as f32).to_array();
        District { density, usual_metres: (stated > LEAST_STATED_SHARE * density).then(|| volume / stated) }
    }
}
