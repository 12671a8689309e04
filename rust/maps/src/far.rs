//! The map from afar, drawn at the sampler's step from a zoom that suits it.

use std::sync::Arc;
use std::task::{Poll, Waker};

use glam::IVec2;
use strata_voxel::{AIR, Surface};
use strata_worldgen::{FarArea, FarGap, FarSampler};

use crate::grid::wrapped;
use crate::pass::FAR_SIDE;
use crate::patch::{Patch, Stack};
use crate::style::Role;
use crate::{Answer, MapPass};

/// A patch is then as wide as a tile of zoom 4.
const MAX_STEP: i32 = 1 << 16;

impl FarSampler for MapPass {
    fn sample_far(&self, area: &mut FarArea, waker: &Waker) -> Answer<()> {
        let step = 1 << area.step.clamp(2, MAX_STEP).ilog2();
        let spots: Vec<_> =
            area.samples.iter().map(|it| IVec2::new(wrapped(it.spot[0]), it.spot[1])).collect();
        let (mut patches, mut is_late) = (Vec::<Arc<Patch>>::with_capacity(spots.len()), false);
        let mut asked = None;
        for &spot in &spots {
            let square = Some(spot & -(FAR_SIDE * step));
            match patches.last() {
                _ if asked == square && is_late => {}
                Some(patch) if asked == square => patches.push(patch.clone()),
                // Going on asks for all late tiles at once.
                _ => match self.poll_patch(spot, step, waker)? {
                    Poll::Ready(patch) => patches.push(patch),
                    Poll::Pending => is_late = true,
                },
            }
            asked = square;
        }
        if is_late {
            return Poll::Pending;
        }
        for (index, (patch, spot)) in patches.iter().zip(spots).enumerate() {
            self.sample(area, index, patch, patch.window.cell(spot));
        }
        Poll::Ready(Ok(()))
    }
}

impl MapPass {
    fn sample(&self, area: &mut FarArea, index: usize, patch: &Patch, cell: usize) {
        let (&Stack { ground, deck, rooms, crown, .. }, ys) = (patch.stack(cell), area.ys.clone());
        let clipped = |y: i16| i32::from(y).clamp(ys.start, ys.end);
        if i32::from(ground.top) > ys.end {
            self.warn_of_cut(ys.start..ground.top.into(), ys.clone(), patch.window.spot(cell), true);
        }
        area.raise_ground(index, clipped(ground.top), ground.surface);
        area.flood(index, ground.water.into(), self.style.block(Role::Water));
        if let (leaves @ 1.., top) = crown {
            area.samples[index].cover = Some((leaves, clipped(top)));
        }
        let rooms = rooms.into_iter().filter_map(|room| room.building(&patch.buildings));
        let tallest = rooms.max_by_key(|building| building.top);
        let below = area.samples[index];
        let gap = if let Some(building) = tallest {
            // The walls stand as the land under a floating roof, which gives each its own block.
            let eaves = clipped(building.eaves).min(clipped(building.top) - (area.step / 4).max(1));
            area.raise_ground(index, clipped(building.top), building.roof);
            let floor = Surface { ground: eaves, water: eaves };
            (eaves > below.surface.ground).then_some(FarGap {
                ceiling: eaves,
                floor,
                floor_block: building.wall,
            })
        } else if deck.surface != AIR {
            area.raise_ground(index, clipped(deck.top), deck.surface);
            let (ceiling, floor) = (clipped(deck.top) - 2, below.surface);
            (ceiling >= floor.water).then_some(FarGap { ceiling, floor, floor_block: below.ground_block })
        } else {
            return;
        };
        area.samples[index].gap = gap.filter(|gap| gap.ceiling < area.samples[index].surface.ground);
    }
}
