//! `cargo xtask audit [SEEDS [FIRST]]`: audits the rivers of the default world, on continents from 1 km to 16 km.

#[path = "../tests/support/mod.rs"]
mod support;

use std::error::Error;

use strata_landscape::audit::{Banding, audit, columns_of_home};

/// Taken in turn.
const SIZES: [i32; 10] = [1024, 1400, 1900, 2600, 3500, 4096, 6000, 8192, 12_000, 16_384];

fn main() -> Result<(), Box<dyn Error>> {
    let argument =
        |index, default| std::env::args().nth(index).map_or(Ok(default), |text| text.parse::<u64>());
    let (count, first) = (argument(1, 100)?, argument(2, 0)?);
    let (threads, mut failures) = (std::thread::available_parallelism()?.get(), 0);
    let mut banding = Banding::default();
    for seed in first..first + count {
        let size = SIZES[seed as usize % SIZES.len()];
        let land = support::land(seed, size);
        let columns = columns_of_home(&land, size as usize / 512);
        let findings = audit(&support::world(seed, &land, Vec::new()), &columns, land.sea_level(), threads)?;
        let (kinks, unevenness) =
            (100.0 * findings.banding.kinks(), Banding::of_home(&land, 1 + size / 4000).unevenness());
        let built = 100.0 * findings.banding.kinks_with_structures();
        println!(
            "seed {seed:3}, {size:5} wide: kinks {kinks:.3}% ({built:.3}% with structures), unevenness {unevenness:.3}, {findings}"
        );
        banding.add(&findings.banding);
        failures += u32::from(!findings.is_clean());
    }
    println!("kinks on all of the land: {:.3}%", 100.0 * banding.kinks());
    println!("{} passed, {failures} failed", count - u64::from(failures));
    if failures == 0 { Ok(()) } else { Err("the audit found faults".into()) }
}
