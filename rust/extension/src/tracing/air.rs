//! What a ray must know of the camera's environment, which the engine does not tell a shader.

use godot::classes::environment::{BgMode, FogMode, ReflectionSource};
use godot::classes::light_3d::Param;
use godot::classes::{Camera3D, DirectionalLight3D, Environment, RenderingServer};
use godot::prelude::*;

use super::Uniforms;
use crate::streamed::Rig;
use crate::terrain::environment_of;

/// `reflection.gdshaderinc` says what each holds.
pub fn uniforms(camera: &Gd<Camera3D>, rig: &Rig, casts_shadows: bool) -> Uniforms {
    let environment = environment_of(camera);
    let foggy = environment.as_deref().filter(|environment| environment.is_fog_enabled());
    let [height, height_density] =
        foggy.map_or_default(|it| [it.get_fog_height(), it.get_fog_height_density()]);
    let [shadow_distance, shadow_opacity] =
        shadows(camera, rig).filter(|_| casts_shadows).unwrap_or_default();
    let values = [
        ("strata_terrain_fog", foggy.map_or_default(fog)),
        ("strata_terrain_haze", foggy.map_or_default(haze)),
        ("strata_terrain_air", Vector4::new(height, height_density, shadow_distance, shadow_opacity)),
        ("strata_terrain_sky", sky(environment.as_deref())),
    ];
    values.into_iter().map(|(name, value)| (name, value.to_variant())).collect()
}

fn linear(color: Color, energy: f32, last: f32) -> Vector4 {
    let Color { r, g, b, .. } = color.srgb_to_linear() * energy;
    Vector4::new(r, g, b, last)
}

fn fog(environment: &Environment) -> Vector4 {
    let is_by_depth = environment.get_fog_mode() == FogMode::DEPTH;
    let curve = if is_by_depth { environment.get_fog_depth_curve().max(1e-4) } else { 0.0 };
    let [begin, end] = [environment.get_fog_depth_begin(), environment.get_fog_depth_end()];
    Vector4::new(environment.get_fog_density(), begin.min(end - 0.001), end, curve)
}

fn haze(environment: &Environment) -> Vector4 {
    // Compatibility has no aerial perspective.
    let can_blend = environment.get_background() == BgMode::SKY
        && RenderingServer::singleton().get_rendering_device().is_some();
    let share = if can_blend { environment.get_fog_aerial_perspective() } else { 0.0 };
    linear(environment.get_fog_light_color(), environment.get_fog_light_energy() * (1.0 - share), share)
}

fn sky(environment: Option<&Environment>) -> Vector4 {
    const AMBIENT: Vector4 = Vector4::new(0.0, 0.0, 0.0, -1.0);
    let clear_color = RenderingServer::singleton().get_default_clear_color();
    let Some(environment) = environment else { return linear(clear_color, 1.0, 0.0) };
    let fogged = if environment.is_fog_enabled() { environment.get_fog_sky_affect() } else { 0.0 };
    let fog = linear(environment.get_fog_light_color(), environment.get_fog_light_energy(), 0.0);
    let color = match (environment.get_reflection_source(), environment.get_background()) {
        (ReflectionSource::DISABLED, _) => return AMBIENT,
        (ReflectionSource::SKY, _) | (_, BgMode::SKY) if environment.get_sky().is_some() => {
            // The engine fogs the sky that it shows, but not the one that it reflects.
            return Vector4::new(0.0, 0.0, 0.0, 1.0)
                .lerp(fog, fogged * (1.0 - environment.get_fog_aerial_perspective()));
        }
        (_, BgMode::COLOR) => environment.get_bg_color(),
        (_, BgMode::CLEAR_COLOR | BgMode::SKY) => clear_color,
        _ => return AMBIENT,
    };
    linear(color, environment.get_bg_energy_multiplier(), 0.0).lerp(fog, fogged)
}

/// How far those of the first sun that casts any reach, and their opacity.
fn shadows(camera: &Gd<Camera3D>, rig: &Rig) -> Option<[f32; 2]> {
    let sun = rig.lights.iter().find(|light| {
        light.is_dynamic_class_of::<DirectionalLight3D>() && light.has_shadow() && light.is_visible_in_tree()
    })?;
    let reach = Some(sun.get_param(Param::SHADOW_MAX_DISTANCE)).filter(|&reach| reach > 0.0);
    Some([reach.unwrap_or(camera.get_far()), sun.get_param(Param::SHADOW_OPACITY)])
}
