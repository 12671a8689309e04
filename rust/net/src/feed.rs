//! What one client has of the world, and what it is owed.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use strata_store::{Names, Patch, hash_column};
use strata_voxel::{ColumnPos, SharedColumn, VoxelBox};
use strata_world::{ColumnVersion, Coverage, Viewer, World, differences};

use crate::{MAX_CLIENT_COLUMNS, MAX_UPDATE_BYTES, Refusal, Traffic, Update};

/// How many columns that the server has yet to load are passed over in a frame, to get at those behind.
const LOOKAHEAD: usize = 256;

type Bytes = Rc<Vec<u8>>;

/// What an update starts from.
#[derive(Clone)]
enum Basis {
    Nothing,
    Generator,
    Version(SharedColumn),
}

/// Makes each of a frame's updates once, however many clients get it.
pub(crate) struct Encoder<'a> {
    world: &'a World,
    names: Names,
    versions: FxHashMap<ColumnPos, Option<ColumnVersion>>,
    /// By the address of a version, which the entry keeps from being used again.
    updates: FxHashMap<(ColumnPos, usize), (Basis, Bytes)>,
    pub traffic: &'a mut Traffic,
    /// Those past [`MAX_UPDATE_BYTES`].
    pub oversized: Vec<ColumnPos>,
}

impl<'a> Encoder<'a> {
    pub fn new(world: &'a World, traffic: &'a mut Traffic) -> Self {
        let (versions, updates, oversized) = Default::default();
        Self { world, names: world.names(), versions, updates, traffic, oversized }
    }

    /// With the version that the client has afterwards. `None` if the column cannot be sent.
    fn update(&mut self, pos: ColumnPos, basis: Basis) -> Option<(Bytes, SharedColumn)> {
        let ColumnVersion { voxels, terrain } =
            self.versions.entry(pos).or_insert_with(|| self.world.follow_column(pos)).as_ref()?;
        let key = match &basis {
            Basis::Nothing => 0,
            Basis::Generator => 1,
            Basis::Version(version) => version.as_ptr().addr(),
        };
        let changes_since = |before: &SharedColumn| {
            let layer = Some(differences(before, voxels)).filter(|layer| !layer.is_empty());
            layer.map(|layer| Patch::of_layer(layer, self.names.clone()).to_bytes())
        };
        let (_, update) = self.updates.entry((pos, key)).or_insert_with(|| {
            let update = match &basis {
                Basis::Nothing => {
                    Update::Whole(pos, &Patch::of_column(voxels, self.names.clone()).to_bytes()).encode()
                }
                Basis::Generator => {
                    let edits = changes_since(terrain).unwrap_or_default();
                    Update::Generated(pos, hash_column(terrain, &self.names), &edits).encode()
                }
                Basis::Version(version) => changes_since(version)
                    .map(|edits| Update::Changed(pos, &edits).encode())
                    .unwrap_or_default(),
            };
            (basis, update.into())
        });
        if update.len() > MAX_UPDATE_BYTES {
            self.oversized.push(pos);
            return None;
        }
        Some((update.clone(), voxels.clone()))
    }
}

enum Due {
    Column(ColumnPos),
    Answer(Result<(), Refusal>),
}

#[derive(Default)]
pub(crate) struct Feed {
    pub coverage: Coverage,
    has_same_generator: bool,
    /// The version of each column that the client has.
    held: FxHashMap<ColumnPos, SharedColumn>,
    /// Covered and not held, nearest first.
    unsent: VecDeque<ColumnPos>,
    passed_over: Vec<ColumnPos>,
    /// To be sent whole.
    disputed: FxHashSet<ColumnPos>,
    /// These go before any new column. Each column is here once at most.
    due: VecDeque<Due>,
    due_columns: FxHashSet<ColumnPos>,
}

impl Feed {
    /// Starts with a client that has nothing. Answers are still owed.
    pub fn restart(&mut self, has_same_generator: bool) {
        let mut due = std::mem::take(&mut self.due);
        due.retain(|due| matches!(due, Due::Answer(_)));
        *self = Self { has_same_generator, due, ..Self::default() };
    }

    pub fn follow(&mut self, viewers: &[Viewer], bounds: VoxelBox) {
        self.passed_over.drain(..).rev().for_each(|pos| self.unsent.push_front(pos));
        if self.coverage.follow(viewers, bounds) {
            let left: Vec<_> = self.held.keys().copied().filter(|&pos| !self.coverage.keeps(pos)).collect();
            left.into_iter().for_each(|pos| self.note_change(pos));
            self.unsent = self.coverage.nearest_first().into();
            self.unsent.retain(|pos| !self.held.contains_key(pos));
            self.disputed.retain(|&pos| self.coverage.keeps(pos));
        }
    }

    pub fn note_change(&mut self, pos: ColumnPos) {
        if self.held.contains_key(&pos) && self.due_columns.insert(pos) {
            self.due.push_back(Due::Column(pos));
        }
    }

    pub fn answer(&mut self, answer: Result<(), Refusal>) {
        self.due.push_back(Due::Answer(answer));
    }

    pub fn dispute(&mut self, pos: ColumnPos) {
        if self.has_same_generator && self.held.contains_key(&pos) && self.disputed.insert(pos) {
            self.held.remove(&pos);
            self.unsent.push_front(pos);
        }
    }

    pub fn pending(&self) -> usize {
        self.unsent.len() + self.passed_over.len() + self.due.len()
    }

    /// Adds at most one update to the stream. Returns whether it was an answer, or `None` if nothing more can go now.
    pub fn write_next(&mut self, encoder: &mut Encoder, stream: &mut VecDeque<u8>) -> Option<bool> {
        match self.due.pop_front() {
            Some(Due::Answer(answer)) => {
                stream.extend(Update::Answer(answer).encode());
                return Some(true);
            }
            Some(Due::Column(pos)) => self.write_change(pos, encoder, stream),
            None if self.passed_over.len() >= LOOKAHEAD || self.held.len() >= MAX_CLIENT_COLUMNS => {
                return None;
            }
            None => {
                let pos = self.unsent.pop_front()?;
                self.write_column(pos, encoder, stream);
            }
        }
        Some(false)
    }

    fn write_change(&mut self, pos: ColumnPos, encoder: &mut Encoder, stream: &mut VecDeque<u8>) {
        self.due_columns.remove(&pos);
        let Some(version) = self.held.remove(&pos) else { return };
        let is_kept = self.coverage.keeps(pos);
        if let Some((update, version)) =
            is_kept.then(|| encoder.update(pos, Basis::Version(version))).flatten()
        {
            stream.extend(update.iter());
            self.held.insert(pos, version);
        } else {
            stream.extend(Update::Forget(pos).encode());
            self.unsent.extend(is_kept.then_some(pos));
        }
    }

    fn write_column(&mut self, pos: ColumnPos, encoder: &mut Encoder, stream: &mut VecDeque<u8>) {
        let is_generated = self.has_same_generator && !self.disputed.contains(&pos);
        match encoder.update(pos, if is_generated { Basis::Generator } else { Basis::Nothing }) {
            Some((update, version)) => {
                stream.extend(update.iter());
                self.held.insert(pos, version);
                encoder.traffic.generated_columns += u64::from(is_generated);
                encoder.traffic.whole_columns += u64::from(!is_generated);
            }
            // It is tried again when the viewer has moved.
            None if encoder.oversized.contains(&pos) => {}
            None => self.passed_over.push(pos),
        }
    }
}
