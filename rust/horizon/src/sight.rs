//! How fine a viewer needs far terrain to be.

use glam::{IVec3, Vec3, Vec3Swizzles};
use strata_voxel::{VoxelBox, VoxelPos};

use crate::TileId;

pub const MAX_HORIZON_DISTANCE: i32 = 65_536;

/// Distances are horizontal and in voxels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    pub eye: VoxelPos,
    pub view_distance: i32,
    pub horizon_distance: i32,
    /// In radians: how large a cell may look.
    pub cell_angle: f32,
    /// A narrow view needs finer cells, but only where it looks.
    pub zoom: Option<Zoom>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zoom {
    /// Of length 1.
    pub direction: Vec3,
    /// From the middle of the picture to its corner.
    pub half_angle: f32,
    pub cell_angle: f32,
}

impl Sight {
    /// With cells that may look this many times larger.
    pub fn coarser(&self, factor: f32) -> Self {
        let zoom = self.zoom.map(|zoom| Zoom { cell_angle: zoom.cell_angle * factor, ..zoom });
        Self { cell_angle: self.cell_angle * factor, zoom, ..*self }
    }

    /// From the eye to the nearest point of the box.
    pub(crate) fn offset_to(&self, area: VoxelBox) -> Vec3 {
        (self.eye.0.clamp(area.min, area.max).as_dvec3() - self.eye.0.as_dvec3()).as_vec3()
    }

    pub(crate) fn reaches(&self, id: TileId) -> bool {
        self.offset_to(id.area()).xz().length() < self.horizon_distance as f32
    }

    /// Over all heights.
    pub(crate) fn area(&self) -> VoxelBox {
        let VoxelBox { min, max } = VoxelBox::sized(self.eye, IVec3::ONE).grown(self.horizon_distance);
        VoxelBox { min: min.with_y(VoxelBox::WORLD.min.y), max: max.with_y(VoxelBox::WORLD.max.y) }
    }

    /// Larger tiles would sample land far past the horizon, so they are made only when memory is short.
    pub(crate) fn could_start_with(&self, id: TileId, coarseness: f32) -> bool {
        id.size() as f32 <= coarseness * self.horizon_distance as f32 / 2.0
    }

    /// How many times larger than they may the tile's cells look. `heights` bound its surface.
    pub(crate) fn error(&self, id: TileId, [low, high]: [i32; 2]) -> f32 {
        let area = VoxelBox { min: id.area().min.with_y(low), max: id.area().max.with_y(high) };
        // Under the real columns, it needs to be no finer than beside them.
        let distance = self.offset_to(area).length().max(self.view_distance as f32).max(1.0);
        let is_in_view = |zoom: &Zoom| {
            let middle =
                ((area.min.as_dvec3() + area.max.as_dvec3()) / 2.0 - self.eye.0.as_dvec3()).as_vec3();
            let radius = (area.max.as_vec3() - area.min.as_vec3()).length() / 2.0;
            radius >= middle.length()
                || middle.angle_between(zoom.direction) < zoom.half_angle + (radius / middle.length()).asin()
        };
        id.cell_size() as f32
            / distance
            / self.zoom.filter(is_in_view).map_or(self.cell_angle, |zoom| zoom.cell_angle)
    }

    /// Whether the two are so alike that planning again would change little.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let zooms_alike = match (self.zoom, other.zoom) {
            (Some(a), Some(b)) => {
                a.cell_angle == b.cell_angle && a.direction.angle_between(b.direction) < 0.1 * a.half_angle
            }
            (a, b) => a == b,
        };
        let is_near = VoxelBox::sized(self.eye, IVec3::ONE).grown(8).contains(other.eye);
        zooms_alike && is_near && *self == Self { eye: self.eye, zoom: self.zoom, ..*other }
    }
}
