use std::sync::Arc;

use godot::prelude::*;
use strata_sim::{Agent, NoPath, Waypoint};
use strata_voxel::VoxelBox;
use strata_world::{PathQuery, PathResult, PathSearch};

use crate::convert::{Position, vector3, vector3i};
use crate::errors::{Fallible, Report, in_range};
use crate::terrain::{TerrainLink, VoxelTerrain, Wait, Waiting, defer};
use crate::threads::is_main_thread;

/// Without a region, a path may stray this far from the box around its ends.
const DETOUR: i32 = 128;
const MAX_AGENT_SIZE: f64 = 16.0;
const MAX_FALL: f64 = 256.0;
const MAX_VISITS: i64 = 1_000_000;

/// Finds paths for an agent that walks, jumps and swims. Its lengths are in voxels.
#[derive(GodotClass)]
#[class(tool, init, base = RefCounted)]
pub struct VoxelAStarGrid3D {
    #[var]
    #[init(val = 0.6)]
    agent_width: f64,
    #[var]
    #[init(val = 1.8)]
    agent_height: f64,
    /// The highest ledge that it steps or jumps onto.
    #[var]
    #[init(val = 1.0)]
    max_climb_height: f64,
    #[var]
    #[init(val = 3.0)]
    max_fall_height: f64,
    #[var]
    can_swim: bool,
    #[var]
    #[init(val = u32::MAX.into())]
    collision_mask: i64,
    /// A search gives up after visiting this many places.
    #[var]
    #[init(val = 20_000)]
    max_visits: i64,
    /// In scene space. Empty for none.
    #[var(pub)]
    region: Aabb,
    link: Option<Arc<TerrainLink>>,
    running: usize,
    #[init(val = Self::STATUS_FAILED)]
    status: i64,
    path: Vec<Waypoint>,
    base: Base<RefCounted>,
}

#[godot_api]
impl VoxelAStarGrid3D {
    #[constant]
    const STATUS_FOUND: i64 = 0;
    #[constant]
    const STATUS_UNREACHABLE: i64 = 1;
    #[constant]
    const STATUS_TOO_MANY_VISITS: i64 = 2;
    #[constant]
    const STATUS_NOT_LOADED: i64 = 3;
    #[constant]
    const STATUS_NO_FOOTING: i64 = 4;
    #[constant]
    const STATUS_FAILED: i64 = 5;

    /// Answers each call of `find_path_async`.
    #[signal]
    fn async_search_completed(path: Array<Vector3i>);

    #[func]
    fn set_terrain(&mut self, terrain: Option<Gd<VoxelTerrain>>) {
        self.link = terrain.map(|terrain| terrain.bind().link().clone());
    }

    /// The voxels that the feet pass, both ends included. Empty if there is no path.
    #[func]
    fn find_path(&mut self, from_position: Variant, to_position: Variant) -> Array<Vector3i> {
        let found = self
            .query([from_position, to_position])
            .and_then(|(link, query)| Ok(link.current_world()?.find_path(query)));
        self.take(found.report("VoxelAStarGrid3D.find_path"))
    }

    /// Awaiting the result gives the path of this very call. Several may run at once.
    #[func]
    fn find_path_async(&mut self, from_position: Variant, to_position: Variant) -> Signal {
        let answer = Answer { finder: self.to_gd(), reply: PathReply::new_gd() };
        let signal = Signal::from_object_signal(&answer.reply, "finished");
        self.running += 1;
        let started = self.query([from_position, to_position]).and_then(|(link, query)| {
            is_main_thread().then_some(()).ok_or("on another thread, call find_path")?;
            Ok((link.current_world()?.start_path_search(query), link.terrain()?))
        });
        match started.report("VoxelAStarGrid3D.find_path_async") {
            Some((search, mut terrain)) => terrain.bind_mut().waits.add(PathWait { search, answer }),
            None => answer.give(None),
        }
        signal
    }

    #[func]
    fn is_running_async(&self) -> bool {
        self.running > 0
    }

    /// Of the search that ended last.
    #[func]
    fn get_status(&self) -> i64 {
        self.status
    }

    /// Where the feet stand along the last path, in the scene as it lies now.
    #[func]
    fn get_point_path(&self) -> PackedVector3Array {
        let placement = self.link.as_ref().map(|link| link.placement()).unwrap_or_default();
        self.path.iter().map(|point| placement.transform_at(point.voxel) * vector3(point.feet)).collect()
    }
}

impl VoxelAStarGrid3D {
    fn query(&self, [from, to]: [Variant; 2]) -> Fallible<(Arc<TerrainLink>, PathQuery)> {
        let link = self.link.clone().ok_or("call set_terrain first")?;
        let ends = [Position::of(&from).voxel()?, Position::of(&to).voxel()?];
        let agent = Agent {
            width: in_range("agent_width", self.agent_width, 0.01, MAX_AGENT_SIZE)?,
            height: in_range("agent_height", self.agent_height, 0.01, MAX_AGENT_SIZE)?,
            climb: in_range("max_climb_height", self.max_climb_height, 0.0, MAX_AGENT_SIZE)?,
            fall: in_range("max_fall_height", self.max_fall_height, 0.0, MAX_FALL)?,
            swims: self.can_swim,
            mask: self.collision_mask as u32,
        };
        let effort = in_range("max_visits", self.max_visits, 1, MAX_VISITS)? as usize;
        let region = if self.region.size == Vector3::ZERO {
            let VoxelBox { min, max } = VoxelBox::spanning(ends[0], ends[1]).grown(DETOUR);
            VoxelBox { min: min.with_y(i32::MIN), max: max.with_y(i32::MAX) }.intersection(VoxelBox::WORLD)
        } else {
            link.placement().voxels_in(self.region)?
        };
        Ok((link, PathQuery { agent, ends, region, effort }))
    }

    /// `None` after an error.
    fn take(&mut self, result: Option<PathResult>) -> Array<Vector3i> {
        self.status = match &result {
            Some(Ok(_)) => Self::STATUS_FOUND,
            Some(Err(NoPath::Unreachable)) => Self::STATUS_UNREACHABLE,
            Some(Err(NoPath::TooMuchEffort)) => Self::STATUS_TOO_MANY_VISITS,
            Some(Err(NoPath::NotLoaded)) => Self::STATUS_NOT_LOADED,
            Some(Err(NoPath::NoFooting)) => Self::STATUS_NO_FOOTING,
            None => Self::STATUS_FAILED,
        };
        self.path = result.and_then(Result::ok).unwrap_or_default();
        self.path.iter().map(|point| vector3i(point.voxel.0)).collect()
    }
}

/// Owns the signal that one search ends with.
#[derive(GodotClass)]
#[class(init, internal, rename = StrataPathReply, base = RefCounted)]
struct PathReply {
    base: Base<RefCounted>,
}

#[godot_api]
impl PathReply {
    #[signal]
    fn finished(path: Array<Vector3i>);
}

#[derive(Clone)]
struct Answer {
    finder: Gd<VoxelAStarGrid3D>,
    reply: Gd<PathReply>,
}

impl Answer {
    fn give(mut self, mut result: Option<PathResult>) {
        defer(move || {
            self.finder.bind_mut().running -= 1;
            let path = self.finder.bind_mut().take(result.take());
            self.finder.emit_signal("async_search_completed", vslice![path]);
            self.reply.emit_signal("finished", vslice![path]);
        });
    }
}

struct PathWait {
    search: Arc<PathSearch>,
    answer: Answer,
}

impl Wait for PathWait {
    fn poll(&mut self, _: &mut Waiting) -> bool {
        self.search.take_result().map(|result| self.answer.clone().give(Some(result))).is_some()
    }

    fn abandon(&mut self) {
        self.answer.clone().give(None);
    }
}
