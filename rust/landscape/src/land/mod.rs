//! The land as it lies before any pass changes it, at any point, without making voxels.

mod climate;
mod layout;
mod sampling;

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;
use std::task::{Poll, Waker};

use glam::{DVec2, IVec2, Vec2};
use parking_lot::Mutex;
use strata_voxel::{Cell, ColumnPos, EDGE, Surface, VoxelPos, WORLD_LIMIT};
use strata_worldgen::OnceCache;
use strata_worldgen::cache::{Cache, remembered};

pub use self::climate::Climate;
use self::layout::Layout;
pub(crate) use self::layout::Site;
use self::sampling::{Roughness, WARP};
use crate::continent::{Continent, Detail, FAR_FROM_WATER};
use crate::settings::{SettingError, within};

/// From this step on, drafts stand in for full plans.
const DRAFT_STEP: i32 = 128;
const COARSEST_DRAFT: usize = 1024;
/// Kept between the highest peak and the top of the columns, for crags and trees.
const HEADROOM: i32 = 24;

#[derive(Clone, Debug, PartialEq)]
pub struct LandSettings {
    /// The width of the largest continents, in voxels.
    pub continent_size: i32,
    /// The y just above the sea's water.
    pub sea_level: i32,
    /// Above sea level. Small continents stay lower, and all stay within the columns.
    pub mountain_height: f32,
    pub sea_depth: f32,
    /// At 2 a stream needs half the catchment. At 0 there are no rivers and no lakes.
    pub river_density: f32,
    /// Scales how fast rivers widen with their catchment.
    pub river_width: f32,
    /// Lakes for each square kilometre of land.
    pub lake_density: f32,
    /// The share of a river's steps that are high falls, where the land is steep enough.
    pub waterfalls: f32,
    /// The width of a climate zone, in voxels.
    pub climate_size: f32,
}

impl Default for LandSettings {
    fn default() -> Self {
        Self {
            continent_size: 6144,
            sea_level: 0,
            mountain_height: 340.0,
            sea_depth: 40.0,
            river_density: 1.0,
            river_width: 1.0,
            lake_density: 0.7,
            waterfalls: 0.16,
            climate_size: 1100.0,
        }
    }
}

impl LandSettings {
    /// Checks them, and lowers the mountains and raises the sea floor to fit in `ys`.
    fn fitted(&self, ys: &Range<i32>) -> Result<Self, SettingError> {
        within("continent_size", self.continent_size, 256, 32_768)?;
        within("river_density", self.river_density, 0.0, 4.0)?;
        within("river_width", self.river_width, 0.0, 4.0)?;
        within("lake_density", self.lake_density, 0.0, 8.0)?;
        within("waterfalls", self.waterfalls, 0.0, 1.0)?;
        within("climate_size", self.climate_size, 16.0, 1e6)?;
        if self.sea_level < ys.start + EDGE || self.sea_level > ys.end - 2 * EDGE {
            let (level, Range { start, end }) = (self.sea_level, ys);
            return Err(SettingError(format!(
                "sea_level is {level}, but needs 16 voxels below it and 32 above in columns that span y = {start} to {end}"
            )));
        }
        let (above, below) = (ys.end - self.sea_level - HEADROOM, self.sea_level - ys.start - 4);
        Ok(Self {
            mountain_height: within("mountain_height", self.mountain_height, 8.0, 4000.0)?.min(above as f32),
            sea_depth: within("sea_depth", self.sea_depth, 12.0, 1000.0)?.min(below as f32),
            ..self.clone()
        })
    }
}

/// What lies at one x and z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// The y just above the ground.
    pub ground: i32,
    /// The y just above the water; `ground` where it is dry.
    pub water: i32,
    /// The water from here up to `water` is falling.
    pub standing_water: i32,
    /// A river's direction in x and z, of length 1. Zero on land, in lakes and in the sea.
    pub flow: Vec2,
    /// Rise over run.
    pub slope: f32,
    /// To the nearest river or lake: good to a voxel or two up to 28, and to about 16 from there to 1,020.
    pub river_distance: f32,
    /// Good to about 32 voxels, up to 1,020.
    pub sea_distance: f32,
    /// 0 is polar and 1 tropical. It falls with altitude.
    pub temperature: f32,
    /// 0 is desert and 1 swamp.
    pub moisture: f32,
    /// The floor and the roof of a cave behind a waterfall; equal where there is none.
    pub cave: [i32; 2],
}

impl Default for Spot {
    fn default() -> Self {
        Self {
            ground: 0,
            water: 0,
            standing_water: 0,
            flow: Vec2::ZERO,
            slope: 0.0,
            river_distance: FAR_FROM_WATER,
            sea_distance: FAR_FROM_WATER,
            temperature: 0.5,
            moisture: 0.5,
            cave: [0; 2],
        }
    }
}

impl Spot {
    pub fn is_wet(&self) -> bool {
        self.water > self.ground
    }

    pub fn surface(&self) -> Surface {
        Surface { ground: self.ground, water: self.water }
    }
}

/// Several passes ask about the same spots, one soon after the other.
#[derive(PartialEq, Eq)]
enum Question {
    Column(ColumnPos),
    Coarse(Vec<[i32; 2]>, i32),
}

impl Hash for Question {
    /// The ends of a long list tell it from nearly all others.
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Column(column) => column.hash(state),
            Self::Coarse(points, step) => (points.first(), points.last(), step).hash(state),
        }
    }
}

/// Endless continents. Every answer depends only on the seed, the settings and the position.
///
/// A question about a continent that is not planned yet plans it, or waits for the thread that does. A pass avoids
/// the wait with [`Self::poll`].
pub struct Land {
    seed: u64,
    settings: LandSettings,
    ys: Range<i32>,
    layout: Layout,
    climate: Climate,
    roughness: Roughness,
    plans: OnceCache<(Site, Detail), Arc<Continent>>,
    /// The sites that reach each square of `1 << region_bits` voxels.
    regions: Mutex<Cache<IVec2, Arc<[Site]>>>,
    region_bits: u32,
    answers: Mutex<Cache<Question, Arc<[Spot]>>>,
}

impl Land {
    /// `ys` is the generator's range of y, in voxels.
    pub fn new(seed: u64, settings: &LandSettings, ys: Range<i32>) -> Result<Self, SettingError> {
        let settings = settings.fitted(&ys)?;
        Ok(Self {
            seed,
            layout: Layout::new(seed, settings.continent_size),
            climate: Climate::new(seed, settings.climate_size, settings.sea_level),
            roughness: Roughness::new(seed),
            plans: OnceCache::new(96 << 20),
            regions: Mutex::new(Cache::new(1 << 20)),
            region_bits: settings.continent_size.ilog2() - 1,
            answers: Mutex::new(Cache::new(12 << 20)),
            settings,
            ys,
        })
    }

    /// Whether [`Self::new`] would give the same land for these.
    pub fn is_made_from(&self, seed: u64, settings: &LandSettings, ys: &Range<i32>) -> bool {
        (self.seed, &self.ys) == (seed, ys) && settings.fitted(ys).is_ok_and(|fitted| fitted == self.settings)
    }

    pub fn sea_level(&self) -> i32 {
        self.settings.sea_level
    }

    /// Exactly what the column there holds. A point past the world's limit is moved to it.
    pub fn spot(&self, point: [i32; 2]) -> Spot {
        let [x, z] = point.map(|at| at.clamp(-WORLD_LIMIT, WORLD_LIMIT));
        let voxel = VoxelPos::new(x, 0, z);
        let known = self.answers.lock().get(&Question::Column(voxel.column()));
        known.map_or_else(|| self.patch(IVec2::new(x, z), 1)[0], |spots| spots[Cell::of(voxel).row as usize])
    }

    /// The exact spots of a column, in the order of a mask's rows.
    pub fn column(&self, column: ColumnPos) -> Arc<[Spot]> {
        self.answer(Question::Column(column), || self.patch(IVec2::new(column.x, column.z) * EDGE, EDGE))
    }

    /// Many spots that lie about `step` apart, at a tenth of the cost of [`Self::spot`] each.
    ///
    /// At step 1 only the lips of falls differ from the exact spots, and the slope is that of the hillside as a
    /// whole. At larger steps, rivers at least a seventh as wide as the step are widened so that they stay unbroken,
    /// and narrower ones are left out. From step 128 on there are none.
    pub fn coarse(&self, points: &[[i32; 2]], step: i32) -> Arc<[Spot]> {
        self.answer(Question::Coarse(points.to_vec(), step), || {
            self.scattered(points, step, detail_for(step))
        })
    }

    /// [`Self::coarse`], unless that would wait.
    pub fn poll_coarse(&self, points: &[[i32; 2]], step: i32, waker: &Waker) -> Poll<Arc<[Spot]>> {
        let known = self.answers.lock().get(&Question::Coarse(points.to_vec(), step));
        known.map_or_else(|| self.poll(points, step, waker).map(|()| self.coarse(points, step)), Poll::Ready)
    }

    /// Ready once questions about these points, at this step, will not wait. It may plan on the calling thread.
    pub fn poll(&self, points: &[[i32; 2]], step: i32, waker: &Waker) -> Poll<()> {
        let mut finder = self.finder(detail_for(step));
        let (mut last, mut result) = (None, Poll::Ready(()));
        for &point in points {
            let site = finder.site_at(point);
            if std::mem::replace(&mut last, site) != site
                && site.is_some_and(|site| self.plan(site, finder.detail, Some(waker)).is_pending())
            {
                result = Poll::Pending;
            }
        }
        result
    }

    pub fn poll_column(&self, column: ColumnPos, waker: &Waker) -> Poll<()> {
        let corners = [[-1, -1], [-1, EDGE], [EDGE, -1], [EDGE, EDGE]];
        self.poll(&corners.map(|[x, z]| [column.x * EDGE + x, column.z * EDGE + z]), 1, waker)
    }

    /// The centre and the radius of the disc that holds the continent under (0, 0).
    pub fn home(&self) -> ([i32; 2], i32) {
        (self.layout.home.centre.into(), self.layout.home.radius)
    }

    pub fn is_home(&self, point: [i32; 2]) -> bool {
        self.finder(Detail::Full).site_at(point).is_some_and(|site| site.is_home)
    }

    /// Columns that hold every river and lake of the continent under (0, 0), with their banks. May repeat some.
    pub fn home_waters(&self) -> Vec<ColumnPos> {
        let columns = |[low, high]: [IVec2; 2]| {
            (low.x >> 4..=high.x >> 4)
                .flat_map(move |x| (low.y >> 4..=high.y >> 4).map(move |z| ColumnPos::new(x, z)))
        };
        self.planned(self.layout.home, Detail::Full).water_bounds(WARP + 3.0).flat_map(columns).collect()
    }

    pub fn cached_bytes(&self) -> usize {
        self.plans.bytes() + self.regions.lock().bytes() + self.answers.lock().bytes()
    }

    fn answer(&self, question: Question, work_out: impl FnOnce() -> Vec<Spot>) -> Arc<[Spot]> {
        remembered(&self.answers, question, || {
            let spots = work_out();
            let bytes = 128 + spots.len() * (size_of::<Spot>() + size_of::<[i32; 2]>());
            (spots.into(), bytes)
        })
    }

    fn plan(&self, site: Site, detail: Detail, waker: Option<&Waker>) -> Poll<Arc<Continent>> {
        self.plans.get((site, detail), waker, || {
            let continent = Continent::plan(&site, &self.layout.neighbours(&site), &self.settings, detail);
            let bytes = continent.bytes();
            (Arc::new(continent), Some(bytes))
        })
    }

    fn planned(&self, site: Site, detail: Detail) -> Arc<Continent> {
        match self.plan(site, detail, None) {
            Poll::Ready(continent) => continent,
            Poll::Pending => unreachable!("without a waker it waits"),
        }
    }

    fn finder(&self, detail: Detail) -> Finder<'_> {
        Finder { land: self, detail, region: None, continent: None }
    }
}

/// A draft has about one node for each sample, so a tile costs the same whatever its size.
fn detail_for(step: i32) -> Detail {
    match step {
        ..DRAFT_STEP => Detail::Full,
        // These cells are lower than mountains, whose valleys must then lie nearly in their places.
        DRAFT_STEP..256 => Detail::Draft(64),
        _ => Detail::Draft((1 << step.ilog2()).min(COARSEST_DRAFT)),
    }
}

/// Finds the continents of many points. It takes no lock while they stay in one region and on one continent.
struct Finder<'a> {
    land: &'a Land,
    detail: Detail,
    region: Option<(IVec2, Arc<[Site]>)>,
    continent: Option<(Site, Arc<Continent>)>,
}

impl Finder<'_> {
    #[inline]
    fn site_at(&mut self, point: [i32; 2]) -> Option<Site> {
        let (land, point) = (self.land, IVec2::from(point));
        let key = point >> land.region_bits;
        self.region.take_if(|(known, _)| *known != key);
        let (_, sites) = self.region.get_or_insert_with(|| {
            let find = || {
                let side = f64::from(1 << land.region_bits);
                let sites = land.layout.sites_near((key.as_dvec2() + DVec2::splat(0.5)) * side, side / 2.0);
                let bytes = 64 + size_of_val(&sites[..]);
                (sites.into(), bytes)
            };
            (key, remembered(&land.regions, key, find))
        });
        let nearer = |best: (f64, Option<Site>), site: &Site| match site.power(point.as_dvec2()) {
            power if power < best.0 => (power, Some(*site)),
            _ => best,
        };
        sites.iter().fold((0.0, None), nearer).1
    }

    #[inline]
    fn continent_at(&mut self, point: [i32; 2]) -> Option<&Continent> {
        let site = self.site_at(point)?;
        self.continent.take_if(|(known, _)| *known != site);
        Some(&self.continent.get_or_insert_with(|| (site, self.land.planned(site, self.detail))).1)
    }
}
