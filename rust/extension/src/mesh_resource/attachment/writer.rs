//! Turns materials into bytes.

use godot::classes::file_access::CompressionMode;
use godot::classes::{ImageTexture, Material, PortableCompressedTexture2D, Shader, VisualShader};
use godot::global::var_to_bytes;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use rustc_hash::FxHashMap;

use super::link::Link;
use super::{EMBEDDED, ENTRIES, LINKED, MAGIC, MAX_DEPTH, is_part_of_a_look};
use crate::errors::Fallible;
use crate::mesh_resource::baking::Losses;

/// Their pictures exist only while a game makes them.
const LIVE_TEXTURES: [&str; 6] =
    ["ViewportTexture", "CameraTexture", "ExternalTexture", "Texture2DRD", "Texture3DRD", "TextureLayeredRD"];

pub fn write(materials: &[Option<Gd<Material>>], losses: &mut Losses) -> Fallible<Vec<u8>> {
    if materials.iter().all(Option::is_none) {
        return Ok(Vec::new());
    }
    let mut writer =
        Writer { links: Vec::new(), embedded: VarArray::new(), seen: FxHashMap::default(), losses };
    let surfaces: VarArray =
        materials.iter().map(|material| writer.value(&material.to_variant(), 0)).collect();
    let links: PackedStringArray = writer.links.into_iter().flat_map(Link::into_texts).collect();
    let links = var_to_bytes(&links.to_variant());
    let body = var_to_bytes(&varray![&writer.embedded, &surfaces].to_variant());
    let too_large = "the built-in textures are too large to embed: save them as files of their own";
    let packed = body.compress(CompressionMode::ZSTD).map_err(|_| too_large)?;
    let [links_length, body_length] = [&links, &body].map(|bytes| (bytes.len() as u32).to_le_bytes());
    Ok([&MAGIC, &links_length, &body_length, links.as_slice(), packed.as_slice()].concat())
}

struct Writer<'a> {
    links: Vec<Link>,
    /// Each after those that it refers to.
    embedded: VarArray,
    seen: FxHashMap<InstanceId, Variant>,
    losses: &'a mut Losses,
}

impl Writer<'_> {
    fn value(&mut self, value: &Variant, depth: usize) -> Variant {
        match value.get_type() {
            _ if depth > MAX_DEPTH => Variant::nil(),
            VariantType::OBJECT => {
                value.try_to().map(|resource| self.reference(&resource)).unwrap_or_default()
            }
            VariantType::ARRAY => {
                let items = value.to::<AnyArray>();
                items
                    .iter_shared()
                    .map(|item| self.value(&item, depth + 1))
                    .collect::<VarArray>()
                    .to_variant()
            }
            VariantType::DICTIONARY => {
                let mut entries = VarArray::new();
                for (key, item) in value.to::<AnyDictionary>().iter_shared() {
                    entries.push(&self.value(&key, depth + 1));
                    entries.push(&self.value(&item, depth + 1));
                }
                tagged(ENTRIES, entries.to_variant())
            }
            VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID => Variant::nil(),
            _ => value.clone(),
        }
    }

    fn reference(&mut self, resource: &Gd<Resource>) -> Variant {
        if let Some(known) = self.seen.get(&resource.instance_id()) {
            return known.clone();
        }
        // A resource that leads back to itself finds null there.
        self.seen.insert(resource.instance_id(), Variant::nil());
        let class = resource.get_class();
        let reference =
            if !is_part_of_a_look(&class) || LIVE_TEXTURES.iter().any(|&live| resource.is_class(live)) {
                self.losses.add(format!("a material's {class}"));
                Variant::nil()
            } else if let Some(link) = Link::to(resource) {
                self.links.push(link);
                tagged(LINKED, (self.links.len() as i64 - 1).to_variant())
            } else {
                self.embed(&storable_form(resource));
                tagged(EMBEDDED, (self.embedded.len() as i64 - 1).to_variant())
            };
        self.seen.insert(resource.instance_id(), reference.clone());
        reference
    }

    fn embed(&mut self, resource: &Gd<Resource>) {
        let mut record = varray![&resource.get_class()];
        for property in resource.get_property_list().iter_shared() {
            let name = property.get_or_nil("name").stringify();
            let usage = property.get_or_nil("usage").try_to().unwrap_or(PropertyUsageFlags::NONE);
            let has = |flag: PropertyUsageFlags| usage.is_set(flag);
            if !has(PropertyUsageFlags::STORAGE) || has(PropertyUsageFlags::SCRIPT_VARIABLE) {
                continue;
            }
            let value = self.value(&resource.get(&StringName::from(&name)), 0);
            if !value.is_nil() {
                record.push(&name.to_variant());
                record.push(&value);
            }
        }
        self.embedded.push(&record.to_variant());
    }
}

/// A graph is needed only to edit a shader, and a portable texture drops its bytes outside the editor.
fn storable_form(resource: &Gd<Resource>) -> Gd<Resource> {
    if let Ok(graph) = resource.clone().try_cast::<VisualShader>() {
        let mut shader = Shader::new_gd();
        shader.set_code(&graph.get_code());
        return shader.upcast();
    }
    let portable = resource.clone().try_cast::<PortableCompressedTexture2D>().ok();
    let texture = portable.and_then(|texture| ImageTexture::create_from_image(&texture.get_image()?));
    texture.map_or_else(|| resource.clone(), Gd::upcast)
}

fn tagged(tag: &str, value: Variant) -> Variant {
    vdict! { tag => &value }.to_variant()
}
