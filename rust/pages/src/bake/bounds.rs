//! Spheres and normal cones.

use glam::{Vec3, Vec4};

use super::geometry::adapter;

/// Returns a sphere and a cone for triangles that wind clockwise.
pub fn sphere_and_cone(positions: &[[f32; 3]], triangles: impl Iterator<Item = [u32; 3]>) -> (Vec4, Vec4) {
    let mut counterclockwise = Vec::with_capacity(3 * positions.len());
    triangles.for_each(|[a, b, c]| counterclockwise.extend([a, c, b]));
    let bounds = meshopt::compute_cluster_bounds(&counterclockwise, &adapter(positions));
    // meshopt leaves out triangles without area, and answers with zeros if there are no others.
    let (centre, cutoff) = match bounds.radius > 0.0 {
        true => (Vec3::from(bounds.center), bounds.cone_cutoff),
        false => (Vec3::from(positions[0]), 1.0),
    };
    let reach =
        positions.iter().map(|&position| centre.distance_squared(position.into())).fold(0.0, f32::max);
    let cone = Vec3::from(bounds.cone_axis).extend(cutoff);
    (padded(centre, reach.sqrt()), if cone.is_finite() { cone } else { Vec4::W })
}

/// Bădoiu and Clarkson, "Smaller Core-Sets for Balls", 2003. There must be at least one sphere.
pub fn enclosing_sphere(spheres: impl Iterator<Item = Vec4> + Clone) -> Vec4 {
    let (min, max) = spheres.clone().fold((Vec3::MAX, Vec3::MIN), |(min, max), sphere| {
        (min.min(sphere.truncate() - sphere.w), max.max(sphere.truncate() + sphere.w))
    });
    let mut centre = min.midpoint(max);
    let mut best = (centre, f32::MAX);
    for step in 0..24 {
        let reaches = spheres.clone().map(|sphere| (sphere, centre.distance(sphere.truncate()) + sphere.w));
        let (farthest, radius) = reaches.max_by(|a, b| a.1.total_cmp(&b.1)).expect("at least one sphere");
        if radius < best.1 {
            best = (centre, radius);
        }
        centre += (farthest.truncate() - centre).normalize_or_zero() * radius / (10 + 4 * step) as f32;
    }
    padded(best.0, best.1)
}

/// Leaves room for rounding, so that nested spheres stay nested after a transform.
fn padded(centre: Vec3, radius: f32) -> Vec4 {
    centre.extend(radius * 1.0001 + centre.abs().max_element() * 2.0 * f32::EPSILON)
}
