//! Finds the visible faces of a section and turns them into quads.

use glam::IVec3;
use multiversion::multiversion;
use strata_voxel::{AIR, BlockId, BlockTable, Face, Light, Mask, Neighbourhood, Padded, Section};

use crate::{Quad, cubes, liquids, models};

/// The quads of each material that has any, numbered as [`strata_voxel::Traits::material`] does.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SectionMesh(pub Vec<(u16, Vec<Quad>)>);

impl SectionMesh {
    pub fn quad_count(&self) -> usize {
        self.0.iter().map(|(_, quads)| quads.len()).sum()
    }

    pub(crate) fn quads_of(&mut self, material: u16) -> &mut Vec<Quad> {
        let index = self.0.binary_search_by_key(&material, |(known, _)| *known).unwrap_or_else(|index| {
            self.0.insert(index, (material, Vec::with_capacity(512)));
            index
        });
        &mut self.0[index].1
    }
}

/// All that decides a section's quads.
pub(crate) struct Surroundings<'a> {
    pub sections: &'a Neighbourhood<'a>,
    pub blocks: &'a BlockTable,
    pub light: &'a Light,
    /// The middle one, unpacked.
    pub section: Section,
    pub opaque: Padded,
    /// For each axis, the voxels that hold the same id as the next.
    pub same: [Mask; 3],
}

impl Surroundings<'_> {
    /// The voxels whose neighbour past `face` passes `test`.
    #[inline(always)]
    pub fn against(&self, face: Face, test: impl Fn(BlockId) -> bool + Copy) -> Mask {
        self.section.mask_where(test).looking(face, &self.sections.at(face.normal()).mask_where(test))
    }

    /// The voxels whose neighbour hides all of that side.
    #[inline(always)]
    pub fn sealed(&self, face: Face) -> Mask {
        let mut ids = self.section.ids().iter().chain(self.sections.at(face.normal()).ids());
        if ids.any(|&id| self.blocks.traits(id).is_partly_sealed()) {
            self.against(face, |id| self.blocks.traits(id).seals(face.opposite()))
        } else {
            self.opaque.at(face.normal())
        }
    }

    /// The first id of each group of the section's blocks. `group` gives `None` for those that are in none.
    pub fn groups<K: PartialEq>(&self, group: impl Fn(BlockId) -> Option<K>) -> Vec<BlockId> {
        let mut firsts: Vec<BlockId> = Vec::new();
        for &id in self.section.ids() {
            if id != AIR && group(id).is_some() && firsts.iter().all(|&first| group(first) != group(id)) {
                firsts.push(id);
            }
        }
        firsts
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt"))]
pub fn mesh_section(sections: &Neighbourhood<'_>, light: &Light, blocks: &BlockTable) -> SectionMesh {
    let mut mesh = SectionMesh::default();
    let section = sections.at(IVec3::ZERO);
    let is_solid = |offset| sections.at(offset).ids().iter().all(|&id| blocks.is_opaque(id));
    if section.is_only(AIR) || (is_solid(IVec3::ZERO) && Face::ALL.iter().all(|face| is_solid(face.normal())))
    {
        return mesh;
    }
    let section = section.unpacked();
    let same = [Face::East, Face::Up, Face::South].map(|face| section.same_as_neighbour(face));
    let opaque = Padded::gather(sections, |id| blocks.is_opaque(id));
    let around = Surroundings { sections, blocks, light, section, opaque, same };
    cubes::add_quads(&around, &mut mesh);
    liquids::add_quads(&around, &mut mesh);
    models::add_quads(&around, &mut mesh);
    mesh.0.retain(|(_, quads)| !quads.is_empty());
    mesh.0.iter_mut().for_each(|(_, quads)| quads.shrink_to_fit());
    mesh
}
