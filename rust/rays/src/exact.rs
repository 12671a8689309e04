//! Indexes the quads of one column by voxel: 16 stacks of bricks, each of 4 x 4 x 4 voxels.

use glam::{IVec2, IVec3, Vec3Swizzles};
use strata_mesher::{Extent, QuadParts};
use strata_voxel::{BlockTable, ColumnPos, EDGE, Opacity, Traits};

use crate::cell::{Cell, HEIGHT};
use crate::proxies::Proxies;
use crate::{QuadPage, Scenery, Texel};

/// A cell counts them in 10 bits. Lower ones are left out.
const MOST_BRICKS: usize = 1023;
/// Of one block's model.
const MOST_QUADS: usize = 256;
/// Stands where a cube's quad has its face.
const NO_FACE: u64 = 6;

/// Where two meet in a voxel, the first wins.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    SolidCube,
    Proxy,
    SolidPolygons,
    Cutout,
    Translucent,
}

impl Kind {
    fn of(traits: &Traits) -> Self {
        match traits.opacity {
            _ if traits.is_opaque => Self::SolidCube,
            Opacity::Opaque => Self::SolidPolygons,
            Opacity::Cutout => Self::Cutout,
            _ => Self::Translucent,
        }
    }
}

/// From the highest bits down: the stack, how far down the brick is, the voxel in it, the kind, the face, and a
/// quad's address or a proxy's look. So sorting gathers each of those.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u64);

impl Entry {
    /// `voxel` counts from the column's corner on the floor.
    #[inline]
    fn new(voxel: IVec3, kind: Kind, face: u64, value: u32) -> Self {
        let IVec3 { x, y, z } = voxel;
        let brick = (z & 12 | x >> 2) << 13 | (HEIGHT - y) >> 2;
        let place = (brick << 6 | (y & 3) << 4 | (z & 3) << 2 | x & 3) as u64;
        Self(place << 38 | (kind as u64) << 35 | face << 32 | u64::from(value))
    }

    fn stack(self) -> usize {
        (self.0 >> 57) as usize
    }

    fn brick(self) -> usize {
        (self.0 >> 44) as usize & 0x1fff
    }

    fn bit(self) -> u64 {
        self.0 >> 38 & 63
    }

    fn kind(self) -> u16 {
        (self.0 >> 35) as u16 & 7
    }

    fn words(self) -> [u16; 2] {
        [self.0 as u16, (self.0 >> 16) as u16]
    }
}

#[derive(Clone, Copy)]
struct Stack {
    top: i32,
    start: usize,
    bricks: usize,
}

/// It points only forwards from texel to texel, so it can lie anywhere.
#[derive(Default)]
pub(crate) struct ExactColumn {
    pub texels: Vec<Texel>,
    stacks: [Option<Stack>; 16],
    entries: Vec<Entry>,
}

impl ExactColumn {
    /// Has no texels afterwards if the terrain draws nothing there.
    pub fn rebuild(&mut self, column: ColumnPos, floor: i32, scenery: &impl Scenery, proxies: &Proxies) {
        let (corner, mut entries) =
            (column.section(0).corner().0.with_y(floor), std::mem::take(&mut self.entries));
        let is_inside = |page: &QuadPage| (0..=HEIGHT - EDGE).contains(&(page.corner.0.y - floor));
        entries.clear();
        for page in scenery.pages_of(column).filter(is_inside) {
            add_quads(page, corner, scenery.blocks(), &mut entries);
        }
        if !entries.is_empty() {
            add_proxies(proxies, column, corner, &mut entries);
        }
        entries.sort_unstable();
        self.texels.clear();
        self.stacks = [None; 16];
        entries.chunk_by(|a, b| a.stack() == b.stack()).for_each(|stack| self.add_stack(stack));
        self.entries = entries;
    }

    /// `place` counts cells from the world's zero, and `address` is where the texels lie.
    pub fn cell(&self, place: IVec2, address: usize) -> Cell {
        let stack = self.stacks[((place.y & 3) << 2 | place.x & 3) as usize];
        stack.map_or_default(|stack| Cell::stack(stack.top, address + stack.start, stack.bricks))
    }

    fn add_stack(&mut self, entries: &[Entry]) {
        let (start, first) = (self.texels.len(), entries[0].brick());
        let entries = &entries[..entries.partition_point(|entry| entry.brick() - first < MOST_BRICKS)];
        let bricks = entries[entries.len() - 1].brick() - first + 1;
        self.texels.resize(start + 2 * bricks, [0; 4]);
        for brick in entries.chunk_by(|a, b| a.brick() == b.brick()) {
            let at = start + 2 * (brick[0].brick() - first);
            let (mask, ahead) =
                (brick.iter().fold(0, |mask, entry| mask | 1u64 << entry.bit()), self.texels.len() - at);
            self.texels[at] = [0, 16, 32, 48].map(|shift| (mask >> shift) as u16);
            self.texels[at + 1] = [ahead as u16, (ahead >> 16) as u16, 0, 0];
            self.add_voxels(brick, mask.count_ones() as usize);
        }
        let empty_rows = self.texels[start].iter().rev().take_while(|&&row| row == 0).count();
        let top = HEIGHT + 1 - (4 * first + empty_rows) as i32;
        self.stacks[entries[0].stack()] = Some(Stack { top, start, bricks });
    }

    /// A texel for each voxel with its first quad, and after those the lists of their other quads.
    fn add_voxels(&mut self, brick: &[Entry], count: usize) {
        let start = self.texels.len();
        self.texels.resize(start + count, [0; 4]);
        for (at, entries) in (start..).zip(brick.chunk_by(|a, b| a.bit() == b.bit())) {
            let kind = entries[0].kind();
            let most = if kind == Kind::Proxy as u16 { 1 } else { MOST_QUADS };
            let entries =
                &entries[..entries.iter().take(most).take_while(|entry| entry.kind() == kind).count()];
            let faces = || entries.iter().fold(0, |faces, entry| faces | 1 << (entry.0 >> 32 & 7));
            let content = if kind == Kind::SolidCube as u16 { faces() } else { entries.len() as u16 };
            let [low, high] = entries[0].words();
            self.texels[at] = [kind << 13 | content, (self.texels.len() - at) as u16, low, high];
            self.texels.extend(entries[1..].chunks(2).map(|pair| {
                let [[a, b], [c, d]] = [pair[0].words(), pair[pair.len() - 1].words()];
                [a, b, c, d]
            }));
        }
    }
}

fn add_quads(page: QuadPage, corner: IVec3, blocks: &BlockTable, entries: &mut Vec<Entry>) {
    for (address, QuadParts { cell, face, extent, block, .. }) in page.near_quads(blocks) {
        let (first, kind) = (page.corner.0 - corner + cell.offset(), Kind::of(blocks.traits(block)));
        let Extent::Faces(size) = extent else {
            entries.push(Entry::new(first, kind, NO_FACE, address));
            continue;
        };
        let [u, v] = QuadParts::axes(face).map(|way| way.normal());
        for row in (0..size[0].into()).map(|step: i32| first + u * step) {
            entries.extend(
                (0..size[1].into()).map(|step: i32| Entry::new(row + v * step, kind, face as u64, address)),
            );
        }
    }
}

/// Marks the last voxel whose middle is inside the mesh, along every line of voxels. That leaves no hole.
fn add_proxies(proxies: &Proxies, column: ColumnPos, corner: IVec3, entries: &mut Vec<Entry>) {
    let size = IVec3::new(EDGE, HEIGHT, EDGE);
    for proxy in proxies.over(column.section(0).area(), 0) {
        for (axis, end) in [size.yz(), size.xz(), size.xy()].into_iter().enumerate() {
            proxy.scan(corner, 1, axis, end, |at, depth, facet| {
                let inside = (depth - 0.5f32.copysign(facet.normal[axis])).floor() as i32;
                let voxel =
                    [IVec3::new(inside, at.x, at.y), IVec3::new(at.x, inside, at.y), at.extend(inside)][axis];
                let [x, y, z] = (facet.normal * 15.0 + 16.0).round().as_uvec3().to_array();
                let look = (x | y << 5 | z << 10) << 16 | u32::from(facet.color);
                if voxel.cmpge(IVec3::ZERO).all() && voxel.cmplt(size).all() {
                    entries.push(Entry::new(voxel, Kind::Proxy, NO_FACE, look));
                }
            });
        }
    }
}
