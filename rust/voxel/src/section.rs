//! 16 x 16 x 16 voxels.

use std::borrow::Cow;
use std::sync::OnceLock;

use triomphe::Arc;
use wide::u16x16;

use crate::palette::Palette;
use crate::{AIR, BlockId, Cell, Face, Mask, ROWS, Stroke};

/// Clones share their voxels until one is written to.
#[derive(Clone, Debug)]
pub struct Section(Storage);

#[derive(Clone, Debug)]
enum Storage {
    Uniform(BlockId),
    Palette(Arc<Palette>),
    Packed(Arc<Packed>),
}

#[derive(Debug)]
struct Packed {
    ids: Vec<BlockId>,
    plane_count: usize,
    lz4: Box<[u8]>,
    /// Filled by the first read of a single voxel, since more of those will follow.
    unpacked: OnceLock<Palette>,
}

impl Packed {
    fn unpack(&self) -> Palette {
        let mut planes = vec![Mask::EMPTY; self.plane_count];
        lz4_flex::block::decompress_into(&self.lz4, bytemuck::cast_slice_mut(&mut planes))
            .expect("these bytes were compressed from planes of this size");
        Palette { ids: self.ids.clone(), planes }
    }
}

impl Section {
    pub const AIR: &'static Self = &Self::uniform(AIR);

    pub const fn uniform(id: BlockId) -> Self {
        Self(Storage::Uniform(id))
    }

    /// A section from plain ids, given as vertical rows in the order of a [`Mask`].
    pub fn from_rows(rows: &[[BlockId; 16]; ROWS]) -> Self {
        let voxels_of = |id: BlockId| {
            Mask::from_rows(|row| {
                u16x16::from_array(rows[row]).simd_eq(u16x16::splat(id)).to_bitmask() as u16
            })
        };
        let first = rows[0][0];
        if rows.as_flattened().iter().fold(0, |differs, id| differs | id ^ first) == 0 {
            return Self::uniform(first);
        }
        let mut palette = Palette::filled(first);
        (!voxels_of(first)).for_each_used_row(|left, row| {
            while left.0[row] != 0 {
                let id = rows[row][left.0[row].trailing_zeros() as usize];
                let voxels = voxels_of(id);
                palette.push_over_first(id, &voxels);
                *left = *left & !voxels;
            }
        });
        Self(Storage::Palette(Arc::new(palette)))
    }

    /// Every id in the section. After writes, and until [`Self::tidy`], some may be unused.
    #[inline]
    pub fn ids(&self) -> &[BlockId] {
        match &self.0 {
            Storage::Uniform(id) => std::slice::from_ref(id),
            Storage::Palette(palette) => &palette.ids,
            Storage::Packed(packed) => &packed.ids,
        }
    }

    #[inline]
    pub fn is_only(&self, id: BlockId) -> bool {
        matches!(self.0, Storage::Uniform(only) if only == id)
    }

    #[inline(always)]
    pub fn get(&self, cell: Cell) -> BlockId {
        match &self.0 {
            Storage::Uniform(id) => *id,
            Storage::Palette(palette) => palette.get(cell),
            Storage::Packed(packed) => packed.unpacked.get_or_init(|| packed.unpack()).get(cell),
        }
    }

    /// A vertical row, lowest first.
    #[inline(always)]
    pub fn row(&self, row: u8) -> [BlockId; 16] {
        match &self.0 {
            Storage::Uniform(id) => [*id; 16],
            Storage::Palette(palette) => palette.row(row),
            Storage::Packed(packed) => packed.unpacked.get_or_init(|| packed.unpack()).row(row),
        }
    }

    #[inline]
    fn palette(&self) -> Cow<'_, Palette> {
        match &self.0 {
            Storage::Uniform(id) => Cow::Owned(Palette::filled(*id)),
            Storage::Palette(palette) => Cow::Borrowed(palette),
            Storage::Packed(packed) => {
                packed.unpacked.get().map_or_else(|| Cow::Owned(packed.unpack()), Cow::Borrowed)
            }
        }
    }

    /// The voxels whose id passes `test`.
    #[inline(always)]
    pub fn mask_where(&self, test: impl Fn(BlockId) -> bool) -> Mask {
        Mask::from_slices(self.slices_where(0, test))
    }

    /// `N` slices of [`Self::mask_where`], from `first` on.
    #[inline(always)]
    pub fn slices_where<const N: usize>(
        &self,
        first: usize,
        test: impl Fn(BlockId) -> bool,
    ) -> [[u16; 16]; N] {
        let ids = self.ids();
        let passing = ids.iter().filter(|&&id| test(id)).count();
        // Gather whichever side has fewer entries.
        let inverted = 2 * passing > ids.len();
        let mut slices = [[if inverted { u16::MAX } else { 0 }; 16]; N];
        if passing != 0 && passing != ids.len() {
            let palette = self.palette();
            for (index, &id) in ids.iter().enumerate() {
                if test(id) != inverted {
                    let entry = palette.entry_slices::<N>(index, first);
                    slices
                        .as_flattened_mut()
                        .iter_mut()
                        .zip(entry.as_flattened())
                        .for_each(|(row, bits)| *row ^= bits);
                }
            }
        }
        slices
    }

    /// The voxels that hold the same id as their neighbour past `face`. Those at the border say nothing.
    #[inline(always)]
    pub fn same_as_neighbour(&self, face: Face) -> Mask {
        let mut same = Mask::FULL;
        if self.ids().len() > 1 {
            for plane in &self.palette().planes {
                same = same & !(*plane ^ plane.looking(face, plane));
            }
        }
        same
    }

    /// The voxels for which `key` gives something else here than in `other`.
    pub fn differences<K: PartialEq>(&self, other: &Self, key: impl Fn(BlockId) -> K) -> Mask {
        let (other, mut differing) = (other.unpacked(), Mask::EMPTY);
        self.for_each_id(|id, voxels| {
            let own = key(id);
            differing = differing | (*voxels & other.mask_where(|theirs| key(theirs) != own));
        });
        differing
    }

    /// Calls `visit` with each id in use and its voxels.
    pub fn for_each_id(&self, mut visit: impl FnMut(BlockId, &Mask)) {
        self.palette().used_entries().for_each(|(id, voxels)| visit(id, &voxels));
    }

    #[inline(always)]
    pub fn paint(&mut self, stroke: Stroke, id: BlockId) {
        match (&mut self.0, stroke) {
            (_, Stroke::Whole) => *self = Self::uniform(id),
            (Storage::Palette(palette), _) => match Arc::get_mut(palette) {
                Some(palette) => palette.paint(stroke, id),
                None => self.paint_a_copy(stroke, id),
            },
            (Storage::Uniform(only), _) if *only == id => {}
            _ => self.paint_a_copy(stroke, id),
        }
    }

    #[inline(never)]
    fn paint_a_copy(&mut self, stroke: Stroke, id: BlockId) {
        let mut palette = self.palette().into_owned();
        palette.paint(stroke, id);
        self.0 = Storage::Palette(Arc::new(palette));
    }

    /// Drops unused ids, and becomes uniform if one is left.
    pub fn tidy(&mut self) {
        if let Storage::Palette(palette) = &self.0
            && let Some(tidy) = palette.tidied(1)
        {
            self.0 = match tidy.ids[..] {
                [only] => Storage::Uniform(only),
                _ => Storage::Palette(Arc::new(tidy)),
            };
        }
    }

    /// Compresses the voxels where that saves memory. Reads and writes work as before.
    pub fn pack(&mut self) {
        let Storage::Palette(palette) = &self.0 else { return };
        let plain: &[u8] = bytemuck::cast_slice(&palette.planes);
        let lz4 = lz4_flex::block::compress(plain);
        if lz4.len() + size_of::<Packed>() < plain.len() {
            let (ids, plane_count) = (palette.ids.clone(), palette.planes.len());
            let packed = Packed { ids, plane_count, lz4: lz4.into(), unpacked: OnceLock::new() };
            self.0 = Storage::Packed(Arc::new(packed));
        }
    }

    /// The bit planes that index [`Self::ids`], as one lz4 block. Empty for a single id.
    pub fn compressed_planes(&self) -> Cow<'_, [u8]> {
        match &self.0 {
            Storage::Packed(packed) => Cow::Borrowed(&packed.lz4),
            Storage::Palette(palette) if palette.ids.len() > 1 => {
                lz4_flex::block::compress(bytemuck::cast_slice(&palette.planes)).into()
            }
            _ => Cow::Borrowed(&[]),
        }
    }

    /// The reverse of [`Self::compressed_planes`], for distinct `ids`. `None` if the two do not fit.
    pub fn from_compressed_planes(ids: Vec<BlockId>, lz4: &[u8]) -> Option<Self> {
        if ids.len() < 2 {
            return ids.first().map(|&id| Self::uniform(id));
        }
        let capacity = ids.len().next_power_of_two();
        let mut palette = Palette { ids, planes: vec![Mask::EMPTY; capacity.ilog2() as usize] };
        let bytes = bytemuck::cast_slice_mut(&mut palette.planes);
        let is_whole = lz4_flex::block::decompress_into(lz4, bytes).ok()? == bytes.len();
        let is_unused = |index| Mask::from_slices(palette.entry_slices(index, 0)).is_empty();
        (is_whole && (palette.ids.len()..capacity).all(is_unused))
            .then(|| Self(Storage::Palette(Arc::new(palette))))
    }

    /// The same voxels under other ids: one for each of [`Self::ids`], all distinct.
    pub fn with_ids(&self, ids: Vec<BlockId>) -> Self {
        match ids[..] {
            _ if ids == self.ids() => self.clone(),
            [only] => Self::uniform(only),
            _ => Self(Storage::Palette(Arc::new(Palette { ids, ..self.palette().into_owned() }))),
        }
    }

    pub fn is_packed(&self) -> bool {
        matches!(self.0, Storage::Packed(_))
    }

    /// The same voxels, ready for repeated use.
    pub fn unpacked(&self) -> Self {
        if self.is_packed() {
            Self(Storage::Palette(Arc::new(self.palette().into_owned())))
        } else {
            self.clone()
        }
    }

    /// Memory in use, whether or not it is shared with a clone.
    pub fn bytes(&self) -> usize {
        let of = |palette: &Palette| size_of::<Palette>() + size_of_val(&palette.planes[..]);
        let heap = match &self.0 {
            Storage::Uniform(_) => return size_of::<Self>(),
            Storage::Palette(palette) => of(palette),
            Storage::Packed(packed) => {
                size_of::<Packed>() + packed.lz4.len() + packed.unpacked.get().map_or(0, of)
            }
        };
        size_of::<Self>() + heap + size_of_val(self.ids())
    }
}

impl PartialEq for Section {
    /// Compares the voxels, however they are stored.
    fn eq(&self, other: &Self) -> bool {
        let mut equal = true;
        self.for_each_id(|id, voxels| equal &= other.mask_where(|theirs| theirs == id) == *voxels);
        equal
    }
}
