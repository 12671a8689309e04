//! A set of columns that lie close together.

use rustc_hash::FxHashMap;

use crate::ColumnPos;

/// One bit for each column, in squares of 8 x 8. Save files hold the squares as they are.
#[derive(Clone, Debug, Default)]
pub struct ColumnSet(FxHashMap<ColumnPos, u64>);

impl ColumnSet {
    /// Columns along each side of a square.
    pub const SIDE: i32 = 8;

    /// The column's square, counted in squares, and its bit there: number `8 * x + z`.
    #[inline]
    pub fn square_and_bit(pos: ColumnPos) -> (ColumnPos, u64) {
        (ColumnPos::new(pos.x >> 3, pos.z >> 3), 1 << ((pos.x & 7) * Self::SIDE + (pos.z & 7)))
    }

    #[inline]
    pub fn contains(&self, pos: ColumnPos) -> bool {
        let (square, bit) = Self::square_and_bit(pos);
        self.0.get(&square).is_some_and(|bits| bits & bit != 0)
    }

    pub fn insert(&mut self, pos: ColumnPos) {
        let (square, bit) = Self::square_and_bit(pos);
        *self.0.entry(square).or_default() |= bit;
    }

    pub fn remove(&mut self, pos: ColumnPos) {
        let (square, bit) = Self::square_and_bit(pos);
        let bits = self.0.remove(&square).unwrap_or(0) & !bit;
        self.0.extend((bits != 0).then_some((square, bits)));
    }

    pub fn add_all(&mut self, other: &Self) {
        other.squares().for_each(|(square, bits)| *self.0.entry(square).or_default() |= bits);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those that are not empty, with their bits.
    pub fn squares(&self) -> impl Iterator<Item = (ColumnPos, u64)> {
        self.0.iter().map(|(&square, &bits)| (square, bits))
    }
}
