//! How the states `facing`, `axis` and `half` turn a block.

use glam::{IVec3, Vec3};

use crate::Face;

/// Counter-clockwise from above, as a positive turn about y is.
const HORIZONTAL: [&str; 4] = ["north", "west", "south", "east"];

/// A block is described facing north, upright and in the bottom half.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Orientation {
    /// Where the x, y and z axes end up.
    axes: [IVec3; 3],
    /// Mirrored in y before it is turned.
    pub is_upside_down: bool,
}

impl Orientation {
    pub const UPRIGHT: Self = Self { axes: IVec3::AXES, is_upside_down: false };

    /// States with other names or values turn nothing.
    pub fn of<'a>(states: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let [x, y, z] = IVec3::AXES;
        states.fold(Self::UPRIGHT, |so_far, state| {
            let axes = match state {
                ("half", "top") => return Self { is_upside_down: true, ..so_far },
                ("facing", "west") => [-z, y, x],
                ("facing", "south") => [-x, y, -z],
                ("facing", "east") => [z, y, -x],
                ("facing", "up") | ("axis", "z") => [x, z, -y],
                ("facing", "down") => [x, -z, y],
                ("axis", "x") => [-y, x, z],
                _ => return so_far,
            };
            let next = Self { axes, ..so_far };
            Self { axes: so_far.axes.map(|axis| next.turn(axis.as_vec3()).as_ivec3()), ..so_far }
        })
    }

    /// The value that a state has after quarter turns about y.
    pub(super) fn turned_value<'a>(state: &str, value: &'a str, turns: i32) -> &'a str {
        let cycle: &[&str] = match state {
            "facing" => &HORIZONTAL,
            "axis" => &["x", "z"],
            _ => &[],
        };
        let place = cycle.iter().position(|&known| known == value);
        place.map_or(value, |place| cycle[(place + turns.rem_euclid(4) as usize) % cycle.len()])
    }

    pub fn turn(&self, direction: Vec3) -> Vec3 {
        (0..3).map(|axis| self.axes[axis].as_vec3() * direction[axis]).sum()
    }

    /// About the middle of the voxel.
    pub fn turn_point(&self, point: Vec3) -> Vec3 {
        self.turn(point - 0.5) + 0.5
    }

    /// Which face of the unturned cube shows on `face`, and by how many quarters its texture is turned clockwise.
    pub fn source_of(&self, face: Face) -> (Face, u8) {
        let lands_there = |source: &Face| self.turn(source.normal().as_vec3()).as_ivec3() == face.normal();
        let source = Face::ALL.into_iter().find(lands_there).unwrap_or(face);
        let turned_up = self.turn(source.texture_axes()[1].as_vec3()).as_ivec3();
        let [right, up] = face.texture_axes();
        (source, [up, right, -up, -right].iter().position(|&way| way == turned_up).unwrap_or(0) as u8)
    }
}
