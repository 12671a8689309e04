//! Structures that are planned in plots, and stamped column by column.

mod support;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Barrier};
use std::task::{Poll, Waker};

use fastrand::Rng;
use glam::IVec3;
use strata_voxel::{Cell, ColumnPos, VoxelBox, VoxelPos};
use strata_worldgen::plans::*;
use strata_worldgen::{Canvas, Pass, PassError, Pipeline};

struct Planning<F>(F);

impl<F: Fn(&Plot) -> Result<Plan, PassError> + Send + Sync> Planner for Planning<F> {
    fn plan(&self, plot: &Plot) -> Result<Plan, PassError> {
        self.0(plot)
    }
}

fn planned(plan: impl Fn(&Plot) -> Result<Plan, PassError> + Send + Sync + 'static) -> Arc<Pipeline> {
    let grid = PlanGrid { name: "town".into(), spacing: 128, radius: 40, chance: 1.0 };
    support::pipeline(7, 0..2, vec![Box::new(PlannedPass::new(grid, Planning(plan)).unwrap())])
}

fn site_of(plot: &Plot) -> VoxelPos {
    VoxelPos::new(plot.site.x, 8, plot.site.y)
}

/// Overlapping boxes, in two plots out of three.
fn rubble(plot: &Plot) -> Result<Plan, PassError> {
    let (mut plan, mut rng) = (Plan::at(site_of(plot)), Rng::with_seed(plot.seed));
    for _ in 0..20 * rng.u32(0..3) {
        let mut corner =
            || VoxelPos(plan.position.0 + IVec3::new(rng.i32(-40..=40), rng.i32(-12..30), rng.i32(-40..=40)));
        let area = VoxelBox::spanning(corner(), corner());
        plan.add(Boxes { fills: vec![(area, rng.u16(1..6))], ..Boxes::default() });
    }
    Ok(plan)
}

fn columns(reach: i32) -> Vec<ColumnPos> {
    ColumnPos::new(0, 0).around(reach).collect()
}

#[test]
fn each_plot_is_planned_once_and_alike_in_any_order() {
    let generate = |wanted: &[ColumnPos], threads| {
        let plans = Arc::new(AtomicUsize::new(0));
        let counted = plans.clone();
        let pipeline = planned(move |plot| (counted.fetch_add(1, SeqCst), rubble(plot)).1);
        let world = support::generate(&support::scheduler(&pipeline, 0), wanted, threads);
        assert_eq!(plans.load(SeqCst), 16);
        world
    };
    let mut wanted = columns(12);
    let first = generate(&wanted, 1);
    Rng::with_seed(1).shuffle(&mut wanted);
    assert!(generate(&wanted, 4) == first);
    assert!(first.values().filter(|column| !column.section(0).is_only(0)).count() > 50);
}

#[test]
fn far_samples_show_the_top_of_what_is_stamped() {
    let pipeline = planned(|plot| {
        let mut plan = Plan::at(site_of(plot));
        let area = VoxelBox::sized(plan.position, IVec3::splat(9));
        let notch = VoxelBox { min: area.min + 4, ..area };
        plan.add(Boxes { fills: vec![(area, 3), (notch, 0)], ..Boxes::default() });
        Ok(plan)
    });
    let world = support::generate(&support::scheduler(&pipeline, 0), &columns(8), 2);
    let spots: Vec<_> = (0..128 * 128).map(|index| [index / 128, index % 128]).collect();
    let Poll::Ready(Ok(samples)) = pipeline.sample_far(&spots, 4, Waker::noop()) else { panic!() };
    assert_eq!(samples.iter().filter(|sample| sample.cover.is_some()).count(), 81);
    for sample in samples {
        let voxel = VoxelPos::new(sample.spot[0], 0, sample.spot[1]);
        let top = world[&voxel.column()].surface(pipeline.blocks())[Cell::of(voxel).row as usize].ground;
        assert_eq!(sample.cover, (top > 0).then_some((3, top)));
    }
}

struct Counted(VoxelBox, Arc<AtomicUsize>);

impl Piece for Counted {
    fn bounds(&self) -> VoxelBox {
        self.0
    }

    fn stamp(&self, _: &mut Canvas) -> Result<(), PassError> {
        self.1.fetch_add(1, SeqCst);
        Ok(())
    }

    fn bytes(&self) -> usize {
        1 << 20
    }
}

fn counting(stamps: &Arc<AtomicUsize>) -> Arc<Pipeline> {
    let stamps = stamps.clone();
    planned(move |plot| {
        let mut plan = Plan::at(site_of(plot));
        plan.add(Counted(
            VoxelBox::sized(VoxelPos(plot.area.min + 15), IVec3::new(2, 1, 18)),
            stamps.clone(),
        ));
        Ok(plan)
    })
}

#[test]
fn only_the_columns_that_a_piece_touches_stamp_it() {
    let stamps = Arc::default();
    let pipeline = counting(&stamps);
    let wanted: Vec<_> = columns(7).into_iter().filter(|column| column.x.min(column.z) >= 0).collect();
    support::generate(&support::scheduler(&pipeline, 0), &wanted, 2);
    assert_eq!((stamps.load(SeqCst), pipeline.margin()), (2 * 3, 0));
}

#[test]
fn the_cache_of_plans_is_bounded() {
    let pipeline = counting(&Arc::default());
    for x in 0..200 {
        pipeline.nearest_plan("town", [x * 128, 0], 200).unwrap().unwrap();
    }
    assert!((1..=48 << 20).contains(&pipeline.planned_passes().next().unwrap().cached_bytes()));
}

#[test]
fn no_worker_waits_for_the_plan_of_another() {
    let gates = Arc::new([Barrier::new(2), Barrier::new(2)]);
    let held = gates.clone();
    let pipeline = planned(move |plot| (held.each_ref().map(Barrier::wait), rubble(plot)).1);
    let poll =
        || pipeline.planned_passes().next().unwrap().poll_prerequisites(ColumnPos::new(1, 1), Waker::noop());
    std::thread::scope(|scope| {
        scope.spawn(poll);
        gates[0].wait();
        let meanwhile = poll();
        gates[1].wait();
        assert!(meanwhile.is_pending());
    });
    assert_eq!(poll(), Poll::Ready(Ok(())));
}

#[test]
fn a_search_finds_what_a_look_at_every_plot_would() {
    let all = Arc::new(parking_lot::Mutex::new(Vec::new()));
    let listed = all.clone();
    let pipeline = planned(move |plot| {
        rubble(plot).inspect(|plan| listed.lock().extend((plan.boxes().len() > 0).then_some(plan.position.0)))
    });
    assert!(pipeline.claims_in(VoxelBox::default().grown(1500), Waker::noop()).is_ready());
    let (all, mut rng) = (all.lock().clone(), Rng::with_seed(3));
    for _ in 0..200 {
        let (from, reach) = (IVec3::new(rng.i32(-900..900), 8, rng.i32(-900..900)), rng.i32(0..300));
        let nearest =
            all.iter().map(|at| at.distance_squared(from)).min().filter(|&least| least <= reach * reach);
        let found = pipeline.nearest_plan("town", [from.x, from.z], reach.into()).unwrap();
        assert_eq!(found.map(|plan| plan.position.0.distance_squared(from)), nearest);
    }
    assert!(pipeline.nearest_plan("town", [i32::MAX, i32::MIN], 1000).unwrap().is_some());
    assert!(matches!(pipeline.nearest_plan("town", [0, 0], i64::MAX), Err(SearchError::Distance { .. })));
}

#[test]
fn a_plan_that_is_to_be_retried_is_not_kept() {
    let has_failed = AtomicBool::new(false);
    let pipeline = planned(move |plot| match has_failed.swap(true, SeqCst) {
        true => rubble(plot),
        false => Err(PassError::Retry("no tile".into())),
    });
    assert!(pipeline.nearest_plan("town", [0, 0], 500).is_err());
    assert!(pipeline.nearest_plan("town", [0, 0], 500).unwrap().is_some());
}
