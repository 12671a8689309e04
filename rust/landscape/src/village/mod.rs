//! Villages: a square with a well, roads that follow the ground, bridges, houses and fields.

mod bridge;
mod grounds;
mod house;
mod lots;
mod props;
mod roads;
mod roof;

use fastrand::Rng;
use glam::IVec2;
use strata_voxel::{BlockTable, VoxelPos};
use strata_worldgen::plans::{Plan, PlanGrid, PlannedPass, Planner, Plot};
use strata_worldgen::{FarSample, PassError};

use self::grounds::Grounds;
use crate::building::{Palette, Roles};
use crate::settings::{SettingError, within};

const ROLES: &[(&str, &str)] = &[
    ("site", "grass moss dry_grass snow"),
    ("soil", "dirt"),
    ("paving", "cobblestone"),
    ("lane", "path"),
    ("step", "cobblestone_slab"),
    ("lane_step", "path_slab"),
    ("deck", "planks_slab"),
    ("foundation", "cobblestone"),
    ("masonry", "stone_bricks"),
    ("wall", "plaster stone_bricks plaster bricks plaster planks"),
    ("upper_wall", "half_timber"),
    ("frame", "spruce_log"),
    ("floor", "planks"),
    ("stairs", "planks_stairs"),
    ("shelf", "planks_slab"),
    ("roof", "roof_tiles slate thatch"),
    ("roof_stairs", "roof_tiles_stairs slate_stairs thatch_stairs"),
    ("roof_ridge", "roof_tiles_slab slate_slab thatch_slab"),
    ("chimney", "bricks cobblestone"),
    ("window", "window"),
    ("post", "post"),
    ("fence", "fence"),
    ("lamp", "street_lamp"),
    ("torch", "torch"),
    ("chest", "chest"),
    ("water", "water"),
    ("farmland", "farmland"),
    ("crop", "wheat wheat wheat wheat cornflower"),
    ("hay", "thatch"),
    ("flower", "poppy buttercup cornflower"),
    ("hedge", "leaves"),
    ("trunk", "log"),
    ("crown", "blossom leaves birch_leaves"),
];

/// Sites are looked for on a lattice of this step, and judged by this many steps on each side.
const SITE_STEP: i32 = 16;
const SITE_REACH: i32 = 3;
/// The mean rise from one step to the next that is still gentle.
const MOST_RISE: f32 = 1.9;
/// Fewer houses are no village.
const LEAST_HOUSES: usize = 5;

#[derive(Clone, Debug, PartialEq)]
pub struct VillageSettings {
    pub grid: PlanGrid,
    pub blocks: Roles,
}

impl Default for VillageSettings {
    fn default() -> Self {
        let grid = PlanGrid { name: "village".into(), spacing: 640, radius: 96, chance: 0.8 };
        Self { grid, blocks: Palette::roles(ROLES) }
    }
}

impl VillageSettings {
    pub fn pass(&self, blocks: &BlockTable) -> Result<PlannedPass, SettingError> {
        let radius = within("radius", self.grid.radius, 48, 256)?;
        within("spacing", self.grid.spacing, 2 * radius + 16, 4096)?;
        let planner = Villages { radius, palette: Palette::new(ROLES, &self.blocks, blocks)? };
        PlannedPass::new(self.grid.clone(), planner).map_err(|error| SettingError(error.to_string()))
    }
}

struct Villages {
    radius: i32,
    palette: Palette,
}

/// A village in the making.
struct Village<'a> {
    blocks: &'a BlockTable,
    palette: &'a Palette,
    rng: Rng,
    /// How far its roads go.
    reach: f32,
    grounds: Grounds,
    /// Stamped after the grounds.
    pieces: Vec<strata_worldgen::plans::Boxes>,
    landmarks: Vec<(String, VoxelPos)>,
}

impl Planner for Villages {
    fn plan(&self, plot: &Plot) -> Result<Plan, PassError> {
        let Some(centre) = self.choose_site(plot)? else { return Ok(Plan::default()) };
        let mut rng = Rng::with_seed(plot.seed);
        let mut village = Village {
            blocks: plot.blocks(),
            palette: &self.palette,
            reach: (self.radius - 14) as f32 * (0.7 + 0.3 * rng.f32()),
            rng,
            grounds: Grounds::survey(plot, centre, self.radius, self.palette.first("soil"))?,
            pieces: Vec::new(),
            landmarks: Vec::new(),
        };
        let Some(level) = village.lay_square() else { return Ok(Plan::default()) };
        let roads = village.lay_roads(level);
        if village.build_houses(&roads) < LEAST_HOUSES {
            return Ok(Plan::default());
        }
        village.sow_fields(&roads);
        village.grounds.blend();
        village.furnish(&roads, level);

        // Beside the well, where a player can stand.
        let mut plan = Plan::at(VoxelPos::new(centre.x, level, centre.y + 5));
        plan.landmarks = village.landmarks;
        plan.add(village.grounds);
        village.pieces.into_iter().for_each(|piece| plan.add(piece));
        Ok(plan)
    }
}

impl Villages {
    /// The gentlest dry place in the plot, and if it can be, one near water.
    fn choose_site(&self, plot: &Plot) -> Result<Option<IVec2>, PassError> {
        let corner = IVec2::new(plot.area.min.x, plot.area.min.z);
        let side = (plot.area.max.x - corner.x) / SITE_STEP;
        let samples = plot.survey_square(corner, side, SITE_STEP)?;
        let at = |place: IVec2| &samples[(place.x * side + place.y) as usize];
        let is_wet = |sample: &FarSample| sample.surface.water > sample.surface.ground;
        let around = |place: IVec2, reach: i32| {
            (-reach..reach).flat_map(move |x| (-reach..reach).map(move |z| place + IVec2::new(x, z)))
        };
        let (soils, margin) = (self.palette.all("site"), (self.radius + SITE_STEP - 1) / SITE_STEP);
        let cost = |place: IVec2| {
            let is_fit = |near| soils.contains(&at(near).ground_block) && !is_wet(at(near));
            let has_headroom = at(place).surface.ground + 48 < plot.area.max.y;
            // Players start at zero, which must not be indoors, nor in the well.
            let is_off_spawn = (corner + place * SITE_STEP).abs().max_element() > 16;
            if !(has_headroom && is_off_spawn && around(place, 2).all(is_fit)) {
                return None;
            }
            let rise = |near: IVec2| {
                let step = |next: IVec2| at(near).surface.water.abs_diff(at(next).surface.water);
                let steps =
                    [near + IVec2::X, near + IVec2::Y].map(|next| step(next.min(IVec2::splat(side - 1))));
                (steps[0] + steps[1]) as f32 / 2.0 + if is_wet(at(near)) { 5.0 } else { 0.0 }
            };
            let rise =
                around(place, SITE_REACH).map(rise).sum::<f32>() / (4 * SITE_REACH * SITE_REACH) as f32;
            let is_by_water = around(place, margin).any(|near| is_wet(at(near)));
            // Near enough for a road to cross.
            let is_by_river = around(place, SITE_REACH)
                .any(|near| is_wet(at(near)) && at(near).surface.water - at(near).surface.ground <= 3);
            (rise <= MOST_RISE).then_some(rise - 0.3 * f32::from(is_by_water) - 0.7 * f32::from(is_by_river))
        };
        let places =
            (margin..=side - margin).flat_map(|x| (margin..=side - margin).map(move |z| IVec2::new(x, z)));
        let best = places.filter_map(|place| Some((cost(place)?, place))).min_by(|a, b| a.0.total_cmp(&b.0));
        Ok(best.map(|(_, place)| corner + place * SITE_STEP))
    }
}
