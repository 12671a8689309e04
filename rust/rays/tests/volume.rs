//! Reads the volume as `docs/architecture.md` specifies it, from only the layers that it hands out.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use fastrand::Rng;
use glam::{Affine3A, IVec2, IVec3, Vec3, Vec3Swizzles};
use strata_mesher::*;
use strata_rays::*;
use strata_voxel::*;

const STONE: BlockId = 1;
const HAS_DETAIL: u16 = u16::MAX;
const PROXY: u16 = 1;

struct Page {
    corner: VoxelPos,
    address: u32,
    quads: Vec<Quad>,
}

impl Page {
    fn view(&self) -> QuadPage<'_> {
        QuadPage { corner: self.corner, address: self.address, quads: &self.quads }
    }
}

struct Pages {
    blocks: BlockTable,
    near: HashMap<ColumnPos, Vec<Page>>,
    far: Vec<Page>,
}

impl Scenery for Pages {
    fn blocks(&self) -> &BlockTable {
        &self.blocks
    }

    fn pages_of(&self, column: ColumnPos) -> impl Iterator<Item = QuadPage<'_>> {
        self.near.get(&column).into_iter().flatten().map(Page::view)
    }

    fn far_pages_in(&self, _: VoxelBox) -> impl Iterator<Item = QuadPage<'_>> {
        self.far.iter().map(Page::view)
    }
}

struct Scene {
    pages: Pages,
    volume: RayVolume,
    eye: IVec3,
    texture: Vec<Texel>,
    next_address: u32,
}

fn face_of(at: IVec3, face: Face, size: u8) -> Quad {
    let cell = Cell::new(at.x as usize, at.y as usize, at.z as usize);
    let (extent, corners) = (Extent::Faces([size; 2]), [Corner::lit(63, 0); 4]);
    QuadParts { cell, face, extent, occlusion: 0, block: STONE, corners }.into()
}

impl Scene {
    fn new(eye: IVec3) -> Self {
        let blocks = BlockTable::new([BlockType::new("stone")]).unwrap();
        let (pages, volume) =
            (Pages { blocks, near: HashMap::new(), far: Vec::new() }, RayVolume::new(VoxelPos(eye)));
        Self { pages, volume, eye, texture: vec![[0; 4]; LAYER_COUNT * LAYER_TEXELS], next_address: 0 }
    }

    /// Sections by their y.
    fn draw(&mut self, column: ColumnPos, sections: impl IntoIterator<Item = (i32, Vec<Quad>)>) {
        let pages = sections.into_iter().map(|(y, quads)| {
            self.next_address += quads.len() as u32;
            Page {
                corner: column.section(y).corner(),
                address: self.next_address - quads.len() as u32,
                quads,
            }
        });
        self.pages.near.insert(column, pages.collect());
        self.volume.note_column(column);
    }

    fn frame(&mut self, budget: Duration) {
        self.volume.update(VoxelPos(self.eye), &self.pages, Instant::now() + budget);
        for (layer, texels) in self.volume.take_changed_layers() {
            self.texture[layer * LAYER_TEXELS..][..LAYER_TEXELS].copy_from_slice(texels);
        }
    }

    fn settle(&mut self) {
        self.frame(Duration::ZERO);
        while self.volume.pending() > 0 {
            self.frame(Duration::from_secs(60));
        }
    }

    fn cell(&self, spot: IVec2, level: i32) -> Texel {
        let cell: IVec2 = spot >> level & 255;
        self.texture[((level - 2) << 16 | cell.y << 8 | cell.x) as usize]
    }

    fn top(&self, spot: IVec2, level: i32) -> i32 {
        self.volume.floor() + i32::from(self.cell(spot, level)[0] >> 1)
    }

    fn finest_level(&self, spot: IVec2) -> i32 {
        (2..9)
            .find(|level| (spot - self.volume.centre()).abs().max_element() + 2 <= 112 << level)
            .unwrap_or(9)
    }

    /// Where the voxel's texel lies, if it is exact and holds something.
    fn find(&self, voxel: IVec3) -> Option<usize> {
        let [_, low, detail, high] = self.cell(voxel.xz(), 2).map(usize::from);
        let brick = usize::try_from(((self.top(voxel.xz(), 2) - 1) >> 2) - (voxel.y >> 2)).ok()?;
        (detail == HAS_DETAIL.into() && brick < high >> 6).then_some(())?;
        let address = (low | (high & 63) << 16) + 2 * brick;
        let [mask, ahead] = [0, 1].map(|next| bytemuck::cast::<_, u64>(self.texture[address + next]));
        let bit = (voxel & 3).dot(IVec3::new(1, 16, 4));
        (mask >> bit & 1 == 1)
            .then(|| address + ahead as usize + (mask & ((1 << bit) - 1)).count_ones() as usize)
    }

    fn quads_at(&self, voxel: IVec3) -> Vec<u32> {
        let Some(address) = self.find(voxel) else { return Vec::new() };
        let [faces, ahead, low, high] = self.texture[address];
        let others =
            self.texture[address + usize::from(ahead)..].as_flattened().as_chunks().0.iter().copied();
        let pairs = std::iter::once([low, high]).chain(others).take(faces.count_ones() as usize);
        pairs.map(bytemuck::cast).collect()
    }

    fn assert_exact(&self, column: ColumnPos) {
        for page in &self.pages.near[&column] {
            for (address, &quad) in (page.address..).zip(&page.quads) {
                let voxel = page.corner.0 + QuadParts::from(quad).cell.offset();
                assert!(self.quads_at(voxel).contains(&address), "{voxel} lacks a quad");
                assert!(
                    (2..=9).all(|level| self.top(voxel.xz(), level) > voxel.y),
                    "a ray would skip {voxel}"
                );
            }
        }
    }

    fn assert_nothing_stale(&self, voxel: IVec3) {
        for address in self.quads_at(voxel) {
            let mut pages = self.pages.near[&VoxelPos(voxel).column()].iter();
            assert!(
                pages.any(|page| (page.address..page.address + page.quads.len() as u32).contains(&address))
            );
        }
    }
}

#[test]
fn through_any_moves_and_edits_each_near_voxel_points_at_its_quads_and_at_no_others() {
    for (seed, start) in [(1, IVec3::ZERO), (2, IVec3::new(33_554_400, -700, -20_000_003))] {
        let (mut rng, mut scene, mut used) = (Rng::with_seed(seed), Scene::new(start), Vec::new());
        for round in 1..=120 {
            let reach = [3, 20, 20, 90, 700][rng.usize(..5)];
            scene.eye =
                start + (scene.eye - start) / 2 + IVec3::from_array([(); 3].map(|()| rng.i32(-reach..reach)));
            for _ in 0..12 {
                let near = scene.eye + IVec3::from_array([(); 3].map(|()| rng.i32(-60..60)));
                let mut place = || ([(); 3].map(|()| rng.i32(0..6) * 3), rng.usize(..6));
                let faces: BTreeSet<_> = (0..40).map(|_| place()).collect();
                used.extend(faces.iter().map(|&(at, _)| (near & !15) + IVec3::from(at)).take(4));
                let quads = faces.into_iter().map(|(at, face)| face_of(at.into(), Face::ALL[face], 1));
                scene.draw(VoxelPos(near).column(), [(near.y >> 4, quads.collect())]);
            }
            scene.frame(Duration::ZERO);
            let is_near = |voxel: &&IVec3| scene.finest_level(voxel.xz()) == 2;
            used.iter().filter(is_near).for_each(|&voxel| scene.assert_nothing_stale(voxel));
            if round % 10 == 0 {
                scene.settle();
                let columns = VoxelPos(scene.eye).column().around(EXACT_COLUMNS / 2);
                let drawn = columns.filter(|column| scene.pages.near.contains_key(column));
                assert!(drawn.inspect(|&column| scene.assert_exact(column)).count() > 0);
            }
        }
    }
}

#[test]
fn when_exact_voxels_do_not_fit_the_furthest_columns_become_coarse() {
    let mut scene = Scene::new(IVec3::ZERO);
    let floors: Vec<_> = (0..16).map(|y| face_of(IVec3::Y * y, Face::Up, 16)).collect();
    let middle = ColumnPos::new(0, 0);
    middle.around(10).for_each(|column| scene.draw(column, (0..3).map(|y| (y, floors.clone()))));
    scene.settle();
    assert!((150..300).contains(&scene.volume.exact_columns()), "{}", scene.volume.exact_columns());
    middle.around(5).for_each(|column| scene.assert_exact(column));
    let corner = IVec2::splat(170);
    assert_eq!((scene.top(corner, 2), scene.cell(corner, 2)[1]), (48, STONE));
    assert_ne!(scene.cell(corner, 2)[2], HAS_DETAIL);
}

#[test]
fn the_horizon_has_its_height_in_every_level_wherever_the_eye_goes() {
    let mut scene = Scene::new(IVec3::ZERO);
    let height = |spot: IVec2| IVec2::new(7, 60).dot(spot >> 11 & 7) - 100;
    let tiles = (0..256).map(|index| IVec3::new(index % 16, 0, index / 16) * 2048);
    let quads = tiles.map(|at| FarFace {
        corner: at.with_y(height(at.xz())),
        face: Face::Up,
        size: [2048; 2],
        block: STONE,
    });
    let corner = VoxelPos(IVec3::new(-16_384, 0, -16_384));
    scene.pages.far.push(Page { corner, address: 0, quads: quads.map(Quad::from).collect() });
    let mut rng = Rng::with_seed(3);
    for eye in
        [IVec3::ZERO, IVec3::new(130, 0, -70), IVec3::new(-9000, 0, 5000), IVec3::new(-9000, 12_000, 5000)]
    {
        scene.eye = eye;
        scene.settle();
        for level in 0..2000 {
            let reach = 112 << (2 + level % 6);
            let spot = (eye.xz() + IVec2::new(rng.i32(-reach..reach), rng.i32(-reach..reach)))
                .map(|at| at.clamp(-16_384, 16_383));
            assert_eq!(scene.top(spot, scene.finest_level(spot)), height(spot), "at {spot} from {eye}");
        }
    }
}

#[test]
fn quads_of_blocks_that_the_library_has_lost_are_left_out() {
    let mut scene = Scene::new(IVec3::ZERO);
    for x in [0, 20] {
        scene.draw(ColumnPos::new(x, 0), [(0, vec![face_of(IVec3::ZERO, Face::Up, 16)])]);
    }
    scene.pages.blocks = BlockTable::default();
    scene.settle();
    assert!(scene.volume.extent().is_empty());
}

#[test]
fn a_proxy_fills_its_voxels_and_leaves_nothing_when_it_goes() {
    let mut scene = Scene::new(IVec3::ZERO);
    ColumnPos::new(0, 0)
        .around(1)
        .for_each(|column| scene.draw(column, [(0, vec![face_of(IVec3::ZERO, Face::Up, 16)])]));
    let corners = [Vec3::new(-9.0, 0.0, -9.0), Vec3::new(9.0, 0.0, -9.0), Vec3::new(0.0, 0.0, 9.0)];
    let facets: std::sync::Arc<[Facet]> = [Facet { corners, color: 0xf800 }].into();
    for (height, is_there) in [(10, true), (20, true), (20, false)] {
        let (transform, origin) = (Affine3A::IDENTITY, IVec3::Y * height);
        let proxy = Proxy { facets: facets.clone(), sphere: (Vec3::ZERO, 13.0), transform, origin };
        scene.volume.set_proxy(7, is_there.then_some(proxy));
        scene.settle();
        let look = |y| scene.find(IVec3::new(-1, y, 1)).map(|address| (y, scene.texture[address]));
        let found: Vec<_> =
            (1..40).filter_map(look).map(|(y, texel)| (y, texel[0] >> 13, texel[2])).collect();
        assert_eq!(found, Vec::from_iter(is_there.then_some((height - 1, PROXY, 0xf800))));
    }
}
