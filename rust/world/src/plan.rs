//! Turns viewers and areas into a demand for each column.

use rustc_hash::FxHashMap;
use strata_voxel::{ColumnPos, EDGE, VoxelBox, VoxelPos};

/// The longest view or collision distance, in voxels.
pub const MAX_DISTANCE: i32 = 2048;
/// The most columns that one area may hold.
pub const MAX_AREA_COLUMNS: u64 = 65_536;

/// Distances are horizontal and in voxels.
#[derive(Clone, Copy, Debug)]
pub struct Viewer {
    pub eye: VoxelPos,
    pub view_distance: i32,
    /// 0 for no colliders.
    pub collision_distance: i32,
    /// Without this, columns in view are loaded but not meshed.
    pub draws: bool,
}

impl Viewer {
    /// For a viewer of another machine: it draws nothing here, and loads all that its meshes need there.
    pub fn remote(self) -> Self {
        // The diagonal of a column, rounded up.
        Self { view_distance: self.view_distance + 23, draws: false, ..self }
    }
}

/// The columns that some viewers load.
#[derive(Default)]
pub struct Coverage {
    interests: Interests,
    bounds: VoxelBox,
    plan: Plan,
}

impl Coverage {
    /// Returns whether that changes anything.
    pub fn follow(&mut self, viewers: &[Viewer], bounds: VoxelBox) -> bool {
        let interests =
            Interests { watches: viewers.iter().map(Watch::from).collect(), ..Interests::default() };
        let has_changed = interests != self.interests || bounds != self.bounds;
        if has_changed {
            *self = Self { plan: Plan::new(&interests, bounds), interests, bounds };
        }
        has_changed
    }

    pub fn nearest_first(&self) -> Vec<ColumnPos> {
        self.plan.load_order()
    }

    /// Whether the column stays once it is loaded.
    pub fn keeps(&self, column: ColumnPos) -> bool {
        self.plan.demand(column).needs.contains(Needs::KEEP_VOXELS)
    }
}

/// A viewer, less what changes while it stays in one column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Watch {
    column: ColumnPos,
    view_distance: i32,
    collision_distance: i32,
    draws: bool,
}

impl From<&Viewer> for Watch {
    fn from(viewer: &Viewer) -> Self {
        Self {
            column: viewer.eye.column(),
            view_distance: viewer.view_distance.min(MAX_DISTANCE),
            collision_distance: viewer.collision_distance.min(MAX_DISTANCE),
            draws: viewer.draws,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Interests {
    pub watches: Vec<Watch>,
    pub areas: Vec<VoxelBox>,
    pub areas_collide: bool,
}

bitflags::bitflags! {
    /// Things are kept one column further out than they are made, so that pacing over a border costs nothing.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct Needs: u8 {
        const WATCHED = 1;
        const VOXELS = 1 << 1;
        const MESHES = 1 << 2;
        const COLLIDERS = 1 << 3;
        const KEEP_VOXELS = 1 << 4;
        const KEEP_MESHES = 1 << 5;
        const KEEP_COLLIDERS = 1 << 6;
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Demand {
    pub needs: Needs,
    /// In columns, to the nearest viewer or middle of an area.
    pub distance: u16,
}

impl Demand {
    pub const NONE: Self = Self { needs: Needs::empty(), distance: u16::MAX };
}

#[derive(Default)]
pub(crate) struct Plan {
    /// With the column's turn within its ring.
    demands: FxHashMap<ColumnPos, (Demand, u16)>,
}

impl Plan {
    pub fn new(interests: &Interests, bounds: VoxelBox) -> Self {
        let mut plan = Self::default();
        for watch in &interests.watches {
            let reach = watch.view_distance.max(watch.collision_distance) / EDGE + 3;
            plan.demands.reserve((reach * reach * 3) as usize);
            for column in watch.column.around(reach).filter(|&column| bounds.touches_column(column)) {
                plan.add(column, watch.column, watch.needs(column));
            }
        }
        for area in interests.areas.iter().map(|area| area.intersection(bounds)) {
            let middle = VoxelPos(area.min / 2 + area.max / 2).column();
            area.columns().for_each(|column| plan.add(column, middle, interests.area_needs()));
        }
        plan
    }

    fn add(&mut self, column: ColumnPos, centre: ColumnPos, needs: Needs) {
        if needs.is_empty() {
            return;
        }
        let (x, z) = ((column.x - centre.x) as f32, (column.z - centre.z) as f32);
        let distance = (x * x + z * z).sqrt() as u16;
        let (demand, turn) = self.demands.entry(column).or_insert((Demand::NONE, 0));
        demand.needs |= needs;
        if distance < demand.distance {
            // Going round each ring keeps the half-made columns that neighbours share in the cache.
            let half_circle = 1.0 - x / (x.abs() + z.abs()).max(1.0);
            (demand.distance, *turn) = (distance, (8192.0 * (2.0 + half_circle.copysign(z))) as u16);
        }
    }

    pub fn demand(&self, column: ColumnPos) -> Demand {
        self.demands.get(&column).map_or(Demand::NONE, |(demand, _)| *demand)
    }

    /// The columns whose voxels are needed, nearest first.
    pub fn load_order(&self) -> Vec<ColumnPos> {
        let needed = self.demands.iter().filter(|(_, (demand, _))| demand.needs.contains(Needs::VOXELS));
        let mut order: Vec<_> =
            needed.map(|(&column, &(demand, turn))| ((demand.distance, turn), column)).collect();
        order.sort_unstable_by_key(|&(rank, _)| rank);
        order.into_iter().map(|(_, column)| column).collect()
    }
}

impl Interests {
    pub fn area_needs(&self) -> Needs {
        let colliders =
            if self.areas_collide { Needs::COLLIDERS | Needs::KEEP_COLLIDERS } else { Needs::empty() };
        Needs::VOXELS | Needs::KEEP_VOXELS | colliders
    }
}

impl Watch {
    fn needs(&self, column: ColumnPos) -> Needs {
        let offset = [column.x - self.column.x, column.z - self.column.z];
        // With a slack of 1, whether any voxel of the column is in range from anywhere in the viewer's.
        let within = |distance: i32, slack: i32| {
            let [x, z] = offset.map(|columns| (columns.abs() - slack).max(0) * EDGE);
            x * x + z * z < distance * distance
        };
        let (view, collision) = (self.view_distance, self.collision_distance);
        let drawn = if self.draws { view } else { 0 };
        [
            (within(view, 1), Needs::WATCHED | Needs::VOXELS),
            (within(view, 2), Needs::KEEP_VOXELS),
            (within(collision, 1), Needs::WATCHED | Needs::VOXELS | Needs::COLLIDERS),
            (within(collision, 2), Needs::KEEP_VOXELS | Needs::KEEP_COLLIDERS),
            (within(drawn, 1), Needs::MESHES),
            // A mesh needs the voxels of the columns around it.
            (within(drawn, 2), Needs::KEEP_MESHES | Needs::VOXELS),
            (within(drawn, 3), Needs::KEEP_VOXELS),
        ]
        .into_iter()
        .filter_map(|(applies, needs)| applies.then_some(needs))
        .collect()
    }
}
