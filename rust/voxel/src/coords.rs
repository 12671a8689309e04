//! One type for each coordinate space.

use glam::IVec3;

/// Voxels along each side of a section.
pub const EDGE: i32 = 16;

/// No voxel lies further from zero than this on any axis, which leaves `i32` room for every margin.
pub const WORLD_LIMIT: i32 = 1 << 30;

/// Rounds down and saturates. `f64::floor` is a library call on the oldest x86-64.
#[inline(always)]
pub fn floor(value: f64) -> i32 {
    let whole = value as i32;
    whole.saturating_sub(i32::from(f64::from(whole) > value))
}

/// The absolute position of a voxel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct VoxelPos(pub IVec3);

impl VoxelPos {
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self(IVec3::new(x, y, z))
    }

    #[inline]
    pub fn section(self) -> SectionPos {
        SectionPos(self.0 >> 4)
    }

    #[inline]
    pub fn column(self) -> ColumnPos {
        self.section().column()
    }
}

/// The position of a section, in units of 16 voxels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SectionPos(pub IVec3);

impl SectionPos {
    #[inline]
    pub fn column(self) -> ColumnPos {
        ColumnPos::new(self.0.x, self.0.z)
    }

    #[inline]
    pub fn corner(self) -> VoxelPos {
        VoxelPos(self.0 << 4)
    }

    #[inline]
    pub fn area(self) -> VoxelBox {
        VoxelBox::sized(self.corner(), IVec3::splat(EDGE))
    }

    #[inline]
    pub fn beyond(self, face: Face) -> Self {
        Self(self.0 + face.normal())
    }
}

/// The position of a column, in units of 16 voxels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ColumnPos {
    pub x: i32,
    pub z: i32,
}

impl ColumnPos {
    pub const fn new(x: i32, z: i32) -> Self {
        Self { x, z }
    }

    #[inline]
    pub fn offset(self, x: i32, z: i32) -> Self {
        Self::new(self.x + x, self.z + z)
    }

    #[inline]
    pub fn section(self, y: i32) -> SectionPos {
        SectionPos(IVec3::new(self.x, y, self.z))
    }

    /// The square of columns within `reach`, this one included, in ascending order.
    pub fn around(self, reach: i32) -> impl Iterator<Item = Self> {
        (-reach..=reach).flat_map(move |x| (-reach..=reach).map(move |z| self.offset(x, z)))
    }

    /// Where `other` comes in [`Self::around`], if it does.
    #[inline]
    pub fn index_around(self, reach: i32, other: Self) -> Option<usize> {
        let (x, z, side) = (other.x - self.x + reach, other.z - self.z + reach, 2 * reach + 1);
        ((0..side).contains(&x) && (0..side).contains(&z)).then(|| (x * side + z) as usize)
    }
}

/// A box of voxels, `min` included and `max` excluded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct VoxelBox {
    pub min: IVec3,
    pub max: IVec3,
}

impl VoxelBox {
    pub const WORLD: Self = Self { min: IVec3::splat(-WORLD_LIMIT), max: IVec3::splat(WORLD_LIMIT) };

    #[inline]
    pub fn sized(corner: VoxelPos, size: IVec3) -> Self {
        Self { min: corner.0, max: corner.0.saturating_add(size) }
    }

    /// The box that includes both corners, given in any order.
    #[inline]
    pub fn spanning(a: VoxelPos, b: VoxelPos) -> Self {
        Self { min: a.0.min(b.0), max: a.0.max(b.0).saturating_add(IVec3::ONE) }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.min.cmpge(self.max).any()
    }

    #[inline]
    pub fn contains(self, pos: VoxelPos) -> bool {
        pos.0.cmpge(self.min).all() && pos.0.cmplt(self.max).all()
    }

    #[inline]
    pub fn touches_column(self, column: ColumnPos) -> bool {
        let (low, high) = self.section_range();
        (low.x..high.x).contains(&column.x) && (low.z..high.z).contains(&column.z)
    }

    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn moved(self, offset: IVec3) -> Self {
        Self { min: self.min.saturating_add(offset), max: self.max.saturating_add(offset) }
    }

    #[inline]
    pub fn grown(self, margin: i32) -> Self {
        let margin = IVec3::splat(margin);
        Self { min: self.min.saturating_sub(margin), max: self.max.saturating_add(margin) }
    }

    /// The first section touched and the one past the last; equal for an empty box.
    #[inline]
    fn section_range(self) -> (IVec3, IVec3) {
        if self.is_empty() { (IVec3::ZERO, IVec3::ZERO) } else { (self.min >> 4, ((self.max - 1) >> 4) + 1) }
    }

    #[inline]
    pub fn column_count(self) -> u64 {
        let (low, high) = self.section_range();
        (high.x - low.x) as u64 * (high.z - low.z) as u64
    }

    #[inline]
    pub fn section_count(self) -> u64 {
        self.column_count().saturating_mul(self.section_heights().len() as u64)
    }

    #[inline]
    pub fn section_heights(self) -> std::ops::Range<i32> {
        let (low, high) = self.section_range();
        low.y..high.y
    }

    #[inline]
    pub fn columns(self) -> impl Iterator<Item = ColumnPos> {
        let (low, high) = self.section_range();
        (low.x..high.x).flat_map(move |x| (low.z..high.z).map(move |z| ColumnPos::new(x, z)))
    }

    #[inline]
    pub fn sections(self) -> impl Iterator<Item = SectionPos> {
        self.columns().flat_map(move |column| self.section_heights().map(move |y| column.section(y)))
    }

    pub fn voxels(self) -> impl Iterator<Item = VoxelPos> {
        let Self { min, max } = self;
        (min.z..max.z).flat_map(move |z| {
            (min.x..max.x).flat_map(move |x| (min.y..max.y).map(move |y| VoxelPos::new(x, y, z)))
        })
    }
}

/// A side of a cube. The numbers are part of the quad format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Face {
    West = 0,
    East = 1,
    Down = 2,
    Up = 3,
    North = 4,
    South = 5,
}

impl Face {
    pub const ALL: [Self; 6] = [Self::West, Self::East, Self::Down, Self::Up, Self::North, Self::South];
    pub const SIDES: [Self; 4] = [Self::West, Self::East, Self::North, Self::South];

    #[inline]
    pub const fn axis(self) -> usize {
        self as usize / 2
    }

    #[inline]
    pub const fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// Right and up in a texture that is seen from outside.
    pub fn texture_axes(self) -> [IVec3; 2] {
        let normal = self.normal();
        let up = if self.axis() == 1 { IVec3::NEG_Z * normal.y } else { IVec3::Y };
        [up.cross(normal), up]
    }

    #[inline]
    pub const fn normal(self) -> IVec3 {
        [IVec3::NEG_X, IVec3::X, IVec3::NEG_Y, IVec3::Y, IVec3::NEG_Z, IVec3::Z][self as usize]
    }
}
