//! What a tool tells without changing anything.

use godot::prelude::*;
use strata_voxel::{AIR, Ray, ReadVoxels, VoxelBox, WriteVoxels};

use super::raycast_result::VoxelRaycastResult;
use super::state::ToolState;
use super::target::{Locked, with_voxels};
use crate::blocks::find_id;
use crate::collections::States;
use crate::convert::{Position, light_vector, vector3i};

impl ToolState {
    pub fn get_voxel(&self, pos: Position) -> i64 {
        let id = self.run("get_voxel", |locked| {
            let pos = pos.voxel()?;
            Ok(match locked {
                Locked::Pass(running, _) if !running.canvas.editable_area().contains(pos) => None,
                _ => with_voxels!(locked, |voxels| voxels.voxel(pos)),
            })
        });
        id.flatten().map_or(-1, i64::from)
    }

    pub fn get_light(&self, pos: Position) -> Vector2i {
        let level = self.run("get_light", |locked| match locked {
            Locked::Terrain(voxels) => Ok(voxels.light(pos.voxel()?)),
            _ => Err("only the tool of a terrain has this".into()),
        });
        light_vector(level.flatten())
    }

    pub fn raycast(
        &self,
        origin: Vector3,
        direction: Vector3,
        max_distance: f64,
        mask: i64,
    ) -> Option<Gd<VoxelRaycastResult>> {
        let hit = self.run("raycast", |locked| {
            let ray: Ray = self.placement().ray(origin, direction, max_distance)?;
            Ok(match locked {
                Locked::Buffer(buffer, _) => ray.cast(&**buffer, |id| id != AIR),
                Locked::Terrain(voxels) => ray.cast_at_blocks(voxels, voxels.blocks(), mask as u32),
                Locked::Pass(running, blocks) => ray.cast_at_blocks(&running.canvas, blocks, mask as u32),
            })
        });
        hit.flatten().map(VoxelRaycastResult::create)
    }

    pub fn is_area_editable(&self, area: Aabb) -> bool {
        let is_editable = self.run("is_area_editable", |locked| {
            let area = self.placement().voxels_in(area)?;
            let is_inside = with_voxels!(locked, |voxels| area.intersection(voxels.editable_area()) == area);
            Ok(is_inside && !matches!(locked, Locked::Terrain(voxels) if !voxels.is_loaded(area)))
        });
        is_editable.unwrap_or(false)
    }

    pub fn get_block_id(&self, name: GString, states: States) -> i64 {
        let id = self.run("get_block_id", |locked| find_id(locked.library()?, &name, &states));
        id.map_or(-1, i64::from)
    }

    pub fn get_editable_area_min(&self) -> Vector3i {
        vector3i(self.editable_area("get_editable_area_min").min)
    }

    pub fn get_editable_area_max(&self) -> Vector3i {
        vector3i(self.editable_area("get_editable_area_max").max)
    }

    fn editable_area(&self, member: &str) -> VoxelBox {
        self.run(member, |locked| Ok(with_voxels!(locked, |voxels| voxels.editable_area())))
            .unwrap_or_default()
    }
}
