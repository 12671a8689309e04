mod support;

use std::collections::VecDeque;
use std::sync::LazyLock;

use glam::{Affine3A, Quat, Vec3, Vec4};
use strata_pages::{OUT_OF_VIEW_WEIGHT, View};
use support::scene::{Scene, view};
use support::{bake_bytes, canonical, is_watertight, open, shapes, triangles_of};

static BALL: LazyLock<Vec<u8>> = LazyLock::new(|| bake_bytes(shapes::ball(32)).0);
const NEAR: Vec3 = Vec3::new(0.0, 0.0, 1.2);
const FAR: Vec3 = Vec3::new(0.0, 0.0, 1e6);
const FULL_DETAIL: f32 = 1e9;

#[test]
fn streaming_reaches_full_detail_and_gives_it_back_after_a_while() {
    let mut scene = Scene::with_mesh(64, BALL.clone());
    let roots = scene.streamer.resident_pages();
    scene.settle(view(NEAR, FULL_DETAIL));
    let expected = canonical(shapes::ball(32).iter().flat_map(triangles_of));
    assert!(canonical(scene.drawn(0, view(NEAR, FULL_DETAIL))) == expected);

    let all = scene.streamer.resident_pages();
    (0..60).for_each(|_| scene.frame(view(FAR, 500.0)));
    assert_eq!(scene.streamer.resident_pages(), all);
    (0..120).for_each(|_| scene.frame(view(FAR, 500.0)));
    assert_eq!(scene.streamer.resident_pages(), roots);
}

#[test]
fn a_settled_view_is_within_its_error_and_finer_nearby() {
    let mut scene = Scene::with_mesh(512, bake_bytes(vec![shapes::hills(256)]).0);
    let corner = view(Vec3::new(0.0, 0.1, 0.0), 150.0);
    scene.settle(corner);
    assert!(
        (scene.streamer.resident_pages() as u64)
            < scene.streamer.file(scene.instances[0].0).unwrap().page_count() / 2
    );
    let (feedback, _) = scene.feedback(corner);
    assert!(scene.drawn_slots(0, corner).into_iter().all(|slot| feedback[slot] <= 1.0));
    let triangles = scene.drawn(0, corner);
    let around =
        |corner: Vec3| triangles.iter().filter(|[a, _, _]| corner.distance((*a).into()) < 0.3).count();
    assert!(around(Vec3::ZERO) > 4 * around(Vec3::new(1.0, 0.0, 1.0)));
}

#[test]
fn every_cut_is_watertight_under_any_residency() {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut scene = Scene::with_mesh(24, BALL.clone());
    scene.add(bake_bytes(vec![shapes::faceted(&shapes::ball(16))]).0, Vec3::X);
    let squash = Affine3A::from_scale(Vec3::new(-2.0, 0.5, 1.0));
    scene.instances[0].1 = squash * Affine3A::from_quat(Quat::from_rotation_z(0.7));
    let mut late = VecDeque::new();
    for frame in 0..400 {
        let eye = (Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5) * 6.0;
        let view = View { is_orthographic: frame % 7 == 0, ..view(eye, 2f32.powi(rng.i32(0..11))) };
        let (mut feedback, generation) = scene.feedback(view);
        if frame % 3 == 0 {
            feedback.fill_with(|| [f32::NAN, -1.0, f32::INFINITY, 9.0 * rng.f32()][rng.usize(..40).min(3)]);
        }
        late.push_back((feedback, generation));
        if late.len() > 2 {
            let (feedback, generation) = late.pop_front().unwrap();
            scene.streamer.feedback(&feedback, generation);
        }
        if frame % 50 == 49 {
            let (mesh, _) = scene.instances.pop().unwrap();
            let file = scene.streamer.file(mesh).unwrap().clone();
            scene.streamer.remove_mesh(mesh);
            scene.instances.push((scene.streamer.add_mesh(file).unwrap(), Affine3A::IDENTITY));
        }
        scene.update(rng.usize(..100));
        for instance in 0..2 {
            assert!(is_watertight(&scene.drawn(instance, view)), "frame {frame}");
            let range = scene.streamer.range(scene.instances[instance].0);
            let errors =
                range.map(|at| scene.streamer.records()[scene.streamer.order()[at as usize] as usize]);
            assert!(errors.is_sorted_by(|a, b| a.parent_error >= b.parent_error));
        }
    }
    assert!(scene.writes > scene.streamer.capacity());
}

#[test]
fn an_overfull_pool_settles_stays_whole_and_follows_the_camera() {
    let mut scene = Scene::with_mesh(16, BALL.clone());
    scene.add(BALL.clone(), 20.0 * Vec3::X);
    for (near, far, eye) in [(0, 1, NEAR), (1, 0, NEAR + 20.0 * Vec3::X)] {
        let view = view(eye, 1e5);
        scene.settle(view);
        let writes = scene.writes;
        (0..200).for_each(|_| scene.frame(view));
        assert_eq!((scene.writes, scene.streamer.pending_pages()), (writes, 0));
        assert!(scene.streamer.resident_pages() > scene.streamer.capacity() - 40);
        let (near, far) = (scene.drawn(near, view), scene.drawn(far, view));
        assert!(is_watertight(&near) && is_watertight(&far) && near.len() > 3 * far.len());
    }
}

#[test]
fn a_swaying_camera_stops_causing_reads() {
    for layer_count in [12, 64] {
        let mut scene = Scene::with_mesh(layer_count, BALL.clone());
        let sway = |scene: &mut Scene| {
            for distance in [3.0, 3.1] {
                scene.settle(view(distance * Vec3::Z, 150.0));
                (0..130).for_each(|_| scene.frame(view(distance * Vec3::Z, 150.0)));
            }
            scene.writes
        };
        assert_eq!(sway(&mut scene), sway(&mut scene));
    }
}

#[test]
fn roots_displace_detail_and_only_roots_can_fill_the_pool() {
    let mut scene = Scene::with_mesh(8, BALL.clone());
    let roots = scene.streamer.resident_pages();
    for _ in 1..scene.streamer.capacity() / roots {
        scene.frame(view(NEAR, FULL_DETAIL));
        scene.add(BALL.clone(), Vec3::ZERO);
        assert!(is_watertight(&scene.drawn(0, view(NEAR, FULL_DETAIL))));
    }
    assert_eq!(scene.streamer.add_mesh(open(BALL.clone())).unwrap_err().needed, roots);
    let (removed, _) = scene.instances.remove(3);
    let version = scene.streamer.order_version();
    scene.streamer.remove_mesh(removed);
    assert!(scene.streamer.range(removed).is_empty());
    assert_eq!(scene.add(BALL.clone(), Vec3::ZERO), removed);
    assert_ne!(scene.streamer.order_version(), version);
}

#[test]
fn feedback_from_before_a_slot_was_filled_is_ignored() {
    let mut scene = Scene::new(8);
    let before = scene.streamer.generation();
    scene.add(BALL.clone(), Vec3::ZERO);
    for (generation, asks) in [(before, false), (scene.streamer.generation(), true)] {
        scene.streamer.feedback(&[9.0; 128], generation);
        scene.update(0);
        assert_eq!(scene.streamer.pending_pages() > 0, asks);
    }
}

#[test]
fn pages_out_of_view_ask_for_less() {
    let scene = Scene::with_mesh(1, BALL.clone());
    let facing = view(9.0 * Vec3::Z, 500.0);
    let turned_away = View { planes: [Vec4::new(0.0, 0.0, 1.0, -9.0); 6], ..facing };
    let [seen, unseen] = [facing, turned_away].map(|view| scene.feedback(view).0[0]);
    assert!(seen > 0.0 && unseen == seen * OUT_OF_VIEW_WEIGHT);
}

#[test]
fn a_damaged_group_is_reported_once_and_leaves_the_mesh_whole() {
    let mut bytes = BALL.clone();
    let middle = bytes.len() / 2;
    bytes[middle..].fill(0);
    let mut scene = Scene::with_mesh(64, bytes);
    scene.settle(view(NEAR, FULL_DETAIL));
    assert_eq!(scene.failures.len(), 1);
    assert!(is_watertight(&scene.drawn(0, view(NEAR, FULL_DETAIL))));
}

#[test]
fn records_bound_their_pages_and_nest() {
    let mut scene = Scene::with_mesh(64, BALL.clone());
    scene.settle(view(NEAR, FULL_DETAIL));
    let whole = scene.streamer.file(scene.instances[0].0).unwrap().bounding_sphere();
    let holds = |outer: Vec4, inner: Vec4| outer.truncate().distance(inner.truncate()) + inner.w <= outer.w;
    let eye = Vec3::new(3.0, 1.0, 2.0);
    let mut back_facing = 0;
    for &slot in scene.streamer.order() {
        let (record, triangles) = (scene.streamer.records()[slot as usize], &scene.pages[slot as usize]);
        let [bounds, cone, parent] = [record.bounds, record.cone, record.parent_sphere].map(Vec4::from);
        assert_eq!(record.triangles(), triangles.len());
        assert!(triangles.as_flattened().iter().all(|&point| holds(bounds, Vec3::from(point).extend(0.0))));
        assert!(holds(parent, record.own_sphere.into()) && holds(whole, parent));
        assert!(record.own_error < record.parent_error);
        assert_eq!(record.own_error > 0.0, record.finer_resident == 1);
        let offset = bounds.truncate() - eye;
        if offset.dot(cone.truncate()) >= cone.w * offset.length() + bounds.w {
            back_facing += 1;
            let mut corners = triangles.iter().map(|triangle| triangle.map(Vec3::from));
            assert!(corners.all(|[a, b, c]| (c - a).cross(b - a).dot(a - eye) >= 0.0));
        }
    }
    assert!(back_facing > scene.streamer.resident_pages() / 8);
}
