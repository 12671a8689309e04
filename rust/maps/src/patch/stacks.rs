//! A finished patch keeps each different stack of things once, which takes a fraction of the memory of its planes.

use rustc_hash::FxHashMap;
use strata_voxel::BlockId;

use super::{Bore, Building, Deck, Ground, Patch, Planting, Room};
use crate::raster::{Plane, Window};

/// What stands on one x and z.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stack {
    pub ground: Ground,
    /// Of a building that stands on the ground, and of a part that begins above it.
    pub rooms: [Room; 2],
    pub deck: Deck,
    /// Of a road, and of a railway below it.
    pub bores: [Bore; 2],
    /// Only from afar, in place of trees and of houses that a low zoom leaves out: a block, and its top.
    pub crown: (BlockId, i16),
}

/// The parts of each cell's [`Stack`], while they are drawn.
#[derive(Default)]
pub struct Planes {
    pub ground: Plane<Ground>,
    pub rooms: [Plane<Room>; 2],
    pub decks: Plane<Deck>,
    pub bores: [Plane<Bore>; 2],
    pub crowns: Plane<(BlockId, i16)>,
    pub buildings: Vec<Building>,
    pub trees: Vec<Planting>,
}

impl Planes {
    pub fn into_patch(self, window: Window, margin: i32) -> Patch {
        let (inner, mut stacks, mut known) =
            (window.shrunk(margin), Vec::<Stack>::new(), FxHashMap::default());
        let (mut cells, mut index) = (Vec::with_capacity(inner.len()), 0);
        for cell in window.rows(margin as usize).flatten() {
            let stack = self.stack(cell);
            if stacks.get(usize::from(index)) != Some(&stack) {
                index = *known.entry(stack).or_insert_with(|| {
                    stacks.push(stack);
                    stacks.len() as u16 - 1
                });
            }
            cells.push(index);
        }
        Patch { window: inner, cells, stacks: stacks.into(), buildings: self.buildings, trees: self.trees }
    }

    #[inline]
    fn stack(&self, cell: usize) -> Stack {
        let Self { ground, rooms, decks, bores, crowns, .. } = self;
        Stack {
            ground: ground.get(cell),
            rooms: [rooms[0].get(cell), rooms[1].get(cell)],
            deck: decks.get(cell),
            bores: [bores[0].get(cell), bores[1].get(cell)],
            crown: crowns.get(cell),
        }
    }
}
