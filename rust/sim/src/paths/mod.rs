//! Paths for walking agents: A* over the places where one can stand.

mod moves;

use glam::{DVec3, IVec3};
use pathfinding::directed::astar::astar;
use strata_voxel::{BlockTable, ReadVoxels, VoxelBox, VoxelPos};

use moves::Walker;

/// Heights are in this many parts of a voxel. It is also the cost of a voxel up or down.
const UNITS: i32 = 64;
const STRAIGHT: i32 = 128;
const DIAGONAL: i32 = 181;

/// Lengths are in voxels.
#[derive(Clone, Copy, Debug)]
pub struct Agent {
    pub width: f64,
    pub height: f64,
    /// The highest ledge that it steps or jumps onto.
    pub climb: f64,
    pub fall: f64,
    /// One that does not swim still finds its way out of water.
    pub swims: bool,
    pub mask: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoPath {
    Unreachable,
    TooMuchEffort,
    /// The start or the goal is not loaded, or lies outside the region.
    NotLoaded,
    /// The agent cannot stand at the start or at the goal.
    NoFooting,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    /// Holds the feet.
    pub voxel: VoxelPos,
    /// The middle of the soles, from the voxel's low corner.
    pub feet: DVec3,
}

/// A place to stand: x and z in voxels, and the height of the feet in `UNITS`.
type Stand = IVec3;

impl Agent {
    /// The cheapest path with both its ends, found by visiting at most `effort` places. What is not loaded is a wall.
    pub fn find_path(
        &self,
        voxels: &impl ReadVoxels,
        blocks: &BlockTable,
        ends: [VoxelPos; 2],
        region: VoxelBox,
        effort: usize,
    ) -> Result<Vec<Waypoint>, NoPath> {
        if ends.iter().any(|&end| !region.contains(end) || voxels.voxel(end).is_none()) {
            return Err(NoPath::NotLoaded);
        }
        let mut walker = Walker::new(*self, voxels, blocks);
        let [Some(start), Some(goal)] = ends.map(|end| walker.stand_at(end)) else {
            return Err(NoPath::NoFooting);
        };
        let mut visits = 0;
        let is_over = |stand: &Stand| {
            visits += 1;
            *stand == goal || visits >= effort
        };
        let moves =
            |&stand: &Stand| walker.moves(stand).into_iter().filter(|&(to, _)| region.contains(voxel_of(to)));
        let (stands, _) =
            astar(&start, moves, |&stand| cost(stand, goal), is_over).ok_or(NoPath::Unreachable)?;
        if stands.last() != Some(&goal) {
            return Err(NoPath::TooMuchEffort);
        }
        let waypoint = |stand: Stand| Waypoint {
            voxel: voxel_of(stand),
            feet: self.middle().with_y(f64::from(stand.y.rem_euclid(UNITS)) / f64::from(UNITS)),
        };
        Ok(stands.into_iter().map(waypoint).collect())
    }

    /// How many voxels it needs across.
    fn span(&self) -> i32 {
        self.width.ceil() as i32
    }

    /// An agent of an even span stands on the corner between voxels.
    fn middle(&self) -> DVec3 {
        DVec3::new(1.0, 0.0, 1.0) * f64::from(self.span() % 2) / 2.0
    }
}

fn voxel_of(stand: Stand) -> VoxelPos {
    VoxelPos(stand.with_y(stand.y.div_euclid(UNITS)))
}

/// With nothing in the way.
fn cost(from: Stand, to: Stand) -> i64 {
    let gap = (to.as_i64vec3() - from.as_i64vec3()).abs();
    i64::from(STRAIGHT) * gap.x.max(gap.z) + i64::from(DIAGONAL - STRAIGHT) * gap.x.min(gap.z) + gap.y
}
