//! What a camera's picture is, as the renderer sees it. `Camera3D.get_camera_projection` and the size of a
//! viewport's texture both differ from that.

use glam::{Mat4, UVec2, Vec2};
use godot::classes::camera_3d::{KeepAspect, ProjectionType};
use godot::classes::viewport::{DebugDraw, Msaa, Scaling3DMode};
use godot::classes::{Camera3D, Engine, SubViewport, Viewport, Window};
use godot::prelude::*;

/// The properties of a camera that physics interpolation blends.
#[derive(Clone, Copy, PartialEq)]
pub struct Lens {
    fov: f32,
    size: f32,
    offset: Vector2,
    near: f32,
    pub far: f32,
}

impl Lens {
    fn of(camera: &Camera3D) -> Self {
        let (fov, size, offset) = (camera.get_fov(), camera.get_size(), camera.get_frustum_offset());
        Self { fov, size, offset, near: camera.get_near(), far: camera.get_far() }
    }

    pub fn projection(&self, camera: &Camera3D, pixels: UVec2) -> Mat4 {
        let Self { fov, size, offset, near, far } = *self;
        let (aspect, flip) =
            (pixels.x as f32 / pixels.y as f32, camera.get_keep_aspect_mode() == KeepAspect::WIDTH);
        let projection = match camera.get_projection() {
            ProjectionType::ORTHOGONAL => Projection::create_orthogonal_aspect(size, aspect, near, far, flip),
            ProjectionType::FRUSTUM => {
                Projection::create_frustum_aspect(size, aspect, offset, near, far, flip)
            }
            _ => Projection::create_perspective(fov, aspect, near, far, flip),
        };
        Mat4::from_cols_array_2d(&projection.cols.map(|column| column.to_array()))
    }
}

pub struct Camera {
    pub node: Gd<Camera3D>,
    /// When the latest physics tick began.
    earlier: Lens,
}

impl Camera {
    pub fn new(node: Gd<Camera3D>) -> Self {
        Self { earlier: Lens::of(&node), node }
    }

    pub fn begin_tick(&mut self) {
        self.earlier = Lens::of(&self.node);
    }

    /// Also tells whether it is exact, which a blend of two ticks is not.
    pub fn lens(&self) -> (Lens, bool) {
        let (earlier, now) = (self.earlier, Lens::of(&self.node));
        if earlier == now || !self.node.is_physics_interpolated_and_enabled() {
            return (now, true);
        }
        let weight = Engine::singleton().get_physics_interpolation_fraction() as f32;
        let widest = Lens {
            fov: earlier.fov.max(now.fov),
            size: earlier.size.max(now.size),
            offset: earlier.offset.lerp(now.offset, weight),
            near: earlier.near.min(now.near),
            far: earlier.far.max(now.far),
        };
        (widest, false)
    }
}

/// The size that the 3D scene is drawn at.
pub fn pixels(viewport: &Gd<Viewport>) -> UVec2 {
    let stretch = |viewport: &Viewport| Vec2::from(viewport.get_stretch_transform().scale().to_array());
    let size = match viewport.clone().try_cast::<SubViewport>() {
        Ok(sub) => Vec2::from(sub.get_size().to_vector2().to_array()),
        Err(_) => {
            let own = (Vec2::from(viewport.get_visible_rect().size.to_array()) * stretch(viewport)).round();
            (own * embedder(viewport).map_or(1.0, |embedder| stretch(&embedder).min_element())).ceil()
        }
    };
    (size * viewport.get_scaling_3d_scale()).as_uvec2().clamp(UVec2::ONE, UVec2::splat(16_384))
}

fn embedder(viewport: &Gd<Viewport>) -> Option<Gd<Viewport>> {
    let outer = |inner: &Gd<Viewport>| inner.get_parent()?.get_viewport();
    viewport.clone().try_cast::<Window>().ok().filter(|window| window.is_embedded())?;
    std::iter::successors(outer(viewport), outer).find(|outer| outer.is_embedding_subwindows())
}

/// Whether surfaces are sampled where the occluders are. Other samples see through gaps that those miss.
pub fn samples_pixel_centres(viewport: &Viewport) -> bool {
    let is_jittered = viewport.is_using_taa()
        || [Scaling3DMode::FSR2, Scaling3DMode::METALFX_TEMPORAL].contains(&viewport.get_scaling_3d_mode());
    !is_jittered
        && viewport.get_msaa_3d() == Msaa::DISABLED
        && viewport.get_debug_draw() != DebugDraw::WIREFRAME
}
