//! Finds the first voxel along a ray (Amanatides and Woo 1987), crossing empty sections in one step.

use glam::{DVec3, IVec3};

use crate::{BlockBox, BlockId, BlockTable, Cell, ReadVoxels, VoxelPos, WORLD_LIMIT, floor};

/// Longer rays end here.
pub const MAX_RAY_LENGTH: f64 = 65_536.0;

/// In voxel space: voxel `v` spans `v` to `v + 1`.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: DVec3,
    /// Finite and not zero. Distances are in multiples of this.
    pub direction: DVec3,
    pub max_distance: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub voxel: VoxelPos,
    pub block: BlockId,
    /// Of the face that was entered; zero if the ray started in the voxel.
    pub normal: IVec3,
    pub distance: f64,
}

impl Ray {
    /// The first voxel whose id passes `stops`. The ray goes through what is not loaded.
    pub fn cast(&self, voxels: &impl ReadVoxels, stops: impl Fn(BlockId) -> bool) -> Option<Hit> {
        self.first(voxels, stops, Some)
    }

    /// The first box of a block whose collision mask shares a bit with `mask`.
    pub fn cast_at_blocks(&self, voxels: &impl ReadVoxels, blocks: &BlockTable, mask: u32) -> Option<Hit> {
        let refine = |entry: Hit| {
            if blocks.traits(entry.block).fills_voxel {
                return Some(entry);
            }
            let hits = blocks.boxes(entry.block).iter().filter_map(|part| self.hit_box(entry, part));
            hits.filter(|hit| hit.distance <= self.max_distance)
                .min_by(|a, b| a.distance.total_cmp(&b.distance))
        };
        self.first(voxels, |id| blocks.stops_ray(id, mask), refine)
    }

    /// `entry` is where the ray comes into the box's voxel.
    #[cold]
    fn hit_box(&self, entry: Hit, part: &BlockBox) -> Option<Hit> {
        let origin = self.origin - entry.voxel.0.as_dvec3();
        let (mut hit, mut exit) = (entry, f64::INFINITY);
        for axis in 0..3 {
            let (walls, direction) = ([part.min[axis], part.max[axis]].map(f64::from), self.direction[axis]);
            if direction == 0.0 {
                (walls[0]..walls[1]).contains(&origin[axis]).then_some(())?;
                continue;
            }
            let [a, b] = walls.map(|wall| (wall - origin[axis]) * direction.recip());
            if a.min(b) > hit.distance {
                (hit.distance, hit.normal) = (a.min(b), IVec3::AXES[axis] * -direction.signum() as i32);
            }
            exit = exit.min(a.max(b));
        }
        (hit.distance <= exit).then_some(hit)
    }

    #[inline(always)]
    fn first(
        &self,
        voxels: &impl ReadVoxels,
        stops: impl Fn(BlockId) -> bool,
        refine: impl Fn(Hit) -> Option<Hit>,
    ) -> Option<Hit> {
        if self.origin.abs().max_element() > f64::from(WORLD_LIMIT) {
            return None;
        }
        let limit = self.max_distance.min(MAX_RAY_LENGTH / self.direction.length());
        let mut walk = Walk::new(self);
        while walk.distance <= limit {
            let pos = walk.voxel().section();
            let Some(section) =
                voxels.section(pos).filter(|section| section.ids().iter().any(|&id| stops(id)))
            else {
                walk.leave_section();
                continue;
            };
            while walk.distance <= limit {
                let block = section.get(Cell::of(walk.voxel()));
                if stops(block)
                    && let Some(hit) = refine(Hit {
                        voxel: walk.voxel(),
                        block,
                        normal: walk.normal(),
                        distance: walk.distance,
                    })
                {
                    return Some(hit);
                } else if walk.step() {
                    break;
                }
            }
        }
        None
    }
}

/// A ray's progress along one axis.
#[derive(Clone, Copy)]
struct Axis {
    origin: f64,
    direction: f64,
    inverse: f64,
    step: i32,
    voxel: i32,
    /// The distance at which the ray leaves `voxel`.
    exit: f64,
}

impl Axis {
    /// Worked out afresh each time, so no error builds up.
    #[inline(always)]
    fn exit_from(&self, voxel: i32) -> f64 {
        let wall = f64::from(voxel + self.step.max(0));
        if self.inverse.is_finite() { ((wall - self.origin) * self.inverse).abs() } else { f64::INFINITY }
    }

    #[inline(always)]
    fn move_to(&mut self, voxel: i32) {
        (self.voxel, self.exit) = (voxel, self.exit_from(voxel));
    }

    #[inline(always)]
    fn last_in_section(&self) -> i32 {
        if self.step > 0 { self.voxel | 15 } else { self.voxel & !15 }
    }
}

struct Walk {
    axes: [Axis; 3],
    distance: f64,
    last_axis: Option<usize>,
}

impl Walk {
    fn new(ray: &Ray) -> Self {
        let axes = [0, 1, 2].map(|index| {
            let (origin, direction) = (ray.origin[index], ray.direction[index]);
            let step = if direction > 0.0 { 1 } else { -1 };
            let mut axis = Axis { origin, direction, inverse: direction.recip(), step, voxel: 0, exit: 0.0 };
            axis.move_to(floor(origin));
            axis
        });
        Self { axes, distance: 0.0, last_axis: None }
    }

    #[inline(always)]
    fn voxel(&self) -> VoxelPos {
        VoxelPos::new(self.axes[0].voxel, self.axes[1].voxel, self.axes[2].voxel)
    }

    fn normal(&self) -> IVec3 {
        self.last_axis.map_or(IVec3::ZERO, |index| IVec3::AXES[index] * -self.axes[index].step)
    }

    /// Returns whether the step led into another section.
    #[inline(always)]
    fn step(&mut self) -> bool {
        let [x, y, z] = &self.axes;
        match () {
            _ if x.exit <= y.exit && x.exit <= z.exit => self.step_along(0),
            _ if y.exit <= z.exit => self.step_along(1),
            _ => self.step_along(2),
        }
    }

    #[inline(always)]
    fn step_along(&mut self, index: usize) -> bool {
        let axis = &mut self.axes[index];
        let leaves = axis.voxel == axis.last_in_section();
        (self.distance, self.last_axis) = (axis.exit, Some(index));
        axis.move_to(axis.voxel + axis.step);
        leaves
    }

    #[inline(always)]
    fn leave_section(&mut self) {
        let exits = DVec3::from(self.axes.map(|axis| axis.exit_from(axis.last_in_section())));
        let first = exits.min_position();
        for (index, axis) in self.axes.iter_mut().enumerate() {
            let (now, last) = (axis.voxel, axis.last_in_section());
            // Rounding must neither step back nor leave by a second side.
            let reached =
                floor(axis.origin + axis.direction * exits[first]).clamp(now.min(last), now.max(last));
            axis.move_to(if index == first { last } else { reached });
        }
        self.step_along(first);
    }
}
