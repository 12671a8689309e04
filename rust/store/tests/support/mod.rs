//! A small save that uses every part of the format.

use std::path::Path;
use std::time::Duration;

use strata_store::*;
use strata_voxel::*;

pub const HOME: ColumnPos = ColumnPos::new(-3, 2);
pub const FAR: ColumnPos = ColumnPos::new(1_875_000, -1_875_001);

pub fn open(path: &Path) -> Result<SaveFile, StoreError> {
    SaveFile::open(path, Duration::ZERO)
}

pub fn blocks(names: &[&str]) -> BlockTable {
    let facing = BlockState { name: "facing".into(), values: vec!["north".into(), "east".into()] };
    let states = |name| if name == "chest" { vec![facing.clone()] } else { Vec::new() };
    BlockTable::new(names.iter().map(|&name| BlockType { states: states(name), ..BlockType::new(name) }))
        .unwrap()
}

pub fn name(block: &str) -> Name {
    let states = if block == "chest" { vec![("facing".into(), "east".into())] } else { Vec::new() };
    Name::new((block.into(), states))
}

pub fn spot(x: i32, y: i32, z: i32) -> Spot {
    Spot::of(VoxelPos::new(x, y, z))
}

pub fn record(batch: &mut Batch, pos: ColumnPos) -> &mut Record {
    batch.columns.entry(pos).or_default()
}

pub fn write_sample(path: &Path) {
    let blocks = blocks(&["stone", "marmor ä"]);
    let mut terrain = Column::new(-2..2);
    terrain.section_mut(-2).paint(Stroke::Whole, 1);
    terrain.section_mut(-1).paint(Stroke::Mask(&Mask::from_rows(|_| 0x00ff)), 1);
    terrain.section_mut(-1).paint(Stroke::cell(spot(1, -14, 2).cell), 2);
    terrain.metadata.set(spot(1, -14, 2), Some(b"vein"[..].into()));
    terrain.metadata.set(spot(0, -20, 0), Some(b"gone"[..].into()));

    let (mut batch, chest) = (Batch::default(), spot(3, 4, 5));
    batch.visited.insert(HOME);
    let home = record(&mut batch, HOME);
    home.terrain = Some(Patch::of_column(&terrain, names_of(&blocks)).into());
    home.paint_loaded(0, Stroke::cell(chest.cell), &name("chest"));
    home.paint_loaded(300, Stroke::Whole, &name("stone"));
    home.set_metadata(chest, Some(b"gold"[..].into()));
    home.set_metadata(spot(0, -20, 0), None);
    let far = record(&mut batch, FAR);
    far.paint_unloaded(-1, Stroke::row(0, 0b11), &name("stone"));
    far.paint_unloaded(-1, Stroke::row(0, 0b10), &name("chest"));
    far.replace_unloaded(-1, Stroke::Whole, &name("marmor ä"), &[name("stone")]);

    let mut file = open(path).unwrap();
    file.update_fingerprint(&("settings".into(), 7)).unwrap();
    file.write(&batch).unwrap();
}
