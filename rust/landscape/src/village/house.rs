//! One building. Its door is at zero and faces north, and its floor is just below.

use fastrand::Rng;
use glam::IVec3;
use strata_voxel::{AIR, VoxelBox, VoxelPos};

use super::roof::{Roof, Roofing, STOREY, Wing};
use crate::building::{Builder, Palette};

const SIDES: [IVec3; 4] = [IVec3::NEG_Z, IVec3::X, IVec3::Z, IVec3::NEG_X];

pub struct House {
    body: Wing,
    /// Juts out at the front, and then has the door.
    porch: Option<Wing>,
    is_chapel: bool,
    /// Choose from the palette.
    walls: u32,
    roof: u32,
}

fn wing(xs: [i32; 2], zs: [i32; 2], storeys: i32, roof: Roof) -> Wing {
    Wing { low: IVec3::new(xs[0], 0, zs[0]), high: IVec3::new(xs[1], 0, zs[1]), storeys, roof }
}

impl House {
    /// `remoteness` is 0 at the square and 1 at the end of the roads. More houses take the village's `roof`.
    pub fn dwelling(rng: &mut Rng, remoteness: f32, roof: u32) -> Self {
        let storeys = if rng.f32() > 0.1 + 1.3 * remoteness { 2 } else { 1 };
        let (half, shift) = (rng.i32(4..=6), rng.i32(-1..=1));
        let (body, porch) = match rng.u32(0..5) {
            0 | 1 => {
                let half = rng.i32(3..=4);
                (wing([-half, half], [0, 2 * rng.i32(4..=5)], storeys, Roof::Gabled(IVec3::Z)), None)
            }
            2 => (wing([-4, 2 * rng.i32(2..=3)], [0, 6], storeys, Roof::Gabled(IVec3::X)), None),
            _ => {
                let shift = shift * (half - 4);
                let body = wing([shift - half, shift + half], [2, 8], storeys, Roof::Gabled(IVec3::X));
                (body, Some(wing([-2, 2], [0, 5], storeys, Roof::Gabled(IVec3::Z))))
            }
        };
        let roof = if rng.f32() < 0.25 { roof } else { rng.u32(..) };
        Self { body, porch, is_chapel: false, walls: rng.u32(..), roof }
    }

    pub fn chapel(rng: &mut Rng) -> Self {
        let nave = wing([-4, 4], [4, 4 + 2 * rng.i32(5..=7)], 2, Roof::Gabled(IVec3::Z));
        let tower = wing([-2, 2], [0, 4], rng.i32(4..=5), Roof::Spire);
        Self { body: nave, porch: Some(tower), is_chapel: true, walls: 0, roof: rng.u32(0..2) }
    }

    /// The ground under its walls.
    pub fn area(&self) -> VoxelBox {
        VoxelBox::spanning(VoxelPos(self.body.low.with_z(0)), VoxelPos(self.body.high))
    }

    fn wings(&self) -> impl Iterator<Item = &Wing> {
        [&self.body].into_iter().chain(&self.porch)
    }

    pub fn build(
        &self,
        builder: &mut Builder,
        palette: &Palette,
        rng: &mut Rng,
        landmarks: &mut Vec<(String, VoxelPos)>,
    ) {
        let walls = match self.is_chapel {
            true => [palette.first("masonry"); 2],
            false => [palette.pick("wall", self.walls), palette.pick("upper_wall", self.walls >> 8)],
        };
        let [block, stairs, ridge] =
            ["roof", "roof_stairs", "roof_ridge"].map(|role| palette.pick(role, self.roof));
        let gable = if self.is_chapel { walls[1] } else { palette.first("wall") };
        for wing in self.wings() {
            wing.build_roof(
                builder,
                &Roofing { block, stairs, ridge, verge: palette.first("stairs"), gable },
            );
        }
        for wing in self.wings() {
            builder.fill(wing.low.with_y(-4), wing.high.with_y(0), palette.first("foundation"));
            builder.fill(wing.low.with_y(1), wing.high.with_y(STOREY - 1), walls[0]);
            if wing.storeys > 1 {
                builder.fill(wing.low.with_y(STOREY), wing.high.with_y(wing.eaves()), walls[1]);
            }
            self.frame(wing, builder, palette);
        }
        for wing in self.wings() {
            wing.hollow(builder);
            let inwards = IVec3::new(1, 0, 1);
            for storey in 0..if self.is_chapel { 1 } else { wing.storeys } {
                let y = storey * STOREY - 1;
                builder.fill(
                    (wing.low + inwards).with_y(y),
                    (wing.high - inwards).with_y(y),
                    palette.first("floor"),
                );
            }
        }
        if let Some(porch) = self.porch.filter(|_| !self.is_chapel) {
            porch.close_valleys(&self.body, builder, block);
        }
        self.wings().for_each(|wing| self.glaze(wing, builder, palette, rng));
        self.open_door(builder, palette);
        landmarks.push(("door".into(), builder.placed(IVec3::ZERO)));
        if self.is_chapel {
            self.furnish_chapel(builder, palette);
        } else {
            landmarks.push(("chest".into(), self.furnish_home(builder, palette, rng)));
        }
    }

    /// Corner posts, and a beam at each ceiling.
    fn frame(&self, wing: &Wing, builder: &mut Builder, palette: &Palette) {
        let frame = palette.first(if self.is_chapel { "foundation" } else { "frame" });
        let corners = wing.corners();
        for side in 0..4 {
            let (from, to) = (corners[side], corners[(side + 1) % 4]);
            for y in (1..=wing.storeys).map(|storey| storey * STOREY - 1).filter(|_| !self.is_chapel) {
                builder.fill(from.with_y(y), to.with_y(y), builder.lying(frame, to - from));
            }
        }
        corners.into_iter().for_each(|corner| builder.fill(corner, corner.with_y(wing.eaves()), frame));
    }

    /// Windows, with flowers and hedges under them.
    fn glaze(&self, wing: &Wing, builder: &mut Builder, palette: &Palette, rng: &mut Rng) {
        let (corners, is_outdoors) = (wing.corners(), |at| !self.wings().any(|wing| wing.holds(at)));
        for (side, out) in SIDES.into_iter().enumerate() {
            let (from, to) = (corners[side], corners[(side + 1) % 4]);
            let (along, length) = ((to - from).signum(), (to - from).abs().max_element());
            let window = builder.facing(palette.first("window"), out);
            let plant = palette.pick(if rng.f32() < 0.3 { "hedge" } else { "flower" }, rng.u32(..));
            for step in 1..length {
                let (wall, is_bay) = (from + along * step, step % 2 == 0);
                for storey in (0..wing.storeys).filter(|_| is_bay) {
                    let sill =
                        wall.with_y(storey * STOREY + if self.is_chapel { 2 - storey.min(1) } else { 1 });
                    let is_belfry = wing.roof == Roof::Spire && storey == wing.storeys - 1;
                    let top = sill
                        + IVec3::Y * i32::from(self.is_chapel || storey == 0 && self.walls & 1 << 16 == 0);
                    if is_outdoors(sill + out)
                        && is_outdoors(sill + out + along)
                        && is_outdoors(sill + out - along)
                    {
                        builder.fill(sill, top, if is_belfry { AIR } else { window });
                    }
                }
                if is_outdoors(wall + out) && (wall.x.abs() > 1 || side != 0) && rng.f32() < 0.6 {
                    builder.set(wall + out, plant);
                }
            }
            let attic = ((from + to) / 2).with_y(wing.eaves() + 1);
            if matches!(wing.roof, Roof::Gabled(ridge) if ridge.dot(out) != 0) && is_outdoors(attic + out) {
                builder.set(attic, window);
            }
        }
    }

    fn open_door(&self, builder: &mut Builder, palette: &Palette) {
        let frame = palette.first(if self.is_chapel { "foundation" } else { "frame" });
        builder.fill([-1, 2, 0], [1, 2, 0], builder.lying(frame, IVec3::X));
        builder.fill([0, 0, 0], [0, 1, 0], AIR);
        builder.set([0, -1, 0], palette.first("floor"));
        builder.torch([1, 1, 0], IVec3::NEG_Z, palette.first("torch"));
        if self.body.storeys > 1 {
            builder.fill([-1, 2, -1], [1, 2, -1], builder.upside_down(palette.pick("roof_ridge", self.roof)));
        }
    }

    /// Returns where the chest is.
    fn furnish_home(&self, builder: &mut Builder, palette: &Palette, rng: &mut Rng) -> VoxelPos {
        let (low, high) = (self.body.low + IVec3::new(1, 0, 1), self.body.high - IVec3::new(1, 0, 1));
        let (stairs, lamp) = (palette.first("stairs"), palette.first("lamp"));
        if self.body.storeys > 1 {
            builder.fill([low.x + 1, STOREY - 1, high.z], [low.x + STOREY, STOREY - 1, high.z], AIR);
            for step in 0..STOREY {
                builder.set([low.x + 1 + step, step, high.z], builder.facing(stairs, IVec3::X));
            }
        }
        for y in (0..self.body.storeys).map(|storey| storey * STOREY) {
            builder.fill(
                [low.x, y, low.z],
                [low.x, y, low.z + 1],
                builder.upside_down(palette.first("shelf")),
            );
            builder.set([low.x, y + 1, low.z], lamp);
            builder.set([low.x, y, low.z + 2], builder.facing(stairs, IVec3::Z));
        }
        let hearth = IVec3::new(high.x, 0, (low.z + high.z) / 2 + 1);
        let beside_ridge = if self.body.roof == Roof::Gabled(IVec3::X) { 1 } else { 4 - self.body.rise() };
        let top = self.body.eaves() + self.body.rise() + beside_ridge;
        builder.fill(hearth, hearth.with_y(top), palette.pick("chimney", rng.u32(..)));
        builder.set(hearth.with_y(top + 1), palette.first("step"));
        builder.set(hearth, palette.first("torch"));
        let chest = IVec3::new(high.x, 0, low.z);
        builder.set(chest, builder.facing(palette.first("chest"), IVec3::NEG_X));
        builder.placed(chest)
    }

    fn furnish_chapel(&self, builder: &mut Builder, palette: &Palette) {
        let (front, back, lamp) = (self.body.low.z, self.body.high.z, palette.first("lamp"));
        builder.fill([-1, 0, front], [1, 2, front], AIR);
        for (z, side) in (front + 2..back - 3).step_by(2).flat_map(|z| [(z, -1), (z, 1)]) {
            builder.fill([side, 0, z], [2 * side, 0, z], palette.first("stairs"));
            builder.torch([4 * side, 2, z + 1], IVec3::X * -side, palette.first("torch"));
        }
        builder.fill([-1, 0, back - 2], [1, 0, back - 2], palette.first("masonry"));
        [-1, 1].into_iter().for_each(|x| builder.set([x, 1, back - 2], lamp));
        if let Some(tower) = self.porch {
            let belfry = tower.eaves() - 3;
            builder.fill([-1, belfry, 1], [1, belfry, 3], palette.first("floor"));
            builder.set([0, belfry + 1, 2], lamp);
        }
    }
}
