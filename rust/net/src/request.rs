//! An edit that a client asks for.

use strata_store::Patch;
use strata_voxel::{BlockId, ColumnPos, Layer, Metadata, Shape, Spot, VoxelBox, VoxelPos, WriteVoxels};
use strata_world::{Coverage, Request, World};

use crate::{MAX_PACKET_BYTES, MAX_REQUEST_COLUMNS, Refusal, ToServer, is_plain_variant};

/// It has passed every check but the game's.
#[derive(Debug)]
pub struct EditRequest {
    layers: Request,
    /// Of its voxels and its metadata.
    pub bounds: VoxelBox,
    pub voxel_count: usize,
}

impl EditRequest {
    pub(crate) fn new(layers: Request) -> Self {
        let (mut bounds, mut voxel_count) = (None, 0);
        let mut include = |part: VoxelBox| bounds = Some(part.union(bounds.unwrap_or(part)));
        for (pos, layer) in &layers {
            for (y, section) in layer.sections() {
                let written = section.mask_where(|id| id != strata_voxel::UNWRITTEN);
                voxel_count += written.0.iter().map(|row| row.count_ones() as usize).sum::<usize>();
                written.bounds().into_iter().for_each(|part| include(part.moved(pos.section(*y).corner().0)));
            }
            layer.metadata.iter().for_each(|(spot, _)| include(Shape::voxel(spot.in_column(*pos)).bounds()));
        }
        Self { layers, bounds: bounds.unwrap_or_default(), voxel_count }
    }

    pub(crate) fn into_packet(self, world: &World) -> Result<Vec<u8>, Refusal> {
        if self.layers.len() > MAX_REQUEST_COLUMNS {
            return Err(Refusal::TooLarge);
        }
        let names = world.names();
        // The library may have changed since the edit.
        if self.blocks().last().is_some_and(|&id| usize::from(id) >= names.len()) {
            return Err(Refusal::UnknownBlock);
        }
        let encode = |(pos, mut layer): (_, Layer)| {
            layer.tidy();
            (pos, Patch::of_layer(layer, names.clone()).to_bytes())
        };
        let patches: Vec<_> = self.layers.into_iter().map(encode).collect();
        let packet =
            ToServer::Request(patches.iter().map(|(pos, bytes)| (*pos, &bytes[..])).collect()).encode();
        (packet.len() <= MAX_PACKET_BYTES).then_some(packet).ok_or(Refusal::TooLarge)
    }

    pub(crate) fn check(
        patches: &[(ColumnPos, &[u8])],
        world: &World,
        reach: &Coverage,
        most_voxels: usize,
    ) -> Result<Self, Refusal> {
        let (blocks, area) = {
            let voxels = world.voxels();
            (voxels.blocks().clone(), voxels.editable_area())
        };
        let mut layers = Request::default();
        for &(pos, bytes) in patches {
            if !reach.keeps(pos) || !world.voxels().is_loaded(pos.section(0).area()) {
                return Err(Refusal::OutOfReach);
            }
            let mut patch = Patch::from_bytes(bytes, &area.section_heights()).ok_or(Refusal::Malformed)?;
            patch.sift_metadata(is_plain_variant).then_some(()).ok_or(Refusal::Malformed)?;
            let (layer, has_all_blocks) = patch.to_layer(&blocks);
            if !has_all_blocks {
                return Err(Refusal::UnknownBlock);
            } else if layers.insert(pos, layer).is_some() {
                return Err(Refusal::Malformed);
            }
        }
        let request = Self::new(layers);
        match request.bounds {
            bounds if bounds.is_empty() => Err(Refusal::Malformed),
            bounds if bounds.intersection(area) != bounds => Err(Refusal::OutOfReach),
            _ if request.voxel_count + request.metadata().count() > most_voxels => Err(Refusal::TooLarge),
            _ => Ok(request),
        }
    }

    /// `None` where it writes nothing.
    pub fn voxel(&self, pos: VoxelPos) -> Option<BlockId> {
        self.layers.get(&pos.column())?.written(Spot::of(pos))
    }

    /// Those that it writes, sorted and each once.
    pub fn blocks(&self) -> Vec<BlockId> {
        let mut ids = Vec::new();
        for layer in self.layers.values() {
            layer.sections().iter().for_each(|&(y, _)| layer.for_each_write(y, |id, _| ids.push(id)));
        }
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// `None` erases.
    pub fn metadata(&self) -> impl Iterator<Item = (VoxelPos, &Option<Metadata>)> {
        let layers = self.layers.iter();
        layers.flat_map(|(&pos, layer)| {
            layer.metadata.iter().map(move |(spot, value)| (spot.in_column(pos), value))
        })
    }

    /// The world must have the blocks that it had when the request was checked.
    pub fn apply(&self, world: &World) {
        let mut voxels = world.voxels();
        self.layers.iter().for_each(|(&pos, layer)| voxels.write_layer(pos, layer));
    }
}
