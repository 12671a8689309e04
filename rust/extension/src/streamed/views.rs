//! The cameras that look into a world, and the volumes that its shadow casters lie in.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, UVec2, Vec3, Vec4};
use godot::classes::light_3d::Param;
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{DirectionalLight3D, Light3D, SubViewport};
use godot::prelude::*;

use super::lens::{self, Camera};
use super::rig::is_in_scenario;

/// With more volumes than this, testing them costs more than it saves.
const MAX_SHADOW_VOLUMES: usize = 32;
const ORTHOGRAPHIC: u32 = 1;
const ALL_AROUND: u32 = 2;
const EVERYWHERE: [Vec4; 6] = [Vec4::W; 6];

/// `View` in `cull.glsl`.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ViewRecord {
    /// A point is inside where `dot(plane.xyz, point) + plane.w >= 0`. The far plane is last.
    pub planes: [Vec4; 6],
    /// From an offset to the eye, with the engine's flipped y and reversed depth.
    pub clip_from_eye: Mat4,
    pub eye: Vec3,
    flags: u32,
    forward: Vec3,
    /// The render layers that it sees.
    layers: u32,
    /// The first is what the viewport asks for. The others are tried in turn if the draw lists overflow.
    error_scales: [f32; 4],
}

impl ViewRecord {
    pub fn touches(&self, centre: Vec3, radius: f32) -> bool {
        self.planes.iter().all(|plane| plane.dot(centre.extend(1.0)) >= -radius)
    }

    /// Whether faces that point away from `eye` are hidden.
    pub fn has_one_eye(&self) -> bool {
        self.flags == 0
    }

    pub fn for_selection(&self) -> strata_pages::View {
        let Self { eye, error_scales: [error_scale, ..], planes, .. } = *self;
        strata_pages::View { eye, error_scale, planes, is_orthographic: self.flags & ORTHOGRAPHIC != 0 }
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Views {
    pub cameras: Vec<ViewRecord>,
    /// Of each camera's picture, if occlusion can be worked out for it.
    pub sizes: Vec<Option<UVec2>>,
    pub shadow_volumes: Vec<ViewRecord>,
    /// The engine keeps the shadows of omni and spot lights until it is told of a change.
    pub has_cached_shadows: bool,
}

impl Views {
    pub fn of(scenario: Rid, cameras: &[Camera], lights: &[Gd<Light3D>]) -> Self {
        let mut views = Self::default();
        cameras
            .iter()
            .filter(|camera| is_in_scenario(&camera.node, scenario))
            .for_each(|camera| views.add_camera(camera));
        let casts = |light: &&Gd<Light3D>| {
            light.has_shadow() && is_in_scenario(light, scenario) && light.is_visible_in_tree()
        };
        lights.iter().filter(casts).for_each(|light| views.add_light(light));
        if views.shadow_volumes.len() > MAX_SHADOW_VOLUMES {
            views.shadow_volumes = vec![ViewRecord { planes: EVERYWHERE, ..ViewRecord::default() }];
        }
        views
    }

    /// How far the eyes have moved since `earlier`: without end if a camera came, went, swung round or zoomed.
    pub fn stride_from(&self, earlier: &Self) -> f32 {
        let stride = |(now, then): (&ViewRecord, &ViewRecord)| {
            let is_alike = now.forward.dot(then.forward) > 0.9
                && (0.8..1.25).contains(&(now.error_scales[0] / then.error_scales[0]));
            if is_alike { now.eye.distance(then.eye) } else { f32::INFINITY }
        };
        let least = if self.cameras.len() == earlier.cameras.len() { 0.0 } else { f32::INFINITY };
        self.cameras.iter().zip(&earlier.cameras).map(stride).fold(least, f32::max)
    }

    fn add_camera(&mut self, watched: &Camera) {
        let camera = &watched.node;
        let Some(viewport) = camera.get_viewport() else { return };
        // The editor may preview any camera of the open scene, at a size of its own.
        let is_edited = camera.is_part_of_edited_scene();
        let is_paused = viewport
            .clone()
            .try_cast::<SubViewport>()
            .is_ok_and(|sub| sub.get_update_mode() == UpdateMode::DISABLED);
        if !is_edited
            && (is_paused || viewport.is_3d_disabled() || viewport.get_camera_3d().as_ref() != Some(camera))
        {
            return;
        }
        let (size, (lens, is_exact)) = (lens::pixels(&viewport), watched.lens());
        let transform = camera.get_camera_transform();
        let rotation = Mat3::from_cols_array_2d(&transform.basis.to_cols().map(|column| column.to_array()));
        let projection = lens.projection(camera, size);
        let (eye, clip) =
            (Vec3::from(transform.origin.to_array()), projection * Mat4::from_mat3(rotation.transpose()));
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip.row(row));
        let forward = -rotation.z_axis;
        let plane = |row: Vec4| {
            let unit = row / row.truncate().length();
            unit.with_w(unit.w - unit.truncate().dot(eye))
        };
        // The matrix's own far plane is lost to rounding.
        let planes = [w + x, w - x, w + y, w - y, w + z, (-forward).extend(lens.far)].map(plane);
        let is_stereo = viewport.is_using_xr();
        let (pixel_scale, threshold) =
            (projection.y_axis.y * size.y as f32 / 2.0, viewport.get_mesh_lod_threshold());
        let lowered = (2.0 * threshold).max(1.0);
        let view = ViewRecord {
            planes: if is_stereo { EVERYWHERE } else { planes },
            clip_from_eye: Mat4::from_cols(x, -y, (w - z) / 2.0, w).transpose(),
            eye,
            error_scales: [threshold.max(1e-6), lowered, 4.0 * lowered, 1e30]
                .map(|error| pixel_scale / error),
            forward,
            layers: camera.get_cull_mask(),
            flags: if projection.w_axis.w == 0.0 { 0 } else { ORTHOGRAPHIC }
                | if is_stereo { ALL_AROUND } else { 0 },
        };
        if view.clip_from_eye.is_finite() && view.planes.iter().all(|plane| plane.is_finite()) {
            self.cameras.push(view);
            let is_known = is_exact && !is_stereo && !is_edited && lens::samples_pixel_centres(&viewport);
            self.sizes.push(is_known.then_some(size));
        }
    }

    fn add_light(&mut self, light: &Gd<Light3D>) {
        let transform = light.clone().get_global_transform_interpolated();
        let volume = |planes| ViewRecord { planes, ..ViewRecord::default() };
        if light.is_dynamic_class_of::<DirectionalLight3D>() {
            let (shine, reach) = (
                -Vec3::from(transform.basis.col_c().to_array()),
                light.get_param(Param::SHADOW_MAX_DISTANCE),
            );
            for camera in &self.cameras {
                let mut planes = camera.planes;
                if camera.has_one_eye() && reach > 0.0 {
                    planes[5].w = planes[5].w.min(reach + camera.forward.dot(camera.eye));
                }
                // A caster outside a plane matters if the light carries its shadow in. The margin is for soft edges.
                let widened = |plane: Vec4| {
                    if plane.truncate().dot(shine) > 0.0 { Vec4::W } else { plane + Vec4::W * 0.02 * reach }
                };
                self.shadow_volumes.push(volume(planes.map(widened)));
            }
            return;
        }
        let (centre, range) = (Vec3::from(transform.origin.to_array()), light.get_param(Param::RANGE));
        if self.cameras.iter().any(|camera| camera.touches(centre, range)) {
            let normals = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
            self.shadow_volumes.push(volume(normals.map(|normal| normal.extend(range - normal.dot(centre)))));
            self.has_cached_shadows = true;
        }
    }
}
