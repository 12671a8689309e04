//! Keeps on disk the tiles that took real columns to make. All of it can be made again, so errors are ignored.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use strata_horizon::{Cell, TileId};
use strata_store::hash_bytes;
use strata_voxel::{BlockId, BlockTable, VoxelBox};

/// Each takes up to 18 KiB.
const MOST_FILES: usize = 8192;
const WRITES_BETWEEN_TRIMS: usize = 512;
const EXTENSION: &str = "tile";

pub struct TileCache {
    folder: PathBuf,
    key: u32,
    writes: AtomicUsize,
}

impl TileCache {
    /// `settings_hash` covers all that was set on the generator.
    pub fn new(folder: PathBuf, settings_hash: u32, blocks: &BlockTable, bounds: VoxelBox) -> Self {
        let names: Vec<_> = (0..blocks.id_count()).map(|id| blocks.name_of(id as BlockId)).collect();
        let key = hash_bytes(
            format!("{} {settings_hash} {names:?} {bounds:?}", env!("CARGO_PKG_VERSION")).as_bytes(),
        );
        Self { folder, key, writes: AtomicUsize::new(0) }
    }

    fn path(&self, TileId { level, place }: TileId) -> PathBuf {
        self.folder.join(format!("{:08x}_{level}_{}_{}.{EXTENSION}", self.key, place.x, place.y))
    }

    /// A file is a checksum and an lz4 block.
    pub(super) fn read(&self, id: TileId) -> Option<Vec<Cell>> {
        let file = fs::read(self.path(id)).ok()?;
        let (_, packed) = file
            .split_first_chunk()
            .filter(|(sum, packed)| u32::from_le_bytes(**sum) == hash_bytes(packed))?;
        let mut cells = vec![Cell::default(); id.spots().len()];
        let length = lz4_flex::block::decompress_into(packed, bytemuck::cast_slice_mut(&mut cells)).ok()?;
        (length == size_of_val(&cells[..])).then_some(cells)
    }

    pub(super) fn write(&self, id: TileId, cells: &[Cell]) {
        if self.writes.fetch_add(1, Relaxed).is_multiple_of(WRITES_BETWEEN_TRIMS) {
            fs::create_dir_all(&self.folder).ok();
            self.trim();
        }
        let packed = lz4_flex::block::compress(bytemuck::cast_slice(cells));
        fs::write(self.path(id), [&hash_bytes(&packed).to_le_bytes(), &packed[..]].concat()).ok();
    }

    /// Deletes the oldest tiles, of whichever generator.
    fn trim(&self) {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let tiles =
            entries.filter(|entry| entry.path().extension().is_some_and(|extension| extension == EXTENSION));
        let mut tiles: Vec<_> =
            tiles.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()))).collect();
        tiles.sort_unstable();
        for (_, path) in &tiles[..tiles.len().saturating_sub(MOST_FILES - WRITES_BETWEEN_TRIMS)] {
            fs::remove_file(path).ok();
        }
    }
}
