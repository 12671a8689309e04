//! Loads the real models in `../shared/data/meshes` beside the repository, with just enough of OBJ and glTF.

use std::fs;
use std::path::Path;

use bytemuck::Pod;
use serde_json::Value;
use strata_pages::Surface;

const MODELS: [&str; 4] = ["koala.obj", "hammer.obj", "shader-ball.glb", "flight-helmet/FlightHelmet.gltf"];

/// Empty, with a note, where the folder is missing.
pub fn real_models() -> Vec<(&'static str, Vec<Surface>)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/meshes");
    if !folder.is_dir() {
        eprintln!("skipping the real models: {} is missing", folder.display());
        return Vec::new();
    }
    let load = |name: &str| {
        let path = folder.join(name);
        let mut surfaces = if name.ends_with(".obj") { vec![load_obj(&path)] } else { load_gltf(&path) };
        // Both formats wind counterclockwise.
        for surface in &mut surfaces {
            surface.indices.as_chunks_mut::<3>().0.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        surfaces
    };
    MODELS.into_iter().map(|name| (name, load(name))).collect()
}

fn load_obj(path: &Path) -> Surface {
    let mut surface = Surface::default();
    for line in fs::read_to_string(path).unwrap().lines() {
        let mut words = line.split_whitespace();
        match words.next() {
            Some("v") => surface.positions.push([(); 3].map(|()| words.next().unwrap().parse().unwrap())),
            Some("f") => {
                let index = |word: &str| word.split('/').next().unwrap().parse::<u32>().unwrap() - 1;
                surface.indices.extend(words.map(index));
            }
            _ => {}
        }
    }
    surface
}

/// Ignores node transforms.
fn load_gltf(path: &Path) -> Vec<Surface> {
    let bytes = fs::read(path).unwrap();
    let gltf = if bytes.starts_with(b"glTF") {
        let json_end = 20 + bytemuck::pod_read_unaligned::<u32>(&bytes[12..16]) as usize;
        Gltf {
            json: serde_json::from_slice(&bytes[20..json_end]).unwrap(),
            buffer: bytes[json_end + 8..].into(),
        }
    } else {
        Gltf {
            json: serde_json::from_slice(&bytes).unwrap(),
            buffer: fs::read(path.with_extension("bin")).unwrap(),
        }
    };
    let meshes = gltf.json["meshes"].as_array().unwrap();
    meshes
        .iter()
        .flat_map(|mesh| mesh["primitives"].as_array().unwrap())
        .map(|part| gltf.surface(part))
        .collect()
}

struct Gltf {
    json: Value,
    buffer: Vec<u8>,
}

impl Gltf {
    fn surface(&self, primitive: &Value) -> Surface {
        const UNSIGNED_SHORT: u32 = 5123;
        let (attributes, indices) = (&primitive["attributes"], &primitive["indices"]);
        let index_type = &self.json["accessors"][indices.as_u64().unwrap() as usize]["componentType"];
        Surface {
            positions: self.read(&attributes["POSITION"]),
            normals: self.read(&attributes["NORMAL"]),
            tangents: self.read(&attributes["TANGENT"]),
            uvs: self.read(&attributes["TEXCOORD_0"]),
            indices: match *index_type == UNSIGNED_SHORT {
                true => self.read::<u16>(indices).into_iter().map(u32::from).collect(),
                false => self.read(indices),
            },
        }
    }

    fn read<T: Pod>(&self, accessor: &Value) -> Vec<T> {
        let number = |value: &Value| value.as_u64().map(|number| number as usize);
        let Some(accessor) = number(accessor).map(|at| &self.json["accessors"][at]) else {
            return Vec::new();
        };
        let view = &self.json["bufferViews"][number(&accessor["bufferView"]).unwrap()];
        let start = number(&view["byteOffset"]).unwrap_or(0) + number(&accessor["byteOffset"]).unwrap_or(0);
        let stride = number(&view["byteStride"]).unwrap_or(size_of::<T>());
        let element =
            |at| bytemuck::pod_read_unaligned(&self.buffer[start + at * stride..][..size_of::<T>()]);
        (0..number(&accessor["count"]).unwrap()).map(element).collect()
    }
}
