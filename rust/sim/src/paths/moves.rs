//! Where an agent can go from where it stands.

use glam::{IVec2, IVec3, Vec3Swizzles};
use strata_voxel::{AIR, BlockBox, BlockId, BlockTable, Cell, ReadVoxels, VoxelBox, VoxelPos};

use super::{Agent, Stand, UNITS, cost};

/// An end of a path that is in the air counts as the ground this many voxels below, or less.
const END_DROP: i32 = 8;
/// Swimming costs this many times as much as walking.
const SWIMMING: i64 = 3;
const WAYS: [[i32; 2]; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];

/// Its boxes are in `UNITS`, and their x and z count from the voxel that was last looked around.
pub(super) struct Walker<'a, V> {
    agent: Agent,
    voxels: &'a V,
    blocks: &'a BlockTable,
    /// With its feet at zero.
    body: VoxelBox,
    climb: i32,
    fall: i32,
    solids: Vec<VoxelBox>,
    water: Vec<VoxelBox>,
    /// Other liquids, and what is not loaded.
    dangers: Vec<VoxelBox>,
}

fn units(voxels: f64) -> i32 {
    (voxels * f64::from(UNITS)).round() as i32
}

#[inline]
fn overlap(a: VoxelBox, b: VoxelBox) -> bool {
    (a.min.x < b.max.x) & (b.min.x < a.max.x) & (a.min.z < b.max.z) & (b.min.z < a.max.z)
        && (a.min.y < b.max.y) & (b.min.y < a.max.y)
}

fn touching(boxes: &[VoxelBox], area: VoxelBox) -> impl Iterator<Item = &VoxelBox> {
    boxes.iter().filter(move |&&other| overlap(other, area))
}

fn touches(boxes: &[VoxelBox], area: VoxelBox) -> bool {
    touching(boxes, area).next().is_some()
}

fn at_height(body: VoxelBox, feet: i32) -> VoxelBox {
    body.moved(IVec3::Y * (feet - body.min.y))
}

impl<'a, V: ReadVoxels> Walker<'a, V> {
    pub fn new(agent: Agent, voxels: &'a V, blocks: &'a BlockTable) -> Self {
        let (middle, half) =
            (IVec3::from(agent.middle().to_array().map(units)), units(agent.width / 2.0).max(1));
        let body = VoxelBox {
            min: (middle - half).with_y(0),
            max: (middle + half).with_y(units(agent.height).max(1)),
        };
        let (solids, water, dangers) = Default::default();
        Self {
            agent,
            voxels,
            blocks,
            body,
            climb: units(agent.climb),
            fall: units(agent.fall),
            solids,
            water,
            dangers,
        }
    }

    /// The nearest stand whose body covers the voxel, a little above it or some way below.
    pub fn stand_at(&mut self, voxel: VoxelPos) -> Option<Stand> {
        let (span, feet) =
            (self.agent.span(), voxel.0.y.checked_mul(UNITS).filter(|y| y.unsigned_abs() < 1 << 30)?);
        let offsets = || -(span - 1) / 2..=span / 2;
        let stands = offsets().flat_map(|x| offsets().map(move |z| IVec2::new(x, z))).filter_map(|offset| {
            let spot = voxel.0.xz() + offset;
            self.look_around(spot, feet, UNITS, END_DROP * UNITS);
            let body = self.raised(at_height(self.body, feet), UNITS)?;
            let body =
                self.dropped(body, feet - END_DROP * UNITS).filter(|&body| !touches(&self.dangers, body))?;
            Some((
                ((body.min.y - feet).abs(), offset.length_squared()),
                IVec3::new(spot.x, body.min.y, spot.y),
            ))
        });
        stands.min_by_key(|&(rank, _)| rank).map(|(_, stand)| stand)
    }

    /// Each with its cost.
    pub fn moves(&mut self, from: Stand) -> Vec<(Stand, i64)> {
        self.look_around(from.xz(), from.y, (2 * self.climb).max(UNITS), (2 * self.fall).max(UNITS));
        let body = at_height(self.body, from.y);
        let is_wet = touches(&self.water, body);
        let mut moves = Vec::with_capacity(WAYS.len() + 2);
        let mut add = |way: IVec3, end: VoxelBox| {
            let (to, ends_wet) = ((from + way).with_y(end.min.y), touches(&self.water, end));
            if self.agent.swims || is_wet || !ends_wet {
                moves.push((to, cost(from, to) * if ends_wet { SWIMMING } else { 1 }));
            }
        };
        for way in WAYS.map(|[x, z]| IVec3::new(x, 0, z)) {
            // In two halves, since stairs are two low steps. A diagonal must be clear, and cuts no corner.
            let climb = if way.x == 0 || way.z == 0 { self.climb } else { 0 };
            let go = |body| self.go(body, way * UNITS / 2, climb);
            go(body).and_then(go).into_iter().for_each(|end| add(way, end));
        }
        if is_wet {
            let level = from.y.div_euclid(UNITS);
            let above = at_height(body, (level + 1) * UNITS);
            let is_clear =
                |end: VoxelBox| !touches(&self.solids, end.union(body)) && !touches(&self.dangers, end);
            let up = self.dropped(above, above.min.y);
            let down = self.dropped(at_height(body, from.y - 1), (level - 1) * UNITS);
            [up, down]
                .into_iter()
                .flatten()
                .filter(|&end| is_clear(end))
                .for_each(|end| add(IVec3::ZERO, end));
        }
        moves
    }

    /// Up, across and down.
    fn go(&self, body: VoxelBox, across: IVec3, climb: i32) -> Option<VoxelBox> {
        let passage = self.raised(body.union(body.moved(across)), climb)?;
        let top = at_height(body, passage.min.y);
        if top != body && touches(&self.solids, top.union(body)) {
            return None;
        }
        let end = self.dropped(top.moved(across), body.min.y - self.fall)?;
        (!touches(&self.dangers, passage) && !touches(&self.dangers, end.union(top.moved(across))))
            .then_some(end)
    }

    /// The lowest place at or above it that is free.
    fn raised(&self, mut body: VoxelBox, climb: i32) -> Option<VoxelBox> {
        let highest = body.min.y + climb;
        while let Some(top) = touching(&self.solids, body).map(|solid| solid.max.y).max() {
            body = at_height(body, Some(top).filter(|&top| top <= highest)?);
        }
        Some(body)
    }

    /// Onto a block, or afloat with its feet at the bottom of a voxel of water.
    fn dropped(&self, body: VoxelBox, lowest: i32) -> Option<VoxelBox> {
        let shaft = VoxelBox { min: body.min.with_y(lowest - 1), max: body.max.with_y(body.min.y + 1) };
        let floors = touching(&self.solids, shaft).map(|solid| solid.max.y);
        let floor = floors.chain(touching(&self.water, shaft).map(|water| water.min.y)).max()?;
        (lowest..=body.min.y).contains(&floor).then(|| at_height(body, floor))
    }

    /// Reads the voxels that one move from here can touch.
    fn look_around(&mut self, spot: IVec2, feet: i32, above: i32, below: i32) {
        [&mut self.solids, &mut self.water, &mut self.dangers].into_iter().for_each(Vec::clear);
        let heights =
            (feet - below - 1).div_euclid(UNITS)..=(feet + above + self.body.max.y - 1).div_euclid(UNITS);
        let span = self.agent.span();
        let offsets = || -span / 2 - 1..=(span + 1) / 2;
        for offset in offsets().flat_map(|x| offsets().map(move |z| IVec2::new(x, z))) {
            let mut section = (i32::MAX, None);
            for y in heights.clone().rev() {
                let pos = VoxelPos::new(spot.x + offset.x, y, spot.y + offset.y);
                if section.0 != y >> 4 {
                    section = (y >> 4, self.voxels.section(pos.section()));
                }
                let id = section.1.map(|section| section.get(Cell::of(pos)));
                // Nothing under the floor matters.
                if id != Some(AIR) && self.note(id, IVec3::new(offset.x, y, offset.y)) && y * UNITS < feet {
                    break;
                }
            }
        }
    }

    /// Returns whether the voxel is wholly solid.
    fn note(&mut self, id: Option<BlockId>, voxel: IVec3) -> bool {
        let in_units = |part: &BlockBox| {
            let [min, max] = [part.min, part.max].map(|at| (at * UNITS as f32 + 0.5).as_ivec3());
            VoxelBox { min, max: max.max(min + 1) }.moved(voxel * UNITS)
        };
        let whole = VoxelBox::sized(VoxelPos(voxel * UNITS), IVec3::splat(UNITS));
        match id {
            Some(id) if self.blocks.stops_body(id, self.agent.mask) => {
                self.solids.extend(self.blocks.boxes(id).iter().map(in_units));
                return self.blocks.traits(id).fills_voxel;
            }
            Some(id) if self.blocks.type_of(id).is_water => self.water.push(whole),
            Some(id) if self.blocks.liquid(id).is_none() => {}
            // A little higher than it is, so that no path leads over its corner.
            _ => self.dangers.push(VoxelBox { max: whole.max + IVec3::Y, ..whole }),
        }
        false
    }
}
