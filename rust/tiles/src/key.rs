use std::fmt;

/// The highest zoom that an address may have.
pub const MAX_ZOOM: u8 = 30;

/// The address of a Web Mercator tile. `y` counts from the north.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TileKey {
    pub z: u8,
    pub x: u32,
    pub y: u32,
}

impl TileKey {
    pub fn is_valid(self) -> bool {
        self.z <= MAX_ZOOM && (self.x | self.y) >> self.z == 0
    }

    /// The tile of zoom `z` that holds the middle of this one.
    pub fn at_zoom(self, z: u8) -> Self {
        let scale = |at: u32| (((u64::from(at) * 2 + 1) << z) >> (self.z + 1)) as u32;
        Self { z, x: scale(self.x), y: scale(self.y) }
    }

    pub(crate) fn children(self) -> [Self; 4] {
        [0, 1, 2, 3].map(|i| Self { z: self.z + 1, x: self.x * 2 + i % 2, y: self.y * 2 + i / 2 })
    }

    /// The row as TMS counts it.
    pub(crate) fn y_from_south(self) -> u32 {
        (1 << self.z) - 1 - self.y
    }
}

impl fmt::Display for TileKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}/{}", self.z, self.x, self.y)
    }
}
