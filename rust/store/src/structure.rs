//! A structure as bytes: its size, then one patch whose sections are numbered in place of having a height.

use strata_voxel::{Layer, ReadVoxels, Spot, Structure, UNWRITTEN, VoxelPos, WriteVoxels};

use crate::codec::{decode, encode};
use crate::{Name, Patch};

const VERSION: u16 = 1;

pub fn encode_structure(structure: &Structure) -> Vec<u8> {
    let (voxels, mut layer) = (&structure.voxels, Layer::default());
    for (height, pos) in (0..).zip(voxels.editable_area().sections()) {
        let Some(section) = voxels.section(pos).filter(|section| !section.is_only(UNWRITTEN)) else {
            continue;
        };
        *layer.section_mut(height) = section.clone();
        for (pos, value) in voxels.metadata_in(pos.area()) {
            layer.metadata.set(Spot { height, ..Spot::of(pos) }, Some(Some(value)));
        }
    }
    let names = structure.names.iter().cloned().map(Name::new).collect::<Vec<_>>().into();
    let [x, y, z] = voxels.size().as_u16vec3().to_array();
    let header: [u8; 8] = bytemuck::cast([VERSION, x, y, z]);
    [&header[..], &encode(i64::from_le_bytes(header), &Patch { names, layer, ..Patch::default() })].concat()
}

/// `None` if the bytes are damaged, or of another version.
pub fn decode_structure(bytes: &[u8]) -> Option<Structure> {
    let (header, row) = bytes.split_first_chunk()?;
    let [VERSION, x, y, z]: [u16; 4] = bytemuck::cast(*header) else { return None };
    let patch = decode(i64::from_le_bytes(*header), row)?;
    let mut structure = Structure::empty([x, y, z].map(i32::from).into()).ok()?;
    let area = structure.voxels.editable_area();
    let places: Vec<_> = area.sections().collect();
    for (number, section) in patch.layer.sections() {
        structure.voxels.set_section(*places.get(*number as usize)?, section.clone());
    }
    for (spot, value) in patch.layer.metadata.iter() {
        let pos = VoxelPos(places.get(spot.height as usize)?.corner().0 + spot.cell.offset());
        structure.voxels.set_metadata(area.contains(pos).then_some(pos)?, value.clone());
    }
    structure.names = patch.names.iter().map(|name| (**name).clone()).collect();
    Some(structure)
}
