//! Replaces the static meshes of a scene that is being imported.

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::mesh::ArrayFormat;
use godot::classes::resource_loader::CacheMode;
use godot::classes::{
    ArrayMesh, ClassDb, EditorInterface, Material, Mesh, MeshInstance3D, ResourceLoader, ResourceUid,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::baked_files;
use crate::errors::{Fallible, Report};
use crate::mesh_resource::baking::{self, Gatherer, Losses, Model, visible_nodes};
use crate::mesh_resource::{StreamedMesh, files};

type Materials = Vec<Option<Gd<Material>>>;

/// Materials stay in the scene and out of the baked files, so that meshes go on sharing them. A mesh that
/// cannot be baked is reported, and stays as it is.
pub struct Conversion {
    root: Gd<Node>,
    source: GString,
    file_count: usize,
    losses: Losses,
}

impl Conversion {
    pub fn new(root: Gd<Node>, source: GString) -> Self {
        Self { root, source, file_count: 0, losses: Losses::default() }
    }

    pub fn stream_each_mesh(&mut self) {
        let mut baked: FxHashMap<InstanceId, Option<Gd<StreamedMesh>>> = FxHashMap::default();
        let descendants = self.root.find_children_ex("*").owned(false).done();
        let nodes: Vec<_> = [self.root.clone()].into_iter().chain(descendants.iter_shared()).collect();
        for (instance, mesh) in nodes.into_iter().filter_map(static_instance) {
            let streamed = baked.entry(mesh.instance_id()).or_insert_with(|| {
                let model = Model::of_mesh(&mesh, &mut self.losses);
                self.bake(model).report(&format!("{}: cannot stream {}", self.source, instance.get_name()))
            });
            let Some(streamed) = streamed else { continue };
            let mut node = streamed_node(&with_surface_overrides(streamed, &instance));
            node.set("material_override", &instance.get_material_override().to_variant());
            node.set("extra_cull_margin", &instance.get_extra_cull_margin().to_variant());
            let casts_shadows = instance.get_cast_shadows_setting() != ShadowCastingSetting::OFF;
            node.set("cast_shadows", &casts_shadows.to_variant());
            if instance.get_material_overlay().is_some() {
                self.losses.add("material overlays");
            }
            if self.is_root(&instance) {
                instance.clone().set_mesh(Gd::null_arg());
                self.add_to_root(node);
            } else {
                replace(instance, node);
            }
        }
    }

    /// With a `file`, the mesh is a resource of its own, materials included.
    pub fn stream_merged(&mut self, file: &GString) {
        let (mut gatherer, mut merged) = (Gatherer::default(), Vec::new());
        for (node, transform) in visible_nodes(&self.root, Transform3D::IDENTITY) {
            if let Some((instance, _)) = static_instance(node.upcast()) {
                gatherer.add_instance(&instance, transform, &mut self.losses);
                merged.push(instance);
            }
        }
        if merged.is_empty() {
            return;
        }
        let mesh = if file.is_empty() { self.bake(gatherer.model) } else { self.save(gatherer.model, file) };
        let Some(mesh) = mesh.report(&format!("{}: cannot stream the merged mesh", self.source)) else {
            return;
        };
        for mut instance in merged {
            if self.is_root(&instance) {
                instance.set_mesh(Gd::null_arg());
            } else {
                // Colliders and lights may hang from it.
                replace(instance, Node3D::new_alloc());
            }
        }
        self.add_to_root(streamed_node(&mesh));
    }

    /// Also removes what an earlier import baked and this one did not.
    pub fn finish(self) {
        self.losses.warn(&format!("Streaming {}", self.source));
        for stale in baked_files::existing(&self.source, self.file_count) {
            files::remove(&files::system_path(&stale)).report(&format!("Cannot remove {stale}"));
        }
    }

    fn bake(&mut self, model: Model) -> Fallible<Gd<StreamedMesh>> {
        let path = baked_files::path(&self.source, self.file_count);
        baking::write(model.surfaces, &[], &path)?;
        self.file_count += 1;
        Ok(StreamedMesh::new(path.clone(), files::open(&path)?, model.materials))
    }

    fn save(&mut self, model: Model, file: &GString) -> Fallible<Gd<StreamedMesh>> {
        let path = ResourceUid::ensure_path(file);
        baking::save(model, &path, &mut self.losses)?;
        if let Some(mut project_files) = EditorInterface::singleton().get_resource_filesystem() {
            project_files.update_file(&path);
        }
        let loaded = ResourceLoader::singleton().load_ex(&path).cache_mode(CacheMode::REPLACE).done();
        Ok(loaded.and_then(|mesh| mesh.try_cast().ok()).ok_or("the saved file cannot be loaded")?)
    }

    fn is_root(&self, instance: &Gd<MeshInstance3D>) -> bool {
        instance.instance_id() == self.root.instance_id()
    }

    fn add_to_root(&mut self, mut node: Gd<Node3D>) {
        node.set_name("StreamedMesh");
        self.root.add_child_ex(&node).force_readable_name(true).done();
        node.set_owner(&self.root);
    }
}

/// `None` for any other node, and for an instance that is deformed, scripted or has no triangles.
fn static_instance(node: Gd<Node>) -> Option<(Gd<MeshInstance3D>, Gd<Mesh>)> {
    let instance = node.try_cast::<MeshInstance3D>().ok()?;
    let mesh = instance.get_mesh()?;
    let needs_its_class = instance.get_skin().is_some() || instance.get_script().is_some();
    let is_streamable = mesh.clone().try_cast::<ArrayMesh>().map_or(true, |mesh| {
        let is_rigid_and_solid = |index| {
            !mesh.surface_get_format(index).is_set(ArrayFormat::BONES)
                && baking::has_triangles(mesh.surface_get_primitive_type(index))
        };
        mesh.get_blend_shape_count() == 0 && (0..mesh.get_surface_count()).any(is_rigid_and_solid)
    });
    (is_streamable && !needs_its_class).then_some((instance, mesh))
}

fn with_surface_overrides(mesh: &Gd<StreamedMesh>, instance: &Gd<MeshInstance3D>) -> Gd<StreamedMesh> {
    let shared = mesh.bind();
    let overridden =
        |(index, own): (i32, &Option<_>)| instance.get_surface_override_material(index).or(own.clone());
    let materials: Materials = (0..).zip(shared.materials()).map(overridden).collect();
    if materials == shared.materials() { mesh.clone() } else { shared.with_materials(materials) }
}

fn streamed_node(mesh: &Gd<StreamedMesh>) -> Gd<Node3D> {
    let mut node: Gd<Node3D> = ClassDb::singleton().instantiate("StreamedMeshInstance3D").to();
    node.set("mesh", &mesh.to_variant());
    node
}

fn replace(mut old: Gd<MeshInstance3D>, mut new: Gd<Node3D>) {
    new.set_name(&old.get_name());
    new.set_transform(old.get_transform());
    new.set_visible(old.is_visible());
    new.set_unique_name_in_owner(old.is_unique_name_in_owner());
    for key in old.get_meta_list().iter_shared() {
        new.set_meta(&key, &old.get_meta(&key));
    }
    old.replace_by_ex(&new).keep_groups(true).done();
    old.free();
}
