//! Reads chunks in batches, converts each batch on all cores, and writes it. So memory stays bounded.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use rayon::prelude::*;
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};
use rustc_hash::FxHashMap;
use strata_store::{Batch, Record};
use strata_voxel::{ColumnPos, Layer, Section, SectionPos, Spot, Stroke, UNWRITTEN, VoxelPos};

use crate::bytes::Flaw;
use crate::chunk::Chunk;
use crate::container::Container;
use crate::destination::Destination;
use crate::metadata::ChunkMetadata;
use crate::source::{self, Entry, Source};
use crate::translation::Census;
use crate::{IdTable, ImportError};

const BATCH_CHUNKS: usize = 4096;
const BATCH_BYTES: usize = 64 << 20;
/// A column is one row of the save, and is loaded whole.
const MAX_COLUMN_METADATA_BYTES: usize = 64 << 20;
/// What a value costs beside its own bytes.
const METADATA_OVERHEAD: usize = 64;

/// Lets other threads watch an import and stop it.
#[derive(Debug, Default)]
pub struct Progress {
    fraction: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// From 0, to 1 once the save is in place.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.fraction.load(Relaxed))
    }

    /// For good: a later import that is given this stops too.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    fn set(&self, fraction: f32) {
        self.fraction.store(fraction.to_bits(), Relaxed);
    }

    fn check(&self) -> Result<(), ImportError> {
        if self.is_cancelled.load(Relaxed) { Err(ImportError::Cancelled) } else { Ok(()) }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub chunks: usize,
    pub metadata_values: usize,
    /// Chunks with metadata that could not be carried.
    pub chunks_with_lost_metadata: usize,
    /// Chunks with a shape in another channel than that of types.
    pub chunks_with_lost_channels: usize,
}

/// Makes a new save at `destination`, or after an error none. `source` is a SQLite file or a folder of regions,
/// and is only read.
pub fn import(
    source: &Path,
    destination: &Path,
    table: &IdTable,
    progress: &Progress,
) -> Result<Summary, ImportError> {
    progress.set(0.0);
    // Scoped, so that no thread outlives the call.
    let outcome = ThreadPoolBuilder::new().build_scoped(ThreadBuilder::run, |pool| {
        let (mut source, index) = source::open(source)?;
        let mut destination = Destination::create(destination)?;
        let mut import = Import { table, edge: index.edge, tally: Tally::default() };
        let mut left = &index.entries[..];
        while !left.is_empty() {
            progress.check()?;
            let batch = import.convert(read_batch(source.as_mut(), &mut left)?, pool)?;
            // After a missing id the rest is still read, so that one error lists them all.
            if import.tally.census.missing.is_empty() {
                destination.file.write(&batch)?;
            }
            progress.set(0.99 * (1.0 - left.len() as f32 / index.entries.len() as f32));
        }
        let summary = import.tally.verdict()?;
        progress.check()?;
        destination.finish()?;
        progress.set(1.0);
        Ok(summary)
    });
    outcome.expect("the system should start a few threads")
}

type Stored<'a> = Vec<(&'a Entry, Container)>;

fn read_batch<'a>(source: &mut dyn Source, left: &mut &'a [Entry]) -> Result<Stored<'a>, ImportError> {
    let (mut stored, mut bytes) = (Vec::new(), 0);
    while stored.len() < BATCH_CHUNKS
        && bytes < BATCH_BYTES
        && let Some(entry) = left.split_off_first()
    {
        let container = Container::new(source.read(entry)?).map_err(|flaw| entry.error(flaw))?;
        bytes += container.bytes();
        stored.push((entry, container));
    }
    Ok(stored)
}

struct Import<'a> {
    table: &'a IdTable,
    edge: i32,
    tally: Tally,
}

struct Converted {
    sections: Vec<(SectionPos, Section)>,
    metadata: ChunkMetadata,
    has_other_channels: bool,
    census: Census,
}

impl Import<'_> {
    fn convert(&mut self, stored: Stored, pool: &ThreadPool) -> Result<Batch, ImportError> {
        let chunks: Vec<_> = pool
            .install(|| stored.par_iter().map(|(entry, packed)| self.convert_one(entry, packed)).collect());
        let mut layers = FxHashMap::default();
        for ((entry, _), chunk) in stored.iter().zip(chunks) {
            chunk
                .and_then(|chunk| self.tally.add(entry, chunk, &mut layers))
                .map_err(|flaw| entry.error(flaw))?;
        }
        let record_of = |(pos, layer)| (pos, Record::overwriting(layer, self.table.names.clone()).into());
        Ok(Batch { columns: layers.into_iter().map(record_of).collect(), ..Batch::default() })
    }

    fn convert_one(&self, entry: &Entry, container: &Container) -> Result<Converted, Flaw> {
        let (bytes, mut census) = (container.unpack()?, Census::default());
        let Chunk { types, has_other_channels, metadata } = Chunk::read(&bytes, self.edge)?;
        let sections = self.table.sections(&types, entry.corner, self.edge, &mut census);
        Ok(Converted { sections, metadata, has_other_channels, census })
    }
}

#[derive(Default)]
struct Tally {
    summary: Summary,
    census: Census,
    metadata_bytes: FxHashMap<ColumnPos, usize>,
}

impl Tally {
    fn add(
        &mut self,
        entry: &Entry,
        chunk: Converted,
        layers: &mut FxHashMap<ColumnPos, Layer>,
    ) -> Result<(), Flaw> {
        self.census.absorb(chunk.census);
        self.summary.chunks += 1;
        self.summary.metadata_values += chunk.metadata.values.len();
        self.summary.chunks_with_lost_metadata += usize::from(chunk.metadata.is_partial);
        self.summary.chunks_with_lost_channels += usize::from(chunk.has_other_channels);
        for (pos, section) in chunk.sections {
            let (layer, y) = (layers.entry(pos.column()).or_default(), pos.0.y);
            if layer.section(y).is_none() {
                *layer.section_mut(y) = section;
                continue;
            }
            // Chunks that are smaller than a section share it.
            section.for_each_id(|id, voxels| {
                if let Some(stroke) = Stroke::of(voxels).filter(|_| id != UNWRITTEN) {
                    layer.paint(y, stroke, id);
                }
            });
        }
        for (within, value) in chunk.metadata.values {
            let voxel = VoxelPos(entry.corner + within);
            let bytes = self.metadata_bytes.entry(voxel.column()).or_default();
            *bytes += value.len() + METADATA_OVERHEAD;
            if *bytes > MAX_COLUMN_METADATA_BYTES {
                return Err(format!(
                    "takes its column's metadata past {} MiB",
                    MAX_COLUMN_METADATA_BYTES >> 20
                ));
            }
            layers.entry(voxel.column()).or_default().metadata.set(Spot::of(voxel), Some(Some(value)));
        }
        Ok(())
    }

    fn verdict(self) -> Result<Summary, ImportError> {
        if !self.census.missing.is_empty() {
            Err(ImportError::MissingIds(self.census.missing))
        } else if !self.census.has_types && self.summary.chunks_with_lost_channels > 0 {
            Err(ImportError::NotBlocky)
        } else {
            Ok(self.summary)
        }
    }
}
