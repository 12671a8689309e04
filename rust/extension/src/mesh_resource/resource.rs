//! The class that scripts see.

use std::sync::Arc;

use godot::classes::{ConcavePolygonShape3D, Material};
use godot::global::Error;
use godot::prelude::*;
use strata_pages::MeshFile;

use super::{baking, files};
use crate::errors::{Fallible, Report, in_range};
use crate::resources::replace_if_new;

/// A static mesh that streams from a `.smesh` file.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct StreamedMesh {
    // Godot duplicates, saves and reloads a resource through its stored properties, in this order.
    #[var(set = _set_source_path, usage_flags = [STORAGE, INTERNAL])]
    source_path: GString,
    #[var(get = _get_materials, set = _set_materials, usage_flags = [STORAGE, INTERNAL])]
    _materials: PhantomVar<VarArray>,
    file: Option<Arc<MeshFile>>,
    materials: Vec<Option<Gd<Material>>>,
    base: Base<Resource>,
}

#[godot_api]
impl StreamedMesh {
    /// Writes a `Mesh`, or the visible meshes of a node or a `PackedScene`, to a `.smesh` file.
    #[func]
    fn bake(mesh: Variant, path: GString) -> Error {
        match baking::bake(&mesh, &path) {
            Ok(losses) => {
                losses.warn(&format!("StreamedMesh.bake: {path}"));
                Error::OK
            }
            Err(failure) => {
                godot_error!("StreamedMesh.bake: cannot bake \"{path}\": {failure}.");
                failure.code
            }
        }
    }

    #[func]
    fn get_aabb(&self) -> Aabb {
        let Some(bounds) = self.file.as_ref().map(|file| file.aabb()) else { return Aabb::default() };
        Aabb::new(
            Vector3::from_array(bounds.min.into()),
            Vector3::from_array((bounds.max - bounds.min).into()),
        )
    }

    #[func]
    fn get_surface_count(&self) -> i64 {
        self.materials.len() as i64
    }

    /// At full detail.
    #[func]
    fn get_triangle_count(&self) -> i64 {
        self.file.as_ref().map_or(0, |file| file.triangle_count() as i64)
    }

    #[func]
    fn get_level_count(&self) -> i64 {
        self.file.as_ref().map_or(0, |file| file.level_count() as i64)
    }

    #[func]
    fn surface_get_material(&self, surface: i64) -> Option<Gd<Material>> {
        self.materials[self.surface_index(surface).report("StreamedMesh.surface_get_material")?].clone()
    }

    /// Does not change the file.
    #[func]
    fn surface_set_material(&mut self, surface: i64, material: Option<Gd<Material>>) {
        if let Some(index) = self.surface_index(surface).report("StreamedMesh.surface_set_material")
            && replace_if_new(&mut self.materials[index], material)
        {
            self.base_mut().emit_changed();
        }
    }

    /// Level 0 is full detail, and each further one has about half the triangles.
    #[func]
    fn create_trimesh_shape(&self, #[opt(default = 0)] level: i64) -> Option<Gd<ConcavePolygonShape3D>> {
        let faces = self.faces(level).report("StreamedMesh.create_trimesh_shape")?;
        let mut shape = ConcavePolygonShape3D::new_gd();
        shape.set_faces(&faces);
        Some(shape)
    }

    #[func]
    fn _set_source_path(&mut self, path: GString) {
        let open = || files::open_shared(&path).report(&format!("StreamedMesh: cannot load {path}"));
        self.file = if path.is_empty() { None } else { open() };
        self.materials.resize(self.file.as_ref().map_or(0, |file| file.surface_count()), None);
        self.source_path = path;
        self.base_mut().emit_changed();
    }

    #[func]
    fn _get_materials(&self) -> VarArray {
        self.materials.iter().map(ToGodot::to_variant).collect()
    }

    #[func]
    fn _set_materials(&mut self, materials: VarArray) {
        for (index, material) in self.materials.iter_mut().enumerate() {
            *material = materials.get(index).and_then(|value| value.try_to().ok());
        }
        self.base_mut().emit_changed();
    }
}

impl StreamedMesh {
    pub(super) fn new(
        path: GString,
        file: Arc<MeshFile>,
        mut materials: Vec<Option<Gd<Material>>>,
    ) -> Gd<Self> {
        materials.resize(file.surface_count(), None);
        Gd::from_init_fn(|base| Self {
            source_path: path,
            _materials: PhantomVar::default(),
            file: Some(file),
            materials,
            base,
        })
    }

    pub(super) fn with_materials(&self, materials: Vec<Option<Gd<Material>>>) -> Gd<Self> {
        Gd::from_init_fn(|base| Self {
            source_path: self.source_path.clone(),
            _materials: PhantomVar::default(),
            file: self.file.clone(),
            materials,
            base,
        })
    }

    /// `None` for a mesh that was made with `new()`.
    pub fn file(&self) -> Option<&Arc<MeshFile>> {
        self.file.as_ref()
    }

    /// One for each surface.
    pub fn materials(&self) -> &[Option<Gd<Material>>] {
        &self.materials
    }

    fn loaded_file(&self) -> Fallible<&Arc<MeshFile>> {
        Ok(self.file().ok_or("the mesh is empty: load one from a .smesh file")?)
    }

    fn surface_index(&self, surface: i64) -> Fallible<usize> {
        let last = self.loaded_file()?.surface_count() as i64 - 1;
        Ok(in_range("surface", surface, 0, last)? as usize)
    }

    fn faces(&self, level: i64) -> Fallible<PackedVector3Array> {
        let level = usize::try_from(level).map_err(|_| format!("level must be 0 or more, not {level}"))?;
        let triangles = self.loaded_file()?.triangles(level)?;
        Ok(triangles.as_flattened().iter().copied().map(Vector3::from_array).collect())
    }
}
