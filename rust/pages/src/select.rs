//! The rule that picks which resident pages to draw. The culling shaders apply the same one.

use glam::{Affine3A, Vec3, Vec4};

use crate::{MeshId, PageRecord, Streamer};

/// Stands in for the distance to a sphere that holds the eye.
pub const MIN_DISTANCE: f32 = 1e-4;
/// Scales the feedback of pages outside every frustum, which matter only for shadows and sudden turns.
pub const OUT_OF_VIEW_WEIGHT: f32 = 0.25;

#[derive(Clone, Copy, Debug)]
pub struct View {
    pub eye: Vec3,
    /// Pixels that one unit covers at a distance of one, over the tolerated error in pixels.
    pub error_scale: f32,
    pub is_orthographic: bool,
    /// With unit normals. A point is inside where `dot(plane.xyz, point) + plane.w >= 0`.
    pub planes: [Vec4; 6],
}

/// The length of the longest axis, and more under shear: never less than the transform stretches anything,
/// which keeps nested spheres nested. It is Gershgorin's bound on the largest singular value.
pub fn largest_scale(transform: Affine3A) -> f32 {
    let gram = (transform.matrix3.transpose() * transform.matrix3).abs();
    (gram.x_axis + gram.y_axis + gram.z_axis).max_element().sqrt()
}

/// Emits the slot and record of each page of one instance's cut.
/// Raises `feedback`, which has an entry for each slot of the pool, for [`Streamer::feedback`].
pub fn select(
    streamer: &Streamer,
    mesh: MeshId,
    transform: Affine3A,
    views: &[View],
    feedback: &mut [f32],
    mut emit: impl FnMut(u32, &PageRecord),
) {
    let Some(file) = streamer.file(mesh) else { return };
    let instance = Instance { transform, scale: largest_scale(transform), views };
    let largest_magnification = instance.magnification(file.bounding_sphere().to_array());
    let range = streamer.range(mesh);
    for &slot in &streamer.order()[range.start as usize..range.end as usize] {
        let record = &streamer.records()[slot as usize];
        if record.parent_error * largest_magnification <= 1.0 {
            break;
        }
        if record.parent_error * instance.magnification(record.parent_sphere) <= 1.0 {
            continue;
        }
        let projected = record.own_error * instance.magnification(record.own_sphere);
        let seen = &mut feedback[slot as usize];
        if projected > *seen {
            let weight = if instance.is_in_view(record.own_sphere) { 1.0 } else { OUT_OF_VIEW_WEIGHT };
            *seen = seen.max(projected * weight);
        }
        if projected <= 1.0 || record.finer_resident == 0 {
            emit(slot, record);
        }
    }
}

/// The projected size of a unit error anywhere in a sphere of the world, in the view where it is largest.
pub fn magnification(views: &[View], centre: Vec3, radius: f32) -> f32 {
    let in_view = |view: &View| match view.is_orthographic {
        true => view.error_scale,
        false => view.error_scale / (view.eye.distance(centre) - radius).max(MIN_DISTANCE),
    };
    views.iter().map(in_view).fold(0.0, f32::max)
}

struct Instance<'a> {
    transform: Affine3A,
    scale: f32,
    views: &'a [View],
}

impl Instance<'_> {
    fn place(&self, [x, y, z, radius]: [f32; 4]) -> (Vec3, f32) {
        (self.transform.transform_point3(Vec3::new(x, y, z)), radius * self.scale)
    }

    fn magnification(&self, sphere: [f32; 4]) -> f32 {
        let (centre, radius) = self.place(sphere);
        self.scale * magnification(self.views, centre, radius)
    }

    fn is_in_view(&self, sphere: [f32; 4]) -> bool {
        let (centre, radius) = self.place(sphere);
        self.views.iter().any(|view| view.planes.iter().all(|plane| plane.dot(centre.extend(1.0)) >= -radius))
    }
}
