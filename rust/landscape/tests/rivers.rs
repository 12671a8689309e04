//! The audit, on the default world and on worlds that are broken on purpose.

mod support;

use std::ops::Range;
use std::sync::Arc;

use strata_landscape::audit::{Banding, Findings, audit, columns_of_home};
use strata_landscape::{Land, LandSettings, Spot};
use strata_voxel::*;
use strata_worldgen::{Canvas, Over, Pass, PassError, paint_runs, spots_of};

fn audited(seed: u64, land: &Arc<Land>, spacing: usize) -> Findings {
    audit(&support::world(seed, land, Vec::new()), &columns_of_home(land, spacing), land.sea_level(), 2)
        .unwrap()
}

#[test]
fn rivers_only_flow_downhill() {
    let mut banding = Banding::default();
    for (seed, size) in [(0, 3072), (1, 1024), (2, 2048)] {
        let findings = audited(seed, &support::land(seed, size), size as usize / 512);
        assert!(findings.is_clean(), "seed {seed}: {findings}");
        assert!(
            findings.flats > size as usize / 50 && findings.highest_water > size / 80,
            "seed {seed}: {findings}"
        );
        banding.add(&findings.banding);
    }
    assert!(banding.kinks() <= 0.0003, "{}", banding.kinks());
}

#[test]
fn a_large_continent_has_no_benches() {
    let unevenness = Banding::of_home(&support::land(0, 16_384), 8).unevenness();
    assert!(unevenness < 0.015, "{unevenness}");
}

#[test]
fn so_do_the_widest_rivers_with_the_most_lakes_and_falls() {
    let settings = LandSettings {
        continent_size: 1536,
        sea_level: 20,
        river_width: 4.0,
        river_density: 3.0,
        lake_density: 4.0,
        waterfalls: 0.8,
        ..LandSettings::default()
    };
    let findings = audited(3, &Arc::new(Land::new(3, &settings, -64..384).unwrap()), 16);
    assert!(findings.is_clean() && findings.waterfalls > 20, "{findings}");
}

type Damage = fn([i32; 2], &Spot) -> Range<i32>;

/// Fills one run in each row.
struct Vandal(Arc<Land>, BlockId, Damage);

impl Pass for Vandal {
    fn generate(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        let (points, spots) = (spots_of(canvas.column()), self.0.column(canvas.column()));
        paint_runs(canvas, self.1, Over::Anything, |row| self.2(points[row], &spots[row]));
        Ok(())
    }
}

#[test]
fn the_audit_finds_each_kind_of_fault() {
    let land = support::land(1, 768);
    let broken = |block, damage: Damage| {
        let vandal = Vandal(land.clone(), support::blocks().id(block, &[]).unwrap(), damage);
        let passes = vec![support::default_passes(1, &land).swap_remove(0), Box::new(vandal)];
        audit(&support::pipeline(1, passes), &columns_of_home(&land, 4), 0, 2).unwrap()
    };
    fn only(condition: bool, ys: Range<i32>) -> Range<i32> {
        if condition { ys } else { 0..0 }
    }
    let breached =
        broken("air", |[x, _], spot| only(x % 32 == 0 && !spot.is_wet(), spot.ground - 2..spot.ground));
    assert!(!breached.leaks.is_empty() && !breached.is_clean());
    let undermined = broken("air", |_, spot| only(spot.is_wet(), spot.ground - 1..spot.ground));
    assert!(!undermined.cave_leaks.is_empty());
    let dammed = broken("stone", |_, spot| {
        only(spot.is_wet() && (1..5).contains(&spot.water), spot.ground..spot.water + 20)
    });
    assert!(!dammed.trapped.is_empty() && dammed.leaks.is_empty());
    // A level that depends on the position, in stripes that cross the rivers and lakes at every angle.
    let striped = broken("water", |[x, _], spot| {
        only(spot.is_wet() && spot.water > 0 && x & 8 == 0, spot.water..spot.water + 1)
    });
    assert!(!striped.splits.is_empty());
    let halved = broken("water", |_, spot| {
        only(spot.water - spot.ground == 1 && spot.water > 0, spot.water..spot.water + 1)
    });
    assert!(!halved.lengthwise_steps.is_empty());
    let terraced = broken("stone", |_, spot| only(!spot.is_wet(), spot.ground..spot.ground | 3));
    assert!(terraced.banding.kinks() > 0.01 && terraced.banding.unevenness() > 0.5);
}
