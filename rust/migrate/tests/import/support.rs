//! Writes saves as Voxel Tools does, and reads back what a terrain would show.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use glam::IVec3;
use rusqlite::types::Value;
use rusqlite::{Connection, params};
use strata_migrate::*;
use strata_store::SaveFile;
use strata_voxel::*;
use tempfile::TempDir;

/// What the generator fills every column with.
pub const GENERATED: BlockId = 6;
/// Their ids. Each is imported as its index here.
pub const IDS: [u16; 6] = [0, 7, 1, 200, 255, 300];

/// A chunk's position and its bytes.
pub type Saved = (IVec3, Vec<u8>);

pub struct Format {
    pub version: u8,
    pub edge: i32,
    pub depth: u8,
    pub compression: u8,
}

pub const USUAL: Format = Format { version: 4, edge: 16, depth: 1, compression: 2 };

impl Format {
    /// One id makes a uniform channel.
    pub fn plain(&self, ids: &[u64], metadata: &[u8]) -> Vec<u8> {
        let mut bytes = vec![self.version];
        bytes.extend((self.edge as u16).to_le_bytes().repeat(3));
        bytes.push(self.depth << 4 | u8::from(ids.len() == 1));
        ids.iter().for_each(|id| bytes.extend(&id.to_le_bytes()[..1 << self.depth]));
        bytes.extend([0x11, 0xff, 0x7f]);
        bytes.extend([0x01, 0].repeat(6));
        if !metadata.is_empty() {
            bytes.extend((metadata.len() as u32).to_le_bytes());
            bytes.extend(metadata);
        }
        bytes.extend([0x0d, 0xf0, 0x0d, 0x90]);
        bytes
    }

    pub fn compress(&self, plain: &[u8]) -> Vec<u8> {
        use ruzstd::encoding::{CompressionLevel, compress_to_vec};
        let length = plain.len() as u32;
        match self.compression {
            0 => [&[0], plain].concat(),
            1 => [&[1], &length.to_be_bytes()[..], &lz4_flex::block::compress(plain)].concat(),
            2 => [&[2], &length.to_le_bytes()[..], &lz4_flex::block::compress(plain)].concat(),
            _ => {
                [&[3], &length.to_le_bytes()[..], &compress_to_vec(plain, CompressionLevel::Fastest)].concat()
            }
        }
    }

    pub fn chunk(&self, ids: &[u64], metadata: &[u8]) -> Vec<u8> {
        self.compress(&self.plain(ids, metadata))
    }

    pub fn patterned(&self, position: IVec3) -> Saved {
        let mut ids = Vec::new();
        for z in 0..self.edge {
            for x in 0..self.edge {
                let blocks = (0..self.edge).map(|y| pattern(position * self.edge + IVec3::new(x, y, z)));
                ids.extend(blocks.map(|block| u64::from(IDS[block as usize])));
            }
        }
        (position, self.chunk(&ids, &[]))
    }
}

/// No two axes can be swapped, and no chunk moved, without changing it.
pub fn pattern(voxel: IVec3) -> BlockId {
    (voxel.as_i64vec3().dot([3, 17, 29].into()).rem_euclid(101) % 5) as BlockId
}

/// The metadata of one voxel.
pub fn item(at: [u16; 3], kind: u8, value: &[u8]) -> Vec<u8> {
    [at.map(u16::to_le_bytes).as_flattened(), &[kind], value].concat()
}

pub fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn key(format: u8, IVec3 { x, y, z }: IVec3, lod: u8) -> Value {
    let packed = |fields: [i32; 3], bits: u32| {
        fields.iter().fold(u128::from(lod), |key, &field| key << bits | (field as u128 & ((1 << bits) - 1)))
    };
    match format {
        0 => Value::Integer(packed([x, y, z], 16) as i64),
        1 => Value::Integer(packed([x, y, z], 19) as i64),
        2 => Value::Text(format!("{x},{y},{z},{lod}")),
        _ => Value::Blob(packed([z, y, x], 25).to_le_bytes()[..10].into()),
    }
}

pub struct Case {
    folder: TempDir,
    blocks: BlockTable,
}

impl Case {
    pub fn new() -> Self {
        let names = ["a", "b", "c", "d", "e", "generated"];
        Self { folder: TempDir::new().unwrap(), blocks: BlockTable::new(names.map(BlockType::new)).unwrap() }
    }

    pub fn source(&self) -> PathBuf {
        self.folder.path().join("old")
    }

    pub fn destination(&self) -> PathBuf {
        self.folder.path().join("new.sqlite")
    }

    pub fn sqlite(format: u8, edge: i32, chunks: &[Saved]) -> Self {
        let (case, kind) = (Self::new(), ["INTEGER", "INTEGER", "TEXT", "BLOB"][format as usize]);
        let database = case.sql(&format!(
            "BEGIN; CREATE TABLE meta (version INTEGER, block_size_po2 INTEGER, coordinate_format INTEGER);
             CREATE TABLE blocks (loc {kind} PRIMARY KEY, vb BLOB, instances BLOB);
             CREATE TABLE channels (idx INTEGER PRIMARY KEY, depth INTEGER);
             INSERT INTO meta VALUES (1, {}, {format})",
            edge.ilog2()
        ));
        let insert = |key, voxels: Option<&[u8]>| {
            database.execute("INSERT INTO blocks VALUES (?, ?, x'00')", params![key, voxels]).unwrap();
        };
        chunks.iter().for_each(|(position, bytes)| insert(key(format, *position, 0), Some(bytes)));
        insert(key(format, IVec3::ZERO, 1), Some(b"a coarser level"));
        insert(key(format, IVec3::splat(-99), 0), None);
        database.execute_batch("COMMIT").unwrap();
        case
    }

    pub fn sql(&self, statements: &str) -> Connection {
        let database = Connection::open(self.source()).unwrap();
        database.execute_batch(&format!("PRAGMA synchronous = OFF; {statements}")).unwrap();
        database
    }

    pub fn regions(size: IVec3, edge: i32, has_palette: bool, chunks: &[Saved]) -> Self {
        const SECTOR: usize = 512;
        let (case, mut files) = (Self::new(), BTreeMap::new());
        for (position, bytes) in chunks {
            let (table, sectors) = files
                .entry(position.div_euclid(size).to_array())
                .or_insert_with(|| (vec![0; size.element_product() as usize], Vec::new()));
            let (IVec3 { x, y, z }, first) = (position.rem_euclid(size), sectors.len() / SECTOR);
            sectors.extend((bytes.len() as u32).to_le_bytes());
            sectors.extend(bytes);
            sectors.resize(sectors.len().next_multiple_of(SECTOR), 0);
            table[(y + size.y * (x + size.x * z)) as usize] =
                (first << 8 | (sectors.len() / SECTOR - first)) as u32;
        }
        fs::create_dir_all(case.source().join("regions/lod0")).unwrap();
        fs::write(case.source().join("meta.vxrm"), r#"{"version": 3}"#).unwrap();
        for (position, (table, sectors)) in files {
            let sizes = [edge.ilog2() as u8, size.x as u8, size.y as u8, size.z as u8];
            let palette = if has_palette { vec![255; 1025] } else { vec![0] };
            let parts: [&[u8]; _] =
                [b"VXR_\x03", &sizes, &[1; 8], &[0, 2], &palette, &words(&table), &sectors];
            fs::write(case.region(position), parts.concat()).unwrap();
        }
        case
    }

    pub fn region(&self, [x, y, z]: [i32; 3]) -> PathBuf {
        self.source().join(format!("regions/lod0/r.{x}.{y}.{z}.vxr"))
    }

    pub fn import(&self) -> Result<Summary, ImportError> {
        self.import_with(&Progress::default())
    }

    /// Checks that nothing changes on the disk, but for one new file after a success.
    pub fn import_with(&self, progress: &Progress) -> Result<Summary, ImportError> {
        let before = contents(self.folder.path());
        let table = IdTable::new(&self.blocks, IDS.into_iter().zip(0..).skip(1));
        let outcome = import(&self.source(), &self.destination(), &table, progress);
        let mut after = contents(self.folder.path());
        assert_eq!(progress.fraction() == 1.0, outcome.is_ok());
        assert!(outcome.is_err() || after.remove(&self.destination()).is_some());
        assert!(before == after, "{:?} became {:?}", before.keys(), after.keys());
        outcome
    }

    pub fn error(&self) -> String {
        self.import().unwrap_err().to_string()
    }

    /// The save over solid terrain, which has metadata at (1, 1, 1).
    pub fn column(&self, pos: ColumnPos) -> Column {
        let mut column = Column::new(-16..16);
        (-16..16).for_each(|y| column.section_mut(y).paint(Stroke::Whole, GENERATED));
        column.metadata.set(Spot::of(VoxelPos::new(1, 1, 1)), Some(b"generated"[..].into()));
        let mut saved = SaveFile::open(&self.destination(), Duration::ZERO).unwrap().read(pos).unwrap();
        assert!(!saved.is_damaged);
        saved.record.apply(&mut column, &self.blocks);
        column
    }
}

fn contents(path: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::from([(path.into(), fs::read(path).unwrap_or_default())]);
    path.read_dir().into_iter().flatten().for_each(|entry| found.extend(contents(&entry.unwrap().path())));
    found
}
