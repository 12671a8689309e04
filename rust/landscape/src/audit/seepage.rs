//! Finds standing water that touches air at its side or underside.

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use strata_voxel::{BlockId, BlockTable, Column, ColumnPos, Face, Mask, SharedColumn};
use strata_worldgen::spots_of;

pub struct Seepage {
    /// By id. Water is standing when its states have their defaults.
    is_standing: Vec<bool>,
    is_open: Vec<bool>,
    audited: FxHashSet<ColumnPos>,
    /// Columns that wait for neighbours, with how many.
    waiting: Mutex<FxHashMap<ColumnPos, (SharedColumn, usize)>>,
    leaks: Mutex<Vec<[i32; 2]>>,
}

impl Seepage {
    pub fn new(blocks: &BlockTable, columns: &[ColumnPos]) -> Self {
        let ids = || (0..blocks.id_count()).map(|id| id as BlockId);
        let is_standing = |id| blocks.type_of(id).is_water && blocks.states(id).all(|(_, value)| value == 0);
        Self {
            is_standing: ids().map(is_standing).collect(),
            is_open: ids().map(|id| !blocks.is_opaque(id) && !blocks.type_of(id).is_water).collect(),
            audited: columns.iter().copied().collect(),
            waiting: Mutex::default(),
            leaks: Mutex::default(),
        }
    }

    pub fn check(&self, pos: ColumnPos, column: SharedColumn) {
        let (mut waiting, mut arrived, mut missing) = (self.waiting.lock(), Vec::new(), 0);
        for face in Face::SIDES {
            let next = pos.section(0).beyond(face).column();
            match waiting.remove(&next) {
                Some((other, left)) => {
                    waiting.extend((left > 1).then(|| (next, (other.clone(), left - 1))));
                    arrived.push((face, next, other));
                }
                None => missing += usize::from(self.audited.contains(&next)),
            }
        }
        waiting.extend((missing > 0).then(|| (pos, (column.clone(), missing))));
        drop(waiting);

        self.look(pos, &column, |y| {
            let open = self.open(&column, y);
            let below = open.looking(Face::Down, &self.open(&column, y - 1));
            Face::SIDES.into_iter().fold(below, |seen, face| seen | open.looking(face, &Mask::EMPTY))
        });
        for (face, next, other) in arrived {
            self.look(pos, &column, |y| Mask::EMPTY.looking(face, &self.open(&other, y)));
            self.look(next, &other, |y| Mask::EMPTY.looking(face.opposite(), &self.open(&column, y)));
        }
    }

    fn open(&self, column: &Column, y: i32) -> Mask {
        column.section(y).mask_where(|id| self.is_open[id as usize])
    }

    /// `exposed` gives the voxels of a section that have something open next to them.
    fn look(&self, pos: ColumnPos, column: &Column, exposed: impl Fn(i32) -> Mask) {
        let is_standing = |id: BlockId| self.is_standing[id as usize];
        for y in column.heights().filter(|&y| column.section(y).ids().iter().copied().any(is_standing)) {
            let mut leaking = column.section(y).mask_where(is_standing) & exposed(y);
            leaking.for_each_used_row(|_, row| self.leaks.lock().push(spots_of(pos)[row]));
        }
    }

    pub fn into_leaks(self) -> Vec<[i32; 2]> {
        let mut leaks = self.leaks.into_inner();
        leaks.sort_unstable();
        leaks
    }
}
