//! Carves caves and overhangs, and leaves every voxel that touches water.

mod far;

use std::ops::Range;
use std::sync::Arc;
use std::task::{Poll, Waker};

use fastrand::Rng;
use glam::{IVec2, IVec3, Vec2};
use parking_lot::Mutex;
use strata_voxel::{AIR, BlockId, ColumnPos, EDGE, Face, Mask, ReadVoxels, SectionPos};
use strata_worldgen::cache::{Cache, remembered};
use strata_worldgen::{Canvas, FarSampler, Noise, Pass, PassError, Reach, mix, spots_of};

use crate::burrows::{Burrow, Hollow, REACH};
use crate::ground::tops;
use crate::math::{chance, heading, round, salted, sampled, square};
use crate::settings::{SettingError, within};
use crate::sketch::{Sketch, paint_over};
use crate::{Block, Ground};

/// Systems start in squares of this many voxels.
const REGION: i32 = 96;
/// At a density of 1, a region has one system for each this many voxels of depth.
const DEPTH_PER_SYSTEM: f32 = 55.0;
/// The rock that is left over a cave, and under the lowest.
const ROOF: i32 = 5;
const FLOOR: i32 = 2;
/// The share of a roof that drips.
const DRIPSTONES: f32 = 0.035;

#[derive(Clone, Debug, PartialEq)]
pub struct CaveSettings {
    pub density: f32,
    /// Scales the width of tunnels and chambers.
    pub size: f32,
    /// For each square kilometre of hillside.
    pub entrances: f32,
    /// For each square kilometre of steep slope.
    pub overhangs: f32,
    pub lava: Block,
    /// Caves are full of lava up to this far above the bottom of the columns.
    pub lava_depth: i32,
}

impl Default for CaveSettings {
    fn default() -> Self {
        Self { density: 1.0, size: 1.0, entrances: 7.0, overhangs: 7.0, lava: "lava".into(), lava_depth: 9 }
    }
}

pub struct Caves {
    ground: Ground,
    settings: CaveSettings,
    lava: Option<BlockId>,
    seed: u64,
    walls: Noise,
    regions: Mutex<Cache<IVec2, Arc<[Burrow]>>>,
}

impl Caves {
    pub fn new(ground: &Ground, settings: &CaveSettings) -> Result<Self, SettingError> {
        within("density", settings.density, 0.0, 16.0)?;
        within("size", settings.size, 0.5, 4.0)?;
        within("entrances", settings.entrances, 0.0, 100.0)?;
        within("overhangs", settings.overhangs, 0.0, 100.0)?;
        within("lava_depth", settings.lava_depth, 0, 4096)?;
        let seed = salted(ground.seed, "caves");
        Ok(Self {
            lava: settings.lava.optional(&ground.blocks, "lava_block")?,
            walls: Noise::new(seed, 7.0, 2, 0.5),
            regions: Mutex::new(Cache::new(4 << 20)),
            ground: ground.clone(),
            settings: settings.clone(),
            seed,
        })
    }

    fn regions_around(column: ColumnPos) -> impl Iterator<Item = IVec2> {
        let corner = IVec2::new(column.x, column.z) * EDGE;
        let [low, high] =
            [corner - REACH, corner + EDGE + REACH].map(|at| at.div_euclid(IVec2::splat(REGION)));
        (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |z| IVec2::new(x, z)))
    }

    fn plan(&self, region: IVec2, bottom: i32) -> Vec<Burrow> {
        let (CaveSettings { density, size, entrances, overhangs, .. }, land) =
            (&self.settings, &self.ground.land);
        let mut rng = Rng::with_seed(mix(self.seed, region.into()));
        let middle = region * REGION + REGION / 2;
        let surface =
            land.as_ref().map_or(self.ground.sea_level() + 8, |land| land.spot(middle.into()).ground);
        let depths = bottom + 8..(surface - 10).max(bottom + 9);
        let somewhere = |rng: &mut Rng| region * REGION + IVec2::new(rng.i32(0..REGION), rng.i32(0..REGION));
        let mut burrows = Vec::new();
        for _ in 0..(density * depths.len() as f32 / DEPTH_PER_SYSTEM + rng.f32()) as u32 {
            let at = somewhere(&mut rng);
            burrows.push(Burrow::system(
                IVec3::new(at.x, rng.i32(depths.clone()), at.y),
                None,
                *size,
                &mut rng,
            ));
        }
        let square_kilometres = square(REGION as f32 / 1000.0);
        if rng.f32() < entrances * square_kilometres {
            match self.hillside(middle, 0.3..1.0) {
                Some((start, uphill)) => {
                    burrows.push(Burrow::system(start + IVec3::Y, Some(uphill), *size, &mut rng))
                }
                None if land.is_none() => {
                    let mut burrow = Burrow::system(
                        IVec3::new(middle.x, surface, middle.y),
                        Some(rng.f32()),
                        *size,
                        &mut rng,
                    );
                    // The surface could be anywhere along it.
                    burrow.hollows.iter_mut().for_each(|hollow| hollow.opens = true);
                    burrows.push(burrow);
                }
                None => {}
            }
        } else if rng.f32() < overhangs * square_kilometres {
            burrows.extend(
                self.hillside(middle, 0.8..4.0)
                    .map(|(start, uphill)| Burrow::overhang(start, uphill, &mut rng)),
            );
        }
        burrows
    }

    /// The ground at a dry spot of such a slope, and the way uphill in turns.
    fn hillside(&self, at: IVec2, slopes: Range<f32>) -> Option<(IVec3, f32)> {
        let land = self.ground.land.as_ref()?;
        let spot = land.spot(at.into());
        let height =
            |eighth: &i32| land.spot((at + (heading(*eighth as f32 / 8.0) * 10.0).as_ivec2()).into()).ground;
        let uphill = (0..8).max_by_key(height)?;
        let is_dry = spot.river_distance > 20.0 && spot.ground > land.sea_level() + 4;
        (is_dry && slopes.contains(&((height(&uphill) - spot.ground) as f32 / 10.0)))
            .then_some((IVec3::new(at.x, spot.ground, at.y), uphill as f32 / 8.0))
    }

    /// How far rock stands up from the floor and hangs from the roof, where a cave is this tall.
    fn dripstones(&self, point: [i32; 2], height: usize) -> [i32; 2] {
        match chance(self.seed, point) / DRIPSTONES {
            share if share < 1.0 => {
                [0.55 * share - 0.1, 0.2 + 0.3 * share].map(|part| (part * height as f32) as i32)
            }
            _ => [0; 2],
        }
    }

    /// The voxels of a section that are water or touch it, diagonally too.
    fn wetted(&self, canvas: &Canvas, pos: SectionPos) -> Mask {
        let is_water = |id| self.ground.blocks.type_of(id).is_water;
        let mut around = pos.area().grown(1).sections().filter_map(|near| canvas.section(near));
        if !around.any(|section| section.ids().iter().copied().any(is_water)) {
            return Mask::EMPTY;
        }
        let spread = |pos: SectionPos, face: Face, inner: &dyn Fn(SectionPos) -> Mask| {
            let own = inner(pos);
            [face, face.opposite()]
                .into_iter()
                .fold(own, |all, face| all | own.looking(face, &inner(pos.beyond(face))))
        };
        let water = |pos| canvas.section(pos).map_or(Mask::EMPTY, |section| section.mask_where(is_water));
        spread(pos, Face::East, &|pos| spread(pos, Face::South, &|pos| spread(pos, Face::Up, &water)))
    }
}

impl Pass for Caves {
    fn reach(&self) -> Reach {
        Reach { read: 1, write: 0 }
    }

    fn poll_prerequisites(&self, column: ColumnPos, waker: &Waker) -> Poll<Result<(), PassError>> {
        let middles: Vec<_> =
            Self::regions_around(column).map(|region| (region * REGION + REGION / 2).into()).collect();
        self.ground.land.as_ref().map_or(Poll::Ready(()), |land| land.poll(&middles, 1, waker)).map(Ok)
    }

    fn generate(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        let (area, points, blocks) = (canvas.main_area(), spots_of(canvas.column()), &self.ground.blocks);
        let (corner, mut near) = (IVec2::from(points[0]), Vec::new());
        for region in Self::regions_around(canvas.column()) {
            let burrows = remembered(&self.regions, region, || {
                let burrows = self.plan(region, area.min.y);
                let bytes = 64 + burrows.iter().map(|burrow| size_of_val(&burrow.hollows[..])).sum::<usize>();
                (burrows.into(), bytes)
            });
            let overlaps = |burrow: &&Burrow| {
                burrow.bounds[0].cmplt(corner + EDGE).all() && burrow.bounds[1].cmpge(corner).all()
            };
            for burrow in burrows.iter().filter(overlaps) {
                let shift = (burrow.start - area.min.with_y(0)).as_vec3();
                let moved =
                    burrow.hollows.iter().map(|hollow| Hollow { centre: hollow.centre + shift, ..*hollow });
                near.extend(moved.filter(|Hollow { centre, radius, .. }| {
                    (centre.x - 7.5).abs().max((centre.z - 7.5).abs()) < radius + 9.0
                }));
            }
        }
        if near.is_empty() {
            return Ok(());
        }

        let (grounds, walls) = (tops(canvas, |id| blocks.is_ground(id)), sampled(&self.walls, &points));
        let mut sketch = Sketch::default();
        for hollow @ Hollow { centre, radius, opens, .. } in near {
            let across = |at: f32| round(at - radius - 1.0).max(0)..round(at + radius + 2.0).min(EDGE);
            for (x, z) in across(centre.x).flat_map(|x| across(centre.z).map(move |z| (x, z))) {
                let row = (x * EDGE + z) as usize;
                if let Some(ys) = hollow.span_at(Vec2::new(x as f32, z as f32), walls[row]) {
                    let [below, above] = if opens { [0; 2] } else { self.dripstones(points[row], ys.len()) };
                    let ys = ys.start + below..ys.end - above;
                    let roof = ys.end.min(grounds[row] - if opens { 0 } else { ROOF });
                    sketch.run(points[row], ys.start.max(area.min.y + FLOOR)..roof, AIR);
                }
            }
        }
        for (pos, _, voxels) in sketch.masks() {
            let voxels = *voxels & !self.wetted(canvas, pos);
            let molten = self
                .lava
                .map_or(0, |_| Mask::span(0, area.min.y + self.settings.lava_depth - pos.corner().0.y));
            for (id, heights) in [(AIR, !molten), (self.lava.unwrap_or(AIR), molten)]
                .into_iter()
                .filter(|(_, heights)| *heights != 0)
            {
                paint_over(canvas, pos, &Mask::from_rows(|row| voxels.0[row] & heights), id, |id| {
                    blocks.is_ground(id)
                });
            }
        }
        Ok(())
    }

    fn far_sampler(&self) -> Option<&dyn FarSampler> {
        Some(self)
    }
}
