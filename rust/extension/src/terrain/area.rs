use std::sync::Arc;

use godot::classes::Engine;
use godot::prelude::*;
use strata_voxel::VoxelBox;

use super::TerrainLink;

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
    fn get_progress(&self) -> f64 {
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
    fn outcome(&self) -> Option<bool> {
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
        self.awaited
            .retain(|area| area.bind().outcome().map(|is_ready| end_wait(area.clone(), is_ready)).is_none());
    }

    pub fn end_all_waits(&mut self) {
        // Once the game is quitting, a deferred call never runs, and would leak its area.
        let tree =
            Engine::singleton().get_main_loop().and_then(|main_loop| main_loop.try_cast::<SceneTree>().ok());
        if tree.is_some_and(|tree| tree.get_node_count() > 0) {
            self.awaited.drain(..).for_each(|area| end_wait(area, false));
        }
    }
}

/// Deferred, because the script that resumes may do anything to the terrain.
fn end_wait(mut area: Gd<VoxelArea>, is_ready: bool) {
    let emit = Callable::from_fn("end_wait", move |_| {
        area.emit_signal("finished", vslice![is_ready]);
    });
    emit.call_deferred(&[]);
}
