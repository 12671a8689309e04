//! Which tiles are shown, and which are to be made next.
//!
//! The shown tiles never overlap. One gives way only to tiles that are ready, all in the same frame.

use std::time::Instant;

use glam::Vec3Swizzles;
use rustc_hash::{FxHashMap, FxHashSet};
use strata_voxel::{ColumnPos, Face, VoxelBox};

use crate::edits::COARSEST_WITH_EDITS;
use crate::tile::{COARSEST, FINEST};
use crate::{NearColumns, Rim, Sight, Tile, TileId, TileMesh};

/// A tile that was split is made whole again only once it is this much too fine, or pacing would swap it for ever.
const HYSTERESIS: f32 = 1.25;
/// Larger edits look through the tiles that there are, instead of listing those that they touch.
const SMALL_EDIT_COLUMNS: u64 = 64;

/// What there is memory for. Tiles can always be merged, and made again.
#[derive(Clone, Copy, PartialEq)]
pub enum Room {
    ForDetail,
    ForCover,
    ForNothing,
}

pub struct Horizon {
    bounds: VoxelBox,
    sights: Vec<Sight>,
    /// Multiplies how large cells may look, when memory is short.
    coarseness: f32,
    /// With the y of its lowest and highest surface.
    shown: FxHashMap<TileId, (Tile, [i32; 2])>,
    /// The tiles with shown ones inside, and their heights if they were ever made.
    split: FxHashMap<TileId, Option<[i32; 2]>>,
    ready: FxHashMap<TileId, Tile>,
    wanted: FxHashSet<TileId>,
    /// When each was last edited.
    edited: FxHashMap<TileId, Instant>,
    /// Edited columns that real ones hide, so that playing makes no work here.
    hidden_edits: FxHashSet<ColumnPos>,
    near: NearColumns,
    /// To be drawn again, or no longer.
    changed: FxHashSet<TileId>,
    needs_plan: bool,
    has_new_sights: bool,
    room: Room,
}

/// One walk down the tree.
struct Plan {
    /// Each with its urgency; the lowest goes first.
    requests: Vec<(f32, TileId)>,
    /// Ready tiles that are still of use.
    kept: FxHashSet<TileId>,
    tiles_left: usize,
    /// Apart, so that a hole never waits behind detail.
    holes_left: usize,
}

impl Horizon {
    pub fn new(bounds: VoxelBox) -> Self {
        let (sights, shown, split, ready, wanted, edited, hidden_edits, near, changed) = Default::default();
        Self {
            bounds,
            sights,
            coarseness: 1.0,
            shown,
            split,
            ready,
            wanted,
            edited,
            hidden_edits,
            near,
            changed,
            needs_plan: false,
            has_new_sights: false,
            room: Room::ForDetail,
        }
    }

    /// Tiles that are not yet in the scene.
    pub fn pending(&self) -> usize {
        self.wanted.len() + self.ready.len() + self.changed.len() + usize::from(self.needs_plan)
    }

    /// Whether every place in reach has some tile, if only a coarse one.
    pub fn is_covered(&self) -> bool {
        let has_cover = |&id: &TileId| {
            self.split.contains_key(&id)
                || std::iter::successors(Some(id), |id| id.parent()).any(|id| self.shown.contains_key(&id))
        };
        !self.has_new_sights && self.wanted.iter().chain(self.ready.keys()).all(has_cover)
    }

    /// Whether coarser tiles are on their way, which will free memory.
    pub fn is_merging(&self) -> bool {
        self.needs_plan || self.wanted.iter().chain(self.ready.keys()).any(|id| self.split.contains_key(id))
    }

    pub fn tiles(&self) -> impl ExactSizeIterator<Item = &Tile> {
        self.shown.values().map(|(tile, _)| tile)
    }

    pub fn look(&mut self, sights: &[Sight]) {
        if sights.len() != self.sights.len()
            || sights.iter().zip(&self.sights).any(|(new, old)| !new.is_like(old))
        {
            (self.sights, self.needs_plan, self.has_new_sights) = (sights.into(), true, true);
        }
    }

    /// By `factor`, but never to more detail than the sights ask for.
    pub fn coarsen(&mut self, factor: f32) {
        let coarseness = (self.coarseness * factor).clamp(1.0, 1024.0);
        self.needs_plan |=
            std::mem::replace(&mut self.coarseness, coarseness) != coarseness && !self.shown.is_empty();
    }

    pub fn receive(&mut self, tile: Tile) {
        if self.wanted.remove(&tile.id) {
            self.ready.insert(tile.id, tile);
            self.needs_plan = true;
        }
    }

    /// For when a real column appears, or with `None`, goes.
    pub fn set_near(&mut self, pos: ColumnPos, rim: Option<Rim>) {
        let is_gone = rim.is_none();
        if !self.near.set(pos, rim) {
            return;
        }
        self.change_tiles_at(pos);
        // A column early, so that the tile is ready by the time that it shows.
        for near in pos.around(1).filter(|_| is_gone) {
            if self.hidden_edits.remove(&near) {
                self.outdate(near.section(0).area());
            }
        }
    }

    /// Lets [`Self::changes`] count a call of [`Self::set_near`] that is to come.
    pub fn foresee_near(&mut self, pos: ColumnPos, is_drawn: bool) {
        if self.near.contains(pos) != is_drawn {
            self.change_tiles_at(pos);
        }
    }

    /// How many meshes [`Self::take_changes`] would give.
    pub fn changes(&self) -> usize {
        self.changed.iter().filter(|id| self.shown.contains_key(id)).count()
    }

    fn change_tiles_at(&mut self, pos: ColumnPos) {
        if !self.shown.is_empty() {
            // The walls of the real columns beside it change too.
            let beside = Face::SIDES.into_iter().map(|face| pos.offset(face.normal().x, face.normal().z));
            let columns = beside.filter(|&other| self.near.contains(other)).chain([pos]);
            let tiles = columns.flat_map(|column| {
                (FINEST..=COARSEST)
                    .map(move |level| TileId::holding(column.section(0).corner().0.xz(), level))
            });
            self.changed.extend(tiles.filter(|id| self.shown.contains_key(id)));
        }
    }

    pub fn note_edit(&mut self, area: VoxelBox) {
        if self.sights.is_empty() {
            return;
        }
        let is_small = area.column_count() <= SMALL_EDIT_COLUMNS;
        if is_small && area.grown(16).columns().all(|pos| self.near.contains(pos)) {
            self.hidden_edits.extend(area.columns());
        } else {
            self.outdate(area);
        }
    }

    fn outdate(&mut self, area: VoxelBox) {
        let touched: Vec<_> = if area.column_count() <= SMALL_EDIT_COLUMNS {
            (FINEST..=COARSEST_WITH_EDITS).flat_map(|level| TileId::over(area, level)).collect()
        } else {
            let known = self.shown.keys().chain(self.ready.keys()).chain(&self.wanted).copied();
            known.filter(|id| id.shows_edits() && !id.area().intersection(area).is_empty()).collect()
        };
        self.edited.extend(touched.into_iter().map(|id| (id, Instant::now())));
        self.needs_plan = true;
    }

    /// Shows about `most_tiles` of those that are ready. Returns what is to be made now, most urgent first, if that
    /// may have changed.
    pub fn plan(&mut self, most_tiles: usize, room: Room) -> Option<Vec<TileId>> {
        self.needs_plan |= std::mem::replace(&mut self.room, room) != room;
        std::mem::take(&mut self.needs_plan).then_some(())?;
        self.has_new_sights = false;
        let mut plan = Plan {
            requests: Vec::new(),
            kept: FxHashSet::default(),
            tiles_left: most_tiles,
            holes_left: most_tiles,
        };
        let areas = self
            .sights
            .iter()
            .map(|sight| sight.area().intersection(self.bounds))
            .filter(|area| !area.is_empty());
        let known = self.split.keys().chain(self.shown.keys()).copied().filter(|id| id.level == COARSEST);
        let roots: FxHashSet<_> = areas.flat_map(|area| TileId::over(area, COARSEST)).chain(known).collect();
        roots.into_iter().for_each(|root| self.visit(root, None, &mut plan));

        plan.requests.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.wanted = plan.requests.iter().map(|&(_, id)| id).collect();
        self.ready.retain(|id, _| plan.kept.contains(id));
        self.edited.retain(|id, _| {
            self.shown.contains_key(id) || self.wanted.contains(id) || self.ready.contains_key(id)
        });
        Some(plan.requests.into_iter().map(|(_, id)| id).collect())
    }

    /// All of them must be applied within one frame. `None` removes the tile.
    pub fn take_changes(&mut self) -> Vec<(TileId, Option<TileMesh>)> {
        let mesh_of = |id| (id, self.shown.get_mut(&id).map(|(tile, _)| tile.take_mesh(&self.near)));
        self.changed.drain().map(mesh_of).collect()
    }

    fn is_in_reach(&self, id: TileId) -> bool {
        !id.area().intersection(self.bounds).is_empty() && self.sights.iter().any(|sight| sight.reaches(id))
    }

    /// `outer_heights` are those of the nearest tile around it that was made.
    fn visit(&mut self, id: TileId, outer_heights: Option<[i32; 2]>, plan: &mut Plan) {
        if !self.is_in_reach(id) {
            return self.hide(id);
        }
        let (shown, split) = (self.shown.get(&id), self.split.get(&id).copied());
        let heights = shown.map(|(_, heights)| *heights).or(split.flatten()).or(outer_heights);
        let sights = || self.sights.iter().filter(|sight| sight.reaches(id));
        let all_heights = [self.bounds.min.y, self.bounds.max.y];
        let error = sights().map(|sight| sight.error(id, heights.unwrap_or(all_heights))).fold(0.0, f32::max)
            / self.coarseness;
        let can_be_made =
            id.level == FINEST || sights().any(|sight| sight.could_start_with(id, self.coarseness));
        let is_too_coarse = id.level > FINEST
            && (!can_be_made || error > if split.is_some() { 1.0 / HYSTERESIS } else { 1.0 });

        match shown {
            Some(_) if is_too_coarse && self.room == Room::ForDetail => {
                let children: Vec<_> =
                    id.children().into_iter().filter(|&child| self.is_in_reach(child)).collect();
                if self.replace(id, &children, -error, plan) {
                    self.split.insert(id, heights);
                    children.into_iter().for_each(|child| self.visit(child, heights, plan));
                }
            }
            Some((tile, _)) => {
                if self.edited.get(&id).is_some_and(|&edited| edited >= tile.begun)
                    && self.replace(id, &[id], -2.0, plan)
                {
                    self.visit(id, heights, plan);
                }
            }
            None if is_too_coarse && (split.is_some() || !can_be_made) => {
                id.children().into_iter().for_each(|child| self.visit(child, heights, plan));
                // Its last tile may have gone out of reach, or its first have come.
                match id
                    .children()
                    .iter()
                    .any(|child| self.shown.contains_key(child) || self.split.contains_key(child))
                {
                    true => drop(self.split.entry(id).or_insert(None)),
                    false => drop(self.split.remove(&id)),
                }
            }
            None if split.is_none() && self.room == Room::ForNothing && self.ready.contains_key(&id) => {
                plan.kept.insert(id);
            }
            None => {
                // Holes come first, from the nearest on, and making tiles coarser comes last.
                let distance =
                    sights().map(|sight| sight.offset_to(id.area()).xz().length()).fold(f32::MAX, f32::min);
                if self.replace(id, &[id], if split.is_some() { 0.0 } else { distance - 1e6 }, plan) {
                    self.visit(id, heights, plan);
                }
            }
        }
    }

    /// Puts `new` in the place of all that is shown in `old`, or asks for those that are missing. Returns whether it did.
    fn replace(&mut self, old: TileId, new: &[TileId], urgency: f32, plan: &mut Plan) -> bool {
        let missing = new.iter().filter(|id| !self.ready.contains_key(id));
        let asked = plan.requests.len();
        plan.requests.extend(missing.map(|&id| (urgency, id)));
        let is_hole = !self.shown.contains_key(&old) && !self.split.contains_key(&old);
        let left = if is_hole { &mut plan.holes_left } else { &mut plan.tiles_left };
        if plan.requests.len() > asked || *left == 0 {
            self.needs_plan |= plan.requests.len() == asked;
            plan.kept.extend(new);
            return false;
        }
        *left = left.saturating_sub(new.len());
        self.hide(old);
        for tile in new.iter().filter_map(|id| self.ready.remove(id)) {
            self.changed.insert(tile.id);
            let heights = tile.heights();
            self.shown.insert(tile.id, (tile, heights));
        }
        true
    }

    fn hide(&mut self, id: TileId) {
        if self.shown.remove(&id).is_some() {
            self.changed.insert(id);
        } else if self.split.remove(&id).is_some() {
            id.children().into_iter().for_each(|child| self.hide(child));
        }
    }
}
