//! Samples what is drawn at the middle of each cell.

use glam::{IVec2, IVec3, Vec3Swizzles};
use strata_mesher::{Extent, FarFace};
use strata_voxel::{BlockTable, Face, VoxelPos};

use crate::cell::{Cell, Gap, HEIGHT, Paint};
use crate::proxies::Proxies;
use crate::pyramid::Square;
use crate::{QuadPage, Scenery};

/// A level surface over the middle of a cell.
struct Crossing {
    cell: usize,
    height: i32,
    /// `None` for an underside.
    paint: Option<Paint>,
}

struct Sampler {
    square: Square,
    floor: i32,
    crossings: Vec<Crossing>,
}

/// In the order of [`Square::cells`].
pub(crate) fn sample(square: Square, floor: i32, scenery: &impl Scenery, proxies: &Proxies) -> Vec<Cell> {
    let (mut sampler, area) = (Sampler { square, floor, crossings: Vec::new() }, square.area());
    for page in scenery.far_pages_in(area) {
        for FarFace { corner, face, size, block } in page.quads.iter().map(|&quad| quad.into()) {
            let paint = (face == Face::Up).then_some(Paint::Block(block));
            if face.axis() == 1 {
                sampler.add(page.corner.0 + corner, size.into(), paint);
            }
        }
    }
    let size = 1 << square.level;
    let steps = || (size / 2..size * square.side).step_by(size.max(16) as usize);
    for offset in steps().flat_map(|z| steps().map(move |x| IVec3::new(x, 0, z))) {
        let pages = scenery.pages_of(VoxelPos(area.min + offset).column());
        pages.for_each(|page| sampler.add_near(page, scenery.blocks()));
    }
    for proxy in proxies.over(area, square.level) {
        proxy.scan(area.min.with_y(floor), size, 1, IVec2::splat(square.side), |at, depth, facet| {
            let paint = (facet.normal.y > 0.0).then_some(Paint::Color(facet.color));
            let cell = (at.y * square.side + at.x) as usize;
            sampler.crossings.push(Crossing { cell, height: (depth * size as f32).round() as i32, paint });
        });
    }
    sampler.into_cells()
}

impl Sampler {
    fn add_near(&mut self, page: QuadPage, blocks: &BlockTable) {
        for (_, quad) in page.near_quads(blocks).filter(|(_, quad)| quad.face.axis() == 1) {
            let size = match quad.extent {
                Extent::Faces(size) => size.map(i32::from).into(),
                Extent::Model(_) if blocks.type_of(quad.block).has_collider => IVec2::ONE,
                Extent::Model(_) => continue,
            };
            let voxel = page.corner.0 + quad.cell.offset();
            if quad.face == Face::Up {
                // A liquid stands below the top of its voxel, and its own rays must start above it.
                let rise = IVec3::Y * i32::from(quad.corners[0].lowering() == 0);
                self.add(voxel + rise, size, Some(Paint::Block(quad.block)));
            } else if quad.corners[0].light()[0] > 0 {
                // Without sky light it is the roof of a cave.
                self.add(voxel, size, None);
            }
        }
    }

    fn add(&mut self, corner: IVec3, size: IVec2, paint: Option<Paint>) {
        let Square { level, first, side } = self.square;
        let [low, high]: [IVec2; 2] = [corner.xz(), corner.xz() + size].map(|edge| {
            (((edge + (1 << (level - 1)) - 1) >> level) - first).clamp(IVec2::ZERO, IVec2::splat(side))
        });
        let height = corner.y - self.floor;
        for z in low.y..high.y {
            self.crossings.extend((low.x..high.x).map(|x| Crossing {
                cell: (z * side + x) as usize,
                height,
                paint,
            }));
        }
    }

    fn into_cells(mut self) -> Vec<Cell> {
        let mut cells = vec![Cell::default(); (self.square.side * self.square.side) as usize];
        self.crossings.retain(|crossing| (1..=HEIGHT).contains(&crossing.height));
        self.crossings.sort_by_key(|crossing| (crossing.cell, -crossing.height, crossing.paint.is_some()));
        for crossings in self.crossings.chunk_by(|a, b| a.cell == b.cell) {
            let mut downwards = crossings.iter();
            let Some((top, paint)) = downwards.find_map(|it| Some((it.height, it.paint?))) else { continue };
            let gap = downwards.find(|it| it.paint.is_none()).and_then(|ceiling| {
                let ground = downwards.find_map(|it| match it.paint? {
                    Paint::Block(block) => Some((it.height, block)),
                    Paint::Color(_) => None,
                });
                // What sinks into the ground has no air under it.
                let is_sunk =
                    |it: &Crossing| it.height < top && it.height >= ceiling.height && it.paint.is_some();
                let (ground, ground_block) = ground.or((!crossings.iter().any(is_sunk)).then_some((0, 0)))?;
                (ground < ceiling.height).then_some(Gap { ceiling: ceiling.height, ground, ground_block })
            });
            cells[crossings[0].cell] = Cell::coarse(top, paint, gap);
        }
        cells
    }
}
