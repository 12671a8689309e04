//! Dungeons: a ruined tower, whose winding stairs lead down to rooms and corridors.

use fastrand::Rng;
use glam::{IVec2, IVec3};
use strata_voxel::{AIR, BlockTable, Turn, VoxelBox, VoxelPos};
use strata_worldgen::PassError;
use strata_worldgen::plans::{Plan, PlanGrid, PlannedPass, Planner, Plot};

use crate::building::{Builder, Palette, Roles};
use crate::settings::{SettingError, within};

const ROLES: &[(&str, &str)] = &[
    ("wall", "stone_bricks"),
    ("floor", "cobblestone"),
    ("pillar", "stone_bricks bricks"),
    ("stairs", "cobblestone_stairs"),
    ("torch", "torch"),
    ("lantern", "lantern"),
    ("chest", "chest"),
];

/// From the middle of one room to the next.
const PITCH: i32 = 20;
/// From a room's middle to its wall, at most.
const WIDEST: i32 = 8;
const HIGHEST: i32 = 7;
/// The rock between the highest ceiling and the lowest ground or river bed.
const OVERBURDEN: i32 = 8;
/// The tower needs dry ground this far around it.
const FORECOURT: i32 = 8;
const SITES_TRIED: usize = 4;
const DEEPEST: i32 = 72;
const WAYS: [IVec3; 4] = [IVec3::X, IVec3::Z, IVec3::NEG_X, IVec3::NEG_Z];

#[derive(Clone, Debug, PartialEq)]
pub struct DungeonSettings {
    pub grid: PlanGrid,
    /// The most. Fewer may fit in the radius.
    pub rooms: i32,
    pub blocks: Roles,
}

impl Default for DungeonSettings {
    fn default() -> Self {
        let grid = PlanGrid { name: "dungeon".into(), spacing: 512, radius: 72, chance: 0.6 };
        Self { grid, rooms: 18, blocks: Palette::roles(ROLES) }
    }
}

impl DungeonSettings {
    pub fn pass(&self, blocks: &BlockTable) -> Result<PlannedPass, SettingError> {
        let planner = Dungeons {
            radius: within("radius", self.grid.radius, 32, 256)?,
            rooms: within("rooms", self.rooms, 2, 512)? as usize,
            palette: Palette::new(ROLES, &self.blocks, blocks)?,
        };
        PlannedPass::new(self.grid.clone(), planner).map_err(|error| SettingError(error.to_string()))
    }
}

struct Dungeons {
    radius: i32,
    rooms: usize,
    palette: Palette,
}

struct Room {
    /// Of its floor, from that of the first room.
    middle: IVec3,
    /// From there to the high corner of its air.
    extent: IVec3,
}

impl Planner for Dungeons {
    fn plan(&self, plot: &Plot) -> Result<Plan, PassError> {
        let (mut rng, corner) = (Rng::with_seed(plot.seed), IVec2::new(plot.area.min.x, plot.area.min.z));
        for _ in 0..SITES_TRIED {
            let mut inside = || rng.i32(self.radius..plot.area.max.x - corner.x - self.radius);
            let mut moved = plot.clone();
            moved.site = corner + IVec2::new(inside(), inside());
            if let Some(plan) = self.plan_at_site(&moved, rng.fork())? {
                return Ok(plan);
            }
        }
        Ok(Plan::default())
    }
}

impl Dungeons {
    fn plan_at_site(&self, plot: &Plot, mut rng: Rng) -> Result<Option<Plan>, PassError> {
        let Some(door_level) = self.door_level(plot)? else { return Ok(None) };
        let (rooms, corridors) = self.lay_out(&mut rng);
        let floor = self.lowest_ground(plot, &rooms)? - OVERBURDEN - HIGHEST - 1;
        let origin = IVec3::new(plot.site.x, floor, plot.site.y);
        if floor < plot.area.min.y + 2 || door_level - floor > DEEPEST {
            return Ok(None);
        }

        let claims = plot.claims()?;
        let cell = |room: &Room| VoxelBox::sized(VoxelPos(origin + room.middle), IVec3::ONE).grown(PITCH / 2);
        if rooms
            .iter()
            .map(cell)
            .any(|cell| claims.cover(VoxelBox { max: cell.max.with_y(floor + HIGHEST + 1), ..cell }))
        {
            return Ok(None);
        }

        let builder = || Builder::new(plot.blocks(), origin, Turn::NONE);
        let mut plan = Plan::at(builder().placed([0, door_level - floor, 4]));
        let [wall, paving] = ["wall", "floor"].map(|role| self.palette.first(role));
        let corridor = |&[from, to]: &[usize; 2]| {
            let (from, to) = (rooms[from].middle, rooms[to].middle);
            [from.min(to) - IVec3::new(1, 0, 1), from.max(to) + IVec3::new(1, 2, 1)]
        };
        let spaces =
            rooms.iter().map(|room| [room.middle - room.extent.with_y(0), room.middle + room.extent]);
        let spaces: Vec<_> = spaces.chain(corridors.iter().map(corridor)).collect();
        // All shells come first, so that none closes a doorway. They also keep caves and lava out.
        for &[low, high] in &spaces {
            let mut shell = builder();
            shell.fill(low - 1, high + 1, wall);
            plan.add(shell.finish_small());
        }
        for &[low, high] in &spaces {
            let mut space = builder();
            space.fill(low, high, AIR);
            space.fill(low.with_y(-1), high.with_y(-1), paving);
            plan.add(space.finish_small());
        }
        for &[from, to] in &corridors {
            let (mut light, way) = (builder(), (rooms[to].middle - rooms[from].middle).signum());
            let side = way.cross(IVec3::Y);
            light.torch(
                rooms[from].middle + way * PITCH / 2 + side * 2 + IVec3::Y,
                -side,
                self.palette.first("torch"),
            );
            plan.add(light.finish_small());
        }
        for (index, room) in rooms.iter().enumerate() {
            let is_dead_end = corridors.iter().flatten().filter(|&&end| end == index).count() == 1;
            let mut furniture = Builder::new(plot.blocks(), origin + room.middle, Turn::NONE);
            let has_chest = index > 0 && (is_dead_end || index == rooms.len() - 1 || rng.f32() < 0.2);
            self.furnish(&mut furniture, room.extent, index > 0, has_chest, &mut rng, &mut plan);
            plan.add(furniture.finish_small());
        }
        let mut tower = builder();
        self.build_tower(&mut tower, door_level - floor, &mut rng);
        plan.add(tower.finish());
        Ok(Some(plan))
    }

    /// The ground before the tower's door, if the site is dry, gentle and free.
    fn door_level(&self, plot: &Plot) -> Result<Option<i32>, PassError> {
        let samples = plot.survey_square(plot.site - FORECOURT, 2 * FORECOURT + 1, 1)?;
        let door = samples.iter().find(|sample| IVec2::from(sample.spot) == plot.site + IVec2::new(0, 4));
        let level = door.map_or(0, |door| door.surface.ground);
        let is_fit = samples.iter().all(|sample| {
            sample.gap.is_none()
                && sample.surface.water == sample.surface.ground
                && (sample.surface.ground - level).abs() <= 3
        });
        let forecourt =
            VoxelBox::sized(VoxelPos::new(plot.site.x, level, plot.site.y), IVec3::ONE).grown(FORECOURT);
        let shaft = VoxelBox { min: forecourt.min.with_y(plot.area.min.y), ..forecourt };
        let is_off_spawn = plot.site.abs().max_element() > FORECOURT;
        Ok((is_fit && is_off_spawn && level + 16 < plot.area.max.y && !plot.claims()?.cover(shaft))
            .then_some(level))
    }

    /// Grows a tree of rooms, and closes a few loops.
    fn lay_out(&self, rng: &mut Rng) -> (Vec<Room>, Vec<[usize; 2]>) {
        let mut rooms = vec![Room { middle: IVec3::ZERO, extent: IVec3::new(WIDEST - 1, 4, WIDEST - 1) }];
        let mut corridors = Vec::new();
        for _ in 0..20 * self.rooms {
            // The latest rooms are preferred, which gives long ways to explore.
            let from = if rng.bool() { rooms.len() - 1 } else { rng.u32(0..rooms.len() as u32) as usize };
            let middle = rooms[from].middle + WAYS[rng.u32(0..4) as usize] * PITCH;
            match rooms.iter().position(|room| room.middle == middle) {
                _ if rooms.len() == self.rooms => break,
                None if middle.abs().max_element() + WIDEST + 2 <= self.radius => {
                    let [x, z] = [(); 2].map(|()| rng.i32(3..WIDEST));
                    corridors.push([from, rooms.len()]);
                    rooms.push(Room { middle, extent: IVec3::new(x, x.min(z).min(HIGHEST - 1), z) });
                }
                Some(to)
                    if rng.f32() < 0.15
                        && !corridors.contains(&[from, to])
                        && !corridors.contains(&[to, from]) =>
                {
                    corridors.push([from, to]);
                }
                _ => {}
            }
        }
        (rooms, corridors)
    }

    /// What falls between the samples is less deep than the overburden.
    fn lowest_ground(&self, plot: &Plot, rooms: &[Room]) -> Result<i32, PassError> {
        let mut lowest = i32::MAX;
        for room in rooms {
            let corner = plot.site + IVec2::new(room.middle.x, room.middle.z) - PITCH / 2;
            let samples = plot.survey_square(corner, PITCH / 2 + 1, 2)?;
            lowest = samples.iter().map(|sample| sample.surface.ground).fold(lowest, i32::min);
        }
        Ok(lowest)
    }

    fn furnish(
        &self,
        builder: &mut Builder,
        extent: IVec3,
        is_open: bool,
        has_chest: bool,
        rng: &mut Rng,
        plan: &mut Plan,
    ) {
        let [stairs, torch, lantern] = ["stairs", "torch", "lantern"].map(|role| self.palette.first(role));
        let pillar = self.palette.pick("pillar", rng.u32(..));
        for way in WAYS {
            let side = way.cross(IVec3::Y);
            let [corner, next] =
                [way + side, way - side].map(|towards| extent * towards + IVec3::Y * extent.y);
            builder.fill(corner, next, builder.facing(builder.upside_down(stairs), way));
            builder.torch(extent * way + way + side * 2 + IVec3::Y * 2, -way, torch);
            if is_open && extent.x.min(extent.z) >= 5 {
                let foot = (extent - 2) * (way + side);
                builder.fill(foot, foot.with_y(extent.y), pillar);
            }
        }
        if is_open {
            builder.set([0, extent.y + 1, 0], lantern);
        }
        plan.landmarks.push(("room".into(), builder.placed([0, 0, extent.z])));
        if has_chest {
            let signs = IVec3::new(if rng.bool() { 1 } else { -1 }, 0, if rng.bool() { 1 } else { -1 });
            builder.set(extent * signs, builder.facing(self.palette.first("chest"), -signs.with_x(0)));
            plan.landmarks.push(("chest".into(), builder.placed(extent * signs)));
        }
    }

    /// `level` is that of its door, above the first room's floor.
    fn build_tower(&self, builder: &mut Builder, level: i32, rng: &mut Rng) {
        let [wall, paving, stairs, torch, lantern] =
            ["wall", "floor", "stairs", "torch", "lantern"].map(|role| self.palette.first(role));
        builder.fill([-3, 0, -3], [3, level + 9, 3], wall);
        builder.fill([-2, level, -2], [2, level + 7, 2], AIR);
        builder.fill([-2, level + 9, -2], [2, level + 9, 2], AIR);
        builder.set([0, level + 9, 0], lantern);
        for way in WAYS {
            let side = way.cross(IVec3::Y);
            builder.fill(way * 3 + IVec3::Y * (level + 4), way * 3 + IVec3::Y * (level + 5), AIR);
            let [corner, next] = [side, -side].map(|side| (way * 4 + side * 3).with_y(level + 8));
            builder.fill(corner, next, builder.facing(builder.upside_down(stairs), -way));
            for along in -3..=3 {
                let merlon = (way * 4 + side * along).with_y(level + 9);
                let height = if along & 1 == 1 { rng.i32(0..6).min(1) } else { 0 };
                builder.fill(merlon, merlon + IVec3::Y * height, if rng.f32() < 0.3 { paving } else { wall });
            }
            let buttress = (way + side) * 3;
            builder.fill(buttress.with_y(level - 3), buttress.with_y(level + 7), paving);
        }
        builder.fill([-1, level - 3, 4], [1, level - 1, 4], paving);
        builder.fill([-1, level, 3], [1, level + 2, 4], AIR);
        [-2, 2].into_iter().for_each(|x| builder.torch([x, level + 1, 3], IVec3::Z, torch));

        // Each side of the shaft has three steps and then a landing.
        let mut at = IVec3::new(-2, level, -2);
        for (index, way) in WAYS.into_iter().cycle().flat_map(|way| [way; 4]).enumerate() {
            at += way;
            let is_step = index % 4 < 3 && at.y > 0;
            builder.fill(at, at + IVec3::Y * 3, AIR);
            if is_step {
                at.y -= 1;
                builder.set(at, builder.facing(stairs, -way));
            } else if at.y == 0 {
                let out = IVec3::Y.cross(way);
                builder.fill(at + out, at + out + IVec3::Y * 2, AIR);
                break;
            } else {
                builder.torch(at + way + IVec3::Y * 2, -way, torch);
            }
        }
    }
}
