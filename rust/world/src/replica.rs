//! A world that is a copy of a server's. It loads only the columns that it was sent, and its edits are requests.
//!
//! What the server sends is kept as edits are. The world's own edits are set aside meanwhile, and it has no file, so the
//! two never mix.

use std::mem::take;

use rustc_hash::FxHashMap;
use strata_store::{Patch, Record, hash_column};
use strata_voxel::{Column, ColumnPos, Layer, SharedColumn};

use crate::World;
use crate::edits::Edits;
use crate::state::State;

/// The writes of one edit, which have not been made.
pub type Request = FxHashMap<ColumnPos, Layer>;

pub enum ServerColumn {
    /// To go on top of a generated column that has this hash.
    Edits {
        terrain_hash: u32,
        edits: Patch,
    },
    Whole(Patch),
}

#[derive(Default)]
pub(crate) struct Replica {
    own_edits: Edits,
    /// Without that, the horizon would show another world.
    pub has_same_generator: bool,
    /// With the hash of the terrain, or none for a column that came whole.
    sent: FxHashMap<ColumnPos, Option<u32>>,
    /// Wanted columns that came whole, nearest last.
    pub to_restore: Vec<ColumnPos>,
    disputed: Vec<ColumnPos>,
    draft: Request,
    requests: Vec<Request>,
}

impl Replica {
    #[cold]
    pub fn draft_of(&mut self, pos: ColumnPos) -> &mut Layer {
        self.draft.entry(pos).or_default()
    }

    #[inline(never)]
    pub fn end_draft(&mut self) {
        if !self.draft.is_empty() {
            self.requests.push(take(&mut self.draft));
        }
    }
}

impl State {
    /// Of the missing columns, returns those to generate. A replica waits for those that it was not sent.
    pub fn sort_sent_columns(&mut self, mut missing: Vec<ColumnPos>) -> Vec<ColumnPos> {
        if let Some(Replica { sent, to_restore, .. }) = self.replica.as_deref_mut() {
            *to_restore = missing.iter().rev().copied().filter(|pos| sent.get(pos) == Some(&None)).collect();
            missing.retain(|pos| matches!(sent.get(pos), Some(Some(_))));
        }
        missing
    }

    /// With a column of air, whose place the terrain among its edits takes.
    pub fn next_to_restore(&mut self) -> Option<(ColumnPos, SharedColumn)> {
        let Replica { sent, to_restore, .. } = self.replica.as_deref_mut()?;
        let pos = std::iter::from_fn(|| to_restore.pop()).find(|pos| sent.get(pos) == Some(&None))?;
        Some((pos, Column::new(self.generated_heights.clone()).into()))
    }

    /// Whether a generated column may load. A fingerprint covers only three, and a server's save may be of an older
    /// generator, so each is compared.
    pub fn server_agrees(&mut self, pos: ColumnPos, hash: Option<u32>) -> bool {
        let Some(replica) = &mut self.replica else { return true };
        let Some((own, servers)) = hash.zip(replica.sent.get(&pos).copied().flatten()) else { return false };
        if own != servers {
            replica.disputed.push(pos);
            self.forget_sent(pos);
        }
        own == servers
    }

    fn forget_sent(&mut self, pos: ColumnPos) {
        if self.replica.as_mut().and_then(|replica| replica.sent.remove(&pos)).is_some() {
            self.edits.recent.columns.remove(&pos);
            // Until the next plan counts again.
            self.missing += usize::from(self.columns.contains_key(&pos));
            self.unload(pos);
            self.plan_is_stale = true;
        }
    }
}

impl World {
    /// Saves and closes the file, and empties the world until a server sends columns. On a replica, it drops all that
    /// was sent.
    pub fn begin_replica(&self, has_same_generator: bool) {
        self.close_save();
        let mut state = self.state.lock();
        let edits = take(&mut state.edits);
        let replica =
            state.replica.get_or_insert_with(|| Replica { own_edits: edits, ..Replica::default() }.into());
        (replica.has_same_generator, replica.sent, replica.disputed) =
            (has_same_generator, FxHashMap::default(), Vec::new());
        self.reload(state);
    }

    /// Drops all that a server sent, and loads the world's own edits again.
    pub fn end_replica(&self) {
        let mut state = self.state.lock();
        if let Some(replica) = state.replica.take() {
            state.edits = replica.own_edits;
            self.reload(state);
        }
    }

    pub fn is_replica(&self) -> bool {
        self.state.lock().replica.is_some()
    }

    /// How many columns a replica was sent and still has.
    pub fn sent_column_count(&self) -> usize {
        self.state.lock().replica.as_ref().map_or(0, |replica| replica.sent.len())
    }

    /// Replaces what a replica knows of a column. `None` forgets and unloads it.
    pub fn receive_column(&self, pos: ColumnPos, column: Option<ServerColumn>) {
        let mut state = self.state.lock();
        state.forget_sent(pos);
        if let Some((replica, column)) = state.replica.as_mut().zip(column) {
            let (hash, mut record) = match column {
                ServerColumn::Edits { terrain_hash, edits } => (Some(terrain_hash), Record::of_edits(edits)),
                ServerColumn::Whole(terrain) => (None, Record::of_terrain(terrain)),
            };
            replica.sent.insert(pos, hash);
            if record.has_edits() || hash.is_none() {
                record.pack();
                state.edits.recent.columns.insert(pos, record.into());
            }
            state.plan_is_stale = true;
        }
    }

    /// Makes the server's later edits of a column that a replica was sent.
    pub fn receive_edits(&self, pos: ColumnPos, edits: &Layer) {
        let mut voxels = self.voxels();
        // Without it, writes are made and not requested.
        if let Some(replica) = voxels.0.replica.take_if(|replica| replica.sent.contains_key(&pos)) {
            voxels.write_layer(pos, edits);
            voxels.0.replica = Some(replica);
        }
    }

    /// The edits that were asked of a replica, in order.
    pub fn take_requests(&self) -> Vec<Request> {
        self.state.lock().replica.as_mut().map(|replica| take(&mut replica.requests)).unwrap_or_default()
    }

    /// Columns that a replica generated differently from its server, and so needs whole.
    pub fn take_disputed_columns(&self) -> Vec<ColumnPos> {
        self.state.lock().replica.as_mut().map(|replica| take(&mut replica.disputed)).unwrap_or_default()
    }

    /// `None` unless this is a replica.
    pub(crate) fn hash_for_server(&self, pos: ColumnPos, generated: &SharedColumn) -> Option<u32> {
        let state = self.state.lock();
        state.replica.as_ref()?;
        let (terrain, names) = (state.clipped(pos, generated.clone()), state.edits.names().clone());
        drop(state);
        Some(hash_column(&terrain, &names))
    }
}
