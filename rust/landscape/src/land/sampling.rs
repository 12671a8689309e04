//! From the plans to the ground and water of single spots.

use glam::{IVec2, Vec2};
use strata_worldgen::Noise;

use super::{Land, Spot};
use crate::continent::{BANK_REACH, Continent, Detail, FAR_FROM_WATER, Lie, Point, Shaped, WIDENING};
use crate::math::{ease, lerp, salted, sampled, square};

/// The most by which a spot is moved before it is looked up, which roughens every shore and lip. The warp must
/// stay gentle enough never to fold, nor to stretch a step past the banks' guard.
pub const WARP: f32 = 6.0;

/// The noises that add what is finer than a continent's grid.
pub struct Roughness {
    warp: [Noise; 2],
    swells: Noise,
    crags: Noise,
    grain: Noise,
}

impl Roughness {
    pub fn new(seed: u64) -> Self {
        let noise =
            |purpose, wavelength, octaves, gain| Noise::new(salted(seed, purpose), wavelength, octaves, gain);
        Self {
            warp: ["warp x", "warp z"].map(|purpose| noise(purpose, 60.0, 3, 0.5)),
            swells: noise("swells", 84.0, 3, 0.42),
            crags: noise("crags", 58.0, 2, 0.45),
            grain: noise("grain", 9.0, 1, 0.5),
        }
    }
}

/// A spot before its neighbours are considered.
#[derive(Clone, Copy)]
struct Sample {
    lie: Lie,
    shaped: Shaped,
}

impl Land {
    /// Exact spots, with z counting fastest.
    pub(super) fn patch(&self, corner: IVec2, side: i32) -> Vec<Spot> {
        let square = |from: i32, to: i32| -> Vec<_> {
            (from..to).flat_map(|x| (from..to).map(move |z| [corner.x + x, corner.y + z])).collect()
        };
        let (samples, stride) = (self.samples(&square(-1, side + 1), 1, Detail::Full), side as usize + 2);
        let mut spots = Vec::with_capacity((side * side) as usize);
        for x in 1..stride - 1 {
            spots.extend((x * stride + 1..(x + 1) * stride - 1).map(|at| {
                self.among_neighbours(
                    samples[at],
                    [at - stride, at + stride, at - 1, at + 1].map(|at| &samples[at].shaped),
                )
            }));
        }
        self.climate.apply(&square(0, side), &mut spots);
        spots
    }

    pub(super) fn scattered(&self, points: &[[i32; 2]], step: i32, detail: Detail) -> Vec<Spot> {
        let mut spots: Vec<_> =
            self.samples(points, step, detail).iter().map(|sample| self.spot_of(sample)).collect();
        self.climate.apply(points, &mut spots);
        spots
    }

    fn samples(&self, points: &[[i32; 2]], step: i32, detail: Detail) -> Vec<Sample> {
        let Roughness { warp, swells, crags, grain } = &self.roughness;
        let [xs, zs, swells, crags, grain] =
            [&warp[0], &warp[1], swells, crags, grain].map(|noise| sampled(noise, points));
        let sea_floor = Lie {
            height: -self.settings.sea_depth,
            slope: 0.0,
            sea_distance: 0.0,
            river_distance: FAR_FROM_WATER,
        };
        let mut finder = self.finder(detail);
        let sample = |(index, &point): (usize, &[i32; 2])| {
            let continent = finder.continent_at(point);
            let local = |continent: &Continent| {
                (IVec2::from(point) - continent.corner).as_vec2() + Vec2::new(xs[index], zs[index]) * WARP
            };
            let lie = continent.map_or(sea_floor, |continent| continent.lie(local(continent)));
            let terrain = lie.height + relief(&lie, swells[index], crags[index], grain[index]);
            let shaped = continent.map_or(Shaped::untouched(terrain), |continent| {
                let (at, grain, spurs) = (local(continent), grain[index], crags[index]);
                shape_at_step(continent, Point { at, terrain, grain, spurs, step: 1.0 }, step)
            });
            Sample { lie, shaped }
        };
        points.iter().enumerate().map(sample).collect()
    }

    fn spot_of(&self, Sample { lie, shaped }: &Sample) -> Spot {
        let y = |height: i32| (self.settings.sea_level + height).clamp(self.ys.start + 1, self.ys.end);
        let water = y(shaped.level.max(shaped.ground));
        Spot {
            ground: y(shaped.ground),
            water,
            standing_water: water,
            flow: shaped.flow,
            slope: lie.slope,
            river_distance: if shaped.gap < BANK_REACH {
                shaped.gap.max(0.0)
            } else {
                lie.river_distance.max(BANK_REACH)
            },
            sea_distance: lie.sea_distance,
            cave: shaped.cave.map(y),
            ..Spot::default()
        }
    }

    /// `beside` holds the samples at -x, +x, -z and +z.
    fn among_neighbours(&self, mut sample: Sample, beside: [&Shaped; 4]) -> Spot {
        let own = &mut sample.shaped;
        let mut standing = own.level;
        if own.cave[1] > own.cave[0] {
            // The roof stays under the bed of the water above.
            let beds = beside.iter().filter(|next| next.is_wet() && next.level > own.cave[0]);
            own.cave[1] = beds.map(|next| next.ground - 1).fold(own.cave[1].min(own.ground - 2), i32::min);
        }
        if own.is_wet() {
            let levels = beside.iter().filter(|next| next.is_wet()).map(|next| next.level);
            standing = levels.clone().fold(own.level, i32::min);
            if !levels.clone().any(|level| level == own.level) {
                // A single voxel of water between others would be a pool with no way out.
                (own.ground, own.flow, standing) = (own.guard, Vec2::ZERO, own.level);
            } else if standing < own.level {
                // The last water of a flat has no bed, and falls.
                own.ground = own.ground.min(standing - 1);
            }
        }
        if own.cave[1] <= own.cave[0] || standing < own.level {
            own.cave = [0; 2];
        }
        let falls = own.level - standing;
        let spot = self.spot_of(&sample);
        let rise = Vec2::new(beside[1].height - beside[0].height, beside[3].height - beside[2].height);
        Spot { standing_water: spot.water - falls, slope: 0.5 * rise.length(), ..spot }
    }
}

/// The exact ground, but wet wherever a river is once it has been widened for the step, and only there.
#[inline(always)]
fn shape_at_step(continent: &Continent, point: Point, step: i32) -> Shaped {
    let exact = continent.shape(point);
    if step <= 1 || exact.gap >= (WIDENING * step as f32).min(BANK_REACH) {
        return exact;
    }
    let wide = continent.shape(Point { step: step as f32, ..point });
    match (exact.is_wet(), wide.is_wet()) {
        (false, true) => {
            // In a gorge it climbs the wall, since no height may be off by more than a cell.
            let level = wide.level.clamp(exact.ground - (step - 1), exact.ground + (step - 1));
            Shaped { level, ground: level - 1, ..wide }
        }
        (true, false) => Shaped { ground: exact.level, flow: Vec2::ZERO, gap: wide.gap, ..exact },
        _ => Shaped { gap: exact.gap.max(wide.gap), ..exact },
    }
}

/// Swells on the plains and sharp ribs on the mountains. It fades towards sea level, so that it digs no ponds inland.
#[inline(always)]
fn relief(lie: &Lie, swells: f32, crags: f32, grain: f32) -> f32 {
    let ruggedness = ease(0.15, 0.9, lie.slope);
    // Rounded at the crest, where a crease would run through the voxels as a seam.
    let ribs = 0.33 - (crags * crags + 0.004).sqrt();
    let relief =
        swells * lerp(3.4, 6.0, ruggedness) + ruggedness * (11.0 * ribs + 0.45 * grain) + 0.08 * grain;
    // Without a corner, at whose height the land would pile up.
    relief * (1.0 - 0.8 * square(1.0 - (lie.height.abs() / 14.0).min(1.0)))
}
