//! A node's instances in the system.

use godot::classes::Material;
use godot::prelude::*;

use super::catalogue::Look;
use super::driver::Driver;
use super::stage::{Appearance, InstanceRecord, Stage};
use super::system::SYSTEM;
use crate::errors::Report;
use crate::mesh_resource::StreamedMesh;

/// Dropping it removes the instances.
pub struct Member {
    scenario: Rid,
    kind: usize,
    instances: Vec<u32>,
}

impl Member {
    /// `None` if there is nothing to draw, or nowhere to draw it.
    pub fn join(
        node: &Node3D,
        mesh: Option<&Gd<StreamedMesh>>,
        material: Option<&Gd<Material>>,
        count: usize,
    ) -> Option<Self> {
        let (tree, mesh) = (node.get_tree_or_null()?, mesh?);
        let (scenario, name, mesh) = (node.get_world_3d()?.get_scenario(), mesh.get_path(), mesh.bind());
        let materials = mesh.materials().iter().map(|own| material.or(own.as_ref()).cloned()).collect();
        let look = Look { file: mesh.file()?.clone(), materials, name };
        let member = Driver::with_system(&tree, |system| {
            system.catalogue.acquire(look, &mut system.streamer, &mut system.materials).map(|kind| {
                let stage = system.stages.entry(scenario).or_insert_with(|| Stage::new(scenario));
                stage.members += 1;
                Self {
                    scenario,
                    kind,
                    instances: (0..count).map(|_| stage.add(&system.catalogue.kinds[kind].file)).collect(),
                }
            })
        });
        member.report(&node.get_class().to_string())
    }

    /// Takes each instance's index and its transform in the world.
    pub fn place(&self, appearance: Appearance, transforms: impl IntoIterator<Item = (usize, Transform3D)>) {
        SYSTEM.with_borrow_mut(|system| {
            let Some(system) = system else { return };
            let Some(stage) = system.stages.get_mut(&self.scenario) else { return };
            let file = &system.catalogue.kinds[self.kind].file;
            for (index, transform) in transforms {
                stage.set(self.instances[index], InstanceRecord::new(transform, self.kind, appearance), file);
            }
        });
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        SYSTEM.with_borrow_mut(|system| {
            let Some(system) = system else { return };
            let Some(stage) = system.stages.get_mut(&self.scenario) else { return };
            self.instances
                .iter()
                .for_each(|&index| stage.remove(index, &system.catalogue.kinds[self.kind].file));
            stage.members -= 1;
            system.catalogue.release(self.kind, &mut system.streamer, &mut system.materials);
        });
    }
}
