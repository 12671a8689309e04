//! Wooden bridges. They rest on the banks and have no piers, so the water under them stays as it is.

use glam::{IVec2, IVec3};
use strata_voxel::Turn;

use super::Village;
use super::grounds::Use;
use super::lots::squared;
use super::roads::{Stretch, place_of};
use crate::building::Builder;
use crate::math::{heading, round};

const LONGEST: i32 = 40;
/// A road looks for a crossing once the bank is this near.
const APPROACH: i32 = 6;
/// Between two bridges.
const SPACING: i32 = 45;

/// Runs along x or z.
pub struct Bridge {
    start: IVec2,
    way: IVec2,
    /// For each voxel of its length, the top of its deck in half voxels.
    deck: Vec<i32>,
}

impl Bridge {
    fn place(&self, along: usize, aside: i32) -> IVec2 {
        self.start + self.way * along as i32 + self.way.perp() * aside
    }

    pub fn stretches(&self) -> impl Iterator<Item = Stretch> {
        let course = if self.way.y == 0 { 0.25 - 0.25 * self.way.x as f32 } else { 0.25 * self.way.y as f32 };
        let stretch = move |(along, &halves): (usize, &i32)| Stretch {
            at: self.place(along, 0).as_vec2(),
            course,
            height: halves as f32 / 2.0,
        };
        self.deck.iter().enumerate().map(stretch)
    }
}

impl Village<'_> {
    /// A crossing that carries the road on from `end`, if there is water just ahead.
    pub(super) fn find_bridge(&self, end: Stretch) -> Option<Bridge> {
        let (start, way) = (place_of(end.at), squared(heading(end.course)));
        let row = |along: i32, reach: i32| {
            (-reach..=reach).map(move |aside| self.grounds.at(start + way * along + way.perp() * aside))
        };
        let is_free = |along: i32| row(along, 2).all(|patch| patch.usage == Use::Free);
        let bank = (0..=APPROACH).find(|&along| row(along, 2).any(|patch| patch.usage == Use::Barred))?;
        let length = (bank + 1..LONGEST).find(|&along| (along - 3..along + 4).all(is_free))?;
        let beneath = || (0..=length).flat_map(|along| row(along, 3));
        let water = (0..length).flat_map(|along| row(along, 0)).find(|patch| patch.is_wet())?.water;
        let middle = self.grounds.in_world(start + way * length / 2, water);
        let is_crowded =
            self.landmarks.iter().any(|(_, at)| at.0.distance_squared(middle) < SPACING * SPACING);
        // At the lip of a fall, the survey is not exact.
        let is_clear = beneath().all(|patch| {
            matches!(patch.usage, Use::Free | Use::Barred)
                && !patch.is_claimed
                && (!patch.is_wet() || patch.water == water)
        });
        if is_crowded || !is_clear || (start + way * length).as_vec2().length() > self.reach + 4.0 {
            return None;
        }

        // The deck lies on the banks, which must not be dug, and arches over the water.
        let least = |along: i32| {
            let kept = row(along, 1).filter(|patch| patch.usage == Use::Barred);
            kept.map(|patch| 2 * patch.water + 2 * i32::from(patch.is_wet())).max()
        };
        let [first, last] = [round(2.0 * end.height), 2 * self.grounds.at(start + way * length).natural];
        let height = |along: i32| {
            let clearing = (0..=length).filter_map(|other| Some(least(other)? - (other - along).abs()));
            let even = first + (last - first) * along / length;
            clearing.fold(even + along.min(length - along).min(6) / 3, i32::max)
        };
        let deck: Vec<_> = (0..=length).map(height).collect();
        let is_walkable = deck[0] == first
            && deck[length as usize] <= last + 2
            && deck.array_windows().all(|[a, b]| (a - b).abs() <= 1);
        is_walkable.then_some(Bridge { start, way, deck })
    }

    pub(super) fn build_bridge(&mut self, bridge: &Bridge) {
        let mut builder = Builder::new(self.blocks, self.grounds.in_world(IVec2::ZERO, 0), Turn::NONE);
        let [slab, fence, post, lamp] =
            ["deck", "fence", "post", "lamp"].map(|role| self.palette.first(role));
        let (raised, fence) =
            (builder.upside_down(slab), self.blocks.rotate_id(fence, bridge.way.y.abs() as _));
        for aside in -2..=2i32 {
            let is_carried = |along: &usize| {
                let patch = self.grounds.at(bridge.place(*along, aside));
                patch.usage == Use::Barred && bridge.deck[*along] > 2 * patch.water
            };
            let carried: Vec<_> = (0..bridge.deck.len()).filter(is_carried).collect();
            for (index, &along) in carried.iter().enumerate() {
                let (place, halves) = (bridge.place(along, aside), bridge.deck[along]);
                let at = IVec3::new(place.x, (halves - 1) >> 1, place.y);
                builder.set(at, if aside.abs() == 2 || halves & 1 == 0 { raised } else { slab });
                match aside {
                    -1..=1 => {}
                    _ if index == if aside < 0 { 0 } else { carried.len() - 1 } => {
                        builder.fill(at + IVec3::Y, at + 2 * IVec3::Y, post);
                        builder.set(at + 3 * IVec3::Y, lamp);
                    }
                    _ => builder.set(at + IVec3::Y, fence),
                }
            }
        }
        let middle = bridge.deck.len() / 2;
        let place = bridge.place(middle, 0);
        self.landmarks
            .push(("bridge".into(), builder.placed([place.x, (bridge.deck[middle] + 1) >> 1, place.y])));
        self.pieces.push(builder.finish());
    }
}
