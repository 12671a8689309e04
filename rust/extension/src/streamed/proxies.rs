//! Tells a ray volume where the instances are, each as its mesh's coarsest level in one colour a surface.

use std::sync::Arc;
use std::time::Instant;

use glam::Vec3;
use godot::classes::base_material_3d::TextureParam;
use godot::classes::{BaseMaterial3D, Image, Material, ShaderMaterial, Texture2D};
use godot::prelude::*;
use strata_rays::{Facet, Proxy, RayVolume};

use super::catalogue::Kind;
use super::stage::{InstanceRecord, RUN};
use super::system::SYSTEM;
use crate::render::DrawSettings;
use crate::terrain::Placement;

/// A mesh that would not simplify keeps only its largest triangles.
const MOST_FACETS: usize = 2048;
const UNKNOWN_COLOR: Color = Color::from_rgb(0.6, 0.6, 0.6);

#[derive(Default)]
pub struct ProxyFeed {
    /// For each run of instances, its version when the volume was last told. 0 is that of a run that does not exist.
    versions: Vec<u64>,
    placement: Placement,
    pending: usize,
}

impl ProxyFeed {
    pub fn pending(&self) -> usize {
        self.pending
    }

    pub fn feed(&mut self, volume: &mut RayVolume, terrain: &DrawSettings, deadline: Instant) {
        if std::mem::replace(&mut self.placement, terrain.placement) != terrain.placement {
            self.versions.fill(u64::MAX);
        }
        SYSTEM.with_borrow(|system| {
            let stage = system.as_ref().and_then(|system| system.stages.get(&terrain.scenario));
            let versions = stage.map_or(&[][..], |stage| &stage.run_versions);
            self.versions.resize(self.versions.len().max(versions.len()), 0);
            let (mut is_late, placement) = (false, &self.placement);
            self.pending = 0;
            for (run, known) in self.versions.iter_mut().enumerate() {
                let version = versions.get(run).copied().unwrap_or(0);
                if *known == version || is_late {
                    self.pending += usize::from(*known != version);
                    continue;
                }
                for index in run * RUN..(run + 1) * RUN {
                    let shown = stage.and_then(|stage| stage.instances.get(index)).filter(|it| it.is_shown());
                    let kind = |it: &InstanceRecord| system.as_ref()?.catalogue.kinds.get(it.kind as usize);
                    volume
                        .set_proxy(index as u32, shown.and_then(|it| Some(proxy(it, kind(it)?, placement))));
                }
                (*known, is_late) = (version, Instant::now() >= deadline);
            }
        });
    }
}

fn proxy(instance: &InstanceRecord, kind: &Kind, placement: &Placement) -> Proxy {
    let sphere = kind.file.bounding_sphere();
    Proxy {
        facets: kind.facets.get_or_init(|| facets(kind)).clone(),
        sphere: (sphere.truncate(), sphere.w),
        transform: placement.in_voxels(instance.transform()),
        origin: placement.origin(),
    }
}

fn facets(kind: &Kind) -> Arc<[Facet]> {
    let pack = |Color { r, g, b, .. }| {
        let [r, g, b] =
            (Vec3::new(r, g, b).saturate() * Vec3::new(31.0, 63.0, 31.0)).round().as_u16vec3().to_array();
        r << 11 | g << 5 | b
    };
    let colors: Vec<_> =
        kind.sources().map(|source| pack(source.and_then(albedo).unwrap_or(UNKNOWN_COLOR))).collect();
    let mut facets: Vec<_> = kind
        .file
        .root_triangles()
        .map(|(surface, corners)| Facet { corners, color: colors[surface] })
        .collect();
    let size = |&Facet { corners: [a, b, c], .. }: &Facet| (b - a).cross(c - a).length_squared();
    facets.sort_by(|a, b| size(b).total_cmp(&size(a)));
    facets.into_iter().take(MOST_FACETS).collect()
}

/// A shader's is taken from the uniforms that a converted `StandardMaterial3D` has.
fn albedo(material: Gd<Material>) -> Option<Color> {
    let (color, texture) = match material.try_cast::<BaseMaterial3D>() {
        Ok(standard) => (standard.get_albedo(), standard.get_texture(TextureParam::ALBEDO)),
        Err(material) => {
            let own = material.try_cast::<ShaderMaterial>().ok()?;
            let texture = own.get_shader_parameter("texture_albedo").try_to::<Gd<Texture2D>>().ok();
            (own.get_shader_parameter("albedo").try_to().ok()?, texture)
        }
    };
    Some(color * texture.and_then(|texture| mean(&texture.get_image()?)).unwrap_or(Color::WHITE))
}

/// From a small mipmap, since decompressing a whole texture takes many frames.
fn mean(image: &Gd<Image>) -> Option<Color> {
    let (size, mipmaps) = (image.get_size(), image.get_mipmap_count());
    let level = (size.x.min(size.y).checked_ilog2()? as i32 - 3).clamp(0, mipmaps);
    let data = image.get_data().subarray(image.get_mipmap_offset(level) as usize..);
    let mut small = Image::create_from_data(
        size.x >> level,
        size.y >> level,
        level < mipmaps,
        image.get_format(),
        &data,
    )?;
    (small.decompress() == godot::global::Error::OK || !small.is_compressed()).then_some(())?;
    let size = small.get_size();
    let pixels = (0..64).map(|index| small.get_pixel(index % 8 * size.x / 8, index / 8 * size.y / 8));
    pixels.reduce(|sum, pixel| sum + pixel).map(|sum| sum * (1.0 / 64.0))
}
