//! Compares the errors that pages claim with measured distances.

mod support;

use glam::Vec3;
use strata_pages::View;
use support::scene::{Scene, view};
use support::{Triangle, bake_bytes, models, shapes, triangles_of};

fn distance_to_triangle(point: Vec3, triangle: &Triangle) -> f32 {
    let [a, b, c] = triangle.map(Vec3::from);
    let (edges, normal) = ([(a, b), (b, c), (c, a)], (b - a).cross(c - a));
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return (point - a).dot(normal).abs() / normal.length();
    }
    let to_edge = |(from, to): (Vec3, Vec3)| {
        point.distance(
            from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)),
        )
    };
    edges.map(to_edge).into_iter().fold(f32::MAX, f32::min)
}

#[test]
fn the_full_mesh_lies_within_about_the_claimed_error_of_a_cut() {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut cards = shapes::gravel(2000);
    cards.positions = cards.positions.chunks(36).flat_map(|stone| &stone[..6]).copied().collect();
    let generated = [
        ("ball", shapes::ball(32)),
        ("faceted", vec![shapes::faceted(&shapes::ball(16))]),
        ("gravel", vec![shapes::gravel(500)]),
        ("cards", vec![cards]),
    ];
    for (name, surfaces) in generated.into_iter().chain(models::real_models()) {
        let points: Vec<_> = surfaces.iter().flat_map(triangles_of).flatten().map(Vec3::from).collect();
        let mut scene = Scene::with_mesh(512, bake_bytes(surfaces).0);
        let mut tolerance =
            scene.streamer.records().iter().map(|record| record.own_error).fold(0.0, f32::max) * 1.01;
        for _ in 0..6 {
            let view = View { is_orthographic: true, ..view(Vec3::ZERO, 1.0 / tolerance) };
            scene.settle(view);
            let cut = scene.drawn(0, view);
            let distance = |point| {
                cut.iter().map(|triangle| distance_to_triangle(point, triangle)).fold(f32::MAX, f32::min)
            };
            let worst = (0..150).map(|_| distance(points[rng.usize(..points.len())])).fold(0.0, f32::max);
            // A quadric averages over the surface that it stands for, so single points may stick out.
            assert!(worst <= 2.5 * tolerance, "{name}: {worst} against {tolerance}");
            tolerance /= 2.5;
        }
    }
}
