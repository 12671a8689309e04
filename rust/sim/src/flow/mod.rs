//! Liquids flow only near voxels that have changed, so a still sea costs nothing.

mod rules;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};
use strata_voxel::{BlockId, BlockTable, Face, Level, Mask, ReadVoxels, SectionPos, VoxelBox, VoxelPos};

use self::rules::Rules;

/// What looking through a section costs, in voxels.
const SECTION_EFFORT: usize = 4;

#[derive(Default)]
pub struct Flow {
    /// Changes that have not been looked at yet, in the order of their coming.
    changed: FxHashMap<SectionPos, Box<Mask>>,
    changed_order: VecDeque<SectionPos>,
    due: BTreeMap<Duration, Vec<VoxelPos>>,
    scheduled: FxHashSet<VoxelPos>,
    now: Duration,
}

impl Flow {
    /// Lets the liquid around these voxels move.
    pub fn wake(&mut self, pos: SectionPos, changed: &Mask) {
        let known = self.changed.entry(pos).or_insert_with(|| {
            self.changed_order.push_back(pos);
            Box::new(Mask::EMPTY)
        });
        **known = **known | *changed;
    }

    /// Voxels that are about to change.
    pub fn moving_voxels(&self) -> usize {
        self.scheduled.len()
    }

    /// Lets time pass, and returns the voxels to write. The caller must [`Self::wake`] what it writes.
    ///
    /// About `effort` voxels are looked at; the rest waits. Liquid stays inside `bounds`.
    pub fn advance(
        &mut self,
        time: Duration,
        effort: usize,
        voxels: &impl ReadVoxels,
        blocks: &BlockTable,
        bounds: VoxelBox,
    ) -> Vec<(VoxelPos, BlockId)> {
        self.now += time;
        let (rules, mut writes, mut spent) = (Rules { voxels, blocks, bounds }, Vec::new(), 0);
        while spent < effort / 2
            && let Some(mut first) = self.due.first_entry().filter(|first| *first.key() <= self.now)
        {
            let Some(pos) = first.get_mut().pop() else {
                first.remove();
                continue;
            };
            self.scheduled.remove(&pos);
            writes.extend(rules.change_at(pos).map(|change| (pos, change.block)));
            spent += 1;
        }
        while spent < effort
            && let Some((pos, changed)) =
                self.changed_order.pop_front().and_then(|pos| self.changed.remove_entry(&pos))
        {
            spent += self.schedule_near(pos, &changed, &rules);
        }
        writes
    }

    /// Returns the effort that it took.
    fn schedule_near(&mut self, pos: SectionPos, changed: &Mask, rules: &Rules<impl ReadVoxels>) -> usize {
        let Some(bounds) = changed.bounds() else { return 0 };
        let (corner, mut effort) = (pos.corner().0, 0);
        let near = bounds.grown(1).moved(corner);
        for section in near.sections() {
            effort += SECTION_EFFORT;
            let Some(restless) = restless_voxels(section, rules) else { continue };
            (restless & Mask::from_box(near.moved(-section.corner().0))).for_each_cell(|cell| {
                let voxel = VoxelPos(section.corner().0 + cell.offset());
                if touches(changed, voxel.0 - corner) && !self.scheduled.contains(&voxel) {
                    effort += 1;
                    if let Some(change) = rules.change_at(voxel) {
                        self.scheduled.insert(voxel);
                        self.due.entry(self.now + change.delay).or_default().push(voxel);
                    }
                }
            });
        }
        effort
    }
}

/// Whether a bit is set among the 3 x 3 x 3 around `local`.
fn touches(mask: &Mask, local: IVec3) -> bool {
    let near = |at: i32| (at - 1).max(0) as usize..(at + 2).clamp(0, 16) as usize;
    let ys = Mask::span(local.y - 1, local.y + 2);
    mask.slices()[near(local.x)].iter().flat_map(|rows| &rows[near(local.z)]).any(|row| row & ys != 0)
}

/// The voxels that the rules might change. There are none in a still sea or along its shore.
fn restless_voxels(pos: SectionPos, rules: &Rules<impl ReadVoxels>) -> Option<Mask> {
    let (blocks, own) = (rules.blocks, rules.voxels.section(pos)?);
    let outside = Face::ALL.map(|face| rules.voxels.section(pos.beyond(face)));
    let is_liquid = |id: BlockId| blocks.traits(id).level.is_some();
    outside
        .iter()
        .flatten()
        .chain([&own])
        .any(|section| section.ids().iter().any(|&id| is_liquid(id)))
        .then_some(())?;

    let next_to = |faces: &[Face], test: &dyn Fn(BlockId) -> bool| {
        let inside = own.mask_where(test);
        let beyond =
            |face: Face| outside[face as usize].map_or(Mask::EMPTY, |section| section.mask_where(test));
        faces.iter().fold(Mask::EMPTY, |any, &face| any | inside.looking(face, &beyond(face)))
    };
    let feeding = [Face::Up, Face::West, Face::East, Face::North, Face::South];
    let fed = own.mask_where(|id| rules.gives_way(id)) & next_to(&feeding, &is_liquid);
    let running = own.mask_where(|id| blocks.traits(id).level.is_some_and(|level| level != Level::Source));
    let quenched = own.mask_where(|id| rules.hardens(id)) & next_to(&Face::ALL, &|id| rules.quenches(id));
    Some(fed | running | quenched)
}
