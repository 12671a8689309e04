//! Checks on really generated voxels that water stays in its bed and only ever flows downhill.
//!
//! A *flat* is 4-connected water of one level.

mod banding;
mod flats;
mod map;
mod seepage;

use std::fmt::{self, Display};
use std::sync::Arc;
use std::task::Waker;
use std::time::Duration;

use glam::IVec3;
use parking_lot::Mutex;
use strata_voxel::{ColumnPos, SharedColumn, VoxelBox, VoxelPos};
use strata_worldgen::{PassError, Pipeline, Progress, Scheduler};

pub use self::banding::Banding;
use self::map::SurfaceMap;
use self::seepage::Seepage;
use crate::Land;

/// Each fault is given by an x and z at which it shows.
#[derive(Debug, Default)]
pub struct Findings {
    /// Water with a dry 8-neighbour whose ground is below its level.
    pub leaks: Vec<[i32; 2]>,
    /// Flats above sea level with no chain of ever lower flats to the sea.
    pub trapped: Vec<[i32; 2]>,
    /// Flats that spill into more than one lower flat.
    pub splits: Vec<[i32; 2]>,
    /// Steps longer than 1.3 times the river's width, plus 2.
    pub lengthwise_steps: Vec<[i32; 2]>,
    /// Standing water with air beside it or under it.
    pub cave_leaks: Vec<[i32; 2]>,
    pub columns: usize,
    pub flats: usize,
    /// Steps of 4 voxels or more.
    pub waterfalls: usize,
    pub highest_water: i32,
    pub banding: Banding,
}

impl Findings {
    fn faults(&self) -> [(&str, &Vec<[i32; 2]>); 5] {
        [
            ("leaks", &self.leaks),
            ("trapped", &self.trapped),
            ("splits", &self.splits),
            ("lengthwise steps", &self.lengthwise_steps),
            ("cave leaks", &self.cave_leaks),
        ]
    }

    pub fn is_clean(&self) -> bool {
        self.faults().iter().all(|(_, places)| places.is_empty())
    }
}

impl Display for Findings {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { columns, flats, waterfalls, highest_water, .. } = self;
        write!(
            formatter,
            "{columns} columns, {flats} flats up to y = {highest_water}, {waterfalls} waterfalls"
        )?;
        for (name, places) in self.faults().into_iter().filter(|(_, places)| !places.is_empty()) {
            write!(formatter, "; {} {name}, first at {:?}", places.len(), &places[..places.len().min(3)])?;
        }
        Ok(())
    }
}

/// The columns of the continent under (0, 0) that an audit needs: all with a river or a lake, and one square of 64
/// voxels in each `spacing` x `spacing` such squares of its land.
pub fn columns_of_home(land: &Land, spacing: usize) -> Vec<ColumnPos> {
    let (centre, radius) = land.home();
    let [xs, zs] = centre.map(|at| ((at - radius) >> 6..=(at + radius) >> 6).step_by(spacing));
    let middles = xs.flat_map(|x| zs.clone().map(move |z| [64 * x + 32, 64 * z + 32]));
    let middles: Vec<_> = middles.filter(|&point| land.is_home(point)).collect();
    let spots = land.coarse(&middles, 1);
    let ashore = middles.iter().zip(spots.iter()).filter(|(_, spot)| spot.ground > land.sea_level() - 6);
    let mut columns = land.home_waters();
    for (&[x, z], _) in ashore {
        columns
            .extend((0..16).map(|index| ColumnPos::new((x >> 4) - 2 + index / 4, (z >> 4) - 2 + index % 4)));
    }
    columns.sort_by_cached_key(z_order);
    columns.dedup();
    columns
}

/// Keeps neighbours together, so that what they share is still cached.
fn z_order(column: &ColumnPos) -> u64 {
    let spread = |at: i32| (0..32).fold(0, |bits, bit| bits | u64::from(at as u32 >> bit & 1) << (2 * bit));
    spread(column.x.wrapping_add(0x5555_5555)) << 1 | spread(column.z.wrapping_add(0x5555_5555))
}

/// Water above sea level must lie wholly within the columns, or it counts as trapped.
pub fn audit(
    pipeline: &Arc<Pipeline>,
    columns: &[ColumnPos],
    sea_level: i32,
    threads: usize,
) -> Result<Findings, PassError> {
    let blocks = pipeline.blocks();
    let (map, seepage) = (Mutex::new(SurfaceMap::default()), Seepage::new(blocks, columns));
    generate(pipeline, columns, threads, |pos, column| {
        let surface = column.surface(blocks);
        map.lock().insert(pos, &surface, sea_level);
        seepage.check(pos, column);
    })?;
    let mut map = map.into_inner();
    let mut findings =
        Findings { columns: columns.len(), cave_leaks: seepage.into_leaks(), ..Findings::default() };
    findings.banding = Banding::of(&map, |[x, z], height| {
        let around = VoxelBox::sized(VoxelPos::new(x, sea_level + height, z), IVec3::ONE).grown(4);
        pipeline.wait_for_claims_in(around).is_ok_and(|claims| claims.cover(around))
    });
    flats::check(&mut map, &mut findings);
    findings.highest_water += sea_level;
    Ok(findings)
}

/// Hands each of `columns`, which has no repeats, to `visit` as it is finished.
pub fn generate(
    pipeline: &Arc<Pipeline>,
    columns: &[ColumnPos],
    threads: usize,
    visit: impl Fn(ColumnPos, SharedColumn) + Sync,
) -> Result<(), PassError> {
    let scheduler = Scheduler::new(pipeline.clone(), 64 << 20, Waker::noop().clone());
    let left = Mutex::new(Ok(columns.len()));
    scheduler.want(columns.to_vec());
    let work = || {
        while left.lock().as_ref().is_ok_and(|&left| left > 0) {
            match scheduler.work() {
                Progress::Finished(pos, column) => {
                    visit(pos, column);
                    left.lock().iter_mut().for_each(|left| *left -= 1);
                }
                Progress::Failed(error) => *left.lock() = Err(error),
                Progress::Idle => std::thread::sleep(Duration::from_micros(200)),
                Progress::Worked => {}
            }
        }
    };
    std::thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work))));
    left.into_inner().map(drop)
}
