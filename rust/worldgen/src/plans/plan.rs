//! One structure, as a list of pieces.

use std::sync::Arc;

use glam::IVec3;
use strata_voxel::{BlockTable, VoxelBox, VoxelPos};

use crate::{Canvas, FarSample, PassError};

pub trait Piece: Send + Sync {
    /// Its writes are clipped to this.
    fn bounds(&self) -> VoxelBox;

    /// Writes the part that lies in the canvas's column.
    fn stamp(&self, canvas: &mut Canvas) -> Result<(), PassError>;

    /// Asked for samples within its bounds.
    fn sample_far(&self, _sample: &mut FarSample, _blocks: &BlockTable) {}

    /// Whether it needs some of `area`, which overlaps its bounds, to stay free.
    fn claims(&self, _area: VoxelBox) -> bool {
        true
    }

    fn bytes(&self) -> usize;
}

#[derive(Default)]
pub struct Plan {
    /// Where a search for the structure leads.
    pub position: VoxelPos,
    /// Places that a game may want, such as doors and chests, each with its kind.
    pub landmarks: Vec<(String, VoxelPos)>,
    /// Later pieces are stamped over earlier ones.
    pieces: Vec<(VoxelBox, Box<dyn Piece>)>,
    bounds: VoxelBox,
}

impl Plan {
    pub fn at(position: VoxelPos) -> Self {
        Self { position, ..Self::default() }
    }

    pub fn add(&mut self, piece: impl Piece + 'static) {
        let bounds = piece.bounds();
        if !bounds.is_empty() {
            self.bounds = if self.pieces.is_empty() { bounds } else { self.bounds.union(bounds) };
            self.pieces.push((bounds, Box::new(piece)));
        }
    }

    /// Of all pieces.
    pub fn bounds(&self) -> VoxelBox {
        self.bounds
    }

    pub fn boxes(&self) -> impl ExactSizeIterator<Item = VoxelBox> {
        self.pieces.iter().map(|(bounds, _)| *bounds)
    }

    pub(super) fn pieces_in(&self, area: VoxelBox) -> impl Iterator<Item = (VoxelBox, &dyn Piece)> {
        let touches = move |bounds: &VoxelBox| !bounds.intersection(area).is_empty();
        let pieces = if touches(&self.bounds) { &self.pieces[..] } else { &[] };
        pieces.iter().filter(move |(bounds, _)| touches(bounds)).map(|(bounds, piece)| (*bounds, &**piece))
    }

    pub(super) fn sample_far(&self, sample: &mut FarSample, blocks: &BlockTable) {
        let ([x, z], VoxelBox { min, max }) = (sample.spot, self.bounds);
        let row = VoxelBox { min: IVec3::new(x, min.y, z), max: IVec3::new(x + 1, max.y, z + 1) };
        self.pieces_in(row).for_each(|(_, piece)| piece.sample_far(sample, blocks));
    }

    pub(super) fn claims(&self, area: VoxelBox) -> bool {
        self.pieces_in(area).any(|(_, piece)| piece.claims(area))
    }

    pub(super) fn bytes(&self) -> usize {
        let pieces = self.pieces.iter().map(|(_, piece)| 64 + piece.bytes());
        pieces.sum::<usize>() + 64 * self.landmarks.len()
    }
}

/// The plans of earlier passes around some place, for a pass that must keep out of their way.
#[derive(Default)]
pub struct Claims(pub(super) Vec<Arc<Plan>>);

impl Claims {
    pub fn are_near(&self, area: VoxelBox) -> bool {
        self.0.iter().any(|plan| !plan.bounds.intersection(area).is_empty())
    }

    pub fn cover(&self, area: VoxelBox) -> bool {
        self.0.iter().any(|plan| plan.claims(area))
    }
}
