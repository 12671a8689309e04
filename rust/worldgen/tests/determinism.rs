//! A column depends only on the generator and its position.

mod support;

use std::collections::HashMap;
use std::rc::Rc;

use fastrand::Rng;
use glam::IVec3;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use strata_voxel::*;
use strata_worldgen::*;

const HEIGHTS: std::ops::Range<i32> = -1..1;

/// What a test pass needs, so that the scheduler and the naive rules can run the same one.
trait Voxels {
    fn get(&self, pos: VoxelPos) -> Option<BlockId>;
    fn put(&mut self, area: VoxelBox, id: BlockId);
}

impl Voxels for Canvas {
    fn get(&self, pos: VoxelPos) -> Option<BlockId> {
        self.voxel(pos)
    }

    fn put(&mut self, area: VoxelBox, id: BlockId) {
        self.fill(&Shape::Box(area), id);
    }
}

/// Builds overlapping boxes, some past its reach, whose block and place depend on what it reads.
#[derive(Clone, Copy, Debug)]
struct Builder {
    salt: u64,
    reach: Reach,
}

impl Builder {
    fn build(&self, column: ColumnPos, voxels: &mut impl Voxels) {
        let mut rng =
            Rng::with_seed(self.salt ^ ((column.x as u64) << 20) ^ (column.z as u64).rotate_left(40));
        let spot = |rng: &mut Rng, reach: i32| {
            let mut along = || rng.i32(-16 * reach - 4..16 * reach + 18);
            VoxelPos(column.section(0).corner().0 + IVec3::new(along(), 0, along()).with_y(rng.i32(-20..14)))
        };
        let mut last = spot(&mut rng, 0);
        for _ in 0..8 {
            let neighbour = voxels.get(spot(&mut rng, self.reach.read)).unwrap_or(6);
            let own = voxels.get(last).unwrap_or(6);
            last = spot(&mut rng, self.reach.write);
            let size = IVec3::new(rng.i32(1..12), 1 + i32::from(neighbour) * 2, rng.i32(1..12));
            voxels.put(VoxelBox::sized(last, size), (neighbour + own + rng.u16(0..6)) % 6);
        }
    }
}

impl Pass for Builder {
    fn reach(&self) -> Reach {
        self.reach
    }

    fn generate(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        self.build(canvas.column(), canvas);
        Ok(())
    }
}

type VoxelMap = HashMap<VoxelPos, BlockId>;

/// The rules, one voxel at a time on one thread, with nothing ever evicted.
struct Naive {
    passes: Vec<Builder>,
    stages: HashMap<(usize, ColumnPos), Rc<VoxelMap>>,
    calls: HashMap<(usize, ColumnPos), Rc<VoxelMap>>,
}

struct NaiveCall {
    previous: HashMap<ColumnPos, Rc<VoxelMap>>,
    writable: Vec<ColumnPos>,
    writes: VoxelMap,
}

impl Voxels for NaiveCall {
    fn get(&self, pos: VoxelPos) -> Option<BlockId> {
        let previous = self.previous.get(&pos.column())?;
        Some(*self.writes.get(&pos).or(previous.get(&pos)).unwrap_or(&AIR))
    }

    fn put(&mut self, area: VoxelBox, id: BlockId) {
        let allowed =
            |pos: &VoxelPos| self.writable.contains(&pos.column()) && HEIGHTS.contains(&pos.section().0.y);
        self.writes.extend(area.voxels().filter(allowed).map(|pos| (pos, id)));
    }
}

impl Naive {
    fn call(&mut self, pass: usize, column: ColumnPos) -> Rc<VoxelMap> {
        if !self.calls.contains_key(&(pass, column)) {
            let builder = self.passes[pass];
            let previous =
                column.around(builder.reach.read).map(|near| (near, self.after(pass, near))).collect();
            let writable = column.around(builder.reach.write).collect();
            let mut call = NaiveCall { previous, writable, writes: VoxelMap::new() };
            builder.build(column, &mut call);
            self.calls.insert((pass, column), Rc::new(call.writes));
        }
        self.calls[&(pass, column)].clone()
    }

    /// The column after this many passes.
    fn after(&mut self, passes: usize, column: ColumnPos) -> Rc<VoxelMap> {
        let Some(pass) = passes.checked_sub(1) else { return Rc::default() };
        if !self.stages.contains_key(&(pass, column)) {
            let priority = |id: BlockId| id.checked_sub(1).map(|index| support::PRIORITIES[index as usize]);
            let mut winners = VoxelMap::new();
            for source in column.around(self.passes[pass].reach.write) {
                for (&pos, &id) in self.call(pass, source).iter().filter(|(pos, _)| pos.column() == column) {
                    if winners.get(&pos).is_none_or(|&rival| priority(id) >= priority(rival)) {
                        winners.insert(pos, id);
                    }
                }
            }
            let mut voxels = VoxelMap::clone(&self.after(pass, column));
            voxels.extend(winners);
            self.stages.insert((pass, column), Rc::new(voxels));
        }
        self.stages[&(pass, column)].clone()
    }
}

fn reaches() -> impl Strategy<Value = Reach> {
    let reach = |read, write| Reach { read, write };
    prop::sample::select(vec![reach(1, 1), reach(1, 1), reach(2, 1), reach(1, 2), reach(1, 0), reach(0, 1)])
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_threads_order_and_cache_give_the_columns_of_the_naive_rules(
        seed: u64,
        later in [reaches(), reaches()],
        centre in prop::sample::select(vec![ColumnPos::new(0, 0), ColumnPos::new(-1_875_000, 1_875_000)]),
    ) {
        let mut rng = Rng::with_seed(seed);
        let reaches = [Reach::default(), Reach { read: 1, write: 1 }, later[0], later[1]];
        let builders = reaches.map(|reach| Builder { salt: rng.u64(..), reach });
        let pipeline = support::pipeline(seed, HEIGHTS, builders.map(|pass| Box::new(pass) as _).into());
        let mut wanted: Vec<_> = centre.around(1).collect();

        let expected = support::generate(&support::scheduler(&pipeline, usize::MAX), &wanted, 1);
        let mut naive = Naive { passes: builders.into(), stages: HashMap::new(), calls: HashMap::new() };
        for (&pos, column) in &expected {
            let voxels = naive.after(builders.len(), pos);
            for voxel in HEIGHTS.flat_map(|y| pos.section(y).area().voxels()) {
                let id = column.section(voxel.section().0.y).get(Cell::of(voxel));
                prop_assert_eq!(id, *voxels.get(&voxel).unwrap_or(&AIR), "at {:?}", voxel);
            }
        }

        for (threads, cache_bytes) in [(1, 0), (2, 40_000), (8, 40_000), (8, usize::MAX)] {
            let scheduler = support::scheduler(&pipeline, cache_bytes);
            // A request that is dropped half way leaves half-made columns behind.
            scheduler.want(centre.offset(3, 1).around(1).collect());
            (0..rng.u32(0..200)).for_each(|_| drop(scheduler.work()));
            rng.shuffle(&mut wanted);
            let (first, second) = wanted.split_at(rng.usize(1..wanted.len()));
            let mut columns = support::generate(&scheduler, first, threads);
            columns.extend(support::generate(&scheduler, second, threads));
            prop_assert!(columns == expected, "{} threads, a cache of {}", threads, cache_bytes);
            prop_assert!(scheduler.cached_bytes() <= cache_bytes);
        }
    }
}
