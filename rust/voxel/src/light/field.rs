//! The light of one section, and of the voxels that touch it.

use std::hash::BuildHasher;

use glam::IVec3;
use multiversion::multiversion;
use rustc_hash::FxBuildHasher;
use wide::i32x8;

use super::spread::Medium;
use super::{BRIGHTEST, NO_ROWS, PADDED_SIDE, Rows, SkyHeights, WHOLE_ROW};
use crate::{BlockTable, Face, Mask, Neighbourhood, Padded};

/// Each is 0 to 15.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LightLevel {
    pub sky: u8,
    pub block: u8,
}

/// Says nothing of opaque voxels. Positions count from the section's corner, and run from -1 to 16.
#[derive(Clone)]
pub struct Light(Shading);

#[derive(Clone)]
enum Shading {
    Even { sky: u8 },
    Varied(Box<Field>),
}

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Field {
    /// For each row, the four bits of sky light and then those of block light.
    levels: [[u32; 8]; PADDED_SIDE * PADDED_SIDE],
    /// The voxels whose light blends into that of their neighbours. That of a slab may lie on its other side.
    blending: Rows,
    /// For each axis, the open voxels whose light differs from that of the next, which is open too.
    steps: [Rows; 3],
}

impl Field {
    #[inline(always)]
    fn level(&self, row: usize, y: i32) -> LightLevel {
        let bits =
            (i32x8::from(bytemuck::cast::<_, [i32; 8]>(self.levels[row])) << (30 - y)).to_bitmask() as u8;
        LightLevel { sky: bits & 15, block: bits >> 4 }
    }
}

impl Light {
    pub const DAYLIGHT: Self = Self(Shading::Even { sky: BRIGHTEST });

    /// `skies` come in the order of [`crate::ColumnPos::around`], and `bottom` is the y of the section's corner.
    pub fn compute(
        sections: &Neighbourhood,
        skies: &[&SkyHeights; 9],
        bottom: i32,
        blocks: &BlockTable,
    ) -> Self {
        Self(shading(sections, skies, bottom, blocks))
    }

    #[inline(always)]
    pub fn at(&self, local: IVec3) -> LightLevel {
        match &self.0 {
            &Shading::Even { sky } => LightLevel { sky, block: 0 },
            Shading::Varied(field) => field.level(row_of(local), local.y),
        }
    }

    /// The 3 x 3 voxels around `middle` as `[u][v]`, of which those that do not blend with it are `None`.
    #[inline(always)]
    pub fn around(&self, middle: IVec3, u: IVec3, v: IVec3) -> [[Option<LightLevel>; 3]; 3] {
        let Shading::Varied(field) = &self.0 else { return [[Some(self.at(middle)); 3]; 3] };
        let [along_u, along_v] = [u, v].map(|way| (way.x * PADDED_SIDE as i32 + way.z) as usize);
        let (first_row, first_y) = (row_of(middle) - along_u - along_v, middle.y - u.y - v.y);
        let mut levels = [[None; 3]; 3];
        for (i, levels) in levels.iter_mut().enumerate() {
            for (j, level) in levels.iter_mut().enumerate() {
                let (row, y) =
                    (first_row + i * along_u + j * along_v, first_y + i as i32 * u.y + j as i32 * v.y);
                let blends = (i, j) == (1, 1) || field.blending[row] >> (y + 1) & 1 == 1;
                *level = blends.then_some(field.level(row, y));
            }
        }
        levels
    }

    /// The section's voxels for which the light varies among the 3 x 3 voxels around `offset` from them, across
    /// `face`. `None` if the light is even all over.
    #[inline(always)]
    pub fn uneven(&self, face: Face, offset: IVec3) -> Option<Mask> {
        let Shading::Varied(field) = &self.0 else { return None };
        let mut uneven = [[0; 16]; 16];
        let [u, v] = [1, 2].map(|next| (face.axis() + next) % 3);
        for (along, across) in [(u, v), (v, u)] {
            for (back, side) in [(0, -1), (0, 0), (0, 1), (1, -1), (1, 0), (1, 1)] {
                let from = offset - IVec3::AXES[along] * back + IVec3::AXES[across] * side;
                for (x, slice) in uneven.iter_mut().enumerate() {
                    let steps = &field.steps[along][row_of(from) + x * PADDED_SIDE..][..16];
                    slice
                        .iter_mut()
                        .zip(steps)
                        .for_each(|(row, steps): (&mut u32, _)| *row |= steps >> (from.y + 1));
                }
            }
        }
        Some(Mask::from_rows(|row| uneven.as_flattened()[row] as u16))
    }

    /// Differs between two lights, but for a chance of 2^-64.
    pub fn fingerprint(&self) -> u64 {
        match &self.0 {
            &Shading::Even { sky } => sky.into(),
            Shading::Varied(field) => FxBuildHasher.hash_one(bytemuck::cast_slice::<_, u8>(&field.levels)),
        }
    }
}

#[inline(always)]
fn row_of(local: IVec3) -> usize {
    (local.x + 1) as usize * PADDED_SIDE + (local.z + 1) as usize
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt"))]
fn shading(
    sections: &Neighbourhood<'_>,
    skies: &[&SkyHeights; 9],
    bottom: i32,
    blocks: &BlockTable,
) -> Shading {
    let emissions = sections.any_bits(|id| 1 << blocks.traits(id).light_emission) & !1;
    let open = Padded::gather(sections, |id| !blocks.is_opaque(id)).rows();
    let is_daylit = is_under_open_sky(&open, skies, bottom);
    if is_daylit && emissions == 0 {
        return Shading::Even { sky: BRIGHTEST };
    }
    let medium = Medium::new(sections, blocks);
    let sky = if is_daylit { [open; 4] } else { medium.sky_light(skies, bottom) };
    let block = if emissions == 0 { [NO_ROWS; 4] } else { medium.block_light(emissions) };
    if block == [NO_ROWS; 4] && (is_daylit || sky == [NO_ROWS; 4]) {
        return Shading::Even { sky: if is_daylit { BRIGHTEST } else { 0 } };
    }

    let mut field: Box<Field> = bytemuck::zeroed_box();
    let [along_x, along_y, along_z] = &mut field.steps;
    for (bit, plane) in sky.iter().chain(&block).enumerate().take(if emissions == 0 { 4 } else { 8 }) {
        field.levels.iter_mut().zip(plane).for_each(|(levels, row)| levels[bit] = *row);
        along_y.iter_mut().zip(plane).for_each(|(steps, row)| *steps |= row ^ row >> 1);
        for (steps, stride) in [(&mut *along_x, PADDED_SIDE), (&mut *along_z, 1)] {
            steps
                .iter_mut()
                .zip(plane)
                .zip(&plane[stride..])
                .for_each(|((steps, row), next)| *steps |= row ^ next);
        }
    }
    along_y.iter_mut().zip(&open).for_each(|(steps, open)| *steps &= open & open >> 1);
    for (steps, stride) in [(along_x, PADDED_SIDE), (along_z, 1)] {
        steps
            .iter_mut()
            .zip(&open)
            .zip(&open[stride..])
            .for_each(|((steps, open), next)| *steps &= open & next);
    }
    field.blending = if medium.has_walls() {
        Padded::gather(sections, |id| blocks.traits(id).sealed_sides == 0).rows()
    } else {
        open
    };
    Shading::Varied(field)
}

#[inline(always)]
fn is_under_open_sky(open: &Rows, skies: &[&SkyHeights; 9], bottom: i32) -> bool {
    let shaded = |sky: &SkyHeights, row: usize, open: u32| {
        open & !(WHOLE_ROW << (sky.at(row) - (bottom - 1)).clamp(0, PADDED_SIDE as i32))
    };
    let mut any_shaded = 0;
    for (x, open) in (15..).zip(open.as_chunks::<PADDED_SIDE>().0) {
        let (skies, first) = (&skies[x / 16 * 3..][..3], x % 16 * 16);
        any_shaded |= shaded(skies[0], first + 15, open[0]) | shaded(skies[2], first, open[17]);
        any_shaded |= (0..16).fold(0, |any, z| any | shaded(skies[1], first + z, open[z + 1]));
    }
    any_shaded == 0
}
