//! The instances of one 3D world.

use std::cell::Cell;
use std::collections::BTreeSet;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3, Vec4};
use godot::prelude::*;
use strata_pages::largest_scale;

use super::batch::{Batch, List};
use super::catalogue::Tables;
use super::views::Views;

/// Instances are uploaded in runs of this many.
pub const RUN: usize = 256;

/// With the setting's most, the lists then take 1 GiB each, and the engine counts their bytes in 32 bits.
pub const MAX_ROOT_PAGES: usize = 1 << 23;
/// Keeps the squares of the bounds' sizes finite.
const FURTHEST: f32 = 1e18;
/// The lowest and the highest corner of no box.
const NOWHERE: [Vec3; 2] = [Vec3::INFINITY, Vec3::NEG_INFINITY];

thread_local!(static NEXT_VERSION: Cell<u64> = const { Cell::new(1) });

const SHOWN: u32 = 1;
const CASTS: u32 = 2;
const MIRRORED: u32 = 4;

/// `Instance` in `common.glsl`. A free one is all zeros.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct InstanceRecord {
    pub rows: [Vec4; 3],
    pub kind: u32,
    flags: u32,
    pub scale: f32,
    pub margin: f32,
}

/// What all instances of one node share.
#[derive(Clone, Copy)]
pub struct Appearance {
    pub is_shown: bool,
    pub casts_shadows: bool,
    pub cull_margin: f32,
}

impl InstanceRecord {
    pub fn new(transform: Transform3D, kind: usize, appearance: Appearance) -> Self {
        let rows = [0, 1, 2].map(|row| {
            Vec3::from(transform.basis.rows[row].to_array()).extend(transform.origin.to_array()[row])
        });
        let mut record =
            Self { rows, kind: kind as u32, flags: 0, scale: 0.0, margin: appearance.cull_margin.max(0.0) };
        record.scale = largest_scale(record.transform());
        let is_shown = appearance.is_shown && transform.is_finite() && record.scale.is_normal();
        let flags = [
            (is_shown, SHOWN),
            (appearance.casts_shadows, CASTS),
            (transform.basis.determinant() < 0.0, MIRRORED),
        ];
        record.flags = flags.into_iter().map(|(is_set, flag)| if is_set { flag } else { 0 }).sum();
        record
    }

    pub fn transform(&self) -> Affine3A {
        Affine3A::from_mat4(Mat4::from_cols(self.rows[0], self.rows[1], self.rows[2], Vec4::W).transpose())
    }

    /// The centre and radius of a sphere of the mesh, in the world.
    pub fn place(&self, sphere: [f32; 4]) -> (Vec3, f32) {
        (self.rows.map(|row| row.dot(Vec4::from(sphere).with_w(1.0))).into(), sphere[3] * self.scale)
    }

    pub fn is_shown(&self) -> bool {
        self.flags & SHOWN != 0
    }

    pub fn casts_shadows(&self) -> bool {
        self.flags & CASTS != 0
    }

    pub fn is_mirrored(&self) -> bool {
        self.flags & MIRRORED != 0
    }
}

pub struct Stage {
    pub scenario: Rid,
    pub instances: Vec<InstanceRecord>,
    pub changed_runs: BTreeSet<usize>,
    /// Each rises when its run changes, and no other stage has had it.
    pub run_versions: Vec<u64>,
    /// Of all instances together: what must fit in the lists, whatever else does.
    pub root_pages: usize,
    pub members: usize,
    pub views: Views,
    /// Whether the instances, the views or the pages differ from the last frame's.
    pub has_changed: bool,
    pub batches: Vec<Option<Batch>>,
    free: Vec<u32>,
    /// How far the cameras went when they last moved.
    stride: f32,
    /// The lowest and the highest corner of each run.
    run_bounds: Vec<[Vec3; 2]>,
    bounds: Aabb,
    announced_bounds: Option<Aabb>,
}

impl Stage {
    pub fn new(scenario: Rid) -> Self {
        let (instances, changed_runs, views, batches, free) = Default::default();
        let (root_pages, members, stride, run_bounds, bounds, announced_bounds) = Default::default();
        Self {
            scenario,
            instances,
            changed_runs,
            run_versions: Vec::new(),
            root_pages,
            members,
            views,
            has_changed: true,
            batches,
            free,
            stride,
            run_bounds,
            bounds,
            announced_bounds,
        }
    }

    pub fn add(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            self.instances.push(InstanceRecord::zeroed());
            self.instances.len() as u32 - 1
        })
    }

    pub fn remove(&mut self, index: u32) {
        self.set(index, InstanceRecord::zeroed());
        self.free.push(index);
    }

    pub fn set(&mut self, index: u32, record: InstanceRecord) {
        self.instances[index as usize] = record;
        self.changed_runs.insert(index as usize / RUN);
        self.run_versions.resize(self.instances.len().div_ceil(RUN), 0);
        self.run_versions[index as usize / RUN] = NEXT_VERSION.replace(NEXT_VERSION.get() + 1);
        self.has_changed = true;
    }

    pub fn run(&self, run: usize) -> &[InstanceRecord] {
        &self.instances[run * RUN..self.instances.len().min((run + 1) * RUN)]
    }

    /// Returns whether this is a cut, and not the next step of a motion.
    pub fn set_views(&mut self, views: Views) -> bool {
        let stride = views.stride_from(&self.views);
        let is_cut = stride > 8.0 * self.stride;
        if stride > 0.0 {
            self.stride = if stride.is_finite() { stride } else { 0.0 };
        }
        self.has_changed |= views != self.views;
        self.views = views;
        is_cut
    }

    pub fn put_batch(&mut self, index: usize, batch: Batch) -> &mut Batch {
        self.batches.resize_with(self.batches.len().max(index + 1), || None);
        self.announced_bounds = None;
        self.batches[index].insert(batch)
    }

    /// Tells the engine what it cannot see for itself, once the lists are written.
    pub fn end_frame(&mut self, tables: &Tables) {
        if !self.changed_runs.is_empty() {
            self.measure_bounds(tables);
        }
        let has_new_bounds = self.announced_bounds.replace(self.bounds) != Some(self.bounds);
        let has_stale_shadows = std::mem::take(&mut self.has_changed) && self.views.has_cached_shadows;
        for batch in self.batches.iter().flatten() {
            if has_new_bounds || (has_stale_shadows && batch.list == List::Shadow) {
                batch.set_bounds(self.bounds);
            }
        }
    }

    fn measure_bounds(&mut self, tables: &Tables) {
        let merge = |first: [Vec3; 2], second: [Vec3; 2]| [first[0].min(second[0]), first[1].max(second[1])];
        let corners = |instance: &InstanceRecord| {
            let (centre, radius) = instance.place(tables.kinds[instance.kind as usize].sphere);
            [centre - (radius + instance.margin), centre + (radius + instance.margin)]
        };
        self.run_bounds.resize(self.instances.len().div_ceil(RUN), NOWHERE);
        for run in std::mem::take(&mut self.changed_runs) {
            let shown = self.run(run).iter().filter(|instance| instance.is_shown());
            self.run_bounds[run] = shown.map(corners).fold(NOWHERE, merge);
        }
        let all = self.run_bounds.iter().copied().fold(NOWHERE, merge);
        let [low, high] = all.map(|corner| corner.clamp(Vec3::splat(-FURTHEST), Vec3::splat(FURTHEST)));
        // The engine keeps a corner and a size, so one far instance costs the near side its precision.
        let slack = low.abs().max(high.abs()) * 1e-6;
        let [position, size] =
            [low - slack, high - low + 2.0 * slack].map(|vector| Vector3::from_array(vector.to_array()));
        self.bounds = if all == NOWHERE { Aabb::default() } else { Aabb::new(position, size) };
    }
}
