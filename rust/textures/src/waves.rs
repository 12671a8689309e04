//! The tile that water's waves and foam come from.

use std::f32::consts::TAU;

use crate::random::Random;

pub const WAVES_SIZE: usize = 128;

/// Rows of RGBA8 around 128: the slope along x, the slope along z, and a finer noise.
pub fn waves() -> Vec<[u8; 4]> {
    let mut random = Random::new(1957);
    let cosines: [f32; WAVES_SIZE] =
        std::array::from_fn(|step| (TAU * step as f32 / WAVES_SIZE as f32).cos());
    let mut sums = vec![[0.0f32; 3]; WAVES_SIZE * WAVES_SIZE];
    for index in 0..48 {
        // Whole numbers of crests make it tile. They fan out around one wind, and the short ones carry the noise.
        let (crests, angle) = (2.0 * 1.055f32.powi(index), 0.6 + 1.5 * random.signed());
        let (z, x) = angle.sin_cos();
        let [along_x, along_z, phase] =
            [x * crests, z * crests, 64.0 * random.signed()].map(|it| it.round() as isize);
        let shares = [x / crests.powf(0.35), z / crests.powf(0.35), (crests / 200.0).sqrt()];
        for (at, sum) in sums.iter_mut().enumerate() {
            let step = phase + along_x * (at % WAVES_SIZE) as isize + along_z * (at / WAVES_SIZE) as isize;
            let wave = cosines[step.rem_euclid(WAVES_SIZE as isize) as usize];
            sum.iter_mut().zip(shares).for_each(|(sum, share)| *sum += share * wave);
        }
    }
    let byte = |sum: f32, scale: f32| (127.5 + scale * sum).round() as u8;
    sums.into_iter().map(|[x, z, noise]| [byte(x, 24.0), byte(z, 24.0), byte(noise, 44.0), 255]).collect()
}
