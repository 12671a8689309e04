//! Keeps the instances of one item around the viewers, in square patches of columns.

use std::collections::BTreeSet;
use std::time::Instant;

use glam::IVec2;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use strata_voxel::{ColumnPos, EDGE, VoxelBox};
use strata_world::{Viewer, World};

use super::batch::{Batch, Look, Stage, transform};
use super::footing::Footings;
use super::placing::Rules;
use super::spawned::Spawned;
use crate::convert::vector3;
use crate::errors::Fallible;

/// A patch stays this much further, so that walking to and fro remakes nothing.
const SLACK: f32 = 16.0;

pub enum Kind {
    Mesh(Look),
    Scene(Gd<PackedScene>),
}

#[derive(Default)]
struct Patch {
    /// To the nearest viewer, in voxels.
    distance: u32,
    batch: Option<Batch>,
    spawned: Spawned,
}

pub struct Layer {
    /// Declared before `kind`, so that batches are freed before their mesh.
    patches: FxHashMap<[i32; 2], Patch>,
    kind: Kind,
    rules: Rules,
    distance: f32,
    /// Of a patch, in columns.
    side: i32,
    /// The patches to make again, nearest first.
    stale: BTreeSet<(u32, [i32; 2])>,
    /// The columns of the viewers that the patches were chosen for.
    eyes: Vec<ColumnPos>,
}

impl Layer {
    pub fn new(kind: Kind, rules: Rules, distance: i32) -> Self {
        // Wider patches take fewer draw calls, and longer to make again.
        let side = match kind {
            Kind::Scene(_) => 1,
            Kind::Mesh(_) if distance > 128 && rules.density <= 1.0 => 4,
            Kind::Mesh(_) => 2,
        };
        let (patches, stale, eyes) = Default::default();
        Self { patches, kind, rules, distance: distance as f32, side, stale, eyes }
    }

    fn key(&self, column: ColumnPos) -> IVec2 {
        IVec2::new(column.x, column.z).div_euclid(IVec2::splat(self.side))
    }

    pub fn look_from(&mut self, viewers: &[Viewer]) {
        let is_served = |viewer: &&Viewer| viewer.draws || matches!(self.kind, Kind::Scene(_));
        let eyes: Vec<_> = viewers.iter().filter(is_served).map(|viewer| viewer.eye.column()).collect();
        if eyes == self.eyes {
            return;
        }
        let side = self.side;
        // Between the nearest corners, so that everything within the distance is there wherever the eye is in its column.
        let distance_to = |key: [i32; 2]| {
            let gap = |eye: &ColumnPos| {
                let (low, eye) = (IVec2::from(key) * side, IVec2::new(eye.x, eye.z));
                ((eye - eye.clamp(low, low + side - 1)).abs() - 1).max(IVec2::ZERO).as_vec2().length()
            };
            eyes.iter().map(gap).fold(f32::MAX, f32::min) * EDGE as f32
        };
        let mut stale: Vec<_> = std::mem::take(&mut self.stale).into_iter().map(|(_, key)| key).collect();
        self.patches.retain(|&key, patch| {
            patch.distance = distance_to(key) as u32;
            patch.distance as f32 <= self.distance + SLACK
        });
        let reach = self.distance as i32 / (EDGE * side) + 2;
        for &eye in &eyes {
            let middle = self.key(eye);
            for key in ColumnPos::new(middle.x, middle.y).around(reach).map(|key| [key.x, key.z]) {
                if !self.patches.contains_key(&key) && distance_to(key) < self.distance {
                    self.patches.insert(key, Patch { distance: distance_to(key) as u32, ..Patch::default() });
                    stale.push(key);
                }
            }
        }
        stale.into_iter().for_each(|key| self.spoil(key));
        self.eyes = eyes;
    }

    fn spoil(&mut self, key: [i32; 2]) {
        self.stale.extend(self.patches.get(&key).map(|patch| (patch.distance, key)));
    }

    /// For columns that were loaded, unloaded or edited.
    pub fn notice(&mut self, area: VoxelBox) {
        if area.column_count() <= self.patches.len() as u64 {
            return area.columns().for_each(|column| self.spoil(self.key(column).into()));
        }
        let [low, high] = [area.min, area.max - 1].map(|at| self.key(ColumnPos::new(at.x >> 4, at.z >> 4)));
        let touched =
            self.patches.iter().filter(|(key, _)| IVec2::from(**key).clamp(low, high) == IVec2::from(**key));
        self.stale.extend(touched.map(|(key, patch)| (patch.distance, *key)));
    }

    pub fn pending(&self) -> usize {
        self.stale.len()
    }

    pub fn nearest_pending(&self) -> Option<u32> {
        self.stale.first().map(|(distance, _)| *distance)
    }

    /// Makes the nearest stale patch.
    pub fn work(
        &mut self,
        world: &World,
        parent: &mut Gd<Node3D>,
        stage: &Stage,
        deadline: Instant,
    ) -> Fallible<()> {
        let Some((_, key)) = self.stale.pop_first() else { return Ok(()) };
        let (first, mut instances) = (ColumnPos::new(key[0] * self.side, key[1] * self.side), Vec::new());
        for column in
            (0..self.side * self.side).map(|index| first.offset(index / self.side, index % self.side))
        {
            let footings = Footings::of(&world.voxels(), column);
            instances.extend(footings.iter().flat_map(|footings| self.rules.place(column, footings)));
        }
        let patch = self.patches.entry(key).or_default();
        match &self.kind {
            Kind::Mesh(look) => {
                let corner = instances.first().map(|instance| instance.voxel());
                patch.batch = corner.map(|corner| Batch::new(look, corner, instances, stage));
            }
            Kind::Scene(scene) => {
                if !patch.spawned.update(&instances, scene, (parent, stage.origin), deadline)? {
                    self.spoil(key);
                }
            }
        }
        Ok(())
    }

    /// Scenes are shifted and not placed again, which keeps what physics or the game did to them.
    pub fn follow(&self, before: &Stage, stage: &Stage) {
        if before == stage {
            return;
        }
        let shift = vector3(before.origin.0.as_dvec3() - stage.origin.0.as_dvec3());
        self.batches().for_each(|batch| batch.follow(stage));
        for mut node in self.nodes().filter(|_| shift != Vector3::ZERO) {
            let position = node.get_position();
            node.set_position(position + shift);
        }
    }

    pub fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.patches.values().filter_map(|patch| patch.batch.as_ref())
    }

    pub fn nodes(&self) -> impl Iterator<Item = Gd<Node3D>> {
        self.patches.values().flat_map(|patch| patch.spawned.nodes())
    }

    /// Within the instancer.
    pub fn transforms(&self, stage: &Stage) -> Array<Transform3D> {
        let meshes = self.batches().flat_map(|batch| &batch.instances);
        let meshes = meshes.map(|instance| transform(instance.pose_from(stage.origin)));
        meshes.chain(self.nodes().map(|node| node.get_transform())).collect()
    }
}
