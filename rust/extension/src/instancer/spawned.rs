//! The scenes of one item in one column.

use std::time::Instant;

use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use strata_voxel::VoxelPos;

use super::batch::transform;
use super::placing::Instance;
use crate::errors::Fallible;

/// By the instance's number. One that the game has freed stays listed, so that it does not come back at once.
#[derive(Default)]
pub struct Spawned(FxHashMap<u32, Child>);

struct Child {
    node: InstanceId,
    parent: InstanceId,
}

impl Spawned {
    /// Returns whether it got through before the deadline. It adds at least one.
    pub fn update(
        &mut self,
        wanted: &[Instance],
        scene: &PackedScene,
        (parent, origin): (&mut Gd<Node3D>, VoxelPos),
        deadline: Instant,
    ) -> Fallible<bool> {
        let numbers: FxHashSet<_> = wanted.iter().map(|instance| instance.number).collect();
        self.0.retain(|number, _| numbers.contains(number));
        let missing: Vec<_> =
            wanted.iter().filter(|instance| !self.0.contains_key(&instance.number)).collect();
        for (index, instance) in missing.into_iter().enumerate() {
            if index > 0 && Instant::now() >= deadline {
                return Ok(false);
            }
            let node = scene.instantiate().ok_or("its scene cannot be instantiated")?;
            let mut node = node.try_cast::<Node3D>().map_err(|other| {
                let class = other.get_class();
                other.free();
                format!("the root of its scene is a {class}, not a Node3D")
            })?;
            let own = node.get_transform();
            node.set_transform(transform(instance.pose_from(origin)) * own);
            self.0.insert(instance.number, Child { node: node.instance_id(), parent: parent.instance_id() });
            parent.add_child(&node);
        }
        Ok(true)
    }

    pub fn nodes(&self) -> impl Iterator<Item = Gd<Node3D>> {
        self.0.values().filter_map(Child::node)
    }
}

impl Child {
    /// A node that the game has moved to another parent is the game's.
    fn node(&self) -> Option<Gd<Node3D>> {
        let node = Gd::<Node3D>::try_from_instance_id(self.node).ok()?;
        (node.get_parent()?.instance_id() == self.parent && !node.is_queued_for_deletion()).then_some(node)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.node().iter_mut().for_each(|node| node.queue_free());
    }
}
