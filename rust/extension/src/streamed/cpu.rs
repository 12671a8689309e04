//! Culls on the main thread, for Compatibility and headless runs, which have no compute shaders.

use glam::{Vec3, Vec4};
use godot::classes::RenderingServer;
use godot::prelude::*;
use strata_pages::{OUT_OF_VIEW_WEIGHT, Page, PageRecord, Streamer, magnification, select};

use super::batch::{Batch, List};
use super::catalogue::{Catalogue, Tables};
use super::rewrite::Culling;
use super::stage::Stage;
use crate::render::PageTexture;

/// A `MultiMesh` instance: three rows of a transform, then the page's address and whether it is mirrored.
type Entry = [Vec4; 4];

pub struct Scenery<'a> {
    pub streamer: &'a Streamer,
    pub catalogue: &'a Catalogue,
    pub tables: &'a Tables,
    pub texture: &'a PageTexture,
    pub materials: &'a [Rid],
}

/// Fills a batch for each material and list, raises `feedback`, and returns the visible triangles.
pub fn cull(stage: &mut Stage, scenery: &Scenery, feedback: &mut [f32]) -> usize {
    let mut lists: Vec<Vec<Entry>> = vec![Vec::new(); 2 * scenery.materials.len()];
    let mut triangles = 0;
    let (cameras, shadow_volumes) = (&stage.views.cameras, &stage.views.shadow_volumes);
    let views: Vec<_> = cameras.iter().map(|camera| camera.for_selection()).collect();
    for instance in stage.instances.iter().filter(|instance| instance.is_shown()) {
        let kind = &scenery.tables.kinds[instance.kind as usize];
        let shadow_volumes = if instance.casts_shadows() { &shadow_volumes[..] } else { &[] };
        let (centre, radius) = instance.place(kind.sphere);
        let whole = (centre, radius + instance.margin);
        let wants_detail = || {
            kind.root_error * instance.scale * magnification(&views, centre, radius) * OUT_OF_VIEW_WEIGHT
                > 1.0
        };
        if !cameras.iter().chain(shadow_volumes).any(|view| view.touches(whole.0, whole.1)) && !wants_detail()
        {
            continue;
        }
        let (transform, mesh) = (instance.transform(), scenery.catalogue.kinds[instance.kind as usize].mesh);
        let inverse = transform.inverse();
        select(scenery.streamer, mesh, transform, &views, feedback, |slot, page| {
            let surface = scenery.tables.surfaces[kind.first_surface as usize + page.surface()];
            let (material, culling) = (usize::from(surface as u8), Culling::from_bits_truncate(surface));
            let (centre, radius) =
                if culling.contains(Culling::KEEPS_BOUNDS) { instance.place(page.bounds) } else { whole };
            let is_visible = cameras.iter().any(|camera| {
                let may_face_away = culling.contains(Culling::CULLS_BACK) && camera.has_one_eye();
                camera.touches(centre, radius)
                    && !(may_face_away && faces_away(page, inverse.transform_point3(camera.eye)))
            });
            let per_layer = u32::from(scenery.texture.pages_per_layer);
            let address = scenery
                .texture
                .address(Page { layer: (slot / per_layer) as u16, slot: (slot % per_layer) as u16 });
            let [x, y, z] = instance.rows;
            let entry = [x, y, z, Vec3::from(address).extend(u8::from(instance.is_mirrored()).into())];
            if is_visible {
                lists[2 * material].push(entry);
                triangles += page.triangles();
            }
            if shadow_volumes.iter().any(|volume| volume.touches(centre, radius)) {
                lists[2 * material + 1].push(entry);
            }
        });
    }
    for (index, entries) in lists.iter().enumerate() {
        upload(stage, index, entries, scenery.materials[index / 2]);
    }
    triangles
}

/// `eye` is in the mesh's own space, where the test holds under any scale.
fn faces_away(page: &PageRecord, eye: Vec3) -> bool {
    let (bounds, cone) = (Vec4::from(page.bounds), Vec4::from(page.cone));
    let offset = bounds.truncate() - eye;
    offset.dot(cone.truncate()) >= cone.w * offset.length() + bounds.w
}

fn upload(stage: &mut Stage, index: usize, entries: &[Entry], material: Rid) {
    let scenario = stage.scenario;
    let batch = match stage.batches.get_mut(index) {
        Some(Some(batch)) if batch.capacity >= entries.len() => batch,
        _ if entries.is_empty() => return,
        _ => stage.put_batch(
            index,
            Batch::new(scenario, List::BOTH[index % 2], 1, entries.len().next_power_of_two(), false),
        ),
    };
    let mut server = RenderingServer::singleton();
    batch.set_materials(&[material]);
    if !entries.is_empty() {
        let mut buffer = PackedFloat32Array::from(bytemuck::cast_slice::<_, f32>(entries));
        buffer.resize(batch.capacity * size_of::<Entry>() / size_of::<f32>());
        server.multimesh_set_buffer(batch.multimesh, &buffer);
    }
    server.multimesh_set_visible_instances(batch.multimesh, entries.len() as i32);
}
