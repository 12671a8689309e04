use std::sync::Arc;

use godot::prelude::*;
use parking_lot::Mutex;
use strata_voxel::{AIR, BlockBox, BlockId, BlockTable};

use super::{VoxelBlockType, defaults};
use crate::collections::{ResourceList, States};
use crate::convert::vector3;
use crate::errors::{Fallible, Report};
use crate::resources::rewatch;

#[derive(Clone, Default)]
struct Cached {
    table: Option<Arc<BlockTable>>,
    changes: u64,
}

impl Cached {
    fn forget(&mut self) {
        (self.table, self.changes) = (None, self.changes + 1);
    }
}

/// The block types of a terrain. Ids count up from 1 in the order of `types`, and 0 is air.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelBlockLibrary {
    /// An empty slot counts as a new type, so the ids after it hold.
    #[export]
    #[var(get, set)]
    types: PhantomVar<ResourceList<VoxelBlockType>>,
    slots: Vec<Option<Gd<VoxelBlockType>>>,
    /// Made when first asked for, which may be on any thread.
    table: Mutex<Cached>,
    base: Base<Resource>,
}

#[godot_api]
impl VoxelBlockLibrary {
    #[func]
    pub fn create_default() -> Gd<Self> {
        let mut library = Self::new_gd();
        library.bind_mut().set_types(ResourceList::new(defaults::block_types().map(Some).collect()));
        library
    }

    /// Returns the type's first id, or -1 after an error.
    #[func]
    fn add_type(&mut self, r#type: Option<Gd<VoxelBlockType>>) -> i64 {
        let added = r#type.ok_or("the type is null".into()).and_then(|block| self.add(block));
        added.report("VoxelBlockLibrary.add_type").map_or(-1, i64::from)
    }

    /// Null for air.
    #[func]
    fn get_type(&self, id: i64) -> Option<Gd<VoxelBlockType>> {
        self.locate(id).report("VoxelBlockLibrary.get_type").and_then(|(table, id)| self.type_of(&table, id))
    }

    /// Returns -1 after an error.
    #[func]
    fn get_id(&self, name: GString, #[opt(default = States::default())] states: States) -> i64 {
        let id = self.table().and_then(|table| find_id(&table, &name, &states));
        id.report("VoxelBlockLibrary.get_id").map_or(-1, i64::from)
    }

    #[func]
    fn get_states(&self, id: i64) -> VarDictionary {
        let mut states = VarDictionary::new();
        if let Some((table, id)) = self.locate(id).report("VoxelBlockLibrary.get_states")
            && let Some(block) = self.type_of(&table, id)
        {
            for ((name, values), (_, choice)) in block.bind().state_values().into_iter().zip(table.states(id))
            {
                states.set(&name, &values.get(choice).cloned().unwrap_or_default());
            }
        }
        states
    }

    /// The block after quarter turns about y, counter-clockwise from above. Returns -1 after an error.
    #[func]
    fn rotate_id(&self, id: i64, turns: i64) -> i64 {
        let turned = self.locate(id).map(|(table, id)| table.rotate_id(id, (turns % 4) as i32));
        turned.report("VoxelBlockLibrary.rotate_id").map_or(-1, i64::from)
    }

    /// What rays and bodies hit, within the voxel.
    #[func]
    fn get_boxes(&self, id: i64) -> Array<Aabb> {
        let aabb =
            |part: &BlockBox| Aabb::new(vector3(part.min.into()), vector3((part.max - part.min).into()));
        let located = self.locate(id).report("VoxelBlockLibrary.get_boxes").filter(|(_, id)| *id != AIR);
        located.map(|(table, id)| table.boxes(id).iter().map(aabb).collect()).unwrap_or_default()
    }

    /// The number of ids, air included.
    #[func]
    fn get_id_count(&self) -> i64 {
        self.table().report("VoxelBlockLibrary.get_id_count").map_or(0, |table| table.id_count() as i64)
    }

    /// Read-only, so that a change in place is an error and not lost.
    #[func]
    fn get_types(&self) -> ResourceList<VoxelBlockType> {
        ResourceList::read_only(self.slots.iter().cloned())
    }

    #[func]
    fn set_types(&mut self, types: ResourceList<VoxelBlockType>) {
        let Some(slots) = types.elements().report("VoxelBlockLibrary.types") else { return };
        let old = std::mem::replace(&mut self.slots, slots);
        rewatch(&self.listener(), old.into_iter().flatten(), self.slots.iter().flatten().cloned());
        self.table.get_mut().forget();
        self.base_mut().emit_changed();
    }

    /// The type is bound meanwhile, and a pass may be waiting for it in `table`. So this must wait for no pass.
    #[func(gd_self)]
    fn _on_type_changed(mut this: Gd<Self>) {
        this.bind().table.lock().forget();
        this.emit_changed();
    }
}

impl VoxelBlockLibrary {
    pub fn table(&self) -> Fallible<Arc<BlockTable>> {
        let Cached { table, changes } = self.table.lock().clone();
        if let Some(table) = table {
            return Ok(table);
        }
        let mut table = BlockTable::default();
        for (index, slot) in (1..).zip(&self.slots) {
            table.add(slot.clone().unwrap_or_else(VoxelBlockType::new_gd).bind().compile(index)?)?;
        }
        let (table, mut cached) = (Arc::new(table), self.table.lock());
        if cached.changes == changes {
            cached.table = Some(table.clone());
        }
        Ok(table)
    }

    pub fn type_of(&self, table: &BlockTable, id: BlockId) -> Option<Gd<VoxelBlockType>> {
        if id == AIR { None } else { self.slots[table.type_index(id) - 1].clone() }
    }

    fn locate(&self, id: i64) -> Fallible<(Arc<BlockTable>, BlockId)> {
        let table = self.table()?;
        let id = table.check_id(id)?;
        Ok((table, id))
    }

    fn listener(&self) -> Callable {
        self.to_gd().callable("_on_type_changed")
    }

    /// Extends the table in place, so that adding thousands of types stays linear.
    pub fn add(&mut self, block: Gd<VoxelBlockType>) -> Fallible<BlockId> {
        let mut table = self.table()?;
        self.table.get_mut().forget();
        let id = Arc::make_mut(&mut table).add(block.bind().compile(self.slots.len() + 1)?)?;
        self.table.get_mut().table = Some(table);
        rewatch(&self.listener(), [], [block.clone()]);
        self.slots.push(Some(block));
        self.base_mut().emit_changed();
        Ok(id)
    }
}

pub fn find_id(table: &BlockTable, name: &GString, states: &States) -> Fallible<BlockId> {
    let states: Vec<_> =
        states.0.iter_shared().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    Ok(table.id(&name.to_string(), &states)?)
}
