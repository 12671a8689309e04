use std::sync::{Arc, Weak};

use godot::prelude::*;
use parking_lot::Mutex;
use strata_voxel::{Cuboid, MAX_SWEPT_SIZE, Sweep};
use strata_world::LiveVoxels;

use crate::errors::{Fallible, Report, in_range};
use crate::terrain::{Placement, TerrainLink, VoxelTerrain};
use crate::unbound::{Unbound, register_unbound};

/// Slides a box along a terrain's blocks, without the physics engine.
#[derive(GodotClass)]
#[class(tool, init, base = RefCounted)]
pub struct VoxelBoxMover {
    state: Arc<MoverState>,
}

impl Unbound for VoxelBoxMover {
    type State = MoverState;

    fn state(&self) -> &Arc<MoverState> {
        &self.state
    }
}

impl VoxelBoxMover {
    pub fn register_unbound_methods() {
        register_unbound!(VoxelBoxMover {
            fn get_motion(pos: Vector3, motion: Vector3, aabb: Aabb, terrain: Option<Gd<Node>>) -> Vector3;
            fn intersects(aabb: Aabb, terrain: Option<Gd<Node>>) -> bool;
            fn has_stepped_up() -> bool;
            fn get_collision_mask() -> i64;
            fn set_collision_mask(mask: i64) -> ();
            fn is_step_climbing_enabled() -> bool;
            fn set_step_climbing_enabled(enabled: bool) -> ();
            fn get_max_step_height() -> f64;
            fn set_max_step_height(height: f64) -> ();
        });
    }
}

#[derive(Default)]
pub struct MoverState(Mutex<Mover>);

struct Mover {
    mask: u32,
    climbs_steps: bool,
    max_step_height: f64,
    has_stepped_up: bool,
    /// Of the last call, so that the next need not bind the terrain.
    terrain: Option<(InstanceId, Weak<TerrainLink>)>,
}

impl Default for Mover {
    fn default() -> Self {
        Self {
            mask: u32::MAX,
            climbs_steps: false,
            max_step_height: 0.5,
            has_stepped_up: false,
            terrain: None,
        }
    }
}

impl MoverState {
    /// `aabb` counts from `pos`.
    fn get_motion(&self, pos: Vector3, motion: Vector3, aabb: Aabb, terrain: Option<Gd<Node>>) -> Vector3 {
        let step_height =
            Some(self.0.lock()).filter(|mover| mover.climbs_steps).map_or(0.0, |mover| mover.max_step_height);
        let moved = self.with_sweep(pos, aabb, terrain, |sweep, body, placement| {
            let wanted = placement.motion_in_voxels(motion)?;
            let slide =
                sweep.slide(body, wanted, placement.height_in_voxels(step_height).min(MAX_SWEPT_SIZE));
            let allowed =
                if slide.motion == wanted { motion } else { placement.motion_in_scene(slide.motion) };
            Ok((allowed, slide.stepped_up))
        });
        let (motion, stepped_up) = moved.report("VoxelBoxMover.get_motion").unwrap_or_default();
        self.0.lock().has_stepped_up = stepped_up;
        motion
    }

    fn intersects(&self, aabb: Aabb, terrain: Option<Gd<Node>>) -> bool {
        let found =
            self.with_sweep(Vector3::ZERO, aabb, terrain, |sweep, body, _| Ok(sweep.intersects(body)));
        found.report("VoxelBoxMover.intersects").unwrap_or(false)
    }

    fn has_stepped_up(&self) -> bool {
        self.0.lock().has_stepped_up
    }

    fn get_collision_mask(&self) -> i64 {
        self.0.lock().mask.into()
    }

    fn set_collision_mask(&self, mask: i64) {
        self.0.lock().mask = mask as u32;
    }

    fn is_step_climbing_enabled(&self) -> bool {
        self.0.lock().climbs_steps
    }

    fn set_step_climbing_enabled(&self, enabled: bool) {
        self.0.lock().climbs_steps = enabled;
    }

    fn get_max_step_height(&self) -> f64 {
        self.0.lock().max_step_height
    }

    fn set_max_step_height(&self, height: f64) {
        if in_range("the height", height, 0.0, MAX_SWEPT_SIZE)
            .report("VoxelBoxMover.set_max_step_height")
            .is_some()
        {
            self.0.lock().max_step_height = height;
        }
    }

    #[inline]
    fn with_sweep<T>(
        &self,
        pos: Vector3,
        aabb: Aabb,
        terrain: Option<Gd<Node>>,
        action: impl FnOnce(&Sweep<LiveVoxels>, Cuboid, &Placement) -> Fallible<T>,
    ) -> Fallible<T> {
        let link = self.link_of(terrain.ok_or("the terrain is null")?)?;
        let (placement, mask) = (link.placement(), self.0.lock().mask);
        let (body, rounding) = placement.cuboid(pos, aabb)?;
        in_range(
            "the box's longest side, in voxels,",
            (body.max - body.min).max_element(),
            0.0,
            MAX_SWEPT_SIZE,
        )?;
        let voxels = link.current_world()?.voxels();
        action(&voxels.sweep(placement.origin(), mask, rounding), body, &placement)
    }

    fn link_of(&self, terrain: Gd<Node>) -> Fallible<Arc<TerrainLink>> {
        let id = terrain.instance_id_unchecked();
        let known = self
            .0
            .lock()
            .terrain
            .as_ref()
            .filter(|(last, _)| *last == id)
            .and_then(|(_, link)| link.upgrade());
        if let Some(link) = known {
            return Ok(link);
        }
        let terrain = terrain
            .try_cast::<VoxelTerrain>()
            .map_err(|node| format!("a {} is no VoxelTerrain", node.get_class()))?;
        let link = terrain.bind().link().clone();
        self.0.lock().terrain = Some((id, Arc::downgrade(&link)));
        Ok(link)
    }
}
