//! Where continents lie.
//!
//! Discs are thrown at random in tiers of falling size, and one that crowds a larger is dropped (a Matérn process),
//! which leaves no lattice to see. Where two overlap, their power bisector divides them.

use glam::{DVec2, IVec2};
use strata_worldgen::mix;

use crate::math::{chance, heading, lerp, salted};

/// The largest radius of each tier, as a share of the first's.
const TIERS: [f64; 4] = [1.0, 0.5, 0.24, 0.13];
/// A tier has one candidate in each square of this many radii.
const PITCH: f64 = 1.4;
/// Below this radius the margin of open sea leaves no room for land.
const SMALLEST_RADIUS: f64 = 150.0;

/// The disc in which one continent or island lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub seed: u64,
    pub centre: IVec2,
    pub radius: i32,
    /// The continent under (0, 0).
    pub is_home: bool,
}

impl Site {
    /// Negative inside the disc. A spot belongs to the site for which this is least.
    pub fn power(&self, spot: DVec2) -> f64 {
        spot.distance_squared(self.centre.as_dvec2()) - f64::from(self.radius) * f64::from(self.radius)
    }

    fn distance(&self, other: &Self) -> f64 {
        self.centre.as_dvec2().distance(other.centre.as_dvec2())
    }

    /// How far inside its territory a spot lies; negative outside.
    pub fn room(&self, neighbours: &[Self], spot: DVec2) -> f64 {
        let to_rim = f64::from(self.radius) - spot.distance(self.centre.as_dvec2());
        let to_border = |other: &Self| (other.power(spot) - self.power(spot)) / (2.0 * self.distance(other));
        neighbours.iter().map(to_border).fold(to_rim, f64::min)
    }

    fn crowds(&self, smaller: &Self) -> bool {
        self.distance(smaller) < 0.8 * f64::from(self.radius) + 0.3 * f64::from(smaller.radius)
    }

    fn rank(&self) -> (i32, u64) {
        (self.radius, self.seed)
    }
}

pub struct Layout {
    seed: u64,
    radii: Vec<f64>,
    pub home: Site,
}

impl Layout {
    pub fn new(seed: u64, continent_size: i32) -> Self {
        let seed = salted(seed, "layout");
        // The coast lies well inside the disc, and a margin of open sea takes a fixed width.
        let largest = 0.68 * f64::from(continent_size) + 100.0;
        let radii = TIERS.iter().map(|share| share * largest).filter(|&radius| radius >= SMALLEST_RADIUS);
        let centre = (heading(chance(seed, [0, 0])) * 0.44 * (largest as f32 - 250.0)).as_ivec2();
        let home = Site { seed: salted(seed, "home"), centre, radius: largest as i32, is_home: true };
        Self { seed, radii: radii.collect(), home }
    }

    /// The sites whose discs may reach into the square of `reach` around `centre`.
    pub fn sites_near(&self, centre: DVec2, reach: f64) -> Vec<Site> {
        let reaches = |site: &Site| {
            let outside = ((site.centre.as_dvec2() - centre).abs() - reach).max(DVec2::ZERO);
            outside.length() <= site.radius.into()
        };
        let tiers = (0..self.radii.len()).flat_map(|tier| {
            let candidates = self.candidates(tier, centre, reach + self.radii[tier]);
            candidates.filter(reaches).filter(move |site| self.survives(tier, site))
        });
        Some(self.home).filter(reaches).into_iter().chain(tiers).collect()
    }

    pub fn neighbours(&self, site: &Site) -> Vec<Site> {
        let mut sites = self.sites_near(site.centre.as_dvec2(), site.radius.into());
        sites.retain(|other| other != site && site.distance(other) < f64::from(site.radius + other.radius));
        sites
    }

    fn candidates(&self, tier: usize, centre: DVec2, reach: f64) -> impl Iterator<Item = Site> {
        let (largest, tier_seed) = (self.radii[tier], mix(self.seed, [tier as i32, 1]));
        let pitch = PITCH * largest;
        let [low, high] = [-reach, reach].map(|side| ((centre + side) / pitch).floor().as_ivec2());
        (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |z| [x, z])).map(move |cell| {
            let seed = mix(tier_seed, cell);
            let [x, z, size] = [0, 1, 2].map(|index| chance(seed, [index, 0]));
            let centre = (IVec2::from(cell).as_dvec2() + DVec2::new(x.into(), z.into())) * pitch;
            let radius = (largest as f32 * lerp(0.55, 1.0, size)) as i32;
            Site { seed, centre: centre.as_ivec2(), radius, is_home: false }
        })
    }

    fn survives(&self, tier: usize, site: &Site) -> bool {
        let is_crowded_by = |other_tier: usize| {
            self.candidates(other_tier, site.centre.as_dvec2(), 1.3 * self.radii[other_tier]).any(|other| {
                other.crowds(site)
                    && if other_tier == tier {
                        other.rank() > site.rank()
                    } else {
                        self.survives(other_tier, &other)
                    }
            })
        };
        // The home continent keeps nearly all of its disc, so that its size is the one asked for.
        self.home.distance(site) > 0.85 * f64::from(self.home.radius) + 0.6 * f64::from(site.radius)
            && !(0..=tier).any(is_crowded_by)
    }
}
