//! Gives a terrain's materials what their water and their rays need: the ray volume, the currents and the air.

mod air;
mod currents;
mod probes;
mod volume;

use std::sync::Arc;
use std::time::Instant;

use godot::classes::image::Format;
use godot::classes::{Camera3D, Image, ImageTexture, RenderingServer};
use godot::prelude::*;
use strata_landscape::Land;
use strata_textures::{WAVES_SIZE, waves};
use strata_voxel::{VoxelPos, WATER_MATERIAL};

use self::currents::Currents;
use self::probes::ProbeScreen;
use self::volume::{RAYS_UNIFORM, Volume};
use crate::render::{Renderer, WAVES_UNIFORM};
use crate::streamed::Rig;

type Uniforms = Vec<(&'static str, Variant)>;

/// What a terrain says anew in each frame.
pub struct Outlook {
    pub eye: VoxelPos,
    pub camera: Option<Gd<Camera3D>>,
    pub wave_height: f32,
    pub clarity: f32,
}

/// Each part is made when a material that needs it is first drawn.
#[derive(Default)]
pub struct Tracing {
    volume: Option<Volume>,
    water: Option<(Currents, Gd<ImageTexture>)>,
    land: Option<Arc<Land>>,
    probes: ProbeScreen,
    materials: Vec<Rid>,
    /// As those materials have them.
    uniforms: Uniforms,
}

impl Tracing {
    /// Its rivers give the currents.
    pub fn set_land(&mut self, land: Option<Arc<Land>>) {
        self.water.iter_mut().for_each(|(currents, _)| currents.set_land(land.clone()));
        self.land = land;
    }

    pub fn pending(&self) -> usize {
        self.volume.as_ref().map_or(0, Volume::pending)
            + self.water.as_ref().map_or(0, |(it, _)| it.pending())
    }

    /// The render layer that water takes in place of the terrain's.
    pub fn water_layer(&self) -> Option<u32> {
        self.probes.water_layer
    }

    /// Video memory.
    pub fn bytes(&self) -> usize {
        self.volume.as_ref().map_or(0, |_| Volume::BYTES)
    }

    /// Must come after all that the frame draws, since the volume points into the renderer's pages.
    pub fn update(&mut self, renderer: &mut Renderer, outlook: &Outlook, deadline: Instant) {
        if self.water.is_none() && renderer.draws_with(WAVES_UNIFORM) {
            self.water = wave_texture().zip(Currents::new(self.land.clone())).map(|(waves, it)| (it, waves));
        }
        // It lives until no material uses its texture.
        let _unused = self.volume.take_if(|_| renderer.materials.with_uniform(RAYS_UNIFORM).next().is_none());
        if self.volume.is_none() && renderer.draws_with(RAYS_UNIFORM) {
            self.volume = Some(Volume::new(outlook.eye));
        }
        let (changes, mut uniforms) = (renderer.take_changes(), Uniforms::new());
        if changes.has_new_materials {
            self.materials.clear();
        }
        let tree =
            outlook.camera.as_ref().filter(|_| self.volume.is_some()).and_then(|it| it.get_tree_or_null());
        let mut rig = tree.map_or_default(|tree| Rig::of(&tree, renderer.settings().scenario));
        if !renderer.materials.with_uniform(RAYS_UNIFORM).any(|(number, _)| number == Some(WATER_MATERIAL)) {
            rig.probes.clear();
        }
        self.probes.update(&rig, renderer.settings().layers);
        if let Some(volume) = &mut self.volume {
            volume.update(renderer, changes, outlook.eye, deadline);
            uniforms.extend(volume.uniforms(&renderer.settings().placement));
            uniforms.extend(
                outlook
                    .camera
                    .iter()
                    .flat_map(|camera| air::uniforms(camera, &rig, renderer.settings().casts_shadows)),
            );
        }
        if let Some((currents, waves)) = &mut self.water {
            currents.update(outlook.eye);
            uniforms.extend(currents.uniforms(&renderer.settings().placement, outlook));
            uniforms.push((WAVES_UNIFORM, waves.get_rid().to_variant()));
        }
        let users =
            [WAVES_UNIFORM, RAYS_UNIFORM].into_iter().flat_map(|name| renderer.materials.with_uniform(name));
        let mut materials: Vec<_> = users.map(|(_, rid)| rid).collect();
        materials.dedup();
        self.send(materials, uniforms);
    }

    fn send(&mut self, materials: Vec<Rid>, uniforms: Uniforms) {
        let mut server = RenderingServer::singleton();
        for &material in &materials {
            let is_new = !self.materials.contains(&material);
            for (name, value) in uniforms.iter().filter(|uniform| is_new || !self.uniforms.contains(uniform))
            {
                server.material_set_param(material, *name, value);
            }
        }
        (self.materials, self.uniforms) = (materials, uniforms);
    }
}

fn wave_texture() -> Option<Gd<ImageTexture>> {
    let side = WAVES_SIZE as i32;
    let mut image =
        Image::create_from_data(side, side, false, Format::RGBA8, &waves().as_flattened().into())?;
    image.generate_mipmaps();
    ImageTexture::create_from_image(&image)
}
