//! Finds the edits within a tile, in the save file and in memory.

use strata_horizon::Tile;
use strata_voxel::{BlockTable, Column, ColumnPos, Layer, VoxelPos};

use crate::World;

impl World {
    pub(super) fn add_edits(&self, tile: &mut Tile, blocks: &BlockTable) {
        let area = tile.id.area();
        let corners = [area.min, area.max - 1].map(|corner| VoxelPos(corner).column());
        let (disk, lap) = self.state.lock().disk_and_lap();
        for pos in self.edited_columns(corners, |pos: ColumnPos| area.touches_column(pos)) {
            // Held until the edits in memory are read too, so that none is on its way between the two.
            let mut disk = disk.as_ref().map(|disk| disk.lock());
            // Errors are reported when the column loads.
            let saved = disk.as_mut().and_then(|disk| disk.file().ok()?.read_edits(lap.home(pos)).ok());
            let mut record = self.state.lock().edits.with_unsaved(pos, saved.unwrap_or_default());
            drop(disk);
            let mut placed =
                Column::new(record.patches().fold(0..0, |heights, patch| patch.heights_with(heights)));
            record.apply(&mut placed, blocks);
            tile.add_edits(pos, &placed, &record.written_voxels(Layer::default(), blocks), blocks);
        }
    }
}
