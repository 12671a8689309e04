//! The cameras, lights and reflection probes of one world.

use godot::classes::{Camera3D, Light3D, ReflectionProbe};
use godot::obj::Inherits;
use godot::prelude::*;

use super::driver::Driver;

#[derive(Default)]
pub struct Rig {
    pub cameras: Vec<Gd<Camera3D>>,
    pub lights: Vec<Gd<Light3D>>,
    pub probes: Vec<Gd<ReflectionProbe>>,
}

impl Rig {
    /// Empty in the frame of the first call.
    pub fn of(tree: &SceneTree, scenario: Rid) -> Self {
        Gd::<Driver>::try_from_instance_id(Driver::of(tree)).map_or_default(|driver| {
            let driver = driver.bind();
            Self {
                cameras: within(scenario, driver.cameras.iter().map(|camera| &camera.node)),
                lights: within(scenario, &driver.lights),
                probes: within(scenario, &driver.probes),
            }
        })
    }

    /// The render layers that each of them sees or lights.
    pub fn cull_masks(&self) -> impl Iterator<Item = u32> {
        let cameras = self.cameras.iter().map(|camera| camera.get_cull_mask());
        let lights = self.lights.iter().map(|light| light.get_cull_mask());
        cameras.chain(lights).chain(self.probes.iter().map(|probe| probe.get_cull_mask()))
    }
}

pub(super) fn is_in_scenario(node: &Node3D, scenario: Rid) -> bool {
    node.is_inside_tree() && node.get_world_3d().is_some_and(|world| world.get_scenario() == scenario)
}

fn within<'a, T: Inherits<Node3D>>(scenario: Rid, nodes: impl IntoIterator<Item = &'a Gd<T>>) -> Vec<Gd<T>> {
    let is_here = |node: &&Gd<T>| node.is_instance_valid() && is_in_scenario(node.upcast_ref(), scenario);
    nodes.into_iter().filter(is_here).cloned().collect()
}
