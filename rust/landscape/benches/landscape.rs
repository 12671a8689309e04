//! The default world on one thread, without an engine: plans, questions, far samples and each pass.

#[path = "../tests/support/mod.rs"]
mod support;

use std::hint::black_box;
use std::task::Waker;
use std::time::Instant;

use strata_landscape::audit::generate;
use strata_voxel::ColumnPos;

const PASSES: [&str; 7] =
    ["continents", "+ biomes", "+ caves", "+ ores", "+ villages", "+ dungeons", "+ vegetation"];

fn seconds(run: impl FnOnce()) -> f64 {
    let start = Instant::now();
    run();
    start.elapsed().as_secs_f64()
}

fn main() {
    for size in [1024, 6144, 16_384] {
        let plan = |seed| {
            let land = support::land(seed, size);
            (seconds(|| _ = land.spot([0, 0])), land.cached_bytes())
        };
        let mut plans: Vec<_> = (0..5).map(plan).collect();
        plans.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (median, slowest, mib) = (1e3 * plans[2].0, 1e3 * plans[4].0, plans[2].1 as f64 / 1_048_576.0);
        println!("plan {size:5} wide: {median:5.1} ms (slowest of 5 seeds {slowest:5.1}), {mib:.1} MiB");
    }

    let land = support::default_land(0);
    let (home, _) = land.home();
    black_box(land.spot([0, 0]));
    let asking = seconds(|| {
        (0..100_000).for_each(|index| _ = black_box(land.spot([index % 300 * 3, index / 300 * 3])))
    });
    println!("one exact spot: {:.2} us", asking * 10.0);

    for step in [8, 64, 256] {
        let pipeline = support::world(0, &support::default_land(0), Vec::new());
        let sample = || {
            for z in -256..256 {
                let spots: Vec<_> = (-256..256).map(|x| [x * step, z * step]).collect();
                black_box(pipeline.sample_far(&spots, step, Waker::noop()).is_ready());
            }
        };
        let (cold, warm) = (1e3 * seconds(sample), 1e9 * seconds(sample) / 512.0 / 512.0);
        println!(
            "512 x 512 far samples, step {step:3}: {cold:4.0} ms with the plans, then {warm:.0} ns each"
        );
    }

    for (reach, stacks) in [(32, 1..=PASSES.len()), (101, PASSES.len()..=PASSES.len())] {
        for count in stacks {
            let land = support::default_land(0);
            black_box(land.spot([0, 0]));
            let pipeline =
                support::pipeline(0, support::default_passes(0, &land).into_iter().take(count).collect());
            let columns: Vec<_> = ColumnPos::new(home[0] >> 4, home[1] >> 4).around(reach).collect();
            let each =
                1e6 * seconds(|| generate(&pipeline, &columns, 1, |_, _| {}).unwrap()) / columns.len() as f64;
            let (name, mib) = (PASSES[count - 1], land.cached_bytes() >> 20);
            println!(
                "{:5} inland columns, {name:<12}: {each:3.0} us each, {mib} MiB in the land's caches",
                columns.len()
            );
        }
    }
}
