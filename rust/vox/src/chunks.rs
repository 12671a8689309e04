//! Checks a file's framing around `dot_vox`, which recurses into nested chunks without a limit, leaves out those that
//! it cannot read, and forgets the ids of nodes and layers.

use dot_vox::{DotVoxData, Layer, SceneNode};
use rustc_hash::FxHashMap;

use crate::VoxError::{self, Damaged};
use crate::at_most;

const MAX_CHUNKS: usize = 1 << 18;
/// Nodes take many times their size once they are read.
const MAX_DESCRIPTION_BYTES: usize = 1 << 24;
const CUT_SHORT: VoxError = Damaged("it ends in the middle of a chunk");

pub struct File {
    /// Without its nodes and layers.
    pub data: DotVoxData,
    pub root: Option<u32>,
    pub nodes: FxHashMap<u32, SceneNode>,
    pub layers: FxHashMap<u32, Layer>,
}

struct Chunk<'a> {
    id: &'a [u8],
    content: &'a [u8],
    children: &'a [u8],
}

impl<'a> Chunk<'a> {
    fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        let id = bytes.split_off(..4)?;
        let (content, children) = (take_number(bytes)? as usize, take_number(bytes)? as usize);
        Some(Self { id, content: bytes.split_off(..content)?, children: bytes.split_off(..children)? })
    }
}

fn take_number(bytes: &mut &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?))
}

pub fn read(bytes: &[u8]) -> Result<File, VoxError> {
    let mut rest = bytes.strip_prefix(b"VOX ").ok_or(VoxError::Foreign)?;
    let main = take_number(&mut rest).and_then(|_version| Chunk::take(&mut rest)).ok_or(CUT_SHORT)?;
    let mut rest = (main.id == b"MAIN").then_some(main.children).ok_or(Damaged("it has no main chunk"))?;
    let (mut node_ids, mut layer_ids) = (Vec::new(), Vec::new());
    let (mut chunks, mut models, mut description_bytes) = (0, 0, 0);
    while !rest.is_empty() {
        let Chunk { id, mut content, children } = Chunk::take(&mut rest).ok_or(CUT_SHORT)?;
        chunks += 1;
        description_bytes += if id == b"XYZI" { 0 } else { content.len() };
        at_most(MAX_CHUNKS, "chunks", chunks)?;
        at_most(MAX_DESCRIPTION_BYTES, "bytes besides its voxels", description_bytes)?;
        match id {
            _ if !id.is_ascii() || !children.is_empty() => return Err(Damaged("a chunk's header is wrong")),
            b"SIZE" if content.len() < 12 => return Err(Damaged("a model has no size")),
            b"RGBA" if content.len() != 1024 => return Err(Damaged("its palette does not have 256 colours")),
            b"XYZI" => models += 1,
            b"nTRN" | b"nGRP" | b"nSHP" => node_ids.push(take_number(&mut content).ok_or(CUT_SHORT)?),
            b"LAYR" => layer_ids.push(take_number(&mut content).ok_or(CUT_SHORT)?),
            _ => {}
        }
    }
    let mut data = dot_vox::load_bytes(bytes).map_err(Damaged)?;
    if (data.models.len(), data.scenes.len(), data.layers.len()) != (models, node_ids.len(), layer_ids.len())
    {
        return Err(Damaged("a model, node or layer cannot be read"));
    }
    Ok(File {
        root: node_ids.iter().min().copied(),
        nodes: node_ids.into_iter().zip(data.scenes.drain(..)).collect(),
        layers: layer_ids.into_iter().zip(data.layers.drain(..)).collect(),
        data,
    })
}
