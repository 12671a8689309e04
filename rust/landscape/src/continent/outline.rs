//! A continent before erosion: where its coast runs, and how fast its land rises.

use fastrand::Rng;
use glam::{DVec2, IVec2, Vec2};
use strata_worldgen::Noise;

use super::capsule::Capsule;
use super::grid::{Grid, Lattice};
use crate::land::Site;
use crate::math::{ease, heading, lerp, salted, sampled, square};

/// Open sea inside the territory's border. It covers the spline's support, the warp and the home continent's nudge.
const MARGIN: f32 = 100.0;
const GENTLEST: f32 = 0.003;
/// The most that bays and capes add to the land's body, and the body at which the sea has its full depth.
const BAYS: f32 = 0.45;
const ABYSS: f32 = -1.43;

pub struct Outline<'a> {
    site: &'a Site,
    /// What changes too slowly to be worked out for each node: how far inside the territory it lies, the land's
    /// body without its bays, and its warped x and z.
    broad: Grid<[f32; 4]>,
    /// The world position of the continent's own (0, 0).
    corner: IVec2,
}

pub struct Fields {
    /// Positive on land, and -1 on the sea floor.
    pub landness: Grid<f32>,
    pub rise: Grid<Rise>,
}

#[derive(Clone, Copy)]
pub struct Rise {
    pub uplift: f32,
    /// No river wears the land flatter than this.
    pub least_slope: f32,
}

impl<'a> Outline<'a> {
    pub fn new(site: &'a Site, neighbours: &[Site], corner: IVec2, coarsest: Lattice) -> Self {
        let mut outline = Self { site, broad: Grid::filled(coarsest, [0.0; 4]), corner };
        let radius = site.radius as f32;
        let points = outline.warped(coarsest.nodes().map(|node| coarsest.position(node)).collect());
        let (lobes, limbs) =
            (sampled(&outline.noise("lobes", 0.5 * radius, 2, 0.6), &points), outline.limbs());
        for node in coarsest.nodes() {
            // Room is concave, so between the nodes it is never taken for more than it is.
            let room = site.room(neighbours, outline.world(coarsest.position(node)));
            let at = IVec2::from(points[node]).as_vec2();
            let depth = limbs.iter().map(|limb| -limb.gap_to(at / radius)).fold(f32::MIN, f32::max);
            let inward = (room as f32 - MARGIN) / (radius - MARGIN);
            outline.broad[node] = [inward, 2.6 * depth + 0.75 * lobes[node], at.x, at.y];
        }
        outline
    }

    pub fn fields(&self, lattice: Lattice) -> Fields {
        let radius = self.site.radius as f32;
        let (mut nodes, mut points, plain) = (Vec::new(), Vec::new(), (0.3 * radius).max(150.0));
        for node in lattice.inner_nodes() {
            let [inward, body, x, z] = self.broad.bilinear(lattice.position(node), |broad| broad);
            // The border pushes the coast back gradually, or it would show as a straight line.
            let body = body - 1.5 * square(1.0 - (3.0 * inward).min(1.0));
            if inward > 0.0 && (body + BAYS > ABYSS || self.near_spawn(lattice.position(node), plain) > 0.0) {
                nodes.push((node as u32, inward, body));
                points.push([x as i32, z as i32]);
            }
        }
        let bays = sampled(&self.noise("bays", (0.17 * radius).max(70.0), 5, 0.52), &points);
        let mut landness = Grid::filled(lattice, -1.0);
        for (index, &(node, inward, body)) in nodes.iter().enumerate() {
            let node = node as usize;
            let value = body + BAYS * bays[index];
            // Players start on a coastal plain.
            let value = lerp(value, 0.24 + 0.2 * bays[index], self.near_spawn(lattice.position(node), plain));
            // The shelf falls away ever more slowly.
            let value = if value < 0.0 { 1.7 * value / (1.0 - value) } else { value };
            landness[node] = lerp(-1.0, value.max(-1.0), ease(0.0, 0.07, inward));
        }
        let nodes = nodes.into_iter().map(|(node, ..)| node as usize);
        let (land, points) = nodes.zip(points).filter(|&(node, _)| landness[node] > 0.0).unzip();
        Fields { rise: self.rise(&landness, land, points), landness }
    }

    fn rise(&self, landness: &Grid<f32>, land: Vec<usize>, points: Vec<[i32; 2]>) -> Grid<Rise> {
        let (radius, lattice) = (self.site.radius as f32, landness.lattice);
        // Ranges keep their width on a large continent, or its mountains would be gentle.
        let range_spacing = (0.9 * radius).min(3200.0);
        let ranges = sampled(&self.noise("ranges", range_spacing, 2, 0.4), &points);
        let massifs = sampled(&self.noise("massifs", 0.8 * range_spacing, 2, 0.5), &points);
        let hills = sampled(&self.noise("hills", 460.0, 2, 0.5), &points);
        let mut rise = Grid::filled(lattice, Rise { uplift: 0.03, least_slope: GENTLEST });
        for (index, node) in land.into_iter().enumerate() {
            let range = square(ease(0.45, 0.0, ranges[index].abs())) * ease(-0.45, 0.3, massifs[index]);
            let inland = lerp(0.3, 1.0, ease(0.0, 0.3, landness[node]));
            let wildness = 1.0 - self.near_spawn(lattice.position(node), (0.25 * radius).min(480.0));
            let (mountains, hills) =
                (range * inland * wildness, ease(-0.15, 0.7, hills[index]) * lerp(0.3, 1.0, wildness));
            // Hard rock rings the uplands. Rivers cannot wear it down, so they fall over it.
            let scarp = ease(0.07, 0.0, (landness[node] + 0.25 * massifs[index] - 0.5).abs()) * wildness;
            rise[node] = Rise {
                uplift: 0.06 + 0.26 * hills + mountains,
                least_slope: GENTLEST + 0.025 * hills + 0.14 * mountains + 0.2 * scarp,
            };
        }
        rise
    }

    /// A bent spine with branches, in radii from the centre. They become the peninsulas.
    fn limbs(&self) -> Vec<Capsule> {
        let mut rng = Rng::with_seed(salted(self.site.seed, "limbs"));
        let mut between = |low, high| lerp(low, high, rng.f32());
        let girth = between(if self.site.is_home { 0.42 } else { 0.26 }, 0.52);
        let (mut limbs, mut turns) = (Vec::new(), between(0.0, 1.0));
        for _ in 0..between(2.0, 5.0) as u32 {
            let (mut at, mut radius) = (Vec2::ZERO, girth);
            turns += between(0.25, 0.5);
            let mut course = turns;
            for _ in 0..2 {
                let (next, next_radius) =
                    (at + heading(course) * between(0.28, 0.45), girth * between(0.4, 1.0));
                limbs.push(Capsule::new([at, next], [radius, next_radius]));
                (at, radius, course) = (next, next_radius, course + between(-0.16, 0.16));
            }
        }
        limbs
    }

    /// Counts from the centre, and bends the land so that no limb is straight.
    fn warped(&self, positions: Vec<Vec2>) -> Vec<[i32; 2]> {
        let (radius, centre) = (self.site.radius as f32, self.site.centre - self.corner);
        let points: Vec<_> = positions.into_iter().map(|at| (at.as_ivec2() - centre).to_array()).collect();
        let [xs, zs] =
            ["bend x", "bend z"].map(|name| sampled(&self.noise(name, 0.55 * radius, 2, 0.5), &points));
        let bent = |(([x, z], dx), dz): (([i32; 2], f32), f32)| {
            [x + (0.15 * radius * dx) as i32, z + (0.15 * radius * dz) as i32]
        };
        points.into_iter().zip(xs).zip(zs).map(bent).collect()
    }

    fn world(&self, at: Vec2) -> DVec2 {
        self.corner.as_dvec2() + at.as_dvec2()
    }

    /// 1 at the world's (0, 0), and 0 from `reach` on.
    fn near_spawn(&self, at: Vec2, reach: f32) -> f32 {
        let squared = (self.corner.as_vec2() + at).length_squared();
        if self.site.is_home && squared < square(reach) {
            ease(reach, 0.25 * reach, squared.sqrt())
        } else {
            0.0
        }
    }

    fn noise(&self, purpose: &str, wavelength: f32, octaves: u32, gain: f32) -> Noise {
        Noise::new(salted(self.site.seed, purpose), wavelength.into(), octaves, gain)
    }
}
