//! The walled boxes that a house is made of, and their roofs.

use glam::IVec3;
use strata_voxel::{AIR, BlockId};

use crate::building::Builder;

pub const STOREY: i32 = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Roof {
    /// With its ridge along this axis.
    Gabled(IVec3),
    Spire,
}

/// Its walls stand on `low`, on `high` and between, where y is 0. It is an odd number of voxels across its ridge.
#[derive(Clone, Copy)]
pub struct Wing {
    pub low: IVec3,
    pub high: IVec3,
    pub storeys: i32,
    pub roof: Roof,
}

pub struct Roofing {
    pub block: BlockId,
    pub stairs: BlockId,
    pub ridge: BlockId,
    /// Stairs that line the gables' edges.
    pub verge: BlockId,
    pub gable: BlockId,
}

impl Wing {
    /// The y of the top of the walls, and of the roof's lowest course.
    pub fn eaves(&self) -> i32 {
        self.storeys * STOREY - 1
    }

    /// Clockwise from above, from the front left.
    pub fn corners(&self) -> [IVec3; 4] {
        [self.low, self.low.with_x(self.high.x), self.high, self.high.with_x(self.low.x)]
    }

    pub fn holds(&self, at: IVec3) -> bool {
        at.cmpge(self.low).all() && at.cmple(self.high.with_y(self.eaves() + self.rise())).all()
    }

    /// The courses from the eaves to the ridge.
    pub fn rise(&self) -> i32 {
        (self.high - self.low).dot(self.across()) / 2 + 1
    }

    fn across(&self) -> IVec3 {
        if self.roof == Roof::Gabled(IVec3::X) { IVec3::Z } else { IVec3::X }
    }

    /// The corners of a course of the roof, which overhangs by one.
    fn course(&self, index: i32, along: IVec3) -> [IVec3; 2] {
        let (inwards, y) = (self.across() * (index - 1) - along, self.eaves() + index);
        [(self.low + inwards).with_y(y), (self.high - inwards).with_y(y)]
    }

    pub fn build_roof(&self, builder: &mut Builder, roofing: &Roofing) {
        let Roof::Gabled(along) = self.roof else { return self.build_spire(builder, roofing) };
        let (across, rise) = (self.across(), self.rise());
        for index in 0..rise {
            let [low, high] = self.course(index, along);
            let length = along * (high - low).dot(along);
            if index > 0 {
                builder.fill(low + along + across, high - along - across, roofing.gable);
            }
            for (start, uphill) in [(low, across), (high - length, -across)] {
                builder.fill(start, start + length, builder.facing(roofing.stairs, uphill));
                let verge = builder.facing(builder.upside_down(roofing.verge), -uphill);
                [start, start + length].into_iter().for_each(|end| builder.set(end + uphill, verge));
            }
        }
        let [low, high] = self.course(rise, along);
        builder.fill(low - IVec3::Y + along, high - IVec3::Y - along, roofing.gable);
        builder.fill(low, high, roofing.ridge);
        [low, high].into_iter().for_each(|end| builder.set(end - IVec3::Y, roofing.block));
    }

    /// Where its roof runs into the front of an equally high one, stairs that face one way would leave holes.
    pub fn close_valleys(&self, behind: &Self, builder: &mut Builder, block: BlockId) {
        for index in 0..self.rise() {
            for end in self.course(index, IVec3::ZERO) {
                builder.set(end.with_z(behind.low.z - 1 + index), block);
            }
        }
        let [ridge, _] = self.course(self.rise(), IVec3::ZERO);
        builder.set(ridge.with_z(behind.low.z - 1 + self.rise()), block);
    }

    fn build_spire(&self, builder: &mut Builder, roofing: &Roofing) {
        let (flat, mut y) = (IVec3::new(1, 0, 1), self.eaves() + 1);
        for index in 0..self.rise() {
            let (low, high) =
                ((self.low + flat * (index - 1)).with_y(y), (self.high - flat * (index - 1)).with_y(y));
            let corners = [low, low.with_x(high.x), high, high.with_x(low.x), low];
            for (side, uphill) in [IVec3::Z, IVec3::NEG_X, IVec3::NEG_Z, IVec3::X].into_iter().enumerate() {
                builder.fill(corners[side], corners[side + 1], builder.facing(roofing.stairs, uphill));
            }
            builder.fill(low + flat, (high - flat).with_y(y + index), roofing.block);
            y += index + 1;
        }
        builder.set(((self.low + self.high) / 2).with_y(y), roofing.ridge);
    }

    /// Also takes away what other wings have built inside of it.
    pub fn hollow(&self, builder: &mut Builder) {
        let inwards = IVec3::new(1, 0, 1);
        builder.fill(self.low + inwards, (self.high - inwards).with_y(self.eaves()), AIR);
        if let Roof::Gabled(along) = self.roof {
            for index in 1..self.rise() - 1 {
                let [low, high] = self.course(index, -along);
                builder.fill(low + self.across(), high - self.across(), AIR);
            }
        }
    }
}
