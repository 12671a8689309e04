//! What the horizon shows of the default world.

mod support;

use std::task::{Poll, Waker};

use glam::IVec2;
use strata_landscape::passes::{CaveSettings, Caves};
use strata_voxel::*;
use strata_worldgen::{FarSample, Pipeline};

/// A square, with z counting fastest.
fn far_samples(pipeline: &Pipeline, middle: IVec2, side: i32, step: i32) -> Vec<FarSample> {
    let spot = |index: i32| (middle + (IVec2::new(index / side, index % side) - side / 2) * step).into();
    let spots: Vec<_> = (0..side * side).map(spot).collect();
    let Poll::Ready(Ok(samples)) = pipeline.sample_far(&spots, step, Waker::noop()) else {
        panic!("no samples")
    };
    samples
}

#[test]
fn heights_are_within_one_cell_of_exact_ones_at_every_step() {
    for seed in 0..2 {
        let land = support::default_land(seed);
        let (pipeline, home) = (support::world(seed, &land, Vec::new()), IVec2::from(land.home().0));
        for step in [16, 64, 128, 256, 512] {
            let samples = far_samples(&pipeline, home, (8192 / step).min(128), step);
            let error = |far: &FarSample| (far.surface.water - land.spot(far.spot).water).abs();
            let worst = samples.iter().map(error).max().unwrap();
            assert!(worst <= step, "{worst} at step {step} of seed {seed}");
        }
    }
}

#[test]
fn every_river_that_shows_runs_unbroken_to_the_sea() {
    let land = support::land(3, 3072);
    let pipeline = support::pipeline(3, vec![support::default_passes(3, &land).swap_remove(0)]);
    for step in [8, 16, 32, 64] {
        let side = 2 * land.home().1 / step;
        let samples = far_samples(&pipeline, land.home().0.into(), side, step);
        let mut unreached: Vec<_> =
            samples.iter().map(|far| far.surface.water > far.surface.ground).collect();
        let is_flowing = |far: &FarSample| {
            land.is_home(far.spot)
                && far.surface.water > 0
                && land.coarse(&[far.spot], step)[0].flow.length() > 0.0
        };
        let rivers: Vec<_> =
            (0..samples.len()).filter(|&at| unreached[at] && is_flowing(&samples[at])).collect();
        let mut reached: Vec<_> =
            (0..samples.len()).filter(|&at| unreached[at] && samples[at].surface.water == 0).collect();
        while let Some(at) = reached.pop() {
            if unreached.get_mut(at).is_some_and(std::mem::take) {
                let steps = [-side - 1, -side, 1 - side, -1, 1, side - 1, side, side + 1];
                reached.extend(steps.map(|step| at.wrapping_add_signed(step as isize)));
            }
        }
        let cut_off = rivers.iter().filter(|&&at| unreached[at]).count();
        assert!(rivers.len() > 4 && cut_off == 0, "{cut_off} of {} at step {step}", rivers.len());
    }
}

#[test]
fn overhangs_have_the_floors_and_roofs_of_real_ones() {
    let land = support::land(2, 2048);
    let settings = CaveSettings { entrances: 0.0, overhangs: 100.0, ..CaveSettings::default() };
    let caves = Box::new(Caves::new(&support::ground(2, &land), &settings).unwrap());
    let pipeline = support::pipeline(2, vec![support::default_passes(2, &land).swap_remove(0), caves]);
    let samples = far_samples(&pipeline, land.home().0.into(), 400, 4);
    let hollow: Vec<_> = samples.iter().filter_map(|far| Some((far.spot, far.gap?))).take(40).collect();
    assert!(hollow.len() > 10, "{}", hollow.len());
    for ([x, z], gap) in hollow {
        let patch = support::Patch::of(&pipeline, VoxelPos::new(x, 0, z).column(), 0);
        let is_air = |y| patch.get(VoxelPos::new(x, y, z)) == AIR;
        assert!((gap.floor.ground..gap.ceiling).all(is_air) && !is_air(gap.ceiling), "{gap:?} at {x}, {z}");
    }
}

#[test]
fn villages_show_in_their_places_out_to_the_coarsest_step_that_has_them() {
    let land = support::land(0, 3072);
    let (pipeline, home) = (support::world(0, &land, Vec::new()), IVec2::from(land.home().0));
    let is_built =
        |far: &FarSample| far.cover.is_some_and(|(id, _)| !pipeline.blocks().type_of(id).is_vegetation);
    let [exact, far] = [8, 16].map(|step| {
        let spots: Vec<_> =
            far_samples(&pipeline, home / 16 * 16, 128, 16).iter().map(|far| far.spot).collect();
        pipeline.sample_far(&spots, step, Waker::noop()).map(Result::unwrap)
    });
    let (Poll::Ready(exact), Poll::Ready(far)) = (exact, far) else { panic!("no samples") };
    let roofs = |samples: &[FarSample]| -> Vec<_> {
        samples.iter().filter(|far| is_built(far)).map(|far| (IVec2::from(far.spot), far.cover)).collect()
    };
    let (exact, far) = (roofs(&exact), roofs(&far));
    assert!(exact.len() > 10 && far == exact, "{far:?} {exact:?}");

    let rough = roofs(&far_samples(&pipeline, home / 16 * 16, 64, 32));
    let is_in_village =
        |(spot, _): &&(IVec2, _)| exact.iter().any(|(real, _)| real.manhattan_distance(*spot) < 128);
    let placed = rough.iter().filter(is_in_village).count();
    assert!(placed * 10 >= exact.len() && placed * 5 >= rough.len() * 4, "{placed} of {}", rough.len());
}
