use std::sync::Arc;

use glam::IVec3;
use godot::prelude::*;
use parking_lot::RwLock;
use strata_worldgen::{MAX_OCTAVES, Noise};

use crate::convert::{ivec3, saturated};
use crate::errors::{Fallible, Report, in_range};
use crate::unbound::{Unbound, register_unbound};

const MAX_SAMPLES: i64 = 1 << 24;

/// Noise in -1 to 1 that is the same on every machine, and as fine 30 million voxels out as at zero.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelNoise {
    #[export]
    #[var(set)]
    seed: i64,
    /// The size of the largest features, in voxels.
    #[export(range = (1.0, 4096.0, or_greater))]
    #[var(set)]
    #[init(val = 128.0)]
    wavelength: f64,
    #[export(range = (1.0, 12.0))]
    #[var(set)]
    #[init(val = 4)]
    octaves: i64,
    /// How strong each octave is beside the one before.
    #[export(range = (0.0, 1.0))]
    #[var(set)]
    #[init(val = 0.5)]
    gain: f32,
    #[init(val = Arc::new(Sampler(RwLock::new(Noise::new(0, 128.0, 4, 0.5)))))]
    sampler: Arc<Sampler>,
    base: Base<Resource>,
}

#[godot_api]
impl VoxelNoise {
    #[func]
    fn set_seed(&mut self, seed: i64) {
        self.seed = seed;
        self.rebuild();
    }

    #[func]
    fn set_wavelength(&mut self, wavelength: f64) {
        self.wavelength =
            in_range("wavelength", wavelength, 1.0, 1e9).report("VoxelNoise").unwrap_or(self.wavelength);
        self.rebuild();
    }

    #[func]
    fn set_octaves(&mut self, octaves: i64) {
        self.octaves =
            in_range("octaves", octaves, 1, MAX_OCTAVES.into()).report("VoxelNoise").unwrap_or(self.octaves);
        self.rebuild();
    }

    #[func]
    fn set_gain(&mut self, gain: f32) {
        self.gain = in_range("gain", gain, 0.0, 1.0).report("VoxelNoise").unwrap_or(self.gain);
        self.rebuild();
    }
}

impl VoxelNoise {
    fn rebuild(&mut self) {
        *self.sampler.0.write() =
            Noise::new(self.seed as u64, self.wavelength, self.octaves as u32, self.gain);
        self.base_mut().emit_changed();
    }

    pub fn register_unbound_methods() {
        register_unbound!(VoxelNoise {
            fn get_noise_2d(x: i64, z: i64) -> f32;
            fn get_noise_3d(x: i64, y: i64, z: i64) -> f32;
            fn get_grid_2d(corner: Vector2i, size: Vector2i, step: i64 = 1) -> PackedFloat32Array;
            fn get_grid_3d(corner: Vector3i, size: Vector3i, step: i64 = 1) -> PackedFloat32Array;
        });
    }
}

impl Unbound for VoxelNoise {
    type State = Sampler;

    fn state(&self) -> &Arc<Sampler> {
        &self.sampler
    }
}

pub struct Sampler(RwLock<Noise>);

impl Sampler {
    fn get_noise_2d(&self, x: i64, z: i64) -> f32 {
        self.0.read().at([x, z].map(saturated))
    }

    fn get_noise_3d(&self, x: i64, y: i64, z: i64) -> f32 {
        self.0.read().at([x, y, z].map(saturated))
    }

    /// x counts fastest.
    fn get_grid_2d(&self, corner: Vector2i, size: Vector2i, step: i64) -> PackedFloat32Array {
        let (corner, size) = (IVec3::new(corner.x, 0, corner.y), IVec3::new(size.x, 1, size.y));
        self.grid(corner, size, step, |at| [at.x, at.z]).report("VoxelNoise.get_grid_2d").unwrap_or_default()
    }

    /// y counts fastest, then x.
    fn get_grid_3d(&self, corner: Vector3i, size: Vector3i, step: i64) -> PackedFloat32Array {
        self.grid(ivec3(corner), ivec3(size), step, |at| at.to_array())
            .report("VoxelNoise.get_grid_3d")
            .unwrap_or_default()
    }

    fn grid<const N: usize>(
        &self,
        corner: IVec3,
        size: IVec3,
        step: i64,
        axes: impl Fn(IVec3) -> [i32; N],
    ) -> Fallible<PackedFloat32Array> {
        in_range("each side", size.min_element(), 0, i32::MAX)?;
        let count = size.to_array().into_iter().fold(1i64, |count, side| count.saturating_mul(side.into()));
        let mut points =
            Vec::with_capacity(in_range("the number of samples", count, 0, MAX_SAMPLES)? as usize);
        if count > 0 {
            let indices = strata_voxel::VoxelBox { min: IVec3::ZERO, max: size }.voxels();
            indices.for_each(|index| {
                points.push(axes(corner.wrapping_add(index.0.wrapping_mul(IVec3::splat(saturated(step))))))
            });
        }
        let mut values = PackedFloat32Array::new();
        values.resize(points.len());
        self.0.read().fill(&points, values.as_mut_slice());
        Ok(values)
    }
}
