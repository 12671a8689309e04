//! Finds room for houses and fields along the roads.

use glam::{IVec2, IVec3, Vec2};
use strata_voxel::{AIR, Turn, VoxelBox};

use super::Village;
use super::grounds::{Patch, Use, places_in};
use super::house::House;
use super::roads::{SQUARE_RADIUS, Stretch, place_of};
use crate::building::Builder;
use crate::math::heading;

/// How far a house's floor may lie above or below the land under it.
const MOST_LEVELLING: i32 = 3;

/// From a field's lowest corner to its highest.
const FIELD_RISE: i32 = 5;

/// The nearest of the four ways.
pub fn squared(way: Vec2) -> IVec2 {
    if way.x.abs() > way.y.abs() {
        IVec2::new(way.x.signum() as i32, 0)
    } else {
        IVec2::new(0, way.y.signum() as i32)
    }
}

pub fn turn_towards(way: IVec2) -> Turn {
    Builder::turn_towards(IVec3::new(way.x, 0, way.y))
}

/// The lowest and the highest place of a box that is turned and moved.
fn footprint(area: VoxelBox, turn: Turn, origin: IVec2) -> [IVec2; 2] {
    let area = turn.area(area);
    [area.min, area.max - 1].map(|at| origin + IVec2::new(at.x, at.z))
}

/// Places on the roads with the way off them to each side, nearest to the centre first.
fn frontages(roads: &[Vec<Stretch>]) -> Vec<(IVec2, IVec2)> {
    let sides = |stretch: &Stretch| {
        [0.25, -0.25].map(|side| (place_of(stretch.at), squared(heading(stretch.course + side))))
    };
    let mut frontages: Vec<_> = roads.iter().flatten().flat_map(sides).collect();
    frontages.sort_by_key(|(place, _)| place.length_squared());
    frontages
}

impl Village<'_> {
    /// Returns how many.
    pub(super) fn build_houses(&mut self, roads: &[Vec<Stretch>]) -> usize {
        let rim = |index| {
            let way = heading(index as f32 / 48.0);
            (place_of(way * (SQUARE_RADIUS - 1) as f32), squared(way))
        };
        let (roof, mut count) = (self.rng.u32(..), 0);
        let frontages: Vec<_> = (0..48).map(rim).chain(frontages(roads)).collect();
        let chapel = House::chapel(&mut self.rng);
        frontages.iter().any(|&(road, way)| self.build_house(&chapel, road, way));
        for (road, way) in frontages {
            // Houses thin out and get lower towards the fields.
            let remoteness = road.as_vec2().length() / self.reach;
            if remoteness < 0.55 || self.rng.f32() < 0.35 * (0.95 - remoteness) {
                let house = House::dwelling(&mut self.rng, remoteness, roof);
                count += usize::from(self.build_house(&house, road, way));
            }
        }
        count
    }

    /// The last place of the road, going `way` from one on it.
    fn kerb(&self, road: IVec2, way: IVec2) -> Option<IVec2> {
        let places = (0..6).map(|step| road + way * step);
        places.take_while(|&place| self.grounds.at(place).usage == Use::Road).last()
    }

    fn build_house(&mut self, house: &House, road: IVec2, way: IVec2) -> bool {
        let Some(kerb) = self.kerb(road, way) else { return false };
        let (turn, street) = (turn_towards(-way), *self.grounds.at(kerb));
        let floor = street.level + i32::from(street.above != AIR);
        let fits = |setback: &i32| {
            let [low, high] = footprint(house.area(), turn, kerb + way * *setback);
            let is_free = |place| matches!(self.grounds.at(place).usage, Use::Free);
            let is_level = |place| (self.grounds.at(place).natural - floor).abs() <= MOST_LEVELLING;
            (1..*setback).all(|step| is_free(kerb + way * step))
                && places_in(low - 1, high + 1).all(|place| is_free(place) && is_level(place))
        };
        let Some(setback) = (3..=6).find(fits) else { return false };
        let door = kerb + way * setback;
        let [low, high] = footprint(house.area(), turn, door);
        for place in places_in(low - 2, high + 2) {
            let (patch, is_inside) =
                (self.grounds.at_mut(place), place.cmpge(low).all() && place.cmple(high).all());
            if patch.usage == Use::Free {
                *patch =
                    Patch { level: floor, usage: if is_inside { Use::House } else { Use::Yard }, ..*patch };
            }
        }
        for step in 1..setback {
            let patch = self.grounds.at_mut(kerb + way * step);
            *patch = Patch { level: floor, top: street.top, usage: Use::Yard, ..*patch };
        }
        let mut builder = Builder::new(self.blocks, self.grounds.in_world(door, floor), turn);
        house.build(&mut builder, self.palette, &mut self.rng, &mut self.landmarks);
        self.pieces.push(builder.finish());
        true
    }

    pub(super) fn sow_fields(&mut self, roads: &[Vec<Stretch>]) {
        let mut left = (self.reach / 8.0) as i32;
        for (road, way) in frontages(roads) {
            let Some(kerb) = self.kerb(road, way).filter(|_| left > 0 && self.rng.f32() < 0.5) else {
                continue;
            };
            let (half, depth) = (self.rng.i32(5..=10), self.rng.i32(10..=18));
            let area = VoxelBox { min: IVec3::new(-half, 0, 0), max: IVec3::new(half + 1, 1, depth) };
            let gate = kerb + way * self.rng.i32(3..12);
            let [low, high] = footprint(area, turn_towards(-way), gate);
            let heights = places_in(low, high).map(|place| self.grounds.at(place).natural);
            if self.grounds.is_free(low - 1, high + 1)
                && heights.clone().max() <= heights.min().map(|least| least + FIELD_RISE)
            {
                self.sow_field(low, high, gate);
                left -= 1;
            }
        }
    }

    fn sow_field(&mut self, low: IVec2, high: IVec2, gate: IVec2) {
        let [farmland, fence, frame, hay] =
            ["farmland", "fence", "frame", "hay"].map(|role| self.palette.first(role));
        let crop = self.palette.pick("crop", self.rng.u32(..));
        for place in places_in(low, high) {
            let (patch, inset) = (self.grounds.at_mut(place), (place - low).min(high - place));
            patch.usage = Use::Field;
            match inset.to_array() {
                [0, _] | [_, 0] if place.manhattan_distance(gate) <= 1 => {}
                [0, 0] => patch.above = frame,
                [0, _] => patch.above = self.blocks.rotate_id(fence, 1),
                [_, 0] => patch.above = fence,
                [1, 1] if self.rng.bool() => patch.above = hay,
                _ => (patch.top, patch.above) = (farmland, crop),
            }
        }
    }
}
