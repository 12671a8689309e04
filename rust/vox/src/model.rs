//! All that a file shows, as one box of coloured voxels.

use glam::I64Vec3;
use strata_voxel::{
    BlockId, BlockName, Buffer, Cell, Paste, Stroke, Structure, Turn, UNWRITTEN, VoxelPos, WriteVoxels,
};

use crate::scene::{Instance, instances};
use crate::{Rgb, VoxError, at_most, chunks};

pub const MAX_FILE_BYTES: usize = 1 << 28;
const MAX_PLACED_VOXELS: usize = 1 << 26;

pub struct Model {
    /// Its ids index `palette`.
    voxels: Buffer,
    /// Each colour, with its number as MagicaVoxel shows it.
    palette: Vec<(u8, Rgb)>,
}

impl Model {
    /// y is up. The box is that of the models, with their empty margins, so that pieces of a set line up.
    pub fn read(bytes: &[u8]) -> Result<Self, VoxError> {
        at_most(MAX_FILE_BYTES, "bytes", bytes.len())?;
        let file = chunks::read(bytes)?;
        let mut instances = instances(&file)?;
        instances.retain(|instance| !instance.model.voxels.is_empty());
        let count =
            instances.iter().map(|instance| instance.model.voxels.len()).fold(0, usize::saturating_add);
        at_most(MAX_PLACED_VOXELS, "voxels", count)?;

        let corners = || instances.iter().flat_map(|it| [it.place(I64Vec3::ZERO), it.place(it.size() - 1)]);
        let low = corners().reduce(I64Vec3::min).ok_or(VoxError::Empty)?;
        let size = corners().fold(low, I64Vec3::max) - low + 1;
        let voxels = size.try_into().ok().and_then(|size| Buffer::filled(size, UNWRITTEN).ok());
        let mut voxels = voxels.ok_or(VoxError::TooLarge(size))?;
        instances.iter().try_for_each(|instance| draw(instance, low, &mut voxels))?;

        // Reordering the palette in MagicaVoxel changes only this map.
        let shown_at = |stored: u8| file.data.index_map.iter().position(|&known| known == stored);
        let number = |stored: u8| shown_at(stored).map_or(stored, |place| (place + 1) as u8);
        let palette = (1..=u8::MAX).zip(&file.data.palette);
        let palette = palette.map(|(stored, color)| (number(stored), [color.r, color.g, color.b])).collect();
        Ok(Self { voxels, palette })
    }

    /// `block` is given the number and the colour of each entry that is in use. `None` leaves its voxels empty.
    pub fn into_structure<E>(
        mut self,
        mut block: impl FnMut(u8, Rgb) -> Result<Option<BlockName>, E>,
    ) -> Result<Structure, E> {
        let mut structure = Structure::empty(self.voxels.size()).expect("a buffer has this size");
        let mut indices = vec![None; self.palette.len()];
        for entry in self.voxels.ids().into_iter().filter(|&id| id != UNWRITTEN).map(usize::from) {
            let (number, color) = self.palette[entry];
            indices[entry] = block(number, color)?.map(|name| {
                let names = &mut structure.names;
                let index = names.iter().position(|known| *known == name).unwrap_or(names.len());
                names.extend((index == names.len()).then_some(name));
                index as BlockId
            });
        }
        let whole = Paste::at_corner(self.voxels.editable_area(), VoxelPos::default(), Turn::NONE);
        whole.apply(&self.voxels, &mut structure.voxels, |entry| *indices.get(usize::from(entry))?);
        Ok(structure)
    }
}

fn draw(instance: &Instance, low: I64Vec3, voxels: &mut Buffer) -> Result<(), VoxError> {
    let size = instance.size();
    for voxel in &instance.model.voxels {
        let local = I64Vec3::new(voxel.x.into(), voxel.y.into(), voxel.z.into());
        if local.cmpge(size).any() {
            return Err(VoxError::Damaged("a voxel lies outside its model"));
        }
        let pos = VoxelPos((instance.place(local) - low).as_ivec3());
        voxels.paint(pos.section(), Stroke::cell(Cell::of(pos)), voxel.i.into());
    }
    Ok(())
}
