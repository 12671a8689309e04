//! Turns a chunk's ids into sections of Strata's blocks.

use std::collections::BTreeSet;

use glam::IVec3;
use strata_store::{Names, names_of};
use strata_voxel::{AIR, BlockId, BlockTable, ROWS, Section, SectionPos, UNWRITTEN, VoxelBox, VoxelPos};

use crate::bytes::little_endian;
use crate::chunk::Channel;
use crate::error::MAX_LISTED_IDS;

/// Which block each id of Voxel Tools stands for. At first it knows only that 0 is air.
pub struct IdTable {
    /// By their id; `UNWRITTEN` where it is missing.
    blocks: Vec<BlockId>,
    pub(crate) names: Names,
}

/// What a save's type channel holds.
#[derive(Default)]
pub(crate) struct Census {
    pub has_types: bool,
    /// The lowest of them, and at most one more than an error lists.
    pub missing: BTreeSet<u64>,
}

impl Census {
    #[cold]
    fn miss(&mut self, id: u64) {
        self.missing.insert(id);
        if self.missing.len() > MAX_LISTED_IDS + 1 {
            self.missing.pop_last();
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.has_types |= other.has_types;
        other.missing.into_iter().for_each(|id| self.miss(id));
    }
}

impl IdTable {
    /// Each pair is an id of Voxel Tools and one of `blocks`.
    pub fn new(blocks: &BlockTable, pairs: impl IntoIterator<Item = (u16, BlockId)>) -> Self {
        let mut table = Self { blocks: vec![UNWRITTEN; 1 << 16], names: names_of(blocks) };
        for (theirs, ours) in std::iter::once((0, AIR)).chain(pairs) {
            assert!(usize::from(ours) < blocks.id_count(), "{ours} is no id of the library");
            table.blocks[usize::from(theirs)] = ours;
        }
        table
    }

    #[inline]
    fn block(&self, id: u64, census: &mut Census) -> BlockId {
        let block = u16::try_from(id).map_or(UNWRITTEN, |id| self.blocks[usize::from(id)]);
        if block == UNWRITTEN {
            census.miss(id);
        }
        block
    }

    /// Each section that the chunk touches. Voxels outside the chunk are `UNWRITTEN`.
    pub(crate) fn sections(
        &self,
        types: &Channel,
        corner: IVec3,
        edge: i32,
        census: &mut Census,
    ) -> Vec<(SectionPos, Section)> {
        census.has_types |= types.values.iter().any(|&byte| byte != 0);
        let area = VoxelBox::sized(VoxelPos(corner), IVec3::splat(edge));
        let only =
            types.is_uniform().then(|| self.block(little_endian(&types.values[..types.width]), census));
        let section_at = |pos: SectionPos| {
            let part = area.intersection(pos.area());
            if let Some(only) = only.filter(|_| edge >= 16) {
                return (pos, Section::uniform(only));
            }
            let mut rows = [[UNWRITTEN; 16]; ROWS];
            for z in part.min.z..part.max.z {
                for x in part.min.x..part.max.x {
                    let row = &mut rows[((x & 15) * 16 + (z & 15)) as usize];
                    let run = &mut row[(part.min.y & 15) as usize..][..edge.min(16) as usize];
                    let within = IVec3::new(x, part.min.y, z) - corner;
                    let start = (within.y + edge * (within.x + edge * within.z)) as usize * types.width;
                    match (only, types.width) {
                        (Some(only), _) => run.fill(only),
                        (_, 1) => self.translate::<1>(&types.values[start..], run, census),
                        (_, 2) => self.translate::<2>(&types.values[start..], run, census),
                        (_, 4) => self.translate::<4>(&types.values[start..], run, census),
                        _ => self.translate::<8>(&types.values[start..], run, census),
                    }
                }
            }
            let mut section = Section::from_rows(&rows);
            // Here, so that the one thread that writes need not compress.
            section.pack();
            (pos, section)
        };
        area.sections().map(section_at).collect()
    }

    fn translate<const WIDTH: usize>(&self, values: &[u8], run: &mut [BlockId], census: &mut Census) {
        for (block, value) in run.iter_mut().zip(values.as_chunks::<WIDTH>().0) {
            *block = self.block(little_endian(value), census);
        }
    }
}
