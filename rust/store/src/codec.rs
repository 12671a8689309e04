//! A patch as the bytes of a row.

use std::ops::Range;

use strata_voxel::{BlockId, Cell, Layer, Section, Spot, UNWRITTEN, WORLD_LIMIT};

use crate::patch::{WIPED, are_distinct};
use crate::{Name, Patch};

const _: () = assert!(cfg!(target_endian = "little"), "bit planes are stored as they lie in memory");

/// Stands for the length of metadata that is erased.
const ERASED: u32 = u32::MAX;
const HEIGHTS: Range<i32> = -(WORLD_LIMIT >> 4)..WORLD_LIMIT >> 4;

/// It covers the row's key, so that a row that has moved to another column counts as damaged.
fn checksum(key: i64, body: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&key.to_le_bytes());
    hasher.update(body);
    hasher.finalize().to_le_bytes()
}

pub(crate) fn encode(key: i64, patch: &Patch) -> Vec<u8> {
    let mut used: Vec<_> =
        patch.layer.sections().iter().flat_map(|(_, section)| section.ids()).copied().collect();
    used.sort_unstable();
    used.dedup();
    used.pop_if(|id| *id == UNWRITTEN);

    let mut out = Writer(Vec::with_capacity(4096));
    out.count(0);
    out.list(used.iter().map(|&id| &patch.names[id as usize]), Writer::name);
    out.sections(&patch.layer, |id| used.binary_search(&id).map_or(UNWRITTEN, |index| index as BlockId));
    out.list(patch.layer.metadata.iter(), |out, (spot, value)| {
        out.0.extend(spot.height.to_le_bytes());
        out.0.extend([spot.cell.row, spot.cell.y]);
        match value {
            Some(bytes) => out.bytes(bytes),
            None => out.count(ERASED as usize),
        }
    });
    out.sections(&patch.wiped, |id| id);
    out.list(patch.over.iter(), Writer::name);
    let checksum = checksum(key, &out.0[4..]);
    out.0[..4].copy_from_slice(&checksum);
    out.0
}

/// `None` if the row is damaged.
pub(crate) fn decode(key: i64, row: &[u8]) -> Option<Patch> {
    decode_within(key, row, &HEIGHTS)
}

fn decode_within(key: i64, row: &[u8], heights: &Range<i32>) -> Option<Patch> {
    let (stored, body) = row.split_first_chunk()?;
    let mut input = (*stored == checksum(key, body)).then_some(Reader(body))?;
    let names = input.list(Reader::name).filter(|names| names.len() <= UNWRITTEN as usize)?;
    let mut layer = input.sections(names.len(), heights)?;
    input.list(|input| {
        let (height, [row, y]) = (input.height(heights)?, input.array()?);
        let value = match input.count()? {
            ERASED => None,
            length => Some(input.0.split_off(..length as usize)?.into()),
        };
        (y < 16).then(|| layer.metadata.set(Spot { height, cell: Cell { row, y } }, Some(value)))
    })?;
    let (wiped, over) = (input.sections(WIPED as usize + 1, heights)?, input.list(Reader::name)?);
    input.0.is_empty().then(|| Patch { names: names.into(), layer, wiped, over })
}

impl Patch {
    /// A row of no file.
    pub fn to_bytes(&self) -> Vec<u8> {
        encode(0, self)
    }

    /// `None` if the bytes are damaged, are of a journal, or write outside the sections at `heights`. Those bound the
    /// memory that the bytes can unpack to.
    pub fn from_bytes(bytes: &[u8], heights: &Range<i32>) -> Option<Self> {
        decode_within(0, bytes, heights).filter(|patch| patch.wiped.is_empty() && patch.over.is_empty())
    }
}

/// Little-endian numbers, and bytes and lists that follow their count.
#[derive(Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    pub fn count(&mut self, count: usize) {
        self.0.extend((count as u32).to_le_bytes());
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.0.extend_from_slice(bytes);
    }

    pub fn list<T>(&mut self, items: impl Iterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        let start = self.0.len();
        self.count(0);
        let count = items.map(|item| write(self, item)).count();
        self.0[start..start + 4].copy_from_slice(&(count as u32).to_le_bytes());
    }

    pub(crate) fn name(&mut self, name: &Name) {
        self.bytes(name.0.as_bytes());
        self.list(name.1.iter(), |out, (state, value)| {
            out.bytes(state.as_bytes());
            out.bytes(value.as_bytes());
        });
    }

    fn sections(&mut self, layer: &Layer, stored_id: impl Fn(BlockId) -> BlockId) {
        self.list(layer.sections().iter(), |out, (y, section)| {
            out.0.extend(y.to_le_bytes());
            out.list(section.ids().iter(), |out, &id| out.0.extend(stored_id(id).to_le_bytes()));
            out.bytes(&section.compressed_planes());
        });
    }
}

/// The reverse of [`Writer`]. Each method gives `None` if the input ends too soon.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    pub fn count(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }

    fn height(&mut self, heights: &Range<i32>) -> Option<i32> {
        self.array().map(i32::from_le_bytes).filter(|y| heights.contains(y))
    }

    pub fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.count()?;
        self.0.split_off(..length as usize)
    }

    fn text(&mut self) -> Option<String> {
        str::from_utf8(self.bytes()?).ok().map(String::from)
    }

    /// Each item takes some bytes, so a false count ends with the input.
    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.count()?).map(|_| read(self)).collect()
    }

    fn name(&mut self) -> Option<Name> {
        Some(Name::new((self.text()?, self.list(|input| input.text().zip(input.text()))?)))
    }

    fn sections(&mut self, id_count: usize, heights: &Range<i32>) -> Option<Layer> {
        let mut layer = Layer::default();
        self.list(|input| {
            let y = input
                .height(heights)
                .filter(|y| layer.sections().last().is_none_or(|(below, _)| below < y))?;
            let ids = input.list(|input| {
                input
                    .array()
                    .map(BlockId::from_le_bytes)
                    .filter(|&id| id == UNWRITTEN || (id as usize) < id_count)
            });
            let section =
                Section::from_compressed_planes(ids.filter(|ids| are_distinct(ids))?, input.bytes()?)?;
            *layer.section_mut(y) = section;
            Some(())
        })?;
        Some(layer)
    }
}

#[cfg(test)]
mod tests {
    use strata_voxel::{BlockTable, Column, Stroke};

    use super::*;

    #[test]
    fn nonsense_under_a_right_checksum_is_refused_or_harmless() {
        let (mut patch, mut rng) = (Patch::default(), fastrand::Rng::with_seed(1));
        for (row, name) in (0..).zip(["air", "b", "c", "d"]) {
            patch.paint(0, Stroke::row(row, 77), &Name::new((name.into(), Vec::new())));
        }
        patch.wipe(1, Stroke::Whole);
        patch.set_metadata(Spot { height: 0, cell: Cell::new(0, 0, 0) }, Some([1].into()));
        let sound = encode(5, &patch);
        assert!(decode(5, &sound).is_some() && decode(6, &sound).is_none());
        for _ in 0..5000 {
            let mut row = sound.clone();
            row[rng.usize(4..sound.len())] = [0, 1, 255, rng.u8(..)][rng.usize(..4)];
            let checksum = checksum(5, &row[4..]);
            row[..4].copy_from_slice(&checksum);
            if let Some(patch) = decode(5, &row) {
                encode(5, &patch.replay(&mut Column::new(0..2), &BlockTable::default()));
            }
        }
    }
}
