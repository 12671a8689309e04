//! How alike a block and a colour look.

use glam::{Mat3, Vec3};

/// sRGB.
pub type Rgb = [u8; 3];

/// The mean colour of each face of a block, in Oklab, where distance follows what the eye sees.
pub struct Swatch(Vec<Vec3>);

impl Swatch {
    /// From the mean of each face in linear light.
    pub fn new(faces: impl IntoIterator<Item = Vec3>) -> Self {
        Self(faces.into_iter().map(oklab).collect())
    }

    pub fn linear(color: Rgb) -> Vec3 {
        let channel =
            |share: f32| if share <= 0.04045 { share / 12.92 } else { ((share + 0.055) / 1.055).powf(2.4) };
        color.map(|byte| channel(f32::from(byte) / 255.0)).into()
    }

    /// In linear light. Holes do not count.
    pub fn mean(texels: &[[u8; 4]]) -> Vec3 {
        let weighted = texels.iter().map(|&[r, g, b, a]| Self::linear([r, g, b]).extend(1.0) * f32::from(a));
        let sum: glam::Vec4 = weighted.sum();
        sum.truncate() / sum.w.max(1.0)
    }

    /// Taken face by face, so that a block that is green on top and brown below is no match for olive.
    pub fn distance(&self, color: Rgb) -> f32 {
        let color = oklab(Self::linear(color));
        self.0.iter().map(|face| ((*face - color) * WEIGHTS).length_squared()).sum::<f32>()
            / self.0.len() as f32
    }
}

/// A library has few blocks, and a green that is too dark is still a better leaf than a grey.
const WEIGHTS: Vec3 = Vec3::new(1.0, 2.0, 2.0);

/// Björn Ottosson, "A perceptual color space for image processing", 2020.
fn oklab(linear: Vec3) -> Vec3 {
    let by_rows = |rows| Mat3::from_cols_array_2d(&rows).transpose();
    let to_cones =
        by_rows([[0.41222, 0.53633, 0.05145], [0.21190, 0.68070, 0.10740], [0.08830, 0.28172, 0.62998]]);
    let to_lab =
        by_rows([[0.21045, 0.79362, -0.00407], [1.97800, -2.42859, 0.45059], [0.02590, 0.78277, -0.80868]]);
    to_lab * (to_cones * linear).map(f32::cbrt)
}
