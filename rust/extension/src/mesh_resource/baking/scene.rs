//! Gathers the meshes of a scene into one model.

use godot::classes::{GeometryInstance3D, ImporterMeshInstance3D, Material, Mesh, MeshInstance3D, Script};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use strata_pages::Surface;

use super::surfaces::read_surfaces;
use super::{Losses, Model};

/// In the root's own space, so that an instance can take the root's place.
pub fn model_of_node(root: &Gd<Node>, losses: &mut Losses) -> Model {
    gather(root, Transform3D::IDENTITY, losses)
}

/// As it would stand if it were instantiated, with its root's transform.
pub fn model_of_packed(scene: &Gd<PackedScene>, losses: &mut Losses) -> Option<Model> {
    let root = scene.can_instantiate().then(|| without_scripts(scene).instantiate())??;
    let transform =
        root.clone().try_cast::<Node3D>().map_or(Transform3D::IDENTITY, |root| root.get_transform());
    let model = gather(&root, transform, losses);
    root.free();
    Some(model)
}

/// The nodes that can be seen once `root` is, parents first, given that `root` has the transform `placement`.
pub fn visible_nodes(root: &Gd<Node>, placement: Transform3D) -> Vec<(Gd<Node3D>, Transform3D)> {
    let in_tree = root.clone().try_cast::<Node3D>().ok().filter(|root| root.is_inside_tree());
    let global =
        in_tree.map(|root| root.get_global_transform()).filter(|global| global.basis.determinant() != 0.0);
    let world = global.map_or(Transform3D::IDENTITY, |global| placement * global.affine_inverse());
    let mut found = Vec::new();
    let mut unvisited = vec![(root.clone(), world, true)];
    while let Some((node, parent, is_parent_visible)) = unvisited.pop() {
        // A node that is not spatial passes on neither a transform nor visibility.
        let (mut transform, mut is_visible) = (world, true);
        if let Ok(spatial) = node.clone().try_cast::<Node3D>() {
            if node == *root {
                transform = placement;
            } else {
                transform =
                    if spatial.is_set_as_top_level() { world } else { parent } * spatial.get_transform();
                is_visible = is_parent_visible && spatial.is_visible();
            }
            found.extend(is_visible.then_some((spatial, transform)));
        }
        let children: Vec<_> = node.get_children().iter_shared().collect();
        unvisited.extend(children.into_iter().rev().map(|child| (child, transform, is_visible)));
    }
    found
}

fn gather(root: &Gd<Node>, placement: Transform3D, losses: &mut Losses) -> Model {
    let mut gatherer = Gatherer::default();
    for (node, transform) in visible_nodes(root, placement) {
        if let Ok(instance) = node.clone().try_cast::<MeshInstance3D>() {
            gatherer.add_instance(&instance, transform, losses);
        } else if let Ok(instance) = node.clone().try_cast::<ImporterMeshInstance3D>() {
            // What `GLTFDocument` makes inside the editor.
            if let Some(mesh) = instance.get_mesh().and_then(|mesh| mesh.get_mesh()) {
                gatherer.add(
                    &mesh.clone().upcast(),
                    |index| mesh.surface_get_material(index),
                    transform,
                    losses,
                );
            }
        } else if node.clone().try_cast::<GeometryInstance3D>().is_ok() {
            losses.add(format!("{} nodes", node.get_class()));
        }
    }
    gatherer.model
}

#[derive(Default)]
pub struct Gatherer {
    pub model: Model,
    /// Reading a mesh fetches it from video memory, so one that is placed many times is read once.
    read_meshes: FxHashMap<InstanceId, Vec<Surface>>,
}

impl Gatherer {
    pub fn add_instance(
        &mut self,
        instance: &Gd<MeshInstance3D>,
        transform: Transform3D,
        losses: &mut Losses,
    ) {
        let Some(mesh) = instance.get_mesh() else { return };
        if instance.get_material_overlay().is_some() {
            losses.add("material overlays");
        }
        self.add(&mesh, |index| instance.get_active_material(index), transform, losses);
    }

    fn add(
        &mut self,
        mesh: &Gd<Mesh>,
        material_of: impl Fn(i32) -> Option<Gd<Material>>,
        transform: Transform3D,
        losses: &mut Losses,
    ) {
        let surfaces =
            self.read_meshes.entry(mesh.instance_id()).or_insert_with(|| read_surfaces(mesh, losses));
        for (index, surface) in (0..).zip(surfaces) {
            self.model.merge(surface.clone(), material_of(index), transform);
        }
    }
}

/// Instantiating the scene itself would run its scripts' constructors and setters.
fn without_scripts(scene: &Gd<PackedScene>) -> Gd<PackedScene> {
    let mut bundle: VarDictionary = scene.get("_bundled").try_to().unwrap_or_default();
    let values: VarArray = bundle.get_or_nil("variants").try_to().unwrap_or_default();
    let strip = |value: Variant| match value.try_to::<Gd<PackedScene>>() {
        Ok(inner) if inner.can_instantiate() => without_scripts(&inner).to_variant(),
        _ if value.try_to::<Gd<Script>>().is_ok() => Variant::nil(),
        _ => value,
    };
    bundle.set("variants", &values.iter_shared().map(strip).collect::<VarArray>());
    let mut copy = PackedScene::new_gd();
    copy.set("_bundled", &bundle.to_variant());
    copy
}
