//! Questions about the land, and the voxels that they describe.

mod support;

use std::task::{Poll, Waker};

use strata_landscape::audit::generate;
use strata_landscape::{Land, LandSettings};
use strata_voxel::*;
use strata_worldgen::spots_of;

#[test]
fn answers_are_what_the_columns_hold() {
    let [land, uncached] = [4, 4].map(|seed| support::land(seed, 1536));
    let natural = support::default_passes(4, &land).into_iter().filter(|pass| pass.as_planned().is_none());
    let pipeline = support::pipeline(4, natural.collect());
    let mut columns = land.home_waters();
    columns.sort_unstable();
    columns.dedup();
    let different = std::sync::atomic::AtomicUsize::new(0);
    generate(&pipeline, &columns, 2, |pos, column| {
        let spots = land.column(pos);
        assert_eq!(uncached.spot(spots_of(pos)[37]), spots[37]);
        let real = column.surface(pipeline.blocks());
        let count = spots.iter().zip(real).filter(|(spot, real)| spot.surface() != *real).count();
        different.fetch_add(count, std::sync::atomic::Ordering::Relaxed);
    })
    .unwrap();
    // Only the mouths of caves differ.
    assert!(different.into_inner() * 1000 < columns.len() * ROWS);
}

#[test]
fn following_the_flow_never_climbs() {
    let land = support::land(5, 2048);
    let (mut followed, mut fell) = (0, 0);
    for pos in land.home_waters().into_iter().step_by(5) {
        for (point, spot) in spots_of(pos).into_iter().zip(land.column(pos).iter()).step_by(7) {
            if spot.flow.length() > 0.0 {
                assert!(spot.is_wet() && spot.flow.is_normalized() && spot.river_distance == 0.0);
                let ahead = land.spot((glam::IVec2::from(point) + (spot.flow * 3.0).as_ivec2()).into());
                assert!(!ahead.is_wet() || ahead.water <= spot.water, "at {point:?}");
                (followed, fell) =
                    (followed + 1, fell + usize::from(ahead.is_wet() && ahead.water < spot.water));
            }
        }
    }
    assert!(followed > 1000 && fell > 20, "{followed} followed, {fell} fell");
}

#[test]
fn the_origin_is_dry_land() {
    for seed in 0..24 {
        let spot = support::land(seed, [256, 512, 1024, 2048][seed as usize % 4]).spot([0, 0]);
        assert!(!spot.is_wet() && (0..50).contains(&spot.ground), "seed {seed}: {spot:?}");
    }
}

#[test]
fn far_samples_agree_with_exact_ones_to_within_their_step() {
    let land = support::land(6, 4096);
    let pipeline = support::world(6, &land, Vec::new());
    for step in [4, 32, 256] {
        let stride = step.clamp(23, 61);
        let points: Vec<_> =
            (0..2500).map(|index| [index % 50, index / 50].map(|at| (at - 25) * stride)).collect();
        let Poll::Ready(Ok(far)) = pipeline.sample_far(&points, step, Waker::noop()) else {
            panic!("no samples")
        };
        let is_off = |sample: &&strata_worldgen::FarSample| {
            (sample.surface.water - land.spot(sample.spot).water).abs() > step
        };
        assert!(far.iter().filter(is_off).count() <= 2, "at step {step}");
    }
}

#[test]
fn mountains_fit_low_columns_and_bad_settings_are_named() {
    let land = Land::new(0, &LandSettings::default(), -32..96).unwrap();
    let points: Vec<_> =
        (0..10_000).map(|index| [index % 100, index / 100].map(|at| (at - 50) * 60)).collect();
    let grounds: Vec<_> = land.coarse(&points, 60).iter().map(|spot| spot.ground).collect();
    assert!(
        grounds.iter().all(|ground| (-31..90).contains(ground)) && grounds.iter().any(|&ground| ground > 40)
    );

    let error = |settings| Land::new(0, &settings, -32..96).err().unwrap().to_string();
    assert!(error(LandSettings { sea_level: 90, ..LandSettings::default() }).starts_with("sea_level is 90"));
    assert!(
        error(LandSettings { river_width: f32::NAN, ..LandSettings::default() })
            .starts_with("river_width must")
    );
}

#[test]
fn the_ends_of_the_world_have_land_too() {
    let land = support::land(7, 512);
    for corner in [[WORLD_LIMIT; 2], [-WORLD_LIMIT, WORLD_LIMIT], [i32::MIN, i32::MAX]] {
        let inwards =
            |distance: i32| corner.map(|at| at.clamp(-WORLD_LIMIT, WORLD_LIMIT) - at.signum() * distance);
        assert_eq!(land.spot(corner), land.spot(inwards(0)));
        assert!((0..60).any(|index| land.spot(inwards(index * 50)).ground > 0));
    }
}
