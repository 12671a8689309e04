//! The shapes that edits fill.

use glam::{DVec3, IVec3};
use multiversion::multiversion;

use crate::{Cell, EDGE, Mask, SectionPos, Stroke, VoxelBox, VoxelPos};

/// Round shapes hold the voxels whose position is within the radius. `f64` keeps every `i32` exact.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Box(VoxelBox),
    Sphere {
        centre: DVec3,
        radius: f64,
    },
    /// A sphere that is swept along a line while its radius changes evenly.
    Segment {
        ends: [DVec3; 2],
        radii: [f64; 2],
    },
}

impl Shape {
    #[inline]
    pub fn voxel(pos: VoxelPos) -> Self {
        Self::Box(VoxelBox::sized(pos, IVec3::ONE))
    }

    /// A segment in pieces, whose bounds hold far fewer sections than those of one long diagonal.
    pub fn segment_pieces(ends: [DVec3; 2], radii: [f64; 2]) -> impl Iterator<Item = Self> {
        let piece_length = (8.0 * radii[0].max(radii[1])).max(128.0);
        let count = ((ends[0].distance(ends[1]) / piece_length) as u32).saturating_add(1);
        (0..count).map(move |piece| {
            let shares = [piece, piece + 1].map(|end| f64::from(end) / f64::from(count));
            let radius = |share: f64| radii[0] * (1.0 - share) + radii[1] * share;
            Self::Segment {
                ends: shares.map(|share| ends[0].lerp(ends[1], share)),
                radii: shares.map(radius),
            }
        })
    }

    #[inline(always)]
    pub fn bounds(&self) -> VoxelBox {
        let around = |centre: DVec3, radius: f64| VoxelBox {
            min: (centre - radius).ceil().as_ivec3(),
            max: ((centre + radius).floor() + 1.0).as_ivec3(),
        };
        match *self {
            Self::Box(area) => area,
            Self::Sphere { centre, radius } => around(centre, radius),
            Self::Segment { ends, radii } => around(ends[0], radii[0]).union(around(ends[1], radii[1])),
        }
    }

    /// Calls `visit` for each section in which the shape has voxels within `area`.
    #[inline(always)]
    pub(crate) fn for_each_stroke(&self, area: VoxelBox, mut visit: impl FnMut(SectionPos, Stroke)) {
        if area.is_empty() {
            return;
        }
        let first = VoxelPos(area.min);
        if matches!(self, Self::Box(_)) && area.max.x - area.min.x == 1 && area.max.z - area.min.z == 1 {
            // Scripts fill terrain one vertical run at a time.
            let row = Cell::of(first).row;
            for y in area.section_heights() {
                let bits = Mask::span(area.min.y - y * EDGE, area.max.y - y * EDGE);
                visit(first.column().section(y), Stroke::row(row, bits));
            }
            return;
        }
        self.for_each_wide_stroke(area, visit);
    }

    #[inline(never)]
    fn for_each_wide_stroke(&self, area: VoxelBox, mut visit: impl FnMut(SectionPos, Stroke)) {
        for pos in area.sections() {
            if let Some(stroke) = Stroke::of(&self.voxels_in(pos, area)) {
                visit(pos, stroke);
            }
        }
    }

    fn voxels_in(&self, pos: SectionPos, area: VoxelBox) -> Mask {
        let corner = pos.corner().0;
        let local = area.intersection(pos.area()).moved(-corner);
        let corner = corner.as_dvec3();
        match *self {
            Self::Box(_) => Mask::from_box(local),
            Self::Sphere { centre, radius } => sphere(centre - corner, radius) & Mask::from_box(local),
            Self::Segment { ends, radii } => segment(ends.map(|end| end - corner), radii, local),
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn sphere(centre: DVec3, radius: f64) -> Mask {
    let nearest = centre.clamp(DVec3::ZERO, DVec3::splat(15.0));
    if nearest.distance_squared(centre) > square(radius) {
        return Mask::EMPTY;
    }
    let [xs, zs] =
        [centre.x, centre.z].map(|at| std::array::from_fn::<f64, 16, _>(|i| square(i as f64 - at)));
    // Adding 2^52 leaves a small whole number in the low bits, which vectorises where a cast does not.
    let below = |end: f64| (1u64 << ((end.clamp(0.0, 16.0) + 4_503_599_627_370_496.0).to_bits() & 31)) - 1;
    let mut mask = Mask::EMPTY;
    for (rows, x) in mask.slices_mut().iter_mut().zip(xs) {
        for (bits, z) in rows.iter_mut().zip(zs) {
            let room = square(radius) - x - z;
            let half = room.abs().sqrt();
            let run = below((centre.y + half).floor() + 1.0) & !below((centre.y - half).ceil());
            *bits = if room < 0.0 { 0 } else { run as u16 };
        }
    }
    mask
}

#[multiversion(targets("x86_64+avx2"))]
fn segment(ends: [DVec3; 2], radii: [f64; 2], local: VoxelBox) -> Mask {
    let (axis, growth) = (ends[1] - ends[0], radii[1] - radii[0]);
    // Squared distance less squared radius is a parabola in the position along the line.
    let curvature = axis.length_squared() - growth * growth;
    if curvature <= 0.0 {
        let larger = usize::from(growth > 0.0);
        return sphere(ends[larger], radii[larger]) & Mask::from_box(local);
    }
    let holds = |point: DVec3, slack: f64| {
        let (offset, radius) = (point - ends[0], radii[0] + slack);
        let along = ((offset.dot(axis) + radius * growth) / curvature).clamp(0.0, 1.0);
        (offset - axis * along).length_squared() <= square(radius + growth * along)
    };
    let mut mask = Mask::EMPTY;
    // A long diagonal misses most sections of its bounds. 13 reaches every voxel from the middle.
    if !holds(DVec3::splat(7.5), 13.0) {
        return mask;
    }
    for x in local.min.x..local.max.x {
        for z in local.min.z..local.max.z {
            let inside = |y: i32| u16::from(holds(IVec3::new(x, y, z).as_dvec3(), 0.0)) << y;
            mask.slices_mut()[x as usize][z as usize] = (0..16).fold(0, |bits, y| bits | inside(y));
        }
    }
    mask & Mask::from_box(local)
}

/// `powi` may round differently from one platform to the next.
#[inline(always)]
fn square(value: f64) -> f64 {
    value * value
}
