//! Copying to buffers, and pasting buffers and structures.

use std::sync::Arc;

use glam::IVec3;
use godot::prelude::*;
use strata_voxel::{
    AIR, BlockId, BlockTable, Buffer, Paste, Structure, Turn, VoxelBox, VoxelPos, WriteVoxels,
};
use strata_worldgen::plans::Pasted;

use super::VoxelBuffer;
use super::choice::Choice;
use super::state::ToolState;
use super::target::with_voxels;
use crate::convert::Position;
use crate::errors::Fallible;
use crate::structures::VoxelStructure;

type SourceObject = Option<Gd<RefCounted>>;

/// Shares its voxels with the object but holds no lock on it, so a buffer can be pasted into itself.
#[derive(Clone)]
pub enum Source {
    Buffer { voxels: Buffer, highest_id: BlockId },
    Structure { structure: Arc<Structure>, anchor: IVec3 },
}

impl Source {
    pub fn of(object: SourceObject, skipped: Option<BlockId>) -> Fallible<Self> {
        let object = match object.ok_or("the buffer is null")?.try_cast::<VoxelBuffer>() {
            Ok(buffer) => {
                let buffer = buffer.bind();
                let mut voxels = buffer.voxels().lock();
                return Ok(Self::Buffer { highest_id: voxels.highest_id(skipped), voxels: voxels.clone() });
            }
            Err(object) => object.try_cast::<VoxelStructure>(),
        };
        let wrong =
            |other: Gd<RefCounted>| format!("a {} is no VoxelBuffer or VoxelStructure", other.get_class());
        let (structure, anchor) = object.map_err(wrong)?.bind().anchored()?;
        Ok(Self::Structure { structure, anchor })
    }

    /// For a plan, which pastes it later.
    pub fn into_piece(
        self,
        to: VoxelPos,
        turn: Turn,
        skipped: Option<BlockId>,
        blocks: &Arc<BlockTable>,
    ) -> Fallible<Pasted> {
        Ok(match self {
            Self::Buffer { voxels, highest_id } => {
                blocks.check_id(highest_id.into())?;
                let (paste, blocks) = (Paste::at_corner(voxels.editable_area(), to, turn), blocks.clone());
                Pasted {
                    voxels,
                    paste,
                    block: Arc::new(move |id| (Some(id) != skipped).then(|| turn.block(id, &blocks))),
                }
            }
            Self::Structure { structure, anchor } => {
                let paste = Paste { from: structure.voxels.editable_area(), anchor, to, turn, over: None };
                let block = Arc::new(structure_blocks(&structure, blocks, turn, skipped)?);
                Pasted { voxels: structure.voxels.clone(), paste, block }
            }
        })
    }
}

/// The id to write for each of a structure's.
fn structure_blocks(
    structure: &Structure,
    blocks: &BlockTable,
    turn: Turn,
    skipped: Option<BlockId>,
) -> Fallible<impl Fn(BlockId) -> Option<BlockId> + Send + Sync + use<>> {
    let id_of = structure.ids_in(blocks, turn)?;
    let skipped = skipped.filter(|&id| usize::from(id) < blocks.id_count()).map(|id| turn.block(id, blocks));
    Ok(move |index| id_of(index).filter(|&id| Some(id) != skipped))
}

impl ToolState {
    /// What is not loaded reads as air.
    pub fn copy(&self, pos: Position, buffer: Option<Gd<VoxelBuffer>>) {
        let destination = buffer.map(|buffer| buffer.bind().voxels().clone());
        let size = destination.as_ref().map(|buffer| buffer.lock().size());
        let copied = self.run("copy", |locked| {
            let mut copied = Buffer::new(size.ok_or("the buffer is null")?)?;
            let from = VoxelBox::sized(pos.voxel()?, copied.size());
            let inside = from.intersection(VoxelBox::WORLD);
            if !inside.is_empty() {
                let to = VoxelPos(inside.min - from.min);
                with_voxels!(locked, |voxels| copied.copy_from(&*voxels, inside, to, None));
            }
            Ok(copied)
        });
        if let (Some(destination), Some(copied)) = (destination, copied) {
            *destination.lock() = copied;
        }
    }

    pub fn paste(&self, pos: Position, source: SourceObject) {
        self.paste_as("paste", pos, source, Turn::NONE, -1, None);
    }

    pub fn paste_masked(&self, pos: Position, source: SourceObject, skipped_id: i64) {
        self.paste_as("paste_masked", pos, source, Turn::NONE, skipped_id, None);
    }

    pub fn paste_masked_writable_list(
        &self,
        pos: Position,
        source: SourceObject,
        skipped_id: i64,
        over: Variant,
    ) {
        self.paste_as("paste_masked_writable_list", pos, source, Turn::NONE, skipped_id, Some(over));
    }

    pub fn paste_rotated(
        &self,
        pos: Position,
        source: SourceObject,
        turns: i64,
        skipped_id: i64,
        mirrored: bool,
        over: Variant,
    ) {
        let over = Some(over).filter(|over| !over.is_nil());
        self.paste_as("paste_rotated", pos, source, Turn::new(turns, mirrored), skipped_id, over);
    }

    fn paste_as(
        &self,
        member: &str,
        pos: Position,
        source: SourceObject,
        turn: Turn,
        skipped_id: i64,
        over: Option<Variant>,
    ) {
        let skipped = skipped_id.try_into().ok();
        let (source, over) = (Source::of(source, skipped), over.as_ref().map(Choice::list).transpose());
        self.edit(member, |locked| {
            let (source, to) = (source?, pos.voxel()?);
            let over = over?.map(|choices| Choice::all_ids(&choices, locked)).transpose()?;
            let over = over.as_deref();
            match source {
                Source::Buffer { voxels: source, highest_id } => {
                    locked.check_id(highest_id.into())?;
                    let paste = Paste { over, ..Paste::at_corner(source.editable_area(), to, turn) };
                    let is_outside = locked.check_edit([paste.landing()])?;
                    let blocks = locked.blocks().filter(|_| turn != Turn::NONE).cloned();
                    let turned = |id| blocks.as_ref().map_or(id, |blocks| turn.block(id, blocks));
                    let block = |id| (Some(id) != skipped).then(|| turned(id));
                    with_voxels!(locked, |voxels| paste.apply(&source, voxels, block));
                    Ok(is_outside && highest_id != AIR)
                }
                Source::Structure { structure, anchor } => {
                    let paste = Paste { from: structure.voxels.editable_area(), anchor, to, turn, over };
                    let is_outside = locked.check_edit([paste.landing()])?;
                    let block = structure_blocks(&structure, locked.library()?, turn, skipped)?;
                    with_voxels!(locked, |voxels| paste.apply(&structure.voxels, voxels, block));
                    Ok(is_outside && !structure.names.is_empty())
                }
            }
        });
    }
}
