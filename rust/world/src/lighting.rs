//! The light of live sections: for their meshes, and for scripts that ask.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;
use strata_voxel::{
    BlockId, BlockTable, ColumnPos, EDGE, LIGHT_REACH, Light, LightLevel, Neighbourhood, Section, SectionPos,
    SharedColumn, SkyHeights, VoxelBox, VoxelPos,
};

use crate::live::Ticket;
use crate::state::State;

/// Each takes up to 15 KiB.
const MOST_CACHED_SECTIONS: usize = 512;

/// A column and the eight around it, as they were at one moment.
pub(crate) struct Surroundings {
    /// In the order of [`ColumnPos::around`].
    columns: [Option<SharedColumn>; 9],
    skies: [Arc<SkyHeights>; 9],
}

impl Surroundings {
    pub fn middle(&self) -> Option<&SharedColumn> {
        self.columns[4].as_ref()
    }

    /// Where there is no column, there is air.
    pub fn sections(&self, y: i32) -> Neighbourhood<'_> {
        Neighbourhood::new(|offset| {
            let column = &self.columns[(4 + 3 * offset.x + offset.z) as usize];
            column.as_ref().map_or(Section::AIR, |column| column.section(y + offset.y))
        })
    }

    pub fn light(&self, y: i32, blocks: &BlockTable) -> Light {
        Light::compute(&self.sections(y), &self.skies.each_ref().map(Arc::as_ref), y * EDGE, blocks)
    }
}

/// In the order of [`ColumnPos::around`].
fn nine_around(pos: ColumnPos) -> [ColumnPos; 9] {
    std::array::from_fn(|index| pos.offset(index as i32 / 3 - 1, index as i32 % 3 - 1))
}

/// Tells whether any of nine columns was edited, loaded or unloaded.
type Stamps = [Option<(Ticket, u64)>; 9];

#[derive(Default)]
pub(crate) struct LightCache(FxHashMap<SectionPos, (Stamps, Light)>);

impl State {
    /// For building: without the edits that wait for a rebuild.
    pub fn surroundings(&self, pos: ColumnPos) -> Surroundings {
        let around = nine_around(pos).map(|near| (near, self.columns.get(&near)));
        let skies = around.map(|(near, column)| match column {
            Some(column) => column.sky.clone(),
            // What is not loaded gives no light. Past the bounds there is open sky.
            None => {
                Arc::new(if self.area.touches_column(near) { SkyHeights::CLOSED } else { SkyHeights::OPEN })
            }
        });
        Surroundings { columns: around.map(|(_, column)| Some(column?.shown_voxels().clone())), skies }
    }

    fn surroundings_with_edits(&self, pos: ColumnPos) -> Surroundings {
        let mut surroundings = self.surroundings(pos);
        for (index, near) in pos.around(1).enumerate() {
            if let Some(column) = self.columns.get(&near).filter(|column| column.before_edits.is_some()) {
                surroundings.columns[index] = Some(column.voxels.clone());
                surroundings.skies[index] = Arc::new(SkyHeights::of(&column.voxels, &self.settings.blocks));
            }
        }
        surroundings
    }

    /// `block` is the one at `pos`, which is loaded.
    pub fn light_at(&mut self, pos: VoxelPos, block: BlockId) -> LightLevel {
        let (section, traits) = (pos.section(), *self.settings.blocks.traits(block));
        if traits.is_opaque {
            return LightLevel { sky: 0, block: traits.light_emission };
        }
        let stamps = nine_around(pos.column())
            .map(|near| self.columns.get(&near).map(|column| (column.loaded_at, column.writes)));
        if let Some((_, light)) = self.lights.0.get(&section).filter(|(known, _)| *known == stamps) {
            return light.at(pos.0 & 15);
        }
        let light = self.surroundings_with_edits(pos.column()).light(section.0.y, &self.settings.blocks);
        let level = light.at(pos.0 & 15);
        if self.lights.0.len() >= MOST_CACHED_SECTIONS {
            self.lights.0.clear();
        }
        self.lights.0.insert(section, (stamps, light));
        level
    }

    /// Calls `visit` with each drawn section whose shading may depend on what lets light through `area`.
    pub fn for_each_section_lit_by(&self, area: VoxelBox, mut visit: impl FnMut(SectionPos)) {
        let reach = area.grown(LIGHT_REACH + 1);
        for pos in reach.columns() {
            let Some(column) = self.columns.get(&pos).filter(|column| column.drawn_since.is_some()) else {
                continue;
            };
            let (own, reached) = (column.voxels.heights(), reach.section_heights());
            for y in own.start.max(reached.start)..own.end.min(reached.end) {
                // A face takes its light from the voxels around its section too.
                let sampled = pos.section(y).area().grown(1);
                let gaps = (sampled.min - area.max + 1).max(area.min - sampled.max + 1).max(IVec3::ZERO);
                if gaps.element_sum() <= LIGHT_REACH && column.has_faces(y) {
                    visit(pos.section(y));
                }
            }
        }
    }
}
