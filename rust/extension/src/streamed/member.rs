//! A node's instances in the system.

use godot::classes::Material;
use godot::prelude::*;

use super::catalogue::Look;
use super::driver::{Driver, on_system};
use super::stage::{Appearance, InstanceRecord, MAX_ROOT_PAGES, Stage};
use super::system::System;
use crate::errors::Fallible;
use crate::mesh_resource::StreamedMesh;

/// Dropping it removes the instances.
pub struct Member {
    scenario: Rid,
    kind: usize,
    instances: Vec<u32>,
    /// Otherwise its leaving makes no room that was not there before it came.
    was_admitted: bool,
}

impl Member {
    /// It starts without instances. `None` if there is nothing to draw, or nowhere to draw it.
    pub fn join(
        node: &Node3D,
        mesh: Option<&Gd<StreamedMesh>>,
        material: Option<&Gd<Material>>,
    ) -> Option<Fallible<Self>> {
        let (mesh, tree) = (mesh?, node.get_tree_or_null()?);
        let (scenario, name, mesh) = (node.get_world_3d()?.get_scenario(), mesh.get_path(), mesh.bind());
        let materials = mesh.materials().iter().map(|own| material.or(own.as_ref()).cloned()).collect();
        let look = Look { file: mesh.file()?.clone(), materials, name };
        Some(Driver::with_system(&tree, |system| {
            let kind = system.catalogue.acquire(look, &mut system.streamer, &mut system.materials)?;
            system.stages.entry(scenario).or_insert_with(|| Stage::new(scenario)).members += 1;
            Ok(Self { scenario, kind, instances: Vec::new(), was_admitted: false })
        }))
    }

    /// New instances are hidden until they are placed.
    pub fn resize(&mut self, count: usize) -> Fallible<()> {
        if count == self.instances.len() || on_system(|system| self.resize_in(system, count)) {
            self.was_admitted = true;
            return Ok(());
        }
        Err(format!("the coarsest levels of a world's instances may have {MAX_ROOT_PAGES} pages in all")
            .into())
    }

    /// Takes each instance's index and its transform in the world.
    pub fn place(&self, appearance: Appearance, transforms: impl IntoIterator<Item = (usize, Transform3D)>) {
        on_system(|system| {
            let Some(stage) = system.stages.get_mut(&self.scenario) else { return };
            for (index, transform) in transforms {
                stage.set(self.instances[index], InstanceRecord::new(transform, self.kind, appearance));
            }
        });
    }

    /// Returns whether there was room.
    fn resize_in(&mut self, system: &mut System, count: usize) -> bool {
        let Some(stage) = system.stages.get_mut(&self.scenario) else { return true };
        let roots = system.catalogue.kinds[self.kind].file.root_page_count();
        let root_pages = stage.root_pages - self.instances.len() * roots + count * roots;
        if root_pages > MAX_ROOT_PAGES {
            return false;
        }
        system.has_made_room |= root_pages < std::mem::replace(&mut stage.root_pages, root_pages);
        self.instances.drain(count.min(self.instances.len())..).for_each(|index| stage.remove(index));
        self.instances.resize_with(count, || stage.add());
        true
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        on_system(|system| {
            self.resize_in(system, 0);
            let Some(stage) = system.stages.get_mut(&self.scenario) else { return };
            stage.members -= 1;
            system.has_made_room |= self.was_admitted;
            system.catalogue.release(self.kind, &mut system.streamer, &mut system.materials);
        });
    }
}
