//! Slides a box along the boxes of blocks, one axis at a time.

use glam::{DVec3, IVec3};

use crate::{AIR, BlockBox, BlockTable, Cell, MAX_RAY_LENGTH, ReadVoxels, VoxelBox, floor};

/// The longest side of a box, in voxels.
pub const MAX_SWEPT_SIZE: f64 = 64.0;
/// A box that is in a block by less than this is pushed out. Deeper in, it may walk out by itself.
const SHALLOW: f64 = 1.0 / 32.0;
const LEAST_SKIN: f64 = 1e-5;
/// As long as a stair's tread, so that no stride meets two steps.
const STRIDE: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cuboid {
    pub min: DVec3,
    pub max: DVec3,
}

impl Cuboid {
    #[inline]
    pub fn of_block(part: &BlockBox, voxel: IVec3) -> Self {
        Self { min: part.min.as_dvec3(), max: part.max.as_dvec3() }.moved(voxel.as_dvec3())
    }

    #[inline]
    pub fn moved(self, offset: DVec3) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    #[inline]
    pub fn grown(self, margin: DVec3) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// All that it passes on its way.
    #[inline]
    pub fn swept(self, motion: DVec3) -> Self {
        Self { min: self.min + motion.min(DVec3::ZERO), max: self.max + motion.max(DVec3::ZERO) }
    }

    /// How far it would have to move along each axis to part from `other`; negative where it has.
    #[inline]
    pub fn depth_in(&self, other: &Self) -> DVec3 {
        (self.max - other.min).min(other.max - self.min)
    }

    #[inline]
    pub fn voxels(self) -> VoxelBox {
        VoxelBox {
            min: self.min.to_array().map(floor).into(),
            max: self.max.to_array().map(|at| floor(-at).saturating_neg()).into(),
        }
    }
}

/// A box that moves among blocks. Columns that are not loaded are walls.
pub struct Sweep<'a, V> {
    pub voxels: &'a V,
    pub blocks: &'a BlockTable,
    /// Outside these nothing ever loads, and there is air.
    pub bounds: VoxelBox,
    /// Boxes count from this voxel, so they are as exact far from zero as near it.
    pub origin: IVec3,
    pub mask: u32,
    /// The most by which the caller's rounding shifts the box between calls. Overlaps this small are only contact.
    pub rounding: DVec3,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Slide {
    /// Exactly as it was asked for along each axis that nothing stopped.
    pub motion: DVec3,
    pub stepped_up: bool,
}

impl<V: ReadVoxels> Sweep<'_, V> {
    /// Motions longer than [`MAX_RAY_LENGTH`] end there. A box that stands in an unloaded column stays.
    pub fn slide(&self, body: Cuboid, motion: DVec3, step_height: f64) -> Slide {
        let mut near = self.surroundings();
        // A box thinner than its skin would slip between two blocks.
        let start = body.grown((2.0 * near.skin - (body.max - body.min) / 2.0).max(DVec3::ZERO));
        if !self.is_loaded(start.grown(-near.skin)) {
            return Slide::default();
        }
        let motion = motion.clamp_length_max(MAX_RAY_LENGTH);
        let longest = STRIDE.max((start.max - start.min).min_element() / 2.0);
        let strides = (-floor(-motion.abs().max_element() / longest)).max(1);
        let (mut stride, mut slide) = (motion / f64::from(strides), Slide::default());
        let mut is_free = [true; 3];
        for _ in 0..strides {
            let body = start.moved(slide.motion);
            self.gather(body.swept(stride).grown(near.skin), &mut near.obstacles);
            let out = near.way_out(body);
            let fall = DVec3::Y * near.advance(body.moved(out), 1, stride.y);
            let (body, has_landed) = (body.moved(out + fall), stride.y == 0.0 || fall.y > stride.y);
            let mut walk = near.walk(body, stride);
            if step_height > 0.0 && has_landed && walk != stride.with_y(0.0) {
                self.gather(body.swept(stride.with_y(step_height)).grown(near.skin), &mut near.obstacles);
                if let Some(climb) = near.climb(body, stride, walk, step_height) {
                    (walk, slide.stepped_up) = (climb, true);
                }
            }
            let moved = fall + walk;
            slide.motion += out + moved;
            for axis in 0..3 {
                is_free[axis] &= out[axis] == 0.0 && moved[axis] == stride[axis];
                if moved[axis] != stride[axis] {
                    stride[axis] = 0.0;
                }
            }
            if stride == DVec3::ZERO {
                break;
            }
        }
        Slide { motion: DVec3::select(is_free.into(), motion, slide.motion), ..slide }
    }

    /// Whether it is in a block or an unloaded column, and does not merely touch one.
    pub fn intersects(&self, body: Cuboid) -> bool {
        let mut near = self.surroundings();
        self.gather(body, &mut near.obstacles);
        near.obstacles.iter().any(|obstacle| body.depth_in(obstacle).cmpgt(near.skin).all())
    }

    fn surroundings(&self) -> Surroundings {
        let skin = self.rounding.clamp(DVec3::splat(LEAST_SKIN), DVec3::splat(0.125));
        Surroundings { obstacles: Vec::with_capacity(16), skin }
    }

    #[inline]
    fn voxels_in(&self, area: Cuboid) -> VoxelBox {
        area.voxels().moved(self.origin).intersection(self.bounds)
    }

    fn is_loaded(&self, area: Cuboid) -> bool {
        self.voxels_in(area).columns().all(|column| self.voxels.section(column.section(0)).is_some())
    }

    fn gather(&self, area: Cuboid, obstacles: &mut Vec<Cuboid>) {
        obstacles.clear();
        let area = self.voxels_in(area);
        for pos in area.sections() {
            let Some(section) = self.voxels.section(pos) else {
                let VoxelBox { min, max } = pos.area().intersection(self.bounds).moved(-self.origin);
                obstacles.push(Cuboid { min: min.as_dvec3(), max: max.as_dvec3() });
                continue;
            };
            if section.is_only(AIR) {
                continue;
            }
            pos.area().intersection(area).voxels().for_each(|voxel| {
                let id = section.get(Cell::of(voxel));
                if self.blocks.stops_body(id, self.mask) {
                    let corner = voxel.0.wrapping_sub(self.origin);
                    obstacles.extend(self.blocks.boxes(id).iter().map(|part| Cuboid::of_block(part, corner)));
                }
            });
        }
    }
}

struct Surroundings {
    obstacles: Vec<Cuboid>,
    skin: DVec3,
}

impl Surroundings {
    /// How much of `distance` the body can go along one axis.
    fn advance(&self, body: Cuboid, axis: usize, distance: f64) -> f64 {
        if distance == 0.0 {
            return 0.0;
        }
        let (mut room, skin) = (distance.abs(), self.skin[axis]);
        for obstacle in &self.obstacles {
            let is_in_line = body.depth_in(obstacle).cmpgt(self.skin).bitmask() | 1 << axis == 0b111;
            let gap = if distance > 0.0 {
                obstacle.min[axis] - body.max[axis]
            } else {
                body.min[axis] - obstacle.max[axis]
            };
            if is_in_line && gap > -SHALLOW - skin && gap < room {
                // A body at rest must get exactly zero, however its position was rounded.
                room = if gap > skin { gap } else { 0.0 };
            }
        }
        if room == 0.0 { 0.0 } else { room.copysign(distance) }
    }

    /// Undoes an overlap that came from rounding, before it can grow or catch on a seam.
    fn way_out(&self, body: Cuboid) -> DVec3 {
        let mut out = DVec3::ZERO;
        for obstacle in &self.obstacles {
            let body = body.moved(out);
            let depth = body.depth_in(obstacle);
            let axis = depth.min_position();
            if depth.cmpgt(self.skin).all() && depth[axis] < SHALLOW + self.skin[axis] {
                let side = (body.min + body.max - obstacle.min - obstacle.max)[axis];
                out[axis] += self.advance(body, axis, depth[axis].copysign(side));
            }
        }
        out
    }

    /// The longer part goes first, so that a body which clips a corner keeps its main direction.
    fn walk(&self, body: Cuboid, stride: DVec3) -> DVec3 {
        let mut moved = DVec3::ZERO;
        for axis in if stride.x.abs() >= stride.z.abs() { [0, 2] } else { [2, 0] } {
            moved[axis] = self.advance(body.moved(moved), axis, stride[axis]);
        }
        moved
    }

    /// The lowest step that leads further than `walk` did.
    fn climb(&self, body: Cuboid, stride: DVec3, walk: DVec3, step_height: f64) -> Option<DVec3> {
        let highest = self.advance(body, 1, step_height) + self.skin.y;
        let rises = self.obstacles.iter().map(|obstacle| obstacle.max.y - body.min.y);
        let mut rises: Vec<_> = rises.filter(|&rise| rise > self.skin.y && rise <= highest).collect();
        rises.sort_unstable_by(f64::total_cmp);
        rises.dedup();
        rises.into_iter().find_map(|rise| {
            let step = self.walk(body.moved(DVec3::Y * rise), stride).with_y(rise);
            let is_further = step.with_y(0.0).length_squared() > walk.length_squared();
            (is_further && self.advance(body.moved(step), 1, -rise) == 0.0).then_some(step)
        })
    }
}
