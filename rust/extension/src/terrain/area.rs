use std::sync::Arc;

use godot::prelude::*;
use strata_voxel::VoxelBox;

use super::TerrainLink;
use super::waits::emit_finished;

/// Keeps a box of a terrain loaded, with its colliders, for as long as it is referenced.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct VoxelArea {
    link: Arc<TerrainLink>,
    /// `None` if the box was refused.
    voxels: Option<VoxelBox>,
    base: Base<RefCounted>,
}

#[godot_api]
impl VoxelArea {
    /// Ends a `wait`.
    #[signal]
    fn finished(is_ready: bool);

    #[func]
    fn is_ready(&self) -> bool {
        self.get_progress() == 1.0
    }

    /// From 0 to 1.
    #[func]
    pub(super) fn get_progress(&self) -> f64 {
        match (self.voxels, self.link.current_world()) {
            (Some(voxels), Ok(world)) => world.area_progress(voxels),
            _ => 0.0,
        }
    }

    /// `await area.wait()` gives true once the area is ready, or false once it never will be.
    #[func]
    fn wait(&self) -> Variant {
        match (self.outcome(), self.link.terrain()) {
            (None, Ok(mut terrain)) => {
                terrain.bind_mut().areas.await_outcome(self.to_gd());
                Signal::from_object_signal(&self.to_gd(), "finished").to_variant()
            }
            (outcome, _) => outcome.unwrap_or(false).to_variant(),
        }
    }
}

impl VoxelArea {
    /// `None` while it is loading.
    pub(super) fn outcome(&self) -> Option<bool> {
        let is_ready = self.is_ready();
        (is_ready || self.voxels.is_none() || !self.link.world.is_generating()).then_some(is_ready)
    }
}

/// The areas of one terrain.
#[derive(Default)]
pub struct Areas {
    /// By id, so that the user's references alone keep an area.
    all: Vec<(InstanceId, VoxelBox)>,
    /// A signal does not keep its object, so `await terrain.load_area(box).wait()` needs this reference.
    awaited: Vec<Gd<VoxelArea>>,
}

impl Areas {
    pub fn add(&mut self, link: Arc<TerrainLink>, voxels: Option<VoxelBox>) -> Gd<VoxelArea> {
        let area = Gd::from_init_fn(|base| VoxelArea { link, voxels, base });
        self.all.extend(voxels.map(|voxels| (area.instance_id(), voxels)));
        area
    }

    pub fn boxes(&mut self) -> Vec<VoxelBox> {
        self.all.retain(|(id, _)| id.lookup_validity());
        self.all.iter().map(|(_, voxels)| *voxels).collect()
    }

    fn await_outcome(&mut self, area: Gd<VoxelArea>) {
        if !self.awaited.contains(&area) {
            self.awaited.push(area);
        }
    }

    /// The world must be up to date with its settings.
    pub fn end_finished_waits(&mut self) {
        self.awaited.retain(|area| {
            area.bind().outcome().map(|is_ready| emit_finished(area.clone().upcast(), is_ready)).is_none()
        });
    }

    pub fn end_all_waits(&mut self) {
        self.awaited.drain(..).for_each(|area| emit_finished(area.upcast(), false));
    }
}
