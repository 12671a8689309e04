use std::sync::Arc;
use std::thread::JoinHandle;

use glam::{DVec3, IVec3};
use godot::prelude::*;
use strata_voxel::{EDGE, VoxelBox, VoxelPos, floor};
use strata_world::SurveyError;

use super::area::VoxelArea;
use super::waits::emit_finished;
use super::{TerrainLink, Wait, Waiting};
use crate::convert::{vector3, vector3i};
use crate::errors::Report;

/// Searches for spawns that run at once. Each has a thread, which mostly waits for the workers.
const MOST_THREADS: usize = 4;
/// How often a spawn may turn out to have been built over while it loaded.
const MOST_SEARCHES: u32 = 16;

/// A place to stand. It stays loaded, with its colliders, for as long as it is referenced.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct VoxelSpot {
    link: Arc<TerrainLink>,
    /// In absolute voxels.
    feet: DVec3,
    area: Option<Gd<VoxelArea>>,
    outcome: Option<bool>,
    base: Base<RefCounted>,
}

#[godot_api]
impl VoxelSpot {
    /// Ends a `wait`.
    #[signal]
    fn finished(is_ready: bool);

    #[func]
    fn is_ready(&self) -> bool {
        self.outcome == Some(true)
    }

    /// From 0 to 1. It stays 0 during a search.
    #[func]
    fn get_progress(&self) -> f64 {
        self.area.as_ref().map_or(0.0, |area| area.bind().get_progress())
    }

    /// `await spot.wait()` gives true once it is found and loaded, or false if there is none.
    #[func]
    fn wait(&self) -> Variant {
        let signal = || Signal::from_object_signal(&self.to_gd(), "finished").to_variant();
        self.outcome.map_or_else(signal, |is_ready| is_ready.to_variant())
    }

    /// The voxel that holds the feet.
    #[func]
    fn get_voxel(&self) -> Vector3i {
        vector3i(self.voxel().0)
    }

    /// Where the feet stand, in the scene as it lies now.
    #[func]
    fn get_position(&self) -> Vector3 {
        self.link.placement().transform_at(self.voxel()) * vector3(self.feet - self.voxel().0.as_dvec3())
    }
}

impl VoxelSpot {
    fn voxel(&self) -> VoxelPos {
        VoxelPos(self.feet.to_array().map(floor).into())
    }

    fn stand_in(&mut self, voxel: VoxelPos) {
        self.feet = voxel.0.as_dvec3() + DVec3::new(0.5, 0.0, 0.5);
    }
}

#[derive(Clone, Copy)]
pub enum Wanted {
    Ground(VoxelPos),
    Spawn { wish: VoxelPos, max_distance: i32 },
}

pub struct SpotWait {
    pub spot: Gd<VoxelSpot>,
    wanted: Wanted,
    search: Option<JoinHandle<Result<Option<VoxelPos>, SurveyError>>>,
    searches: u32,
    /// Of the world, when the search began.
    epoch: u64,
}

impl SpotWait {
    pub fn new(link: Arc<TerrainLink>, wanted: Wanted) -> Self {
        let mut spot =
            Gd::from_init_fn(|base| VoxelSpot { link, feet: DVec3::ZERO, area: None, outcome: None, base });
        let (Wanted::Ground(wish) | Wanted::Spawn { wish, .. }) = wanted;
        spot.bind_mut().stand_in(wish);
        Self { spot, wanted, search: None, searches: 0, epoch: 0 }
    }

    pub fn refuse(mut self) -> Gd<VoxelSpot> {
        self.spot.bind_mut().outcome = Some(false);
        self.spot
    }

    /// The outcome, once there is one.
    fn advance(&mut self, waiting: &mut Waiting) -> Option<bool> {
        let (world, area) = (self.spot.bind().link.world.clone(), self.spot.bind().area.clone());
        let Some(area) = area else { return self.search(waiting) };
        if !area.bind().outcome()? {
            return Some(false);
        }
        let mut spot = self.spot.bind_mut();
        match self.wanted {
            Wanted::Ground(voxel) => {
                Some(world.ground_under(voxel).map(|height| spot.feet.y = height).is_some())
            }
            Wanted::Spawn { .. } if world.is_safe_spot(spot.voxel()) => Some(true),
            Wanted::Spawn { .. } => {
                (spot.area, self.searches) = (None, self.searches + 1);
                (self.searches == MOST_SEARCHES).then_some(false)
            }
        }
    }

    fn search(&mut self, waiting: &mut Waiting) -> Option<bool> {
        let link = self.spot.bind().link.clone();
        let voxel = match (self.wanted, self.search.take_if(|search| search.is_finished())) {
            (Wanted::Ground(voxel), _) => voxel,
            // Its answer is about a world that is gone.
            (_, Some(_)) if self.epoch != link.world.epoch() => return None,
            (_, Some(search)) => match search.join().unwrap_or(Ok(None)) {
                Ok(Some(voxel)) => voxel,
                Err(SurveyError::Interrupted) => return None,
                // The terrain has said what is wrong with its generator.
                Ok(None) | Err(SurveyError::NoGenerator) => return Some(false),
                failed => return Some(failed.report("VoxelTerrain.find_spawn").is_some()),
            },
            (Wanted::Spawn { wish, max_distance }, None) => {
                if self.search.is_none() && waiting.threads < MOST_THREADS {
                    let world = link.world.clone();
                    self.epoch = world.epoch();
                    let search =
                        std::thread::Builder::new().spawn(move || world.find_spawn(wish, max_distance));
                    self.search = search.report("VoxelTerrain.find_spawn");
                    if self.search.is_none() {
                        return Some(false);
                    }
                }
                waiting.threads += 1;
                return None;
            }
        };
        let mut spot = self.spot.bind_mut();
        spot.stand_in(voxel);
        spot.area = Some(waiting.areas.add(link, Some(VoxelBox::sized(voxel, IVec3::ONE).grown(EDGE))));
        None
    }

    fn finish(&mut self, is_ready: bool) {
        self.spot.bind_mut().outcome = Some(is_ready);
        emit_finished(self.spot.clone().upcast(), is_ready);
    }
}

impl Wait for SpotWait {
    fn poll(&mut self, waiting: &mut Waiting) -> bool {
        self.advance(waiting).map(|is_ready| self.finish(is_ready)).is_some()
    }

    fn abandon(&mut self) {
        // It ends soon, as the world is closed, and must not outlive the library.
        self.search.take().map(JoinHandle::join);
        self.finish(false);
    }
}
