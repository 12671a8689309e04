//! Fractal gradient noise that gives the same bits on every CPU, and is as fine far out as at zero.
//!
//! Lattice positions are fixed point, and the floats see only `+`, `-` and `*`, which IEEE 754 pins down.

use multiversion::multiversion;

pub const MAX_OCTAVES: u32 = 12;

const LANES: usize = 16;
const AXIS_PRIMES: [u32; 3] = [0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d];

/// A well-spread hash of a seed and two numbers (the SplitMix64 finaliser).
#[inline]
pub fn mix(seed: u64, [a, b]: [i32; 2]) -> u64 {
    let scramble = |mut bits: u64| {
        bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    };
    scramble(scramble(seed) ^ ((u64::from(a as u32) << 32) | u64::from(b as u32)))
}

/// Values lie in -1 to 1.
#[derive(Clone, Debug)]
pub struct Noise {
    octaves: Vec<Octave>,
}

#[derive(Clone, Copy, Debug)]
struct Octave {
    seed: u32,
    /// Lattice cells for each voxel, in 32.32 fixed point.
    step: u64,
    /// Keeps the octaves' lattice points, where each is zero, apart.
    phase: [u32; 3],
    amplitude: f32,
}

impl Noise {
    /// The first octave has features of about `wavelength` voxels. Each next one is half as large and `gain`
    /// times as strong.
    pub fn new(seed: u64, wavelength: f64, octaves: u32, gain: f32) -> Self {
        let count = octaves.clamp(1, MAX_OCTAVES) as usize;
        let weights = std::iter::successors(Some(1.0), |weight| Some(weight * gain)).take(count);
        // The octaves rarely peak together, so a plain average would use little of the range.
        let scale = 2.0 / weights.clone().sum::<f32>();
        let step = (4_294_967_296.0 / wavelength.max(1.0)) as u64;
        let octave = |(index, weight): (usize, f32)| {
            let random = |salt| mix(seed, [index as i32, salt]) as u32;
            Octave {
                seed: random(0),
                step: step << index,
                phase: [1, 2, 3].map(random),
                amplitude: weight * scale,
            }
        };
        Self { octaves: weights.enumerate().map(octave).collect() }
    }

    /// `N` is 2 or 3.
    pub fn at<const N: usize>(&self, point: [i32; N]) -> f32 {
        self.lanes(point.map(|at| [at]))[0]
    }

    /// The same values as [`Self::at`], many at a time.
    pub fn fill<const N: usize>(&self, points: &[[i32; N]], values: &mut [f32]) {
        fill(self, points, values);
    }

    #[inline(always)]
    fn lanes<const N: usize, const L: usize>(&self, axes: [[i32; L]; N]) -> [f32; L] {
        let mut sums = [0.0f32; L];
        for octave in &self.octaves {
            let (mut cells, mut offsets) = ([[0u32; L]; N], [[0.0f32; L]; N]);
            for axis in 0..N {
                for lane in 0..L {
                    let at = (i64::from(axes[axis][lane]) as u64).wrapping_mul(octave.step);
                    let at = at.wrapping_add(octave.phase[axis].into());
                    cells[axis][lane] = ((at >> 32) as u32).wrapping_mul(AXIS_PRIMES[axis]);
                    offsets[axis][lane] = (at as u32 >> 8) as i32 as f32 * (1.0 / 16_777_216.0);
                }
            }
            for corner in 0..1u32 << N {
                for (lane, sum) in sums.iter_mut().enumerate() {
                    *sum += octave.amplitude * corner_term(octave.seed, corner, &cells, &offsets, lane);
                }
            }
        }
        sums.map(|sum| sum.clamp(-1.0, 1.0))
    }
}

/// One lattice corner's gradient, weighted by how near it is.
#[inline(always)]
fn corner_term<const N: usize, const L: usize>(
    seed: u32,
    corner: u32,
    cells: &[[u32; L]; N],
    offsets: &[[f32; L]; N],
    lane: usize,
) -> f32 {
    let mut hash = seed;
    for axis in 0..N {
        hash =
            hash.rotate_left(13) ^ cells[axis][lane].wrapping_add(((corner >> axis) & 1) * AXIS_PRIMES[axis]);
    }
    hash = (hash ^ (hash >> 16)).wrapping_mul(0x7feb_352d);
    hash = (hash ^ (hash >> 15)).wrapping_mul(0x846c_a68b);
    let (mut slope, mut weight) = (0.0, 1.0);
    for (axis, offsets) in offsets.iter().enumerate() {
        let offset = offsets[lane] - ((corner >> axis) & 1) as f32;
        slope += offset * ((hash << (10 * axis)) as i32 >> 22) as f32 * (1.0 / 512.0);
        let near = 1.0 - offset.abs();
        weight *= near * near * near * (near * (near * 6.0 - 15.0) + 10.0);
    }
    slope * weight
}

#[multiversion(targets("x86_64+avx2"))]
fn fill<const N: usize>(noise: &Noise, points: &[[i32; N]], values: &mut [f32]) {
    for (points, values) in points.chunks(LANES).zip(values.chunks_mut(LANES)) {
        let mut axes = [[0; LANES]; N];
        for (lane, point) in points.iter().enumerate() {
            (0..N).for_each(|axis| axes[axis][lane] = point[axis]);
        }
        values.copy_from_slice(&noise.lanes(axes)[..values.len()]);
    }
}
