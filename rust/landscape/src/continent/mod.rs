//! The plan of one continent: its eroded relief on a grid, and its rivers and lakes as capsules.

mod banks;
mod benches;
mod capsule;
mod course;
mod drainage;
mod erosion;
mod grid;
mod lakes;
mod levels;
mod network;
mod outline;
mod waters;

use glam::{IVec2, Vec2};

pub use self::banks::{BANK_REACH, Point, Shaped, WIDENING};
use self::capsule::Capsule;
use self::erosion::{Relief, erode};
use self::grid::{Grid, Lattice};
use self::outline::Outline;
use crate::land::{LandSettings, Site};
use crate::math::{chance, heading, lerp, salted};

/// The most nodes along the coarsest lattice.
const COARSEST_SIDE: usize = 56;
/// Voxels for each unit of a stored distance, and units for a slope of 1.
const DISTANCE_UNIT: f32 = 4.0;
const SLOPE_UNITS: f32 = 128.0;
/// The furthest distance to water that is told apart.
pub const FAR_FROM_WATER: f32 = 255.0 * DISTANCE_UNIT;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Detail {
    /// The relief without rivers, with nodes this far apart: a power of two.
    Draft(usize),
    Full,
}

/// The smooth lie of the land at a point.
#[derive(Clone, Copy)]
pub struct Lie {
    /// Above sea level.
    pub height: f32,
    pub slope: f32,
    pub sea_distance: f32,
    pub river_distance: f32,
}

pub struct Continent {
    /// The world position of its own (0, 0).
    pub corner: IVec2,
    heights: Grid<f32>,
    /// Slope, and the distances to the sea and to a river.
    traits: Grid<[u8; 3]>,
    capsules: Vec<Capsule>,
    /// For each cell, where its part of `binned` ends.
    bin_ends: Vec<u32>,
    /// The capsules that shape each cell's ground.
    binned: Vec<u32>,
}

impl Continent {
    pub fn plan(site: &Site, neighbours: &[Site], settings: &LandSettings, detail: Detail) -> Self {
        let lattices = lattices_over(site.radius, detail);
        let corner = site.centre - (lattices[0].spacing * (lattices[0].side - 1) as f32 / 2.0) as i32;
        let stature =
            if site.is_home { 1.0 } else { lerp(0.55, 1.0, chance(salted(site.seed, "peak"), [0, 0])) };
        let peak = stature * settings.mountain_height.min(0.15 * site.radius as f32);
        let outline = Outline::new(site, neighbours, corner, lattices[0]);
        let Relief { mut heights, landness, drainage } = erode(&outline, &lattices, peak, site.seed);
        for (node, height) in heights.values.iter_mut().enumerate() {
            // One slope on both sides of the coast puts it between the nodes, and not on their stairs.
            let shelf = landness[node] * settings.sea_depth;
            *height = if drainage.is_sea[node] { shelf } else { *height + shelf.abs().min(2.0) };
        }
        let spawn = site.is_home.then(|| -corner.as_vec2());
        let capsules = match detail {
            Detail::Full if settings.river_density > 0.0 => {
                waters::lay_waters(&drainage, &mut heights, settings, site.seed, spawn)
            }
            _ => {
                benches::even_out(&drainage, &mut heights, std::iter::empty());
                Vec::new()
            }
        };
        let (bin_ends, binned) = bins(heights.lattice, &capsules);
        let traits = traits(&heights, &drainage.is_sea, &capsules);
        let mut continent = Self { corner, heights, traits, capsules, bin_ends, binned };
        continent.corner -= spawn.map_or(IVec2::ZERO, |spawn| continent.nudge_to_dry_land(spawn));
        continent
    }

    /// The way from `spawn` to the nearest place that is clear of water, or else to the clearest nearby.
    fn nudge_to_dry_land(&self, spawn: Vec2) -> IVec2 {
        let spiral = (0..60).map(|index| (heading(index as f32 * 0.382) * index as f32 * 0.5).as_ivec2());
        let clearance = |nudge: &IVec2| {
            let at = spawn + nudge.as_vec2();
            self.shape(Point { at, terrain: self.heights.spline(at), grain: 0.0, spurs: 0.0, step: 1.0 })
                .gap
                .min(14.0) as i32
        };
        spiral.rev().max_by_key(clearance).unwrap_or_default()
    }

    #[inline(always)]
    pub fn lie(&self, at: Vec2) -> Lie {
        let [slope, sea, river] = self.traits.bilinear(at, |traits| traits.map(f32::from));
        Lie {
            height: self.heights.spline(at),
            slope: slope / SLOPE_UNITS,
            sea_distance: sea * DISTANCE_UNIT,
            river_distance: river * DISTANCE_UNIT,
        }
    }

    #[inline(always)]
    pub fn shape(&self, point: Point) -> Shaped {
        let (cell, _) = self.heights.lattice.locate(point.at);
        match &self.binned[self.bin_ends[cell - 1] as usize..self.bin_ends[cell] as usize] {
            [] => Shaped::untouched(point.terrain),
            bin => banks::shape(point, bin.iter().map(|&index| &self.capsules[index as usize])),
        }
    }

    /// Boxes that together hold all of its rivers and lakes, as their corners in the world.
    pub fn water_bounds(&self, margin: f32) -> impl Iterator<Item = [IVec2; 2]> {
        self.capsules.iter().map(move |capsule| capsule.bounds(margin).map(|at| self.corner + at.as_ivec2()))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.heights.values[..])
            + size_of_val(&self.traits.values[..])
            + size_of_val(&self.capsules[..])
            + size_of_val(&self.bin_ends[..])
            + size_of_val(&self.binned[..])
    }
}

/// From coarse to fine, all over the same square.
fn lattices_over(radius: i32, detail: Detail) -> Vec<Lattice> {
    let finest = match detail {
        Detail::Draft(spacing) => spacing,
        Detail::Full if radius < 1400 => 16,
        Detail::Full => 32,
    };
    let cells = |spacing: usize| (2 * radius as usize).div_ceil(spacing) + 4;
    let levels = (0..).find(|level| cells(finest << level) <= COARSEST_SIDE).unwrap_or_default();
    let lattice = |level: usize| Lattice {
        side: (cells(finest << levels) << (levels - level)) + 1,
        spacing: (finest << level) as f32,
    };
    (0..=levels).rev().map(lattice).collect()
}

fn bins(lattice: Lattice, capsules: &[Capsule]) -> (Vec<u32>, Vec<u32>) {
    let cells = |capsule: &Capsule| {
        let [low, high] = capsule.bounds(BANK_REACH);
        lattice.cells_in(low, high)
    };
    let mut cursors = vec![0u32; lattice.nodes().len()];
    capsules.iter().flat_map(cells).for_each(|cell| cursors[cell] += 1);
    let total = cursors.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    let mut binned = vec![0; total as usize];
    for (index, capsule) in capsules.iter().enumerate() {
        for cell in cells(capsule) {
            binned[cursors[cell] as usize] = index as u32;
            cursors[cell] += 1;
        }
    }
    (cursors, binned)
}

fn traits(heights: &Grid<f32>, is_sea: &[bool], capsules: &[Capsule]) -> Grid<[u8; 3]> {
    let lattice = heights.lattice;
    let mut to_sea = Grid::from_fn(lattice, |node| if is_sea[node] { 0.0 } else { FAR_FROM_WATER });
    let mut to_river = Grid::filled(lattice, FAR_FROM_WATER);
    for capsule in capsules {
        let [low, high] = capsule.bounds(0.0);
        for node in lattice.cells_in(low, high + lattice.spacing) {
            to_river[node] = to_river[node].min(capsule.gap_to(lattice.position(node)).max(0.0));
        }
    }
    to_sea.spread_distances();
    to_river.spread_distances();
    let mut traits = Grid::filled(lattice, [0, 0, u8::MAX]);
    for row in lattice.inner_rows() {
        let around = heights.around(row.clone());
        for (at, node) in row.enumerate() {
            // From the differences on each side, so that a ridge counts as steep.
            let rise = |step: usize| (around[step][at] - heights[node]).abs();
            let slope = Vec2::new(rise(0) + rise(1), rise(2) + rise(3)).length() / (2.0 * lattice.spacing);
            let units = |distance: f32| (distance / DISTANCE_UNIT) as u8;
            traits[node] = [(slope * SLOPE_UNITS) as u8, units(to_sea[node]), units(to_river[node])];
        }
    }
    traits
}
