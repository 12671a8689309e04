use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, INode3D};
use godot::prelude::*;
use strata_voxel::{ColumnPos, VoxelBox, VoxelPos};
use strata_worldgen::Pipeline;

use super::batch::Stage;
use super::item::VoxelInstanceItem;
use super::layer::Layer;
use crate::collections::ResourceList;
use crate::convert::ivec3;
use crate::errors::{Fallible, Report, in_range};
use crate::resources::rewatch;
use crate::terrain::{Placement, VoxelTerrain};

const NO_TERRAIN: &str = "A VoxelInstancer must be a child of a VoxelTerrain.";

/// Scatters meshes and scenes on the surface of its parent, a `VoxelTerrain`.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct VoxelInstancer {
    /// Read-only: assign a new array.
    #[export]
    #[var(set)]
    #[init(val = ResourceList::read_only([]))]
    items: ResourceList<VoxelInstanceItem>,
    /// Added to the generator's.
    #[export]
    #[var(set)]
    seed: i64,
    /// Main-thread time for placing in each frame.
    #[export(range = (0.1, 16.0, or_greater))]
    #[init(val = 0.5)]
    frame_budget_ms: f64,

    /// One for each item; `None` for one that is wrong.
    layers: Vec<Option<Layer>>,
    /// What the layers were made for. `None` once a setting has changed.
    made_for: Option<Weak<Pipeline>>,
    stage: Stage,
    terrain: Option<InstanceId>,
    /// Columns that have changed since the last frame.
    changes: Vec<VoxelBox>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for VoxelInstancer {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            _ if Engine::singleton().is_editor_hint() => {}
            Node3DNotification::ENTER_TREE => self.attach(),
            Node3DNotification::EXIT_TREE => self.detach(),
            Node3DNotification::TRANSFORM_CHANGED | Node3DNotification::VISIBILITY_CHANGED => {
                self.follow(self.stage.origin)
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.parent().is_none().then_some(GString::from(NO_TERRAIN)).into_iter().collect()
    }
}

#[godot_api]
impl VoxelInstancer {
    /// Of an item's instances that are there now, within this node.
    #[func]
    fn get_transforms(&self, item_index: i64) -> Array<Transform3D> {
        let count = self.items.elements().map_or(0, |items| items.len() as i64);
        let index = in_range("item_index", item_index, 0, count - 1).report("VoxelInstancer.get_transforms");
        let layer = index.and_then(|index| self.layers.get(index as usize)?.as_ref());
        layer.map(|layer| layer.transforms(&self.stage)).unwrap_or_default()
    }

    #[func]
    fn get_statistics(&self) -> VarDictionary {
        let layers = || self.layers.iter().flatten();
        let unnoticed = self.changes.len() + usize::from(self.terrain.is_some() && self.made_for.is_none());
        let figures = [
            ("pending_jobs", layers().map(Layer::pending).sum::<usize>() + unnoticed),
            ("mesh_instances", layers().flat_map(Layer::batches).map(|batch| batch.instances.len()).sum()),
            ("batches", layers().flat_map(Layer::batches).count()),
            ("scene_instances", layers().flat_map(Layer::nodes).count()),
        ];
        figures.into_iter().map(|(name, figure)| (name.to_variant(), (figure as i64).to_variant())).collect()
    }

    #[func]
    fn set_items(&mut self, items: ResourceList<VoxelInstanceItem>) {
        let Some(new) = items.elements().report("VoxelInstancer.items") else { return };
        let old = self.items.elements().unwrap_or_default().into_iter().flatten();
        rewatch(&self.to_gd().callable("_on_settings_changed"), old, new.iter().flatten().cloned());
        (self.items, self.made_for) = (ResourceList::read_only(new), None);
    }

    #[func]
    fn set_seed(&mut self, seed: i64) {
        (self.seed, self.made_for) = (seed, None);
    }

    #[func]
    fn _on_settings_changed(&mut self) {
        self.made_for = None;
    }

    #[func]
    fn _on_column_loaded(&mut self, pos: Vector2i, _first_time: bool) {
        self._on_column_unloaded(pos);
    }

    #[func]
    fn _on_column_unloaded(&mut self, pos: Vector2i) {
        self.changes.push(ColumnPos::new(pos.x, pos.y).section(0).area());
    }

    #[func]
    fn _on_voxels_changed(&mut self, from: Vector3i, to: Vector3i) {
        self.changes.push(VoxelBox::spanning(VoxelPos(ivec3(from)), VoxelPos(ivec3(to))));
    }

    #[func]
    fn _on_origin_shifted(&mut self, delta: Vector3i) {
        self.follow(VoxelPos(self.stage.origin.0.wrapping_add(ivec3(delta))));
    }

    /// The tree's signal also comes while the game is paused behind a loading screen.
    #[func]
    fn _on_process_frame(&mut self) {
        let Some(terrain) = self.parent() else { return };
        let (world, viewers, origin) = terrain.bind().outlook();
        self.follow(origin);
        let pipeline = world.pipeline();
        let current = pipeline.as_ref().map(Arc::downgrade).unwrap_or_default();
        if !self.made_for.replace(current.clone()).is_some_and(|made_for| made_for.ptr_eq(&current)) {
            self.layers = pipeline.map(|pipeline| self.compile(&pipeline)).unwrap_or_default();
        }
        let budget =
            Duration::try_from_secs_f64(self.frame_budget_ms.min(1000.0) / 1000.0).unwrap_or_default();
        let (deadline, changes) = (Instant::now() + budget, std::mem::take(&mut self.changes));
        for layer in self.layers.iter_mut().flatten() {
            layer.look_from(&viewers);
            changes.iter().for_each(|&area| layer.notice(area));
        }
        while self.work(&world, deadline) && Instant::now() < deadline {}
    }
}

impl VoxelInstancer {
    fn parent(&self) -> Option<Gd<VoxelTerrain>> {
        self.base().get_parent()?.try_cast().ok()
    }

    fn signals_heard(
        &self,
        terrain: InstanceId,
    ) -> impl Iterator<Item = (Gd<Object>, &'static str, Callable)> + use<> {
        let names = ["column_loaded", "column_unloaded", "voxels_changed", "origin_shifted"];
        let (this, tree) = (self.to_gd(), self.base().get_tree().upcast());
        let sources = names
            .map(|name| (Gd::from_instance_id(terrain), name))
            .into_iter()
            .chain([(tree, "process_frame")]);
        sources.map(move |(source, name)| (source, name, this.callable(&format!("_on_{name}"))))
    }

    fn attach(&mut self) {
        self.terrain = self.parent().map(|terrain| terrain.instance_id());
        let Some(terrain) = self.terrain else {
            godot_error!("{NO_TERRAIN}");
            return;
        };
        for (mut source, name, handler) in self.signals_heard(terrain) {
            source.connect(name, &handler);
        }
        self.base_mut().set_notify_transform(true);
    }

    fn detach(&mut self) {
        let Some(terrain) = self.terrain.take() else { return };
        self.signals_heard(terrain).for_each(|(mut source, name, handler)| source.disconnect(name, &handler));
        (self.layers, self.made_for, self.changes) = Default::default();
    }

    fn compile(&self, pipeline: &Pipeline) -> Vec<Option<Layer>> {
        let (seed, items) =
            (pipeline.seed().wrapping_add(self.seed as u64), self.items.elements().unwrap_or_default());
        let compile = |(index, item): (usize, Option<Gd<VoxelInstanceItem>>)| {
            let layer: Fallible<_> = item
                .ok_or("it is empty".into())
                .and_then(|item| item.bind().compile(pipeline.blocks(), seed, index));
            layer.report(&blame(index))
        };
        items.into_iter().enumerate().map(compile).collect()
    }

    fn follow(&mut self, origin: VoxelPos) {
        if self.terrain.is_none() {
            return;
        }
        let node = self.base();
        let stage = Stage {
            scenario: node.get_world_3d().map(|world| world.get_scenario()),
            placement: Placement::new(node.get_global_transform(), origin.0),
            origin,
            is_visible: node.is_visible_in_tree(),
        };
        drop(node);
        let before = std::mem::replace(&mut self.stage, stage);
        self.layers.iter().flatten().for_each(|layer| layer.follow(&before, &stage));
    }

    /// Makes the nearest stale patch of any item. Returns whether there was one.
    fn work(&mut self, world: &strata_world::World, deadline: Instant) -> bool {
        let distances = self.layers.iter().enumerate();
        let distances =
            distances.filter_map(|(index, layer)| Some((layer.as_ref()?.nearest_pending()?, index)));
        let Some((_, index)) = distances.min() else { return false };
        // The scripts of new scenes may do anything to this node, so the layer is taken out meanwhile.
        let (Some(mut layer), stage, mut node) =
            (self.layers[index].take(), self.stage, self.to_gd().upcast())
        else {
            return false;
        };
        let reentrant = self.base_mut();
        let result = layer.work(world, &mut node, &stage, deadline);
        drop(reentrant);
        if result.report(&blame(index)).is_some() && index < self.layers.len() {
            layer.follow(&stage, &self.stage);
            self.layers[index] = Some(layer);
        }
        true
    }
}

fn blame(index: usize) -> String {
    format!("VoxelInstancer: item {index}")
}
