//! Turns bytes back into materials.

use godot::classes::file_access::CompressionMode;
use godot::classes::{ClassDb, Material, ResourceLoader};
use godot::global::bytes_to_var;
use godot::prelude::*;
use strata_pages::FileError;

use super::link::Link;
use super::{EMBEDDED, ENTRIES, LINKED, MAGIC, MAX_DEPTH, is_part_of_a_look};

const UNREADABLE: FileError = FileError::Damaged("its materials cannot be read");

pub fn links(attachment: &[u8]) -> Result<Vec<Link>, FileError> {
    if attachment.is_empty() {
        return Ok(Vec::new());
    }
    Ok(Parts::of(attachment).ok_or(UNREADABLE)?.links)
}

/// A linked file that is missing is reported, and leaves null in its place.
pub fn read(attachment: &[u8], mesh_path: &GString) -> Result<Vec<Option<Gd<Material>>>, FileError> {
    if attachment.is_empty() {
        return Ok(Vec::new());
    }
    Parts::of(attachment).and_then(|parts| parts.materials(mesh_path)).ok_or(UNREADABLE)
}

struct Parts<'a> {
    links: Vec<Link>,
    body_length: usize,
    packed_body: &'a [u8],
}

impl<'a> Parts<'a> {
    fn of(attachment: &'a [u8]) -> Option<Self> {
        let (links_length, rest) = attachment.strip_prefix(&MAGIC)?.split_first_chunk()?;
        let (body_length, rest) = rest.split_first_chunk()?;
        let (links, packed_body) = rest.split_at_checked(u32::from_le_bytes(*links_length) as usize)?;
        let texts: PackedStringArray = bytes_to_var(&links.into()).try_to().ok()?;
        let links: Vec<_> = texts.as_slice().as_chunks().0.iter().map(Link::from_texts).collect();
        let body_length = usize::try_from(i32::from_le_bytes(*body_length)).ok()?;
        links.iter().all(|link| is_part_of_a_look(&link.class)).then_some(Self {
            links,
            body_length,
            packed_body,
        })
    }

    fn materials(&self, mesh_path: &GString) -> Option<Vec<Option<Gd<Material>>>> {
        let body =
            PackedByteArray::from(self.packed_body).decompress(self.body_length, CompressionMode::ZSTD);
        let body: VarArray = bytes_to_var(&body.ok()?).try_to().ok()?;
        let (records, surfaces): (VarArray, VarArray) =
            (body.get(0)?.try_to().ok()?, body.get(1)?.try_to().ok()?);
        let linked = self.links.iter().map(|link| load_linked(link, mesh_path).to_variant()).collect();
        let mut reader = Reader { linked, embedded: Vec::new() };
        for record in records.iter_shared() {
            let resource = reader.resource(&record.try_to().ok()?)?;
            reader.embedded.push(resource.to_variant());
        }
        surfaces.iter_shared().map(|surface| Some(reader.value(&surface, 0)?.try_to().ok())).collect()
    }
}

fn load_linked(link: &Link, mesh_path: &GString) -> Option<Gd<Resource>> {
    let (mut loader, path) = (ResourceLoader::singleton(), link.current_path());
    let extension = path.get_extension().to_lower();
    let is_script = loader.get_recognized_extensions_for_type("Script").contains(&extension)
        && !loader.get_recognized_extensions_for_type("Material").contains(&extension);
    if is_script || !loader.exists(&path) {
        godot_error!("StreamedMesh: {mesh_path} needs a {} at {path}, and there is none.", link.class);
        return None;
    }
    loader.load(&path).filter(|resource| is_part_of_a_look(&resource.get_class()))
}

struct Reader {
    linked: Vec<Variant>,
    embedded: Vec<Variant>,
}

impl Reader {
    fn resource(&self, record: &VarArray) -> Option<Gd<Resource>> {
        let class = record.get(0)?.try_to().ok().filter(is_part_of_a_look)?;
        let mut resource: Gd<Resource> =
            ClassDb::singleton().instantiate(&StringName::from(&class)).try_to().ok()?;
        for index in (1..record.len()).step_by(2) {
            let name: GString = record.get(index)?.try_to().ok()?;
            resource.set(&StringName::from(&name), &self.value(&record.get(index + 1)?, 0)?);
        }
        Some(resource)
    }

    fn value(&self, stored: &Variant, depth: usize) -> Option<Variant> {
        let list = |items: VarArray| items.iter_shared().map(|item| self.value(&item, depth + 1)).collect();
        match stored.get_type() {
            _ if depth > MAX_DEPTH + 1 => None,
            VariantType::ARRAY => {
                let items: Option<Vec<_>> = list(stored.try_to().ok()?);
                Some(items?.into_iter().collect::<VarArray>().to_variant())
            }
            VariantType::DICTIONARY => {
                let (tag, content) = stored.try_to::<VarDictionary>().ok()?.iter_shared().next()?;
                let index = || usize::try_from(content.try_to::<i64>().ok()?).ok();
                match tag.to_string().as_str() {
                    LINKED => self.linked.get(index()?).cloned(),
                    EMBEDDED => self.embedded.get(index()?).cloned(),
                    ENTRIES => {
                        let mut entries = VarDictionary::new();
                        for [key, item] in list(content.try_to().ok()?)?.as_chunks().0 {
                            entries.set(key, item);
                        }
                        Some(entries.to_variant())
                    }
                    _ => None,
                }
            }
            _ => Some(stored.clone()),
        }
    }
}
