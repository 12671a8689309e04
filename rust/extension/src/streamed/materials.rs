//! Page-pulling copies of the materials in use. Each is one draw call.

use godot::classes::{Material, Shader, ShaderMaterial};
use godot::prelude::*;

use super::rewrite::{self, Culling};
use crate::errors::Fallible;
use crate::render::Mirror;

/// A mesh has no more surfaces than this.
pub const MAX_MATERIALS: usize = 256;
/// An unused material is kept this long, so that respawning an object compiles no shader.
const LINGER_FRAMES: u32 = 300;
/// With more materials, each is looked at only every few frames.
const FOLLOWED_PER_FRAME: usize = 32;

/// How the engine draws a surface that has no material.
const PLAIN_SHADER: &str = include_str!("plain.gdshader");

struct Pass {
    mirror: Mirror,
    culling: Culling,
    has_shader: bool,
}

struct Entry {
    /// The material, then its `next_pass`, and so on.
    passes: Vec<Pass>,
    users: usize,
    idle_frames: u32,
}

pub struct Materials {
    entries: Vec<Option<Entry>>,
    plain: Gd<Material>,
    pages: Rid,
    next_to_follow: usize,
    /// Counts every change of [`Self::rids`] or [`Self::culling`].
    pub version: u64,
}

impl Materials {
    pub fn new(pages: Rid) -> Self {
        let (mut shader, mut plain) = (Shader::new_gd(), ShaderMaterial::new_gd());
        shader.set_code(PLAIN_SHADER);
        plain.set_shader(&shader);
        Self { entries: Vec::new(), plain: plain.upcast(), pages, next_to_follow: 0, version: 0 }
    }

    pub fn acquire(&mut self, material: Option<Gd<Material>>) -> Fallible<usize> {
        let material = material.unwrap_or(self.plain.clone());
        let known = self
            .entries
            .iter()
            .position(|entry| entry.as_ref().is_some_and(|entry| entry.passes[0].mirror.source == material));
        if let Some((index, Some(entry))) = known.map(|index| (index, &mut self.entries[index])) {
            // Nothing has followed it while it was unused.
            entry.passes[0].has_shader &= entry.users > 0;
            (entry.users, entry.idle_frames) = (entry.users + 1, 0);
            return Ok(index);
        }
        if self.entries.len() < MAX_MATERIALS && self.entries.iter().all(Option::is_some) {
            self.entries.push(None);
        }
        let free = self.entries.iter().position(Option::is_none);
        let index = free.or_else(|| self.entries.iter().flatten().position(|entry| entry.users == 0));
        let index = index.ok_or_else(|| {
            format!("streamed meshes may use {MAX_MATERIALS} different materials at a time")
        })?;
        self.entries[index] =
            Some(Entry { passes: vec![Pass::new(material, self.pages)], users: 1, idle_frames: 0 });
        self.version += 1;
        Ok(index)
    }

    pub fn release(&mut self, index: usize) {
        self.entries[index].iter_mut().for_each(|entry| entry.users -= 1);
    }

    pub fn has_unshaded(&self) -> bool {
        self.entries.iter().flatten().any(|entry| !entry.passes[0].has_shader)
    }

    pub fn is_empty(&self) -> bool {
        self.entries.iter().all(Option::is_none)
    }

    /// By index. Invalid for a free one.
    pub fn rids(&self) -> Vec<Rid> {
        self.entries
            .iter()
            .map(|entry| entry.as_ref().map_or(Rid::Invalid, |entry| entry.passes[0].mirror.rid))
            .collect()
    }

    pub fn culling(&self, index: usize) -> Culling {
        let passes = self.entries[index].iter().flat_map(|entry| &entry.passes);
        passes.fold(Culling::all(), |culling, pass| culling & pass.culling)
    }

    /// Call it once a frame. Returns the materials whose shaders are to be given to [`Self::follow`].
    pub fn due(&mut self) -> Vec<Gd<Material>> {
        let (count, first) = (self.entries.len(), self.next_to_follow);
        self.next_to_follow = (first + FOLLOWED_PER_FRAME) % count.max(1);
        let mut due = Vec::new();
        for (index, slot) in self.entries.iter_mut().enumerate() {
            let Some(entry) = slot else { continue };
            if entry.users == 0 {
                entry.idle_frames += 1;
                self.version += u64::from(slot.take_if(|entry| entry.idle_frames > LINGER_FRAMES).is_some());
            } else if (index + count - first) % count < FOLLOWED_PER_FRAME || !entry.passes[0].has_shader {
                self.version += u64::from(entry.follow_next_passes(self.pages));
                due.extend(entry.passes.iter().map(|pass| pass.mirror.source.clone()));
            }
        }
        due
    }

    /// The materials that have come into use since they were last given to [`Self::follow`].
    pub fn unshaded(&mut self) -> Vec<Gd<Material>> {
        let mut unshaded = Vec::new();
        for entry in self.entries.iter_mut().flatten().filter(|entry| !entry.passes[0].has_shader) {
            self.version += u64::from(entry.follow_next_passes(self.pages));
            unshaded.extend(entry.passes.iter().map(|pass| pass.mirror.source.clone()));
        }
        unshaded
    }

    /// Brings the copies of `source` up to date. `shader` is the one that it has now.
    pub fn follow(&mut self, source: &Gd<Material>, shader: Rid) {
        let passes = self.entries.iter_mut().flatten().flat_map(|entry| entry.passes.iter_mut().enumerate());
        for (index, pass) in passes.filter(|(_, pass)| pass.mirror.source == *source) {
            self.version += u64::from(pass.follow(shader, index == 0));
        }
    }
}

impl Pass {
    fn new(source: Gd<Material>, pages: Rid) -> Self {
        let mirror = Mirror::new(source);
        mirror.set_texture("strata_mesh_pages", pages);
        Self { mirror, culling: Culling::empty(), has_shader: false }
    }

    /// Returns whether the code changed.
    fn follow(&mut self, shader: Rid, is_first: bool) -> bool {
        let mut is_new = false;
        self.mirror.follow_shader(shader, |code| {
            let parsed = Some(rewrite::Shader::parse(&code.to_string())).filter(rewrite::Shader::is_spatial);
            (self.culling, is_new) = (parsed.as_ref().map_or(Culling::all(), rewrite::Shader::culling), true);
            Some(parsed.map(|parsed| parsed.pulling_from_pages()).unwrap_or_default())
        });
        // As the engine does for a shader that it cannot use: a plain surface, and no further pass.
        if is_new && !self.mirror.has_uniforms() {
            self.culling = Culling::all();
            if is_first {
                self.mirror.set_code(&rewrite::Shader::parse(PLAIN_SHADER).pulling_from_pages());
            }
        }
        self.mirror.copy_parameters();
        self.has_shader = true;
        is_new
    }
}

impl Entry {
    /// Returns whether the chain changed. The engine allows no cycle in it.
    fn follow_next_passes(&mut self, pages: Rid) -> bool {
        let first = self.passes[0].mirror.source.clone();
        let sources: Vec<_> =
            std::iter::successors(Some(first), |material| material.get_next_pass()).collect();
        let kept = self
            .passes
            .iter()
            .zip(&sources)
            .take_while(|(pass, source)| pass.mirror.source == **source)
            .count();
        if kept == sources.len() && kept == self.passes.len() {
            return false;
        }
        self.passes[kept - 1].mirror.set_next_pass(Rid::Invalid);
        self.passes.truncate(kept);
        for (index, source) in sources.into_iter().enumerate().skip(kept) {
            self.passes.push(Pass::new(source, pages));
            self.passes[index - 1].mirror.set_next_pass(self.passes[index].mirror.rid);
        }
        true
    }
}
