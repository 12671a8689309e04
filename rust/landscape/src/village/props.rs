//! The well, market stalls, lamp posts and trees.

use glam::{IVec2, IVec3};
use strata_voxel::{AIR, Turn};

use super::Village;
use super::grounds::{Use, places_in};
use super::lots::turn_towards;
use super::roads::{Stretch, place_of};
use crate::biomes::PlantShape;
use crate::building::Builder;
use crate::math::heading;
use crate::trees::Tree;

/// Along a road.
const LAMP_SPACING: usize = 13;

impl<'a> Village<'a> {
    /// `level` is the square's.
    pub(super) fn furnish(&mut self, roads: &[Vec<Stretch>], level: i32) {
        self.dig_well(level);
        let first = self.rng.u32(0..4) as usize;
        for (index, way) in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter().enumerate() {
            self.raise_lamp((way + way.perp()) * 5);
            if index % 2 == first % 2 && index != 1 {
                self.pitch_stall(way * 6, -way);
            }
        }
        for (index, stretch) in
            roads.iter().flat_map(|road| road.iter().skip(7).step_by(LAMP_SPACING).enumerate())
        {
            let place = place_of(
                stretch.at + 3.0 * heading(stretch.course + if index % 2 == 0 { 0.25 } else { -0.25 }),
            );
            if self.grounds.is_free(place, place) {
                self.raise_lamp(place);
            }
        }
        for _ in 0..(self.reach * self.reach / 24.0) as i32 {
            let place = place_of(heading(self.rng.f32()) * self.reach * 0.8 * self.rng.f32());
            self.plant_tree(place);
        }
    }

    fn builder_at(&self, place: IVec2, turn: Turn) -> Builder<'a> {
        Builder::new(self.blocks, self.grounds.in_world(place, self.grounds.at(place).level), turn)
    }

    fn dig_well(&mut self, level: i32) {
        let mut builder = Builder::new(self.blocks, self.grounds.in_world(IVec2::ZERO, level), Turn::NONE);
        let [masonry, post, step] = ["masonry", "post", "step"].map(|role| self.palette.first(role));
        let choice = self.rng.u32(..);
        let [roof, stairs, ridge] =
            ["roof", "roof_stairs", "roof_ridge"].map(|role| self.palette.pick(role, choice));
        builder.fill([-2, -4, -2], [2, -1, 2], masonry);
        builder.fill([-2, 0, -2], [2, 0, 2], step);
        builder.fill([-1, 0, -1], [1, 0, 1], AIR);
        builder.fill([-1, -3, -1], [1, -1, 1], self.palette.first("water"));
        for way in [IVec3::X, IVec3::Z, IVec3::NEG_X, IVec3::NEG_Z] {
            let [corner, next] = [1, -1].map(|side| (way + way.cross(IVec3::Y) * side) * 2);
            builder.set(corner, masonry);
            builder.fill(corner.with_y(1), corner.with_y(3), post);
            builder.fill(corner.with_y(4), next.with_y(4), builder.facing(stairs, -way));
        }
        // Solid over the water, which would otherwise count as a pool that leads nowhere.
        builder.fill([-1, 4, -1], [1, 4, 1], roof);
        builder.fill([-1, 5, -1], [1, 5, 1], ridge);
        builder.set([0, 5, 0], roof);
        self.landmarks.push(("well".into(), builder.placed(IVec3::ZERO)));
        self.pieces.push(builder.finish());
    }

    fn pitch_stall(&mut self, place: IVec2, front: IVec2) {
        let mut builder = self.builder_at(place, turn_towards(front));
        for [x, z] in [[-2, 0], [2, 0], [-2, 2], [2, 2]] {
            builder.fill([x, 0, z], [x, 2, z], self.palette.first("post"));
        }
        builder.fill([-1, 0, 0], [1, 0, 0], builder.upside_down(self.palette.first("shelf")));
        builder.set([-1, 0, 2], self.palette.first("hay"));
        builder.set([1, 0, 2], self.palette.first("chest"));
        let choice = self.rng.u32(..);
        for x in -2..=2i32 {
            builder.fill(
                [x, 3, 0],
                [x, 3, 2],
                self.palette.pick("roof_ridge", choice / 2 + 2 * (x & 1) as u32),
            );
        }
        self.landmarks.push(("chest".into(), builder.placed([1, 0, 2])));
        self.pieces.push(builder.finish_small());
    }

    fn raise_lamp(&mut self, place: IVec2) {
        let mut builder = self.builder_at(place, Turn::NONE);
        builder.set([0, -1, 0], self.palette.first("paving"));
        builder.fill([0, 0, 0], [0, 2, 0], self.palette.first("post"));
        builder.set([0, 3, 0], self.palette.first("lamp"));
        self.grounds.at_mut(place).usage = Use::House;
        self.pieces.push(builder.finish_small());
    }

    fn plant_tree(&mut self, place: IVec2) {
        let is_built = |near| self.grounds.at(near).usage == Use::House;
        if !self.grounds.is_free(place - 1, place + 1) || places_in(place - 5, place + 5).any(is_built) {
            return;
        }
        let tree = Tree::grow(PlantShape::Round, self.rng.i32(7..=9), 3.6, self.rng.u64(..));
        let (mut builder, ground) = (self.builder_at(place, Turn::NONE), self.grounds.at(place).level);
        let parts = [
            (tree.leaves, self.palette.pick("crown", self.rng.u32(..))),
            (tree.wood, self.palette.first("trunk")),
        ];
        for (runs, block) in parts {
            for ([x, z], ys) in runs {
                // It stays out of the ground, and leaves room to walk under it.
                let patch = self.grounds.at(place + IVec2::new(x, z));
                let lowest =
                    ys.start.max(patch.level - ground + if patch.usage == Use::Free { 0 } else { 3 });
                if lowest < ys.end && patch.usage != Use::House {
                    builder.fill([x, lowest, z], [x, ys.end - 1, z], block);
                }
            }
        }
        places_in(place - 1, place + 1).for_each(|near| self.grounds.at_mut(near).usage = Use::House);
        self.pieces.push(builder.finish());
    }
}
