//! A square of far terrain.

use std::time::Instant;

use glam::{IVec2, IVec3, Vec3Swizzles};
use strata_mesher::Quad;
use strata_voxel::{ColumnPos, VoxelBox, VoxelPos};

use crate::NearColumns;
use crate::cell::{Cell, Span};
use crate::faces::Grid;

/// Cells along each side of a tile.
pub(crate) const SIDE: i32 = 32;
pub(crate) const FINEST: u8 = 1;
/// A quad counts in 16 bits.
pub(crate) const COARSEST: u8 = 10;

/// Its cells are `2^level` voxels wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TileId {
    pub level: u8,
    /// x and z, in tiles of its size.
    pub place: IVec2,
}

impl TileId {
    pub fn holding(spot: IVec2, level: u8) -> Self {
        Self { level, place: spot >> (level + 5) }
    }

    /// Those of this level that the box touches.
    pub(crate) fn over(area: VoxelBox, level: u8) -> impl Iterator<Item = Self> {
        let [low, high] = [area.min, area.max - 1].map(|corner| Self::holding(corner.xz(), level).place);
        (low.x..=high.x)
            .flat_map(move |x| (low.y..=high.y).map(move |z| Self { level, place: IVec2::new(x, z) }))
    }

    pub fn cell_size(self) -> i32 {
        1 << self.level
    }

    pub fn size(self) -> i32 {
        SIDE << self.level
    }

    pub fn corner(self) -> IVec2 {
        self.place * self.size()
    }

    /// Over all heights.
    pub fn area(self) -> VoxelBox {
        let (corner, VoxelBox { min, max }) = (self.corner(), VoxelBox::WORLD);
        VoxelBox {
            min: IVec3::new(corner.x, min.y, corner.y),
            max: IVec3::new(corner.x + self.size(), max.y, corner.y + self.size()),
        }
    }

    /// The middle of each cell, with z counting fastest.
    pub fn spots(self) -> Vec<[i32; 2]> {
        let first = self.corner() + self.cell_size() / 2;
        (0..SIDE * SIDE)
            .map(|index| (first + IVec2::new(index / SIDE, index % SIDE) * self.cell_size()).into())
            .collect()
    }

    pub(crate) fn parent(self) -> Option<Self> {
        (self.level < COARSEST).then(|| Self { level: self.level + 1, place: self.place >> 1 })
    }

    pub(crate) fn children(self) -> [Self; 4] {
        [0, 1, 2, 3].map(|index| Self {
            level: self.level - 1,
            place: 2 * self.place + IVec2::new(index >> 1, index & 1),
        })
    }
}

pub struct Tile {
    pub id: TileId,
    /// Edits from this moment on are not in it.
    pub begun: Instant,
    /// The y of the generator's bottom.
    pub(crate) floor: i32,
    /// Nothing is drawn outside.
    pub(crate) bounds: VoxelBox,
    /// In the order of [`TileId::spots`].
    pub(crate) cells: Vec<Cell>,
    /// What players built above the cells, on a grid twice as fine. Empty for nothing.
    pub(crate) built: Vec<Span>,
    /// Made by the worker, for the usual case that no real column is drawn in or beside it.
    pub(crate) whole_mesh: Option<TileMesh>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TileMesh {
    /// The quads count from here.
    pub corner: VoxelPos,
    /// Around the quads, from the corner.
    pub bounds: VoxelBox,
    pub quads: Vec<Quad>,
}

impl Tile {
    pub fn new(id: TileId, cells: Vec<Cell>, floor: i32, bounds: VoxelBox) -> Self {
        let mut tile =
            Self { id, begun: Instant::now(), floor, bounds, cells, built: Vec::new(), whole_mesh: None };
        let [low, high] = [bounds.min.y, bounds.max.y].map(|y| tile.height_of(y));
        for span in tile.cells.iter_mut().flat_map(|cell| &mut cell.0) {
            let clipped = Span { bottom: span.bottom.max(low), top: span.top.min(high), ..*span };
            *span = if clipped.is_empty() { Span::default() } else { clipped };
        }
        tile
    }

    /// Does the work that would otherwise fall to the thread that shows it.
    pub fn prepare(&mut self) {
        self.whole_mesh = Some(self.mesh(&NearColumns::default()));
    }

    pub(crate) fn height_of(&self, y: i32) -> i16 {
        (y - self.floor).clamp(-Quad::FAR_DEPTH, i16::MAX.into()) as i16
    }

    /// The y of its lowest and highest surface.
    pub(crate) fn heights(&self) -> [i32; 2] {
        let tops =
            self.cells.iter().map(Cell::surface).chain(self.built.iter().map(|span| span.top.into()).max());
        let (low, high) = tops.fold((i32::MAX, i32::MIN), |(low, high), top| (low.min(top), high.max(top)));
        [self.floor + low, self.floor + high]
    }

    /// `local` counts voxels from the corner.
    pub(crate) fn cell_index(&self, local: IVec2) -> usize {
        let place: IVec2 = local >> self.id.level;
        (place.x * SIDE + place.y) as usize
    }

    pub(crate) fn take_mesh(&mut self, near: &NearColumns) -> TileMesh {
        let is_cut = near.bounds_within(self.id.area()).is_some();
        self.whole_mesh.take().filter(|_| !is_cut).unwrap_or_else(|| self.mesh(near))
    }

    /// Without the columns that are drawn for real.
    pub fn mesh(&self, near: &NearColumns) -> TileMesh {
        let corner = VoxelPos::new(self.id.corner().x, self.floor, self.id.corner().y);
        let (inside, cut) = (self.id.area().intersection(self.bounds), near.bounds_within(self.id.area()));
        let mut quads = Vec::with_capacity(if inside.is_empty() { 0 } else { 4096 });
        let mut add_layer = |spacing: i32, cell_at: &dyn Fn(IVec2) -> Cell| {
            let lines = [0, 2].map(|axis| {
                grid_lines(axis, inside, cut, spacing).map(|line| line - corner.0[axis]).collect()
            });
            let is_near = |local: IVec2| {
                let column: ColumnPos = VoxelPos(corner.0 + IVec3::new(local.x, 0, local.y)).column();
                cut.is_some_and(|cut| cut.touches_column(column)) && near.contains(column)
            };
            Grid::new(lines, |local| if is_near(local) { Cell::default() } else { cell_at(local) })
                .add_quads(&mut quads);
        };
        if !inside.is_empty() {
            add_layer(self.id.cell_size(), &|local| self.cells[self.cell_index(local)]);
            if !self.built.is_empty() {
                let empty = Span::default();
                add_layer(self.id.cell_size() / 2, &|local| {
                    Cell([empty, self.built[self.built_index(local)], empty])
                });
            }
            near.add_outer_walls(self, cut, &mut quads);
        }
        let heights = quads.iter().map(Quad::far_heights);
        let (low, high) = heights.fold((0, 0), |(low, high), ys| (low.min(ys.start), high.max(ys.end)));
        let size = self.id.size();
        TileMesh {
            corner,
            bounds: VoxelBox { min: IVec3::Y * low, max: IVec3::new(size, high, size) },
            quads,
        }
    }
}

/// Along one axis: the borders of the cells, and where real columns are drawn, those of the columns too.
fn grid_lines(
    axis: usize,
    inside: VoxelBox,
    cut: Option<VoxelBox>,
    spacing: i32,
) -> impl Iterator<Item = i32> {
    let next = move |&line: &i32| {
        let after = |spacing: i32| (line.div_euclid(spacing) + 1) * spacing;
        let column =
            cut.filter(|cut| line < cut.max[axis]).map_or(i32::MAX, |cut| after(16).max(cut.min[axis]));
        (line < inside.max[axis]).then(|| after(spacing).min(column).min(inside.max[axis]))
    };
    std::iter::successors(Some(inside.min[axis]), next)
}
