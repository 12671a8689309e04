//! The meshes in use, each with the materials that it is drawn with.

use std::cell::OnceCell;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use godot::classes::Material;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use slab::Slab;
use strata_pages::{MeshFile, MeshId, Streamer};
use strata_rays::Facet;

use super::materials::Materials;
use crate::errors::Fallible;

/// A file, by its address, and a material for each surface.
type Key = (usize, Vec<Option<InstanceId>>);

/// What instances that look alike share.
pub struct Kind {
    pub mesh: MeshId,
    pub file: Arc<MeshFile>,
    /// An index into [`Materials`] for each surface.
    pub materials: Vec<usize>,
    /// For messages.
    pub name: GString,
    /// For rays, once a terrain has asked.
    pub facets: OnceCell<Arc<[Facet]>>,
    key: Key,
    users: usize,
}

impl Kind {
    /// The material of each surface.
    pub fn sources(&self) -> impl Iterator<Item = Option<Gd<Material>>> {
        self.key.1.iter().map(|id| Gd::try_from_instance_id((*id)?).ok())
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct KindRecord {
    pub sphere: [f32; 4],
    first_page: u32,
    page_count: u32,
    pub first_surface: u32,
    pub root_error: f32,
}

/// The catalogue as the culling reads it.
#[derive(Default)]
pub struct Tables {
    pub kinds: Vec<KindRecord>,
    /// A material's index, with its `Culling`.
    pub surfaces: Vec<u32>,
}

#[derive(Default)]
pub struct Catalogue {
    pub kinds: Slab<Kind>,
    by_key: FxHashMap<Key, usize>,
    /// By the file's address, with the number of kinds.
    meshes: FxHashMap<usize, (MeshId, usize)>,
    pub version: u64,
}

/// A mesh as an instance wants it drawn.
pub struct Look {
    pub file: Arc<MeshFile>,
    pub materials: Vec<Option<Gd<Material>>>,
    pub name: GString,
}

impl Catalogue {
    pub fn acquire(
        &mut self,
        look: Look,
        streamer: &mut Streamer,
        materials: &mut Materials,
    ) -> Fallible<usize> {
        let Look { file, materials: sources, name } = look;
        let key = (
            Arc::as_ptr(&file) as usize,
            sources.iter().map(|source| source.as_ref().map(Gd::instance_id)).collect(),
        );
        if let Some(&index) = self.by_key.get(&key) {
            self.kinds[index].users += 1;
            return Ok(index);
        }
        let (mesh, kinds) = match self.meshes.get(&key.0) {
            Some(&known) => known,
            None => (
                streamer
                    .add_mesh(file.clone())
                    .map_err(|full| format!("{full}; raise strata/streaming/mesh_pool_mib"))?,
                0,
            ),
        };
        self.meshes.insert(key.0, (mesh, kinds + 1));
        let index = self.kinds.insert(Kind {
            mesh,
            file,
            materials: Vec::new(),
            name,
            facets: OnceCell::new(),
            key: key.clone(),
            users: 1,
        });
        self.by_key.insert(key, index);
        self.version += 1;
        for source in sources {
            match materials.acquire(source) {
                Ok(material) => self.kinds[index].materials.push(material),
                Err(error) => {
                    self.release(index, streamer, materials);
                    return Err(error);
                }
            }
        }
        Ok(index)
    }

    pub fn release(&mut self, index: usize, streamer: &mut Streamer, materials: &mut Materials) {
        self.kinds[index].users -= 1;
        if self.kinds[index].users > 0 {
            return;
        }
        let kind = self.kinds.remove(index);
        self.by_key.remove(&kind.key);
        kind.materials.into_iter().for_each(|material| materials.release(material));
        match self.meshes.remove(&kind.key.0) {
            Some((mesh, kinds @ 2..)) => drop(self.meshes.insert(kind.key.0, (mesh, kinds - 1))),
            _ => streamer.remove_mesh(kind.mesh),
        }
    }

    pub fn tables(&self, streamer: &Streamer, materials: &Materials) -> Tables {
        let mut tables = Tables::default();
        for (index, kind) in &self.kinds {
            let pages = streamer.range(kind.mesh);
            let roots = &streamer.order()[pages.start as usize..][..kind.file.root_page_count()];
            tables.kinds.resize(index, KindRecord::zeroed());
            tables.kinds.push(KindRecord {
                sphere: kind.file.bounding_sphere().to_array(),
                first_page: pages.start,
                page_count: pages.len() as u32,
                first_surface: tables.surfaces.len() as u32,
                root_error: roots
                    .iter()
                    .map(|&slot| streamer.records()[slot as usize].own_error)
                    .fold(0.0, f32::max),
            });
            tables.surfaces.extend(
                kind.materials.iter().map(|&material| material as u32 | materials.culling(material).bits()),
            );
        }
        tables
    }
}
