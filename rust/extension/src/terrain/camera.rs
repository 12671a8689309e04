//! What the horizon takes from the current camera, and what it asks of it.

use glam::Vec3;
use godot::classes::camera_3d::{KeepAspect, ProjectionType};
use godot::classes::environment::FogMode;
use godot::classes::{Camera3D, Environment};
use godot::prelude::*;
use strata_horizon::{Sight, Zoom};
use strata_world::Viewer;

use super::Placement;

/// The engine's default, in degrees. Detail for a narrower view goes only where the camera looks.
const USUAL_FOV: f32 = 75.0;
const NARROWEST_FOV: f32 = 6.0;
/// More lines than this buy no more detail, whose cost grows with their square.
const MOST_LINES: f32 = 1440.0;
/// For a viewer without a camera.
const USUAL_SIZE: Vector2 = Vector2::new(1152.0, 648.0);
/// Past this ratio of far to near, the engine's culling fails.
const LONGEST_RANGE: f32 = 1e6;
/// At the horizon, a quarter of the land's colour is left.
const FOG_DEPTH: f32 = 1.4;

/// `pixels` is how large a cell may look.
pub fn sight_of(
    viewer: &Viewer,
    horizon_distance: i32,
    pixels: f32,
    camera: Option<&Gd<Camera3D>>,
    placement: &Placement,
) -> Sight {
    let viewport = camera.and_then(|camera| camera.get_viewport());
    let size = viewport.map_or(USUAL_SIZE, |viewport| {
        viewport.get_final_transform().basis_xform(viewport.get_visible_rect().size)
    });
    let perspective = camera.filter(|camera| camera.get_projection() == ProjectionType::PERSPECTIVE);
    let half_tangent = |degrees: f32| (degrees.to_radians() / 2.0).tan();
    let tangent = perspective.map_or(half_tangent(USUAL_FOV), |camera| {
        let is_across = camera.get_keep_aspect_mode() == KeepAspect::WIDTH;
        half_tangent(camera.get_fov().max(NARROWEST_FOV)) / if is_across { size.aspect() } else { 1.0 }
    });
    let cell_angle = |tangent: f32| pixels * 2.0 * tangent / size.y.clamp(1.0, MOST_LINES);
    let zoom = perspective.filter(|_| tangent < half_tangent(USUAL_FOV - 1.0)).and_then(|camera| {
        let ray = placement.ray(Vector3::ZERO, -camera.get_global_basis().col_c(), 1.0).ok()?;
        // With a margin, so that the picture is fine when the camera turns a little.
        let half_angle = 1.25 * (tangent * size.length() / size.y).atan();
        Some(Zoom {
            direction: ray.direction.as_vec3().normalize_or(Vec3::Z),
            half_angle,
            cell_angle: cell_angle(tangent),
        })
    });
    let cell_angle = cell_angle(tangent.max(half_tangent(USUAL_FOV)));
    Sight { eye: viewer.eye, view_distance: viewer.view_distance, horizon_distance, cell_angle, zoom }
}

pub fn environment_of(camera: &Gd<Camera3D>) -> Option<Gd<Environment>> {
    let world = camera.get_world_3d()?;
    camera.get_environment().or_else(|| world.get_environment()).or_else(|| world.get_fallback_environment())
}

/// Remembers the fog that it set, to tell that from fog that the user has chosen.
#[derive(Default)]
pub struct CameraFit {
    density: Option<f32>,
    depth_end: Option<f32>,
}

impl CameraFit {
    /// `distance` is that of the horizon in the scene.
    pub fn fit(&mut self, camera: &mut Gd<Camera3D>, distance: f32) {
        // The corners of the picture see further than its middle, and so does a camera high up.
        let far = 1.5 * distance;
        if camera.get_far() < far {
            let near = camera.get_near().max(far / LONGEST_RANGE);
            camera.set_near(near);
            camera.set_far(far);
        }
        if let Some(mut environment) =
            environment_of(camera).filter(|environment| environment.is_fog_enabled())
        {
            self.fit_fog(&mut environment, distance);
        }
    }

    fn fit_fog(&mut self, environment: &mut Gd<Environment>, distance: f32) {
        let needs_fitting = |value: f32, engine_default: f32, own: &mut Option<f32>, fitted: f32| {
            let is_untouched = value == engine_default || Some(value) == *own;
            is_untouched && value != *own.insert(fitted)
        };
        if environment.get_fog_mode() == FogMode::DEPTH {
            if needs_fitting(environment.get_fog_depth_end(), 100.0, &mut self.depth_end, distance) {
                environment.set_fog_depth_end(distance);
            }
        } else if needs_fitting(environment.get_fog_density(), 0.01, &mut self.density, FOG_DEPTH / distance)
        {
            environment.set_fog_density(FOG_DEPTH / distance);
        }
    }
}
