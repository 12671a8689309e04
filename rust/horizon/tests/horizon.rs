//! Tiles are closed solids, and those that are shown cover the land once.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use strata_horizon::{Cell, *};
use strata_mesher::{FarFace, QuadParts};
use strata_voxel::*;
use strata_worldgen::{FarGap, FarSample};

fn dry(ground: i32) -> Surface {
    Surface { ground, water: ground }
}

fn plain(spot: [i32; 2]) -> FarSample {
    FarSample { spot, surface: dry(8), ground_block: 1, water_block: 2, gap: None, cover: None }
}

fn tile_of(id: TileId, bounds: VoxelBox, mut sample: impl FnMut([i32; 2]) -> FarSample) -> Tile {
    Tile::new(
        id,
        id.spots().into_iter().map(|spot| Cell::of(&sample(spot), id.cell_size(), 0)).collect(),
        0,
        bounds,
    )
}

/// Each unit square of the quads, by the voxel behind it.
fn unit_faces(mesh: &TileMesh) -> HashMap<(IVec3, Face), BlockId> {
    let mut faces = HashMap::new();
    for FarFace { corner, face, size, block } in mesh.quads.iter().map(|&quad| quad.into()) {
        let [u, v] = QuadParts::axes(face).map(Face::normal);
        let first = corner - face.normal().max(IVec3::ZERO);
        for voxel in
            VoxelBox::spanning(VoxelPos(first), VoxelPos(first + u * (size[0] - 1) + v * (size[1] - 1)))
                .voxels()
        {
            assert!(
                faces.insert((mesh.corner.0 + voxel.0, face), block).is_none(),
                "{voxel:?} {face:?} is drawn twice"
            );
        }
    }
    faces
}

#[test]
fn a_tile_has_exactly_the_faces_of_its_solid_less_the_real_columns() {
    for (seed, level) in [(0, 1), (1, 2), (2, 5)] {
        let mut rng = Rng::with_seed(seed);
        let id = TileId { level, place: IVec2::new(-1, 0) };
        let bounds = VoxelBox { min: IVec3::new(-75, -99, 3), max: IVec3::new(99, 999, 70) };
        // Multiples of the coarsest step, so that rounding changes nothing.
        let mut samples = HashMap::new();
        let tile = tile_of(id, bounds, |spot| {
            let floor = Surface { ground: 8 * rng.i32(0..3), water: 0 };
            let floor = Surface { water: floor.ground.max(rng.i32(0..2) * 16), ..floor };
            let mut sample = FarSample { surface: floor, ..plain(spot) };
            if rng.u8(0..4) == 0 {
                (sample.gap, sample.surface) =
                    (Some(FarGap { ceiling: 8 * rng.i32(2..4), floor, floor_block: 1 }), dry(32));
            }
            sample.cover = (rng.u8(0..4) == 0 && level > 1).then_some((3, 40));
            *samples.entry(IVec2::from(spot) >> level).or_insert(sample)
        });
        let mut near = NearColumns::default();
        let (blocks, air) = (BlockTable::default(), Column::new(0..1));
        for pos in ColumnPos::new(-2, 2).around(2).filter(|_| rng.u8(0..3) == 0) {
            near.set(pos, Some(Rim::of(&air, &blocks)));
        }

        let block_at = |at: IVec3| {
            let is_far = id.area().intersection(bounds).contains(VoxelPos(at))
                && !near.contains(VoxelPos(at).column());
            let sample = samples.get(&(at.xz() >> level)).filter(|_| is_far)?;
            let floor = sample.gap.map_or(sample.surface, |gap| gap.floor);
            match at.y {
                y if y < floor.water => Some(if floor.water > floor.ground { 2 } else { 1 }),
                y if y < sample.surface.water => sample.gap.filter(|gap| y >= gap.ceiling).map(|_| 1),
                y => sample.cover.filter(|&(_, top)| y < top).map(|(block, _)| block),
            }
        };
        let mut expected = HashMap::new();
        for VoxelPos(at) in (VoxelBox { min: bounds.min.with_y(0), max: bounds.max.with_y(41) }).voxels() {
            let Some(block) = block_at(at) else { continue };
            let open = Face::ALL.into_iter().filter(|face| block_at(at + face.normal()).is_none());
            expected.extend(open.map(|face| ((at, face), block)));
        }
        let mut drawn = unit_faces(&tile.mesh(&near));
        // Nobody looks at the underside of the world.
        [&mut drawn, &mut expected]
            .into_iter()
            .for_each(|faces| faces.retain(|&(at, face), _| at.y + face.normal().y >= 0));
        assert!(drawn == expected, "level {level}");
    }
}

#[test]
fn a_real_column_is_closed_towards_far_terrain() {
    let blocks = BlockTable::new([BlockType::new("stone")]).unwrap();
    let mut column = Column::new(0..2);
    column.section_mut(1).paint(Stroke::cell(strata_voxel::Cell::new(15, 3, 6)), 1);
    let (mut near, id) = (NearColumns::default(), TileId { level: 1, place: IVec2::ZERO });
    near.set(ColumnPos::new(1, 2), Some(Rim::of(&column, &blocks)));
    let faces = unit_faces(&tile_of(id, VoxelBox::WORLD, plain).mesh(&near));
    let own: HashSet<_> = faces.into_keys().filter(|&(at, _)| near.contains(VoxelPos(at).column())).collect();
    assert_eq!(own, (0..20).map(|y| (IVec3::new(31, y, 38), Face::East)).collect());
}

struct Run {
    horizon: Horizon,
    wanted: Vec<TileId>,
    drawn: HashSet<TileId>,
}

impl Run {
    fn new() -> Self {
        Self { horizon: Horizon::new(VoxelBox::WORLD), wanted: Vec::new(), drawn: HashSet::new() }
    }

    fn frame(&mut self, sight: Sight, arrivals: usize) {
        self.horizon.look(&[sight]);
        for id in self.wanted.drain(..arrivals.min(self.wanted.len())) {
            self.horizon.receive(tile_of(id, VoxelBox::WORLD, plain));
        }
        self.wanted = self.horizon.plan(12, Room::ForDetail).unwrap_or(std::mem::take(&mut self.wanted));
        for (id, mesh) in self.horizon.take_changes() {
            if mesh.is_some() {
                self.drawn.insert(id)
            } else {
                self.drawn.remove(&id)
            };
        }
    }

    fn settled(sight: Sight) -> Self {
        let mut run = Self::new();
        run.settle(sight);
        run
    }

    fn settle(&mut self, sight: Sight) {
        self.frame(sight, 0);
        while self.horizon.pending() > 0 {
            self.frame(sight, 50);
        }
    }

    fn tiles_at(&self, spot: IVec2) -> Vec<TileId> {
        (1..=10).map(|level| TileId::holding(spot, level)).filter(|id| self.drawn.contains(id)).collect()
    }
}

fn sight_from(eye: IVec3, horizon_distance: i32) -> Sight {
    Sight { eye: VoxelPos(eye), view_distance: 64, horizon_distance, cell_angle: 0.04, zoom: None }
}

#[test]
fn land_that_was_covered_stays_covered_once_through_flights_and_jumps() {
    let (mut rng, mut eye) = (Rng::with_seed(1), IVec3::new(30_000_000, 20, -70));
    let mut run = Run::settled(sight_from(eye, 3000));
    for _ in 0..300 {
        let spots = [0; 200]
            .map(|_| eye.xz() + IVec2::new(rng.i32(-3000..3000), rng.i32(-3000..3000)) / rng.i32(1..8));
        let were_covered = spots.map(|spot| !run.tiles_at(spot).is_empty());
        eye += IVec3::new(40, 0, rng.i32(-30..30)) * if rng.u8(0..40) == 0 { 40 } else { 1 };
        run.frame(sight_from(eye, 3000), rng.usize(0..12));
        for (spot, was_covered) in spots.into_iter().zip(were_covered) {
            let must_be = was_covered && spot.distance_squared(eye.xz()) < 2980 * 2980;
            assert!((usize::from(must_be)..=1).contains(&run.tiles_at(spot).len()), "{spot} from {eye}");
        }
    }
    run.settle(sight_from(eye, 3000));
    assert!(run.horizon.is_covered());
    assert!(
        run.drawn.len() < 2 * Run::settled(sight_from(eye, 3000)).drawn.len(),
        "what was left behind is gone"
    );
}

#[test]
fn cells_follow_distance_altitude_and_zoom_and_each_doubling_adds_as_many() {
    let size_at = |sight: Sight, x: i32| Run::settled(sight).tiles_at(IVec2::new(x, 0))[0].cell_size();
    let ground = sight_from(IVec3::Y * 10, 8192);
    for x in [100, 900, 4000] {
        assert!((0.005..=0.04).contains(&(size_at(ground, x) as f32 / x as f32)), "{x}");
    }
    assert!(size_at(sight_from(IVec3::Y * 2000, 8192), 100) >= 8 * size_at(ground, 100));
    let zoomed =
        Sight { zoom: Some(Zoom { direction: Vec3::X, half_angle: 0.2, cell_angle: 0.01 }), ..ground };
    assert_eq!(
        [4 * size_at(zoomed, 3000), size_at(zoomed, -3000)],
        [size_at(ground, 3000), size_at(ground, -3000)]
    );

    let counts = [8192, 16_384, 32_768, 65_536]
        .map(|distance| Run::settled(sight_from(IVec3::ZERO, distance)).drawn.len());
    let added: Vec<_> = counts.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(added.iter().all(|&more| more.abs_diff(added[0]) * 5 <= added[0]), "{counts:?}");
}

#[test]
fn the_whole_horizon_is_covered_before_any_of_it_is_refined() {
    let (mut run, sight) = (Run::new(), sight_from(IVec3::ZERO, 8192));
    run.frame(sight, 0);
    while !run.horizon.is_covered() {
        assert!(run.drawn.iter().all(|id| id.level == 7));
        run.frame(sight, 1);
    }
    assert!(run.horizon.pending() > 0 && !run.tiles_at(IVec2::new(-8100, 0)).is_empty());
}
