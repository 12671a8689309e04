//! Which blocks the map is built from.

use strata_landscape::biomes::PlantShape;
use strata_landscape::{Palette, Roles, SettingError, Tree, within};
use strata_voxel::{BlockId, BlockTable, Level};

macro_rules! roles {
    ($($role:ident $name:literal = $blocks:literal,)+) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub(crate) enum Role { #[default] $($role,)+ }
        const DEFAULTS: &[(&str, &str)] = &[$(($name, $blocks),)+];
    };
}

roles! {
    Land "land" = "grass",
    Soil "soil" = "dirt",
    Rock "rock" = "stone",
    City "city" = "paving",
    Industry "industry" = "paving",
    Grass "grass" = "grass",
    Forest "forest" = "moss",
    Wetland "wetland" = "moss",
    Farmland "farmland" = "crops",
    Sand "sand" = "sand",
    Snow "snow" = "snow",
    Playground "playground" = "sand",
    Pitch "pitch" = "turf",
    Court "court" = "clay_court",
    PitchLine "pitch_line" = "pitch_line",
    Water "water" = "water",
    Bed "bed" = "sand",
    Pool "pool" = "pool_tiles",
    Road "road" = "asphalt",
    RoadSlab "road_slab" = "asphalt_slab",
    Marking "marking" = "road_marking",
    MarkingSlab "marking_slab" = "road_marking_slab",
    Pavement "pavement" = "pavement",
    PavementSlab "pavement_slab" = "pavement_slab",
    Path "path" = "path",
    PathSlab "path_slab" = "path_slab",
    Parking "parking" = "asphalt",
    Pier "pier" = "pavement",
    Ballast "ballast" = "gravel",
    Sleepers "sleepers" = "sleepers",
    Rail "rail" = "rail",
    Bridge "bridge" = "concrete",
    TunnelLight "tunnel_light" = "lantern",
    LampPost "lamp_post" = "post",
    Lamp "lamp" = "street_lamp",
    Foundation "foundation" = "stone",
    Floor "floor" = "planks",
    Door "door" = "air",
    Wall "wall" = "limestone limestone plaster limestone ochre_plaster limestone plaster",
    Trim "trim" = "plaster",
    Window "window" = "glazing",
    Roof "roof" = "zinc zinc slate zinc roof_tiles slate zinc zinc",
    HouseWall "house_wall" = "plaster ochre_plaster plaster rose_plaster limestone blue_plaster plaster bricks",
    HouseRoof "house_roof" = "roof_tiles slate roof_tiles",
    TowerWall "tower_wall" = "concrete plaster limestone",
    TowerWindow "tower_window" = "glazing",
    FlatRoof "flat_roof" = "concrete zinc",
    Trunk "trunk" = "log",
    Leaves "leaves" = "leaves leaves birch_leaves",
    ConiferTrunk "conifer_trunk" = "spruce_log",
    Needles "needles" = "spruce_leaves",
    Plants "plants" = "tall_grass tall_grass tall_grass poppy buttercup cornflower",
}

#[derive(Clone, Debug)]
pub struct StyleSettings {
    /// A role that is left out keeps its default.
    pub blocks: Roles,
    /// In metres.
    pub storey_height: f32,
    /// In metres, for buildings that have none. At 0 it follows from their size and surroundings.
    pub default_height: f32,
    /// In metres: what the source gives to buildings whose height it does not know. It counts as none.
    pub placeholder_height: f32,
    pub road_width: f32,
    pub tree_density: f32,
}

impl Default for StyleSettings {
    fn default() -> Self {
        let blocks = Palette::roles(DEFAULTS);
        Self {
            blocks,
            storey_height: 3.2,
            default_height: 0.0,
            placeholder_height: 3.66,
            road_width: 1.0,
            tree_density: 1.0,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Species {
    Broadleaf,
    Conifer,
    Palm,
    Street,
    Fruit,
    Bush,
}

/// The shape, the least and the greatest height, and the crown's radius of each species.
const SPECIES: [(PlantShape, [i32; 2], f32); 6] = [
    (PlantShape::Round, [10, 17], 5.0),
    (PlantShape::Conifer, [14, 24], 4.0),
    (PlantShape::Palm, [9, 14], 4.5),
    (PlantShape::Round, [9, 12], 3.8),
    (PlantShape::Round, [5, 7], 2.6),
    (PlantShape::Round, [2, 3], 1.8),
];
pub(crate) const TREE_VARIANTS: u32 = 12;
pub(crate) const TREE_REACH: i32 = 7;

pub(crate) struct Style {
    choices: Vec<Vec<BlockId>>,
    trees: Vec<Tree>,
    /// The water in a fall, and at its top.
    pub falls: [BlockId; 2],
    pub settings: StyleSettings,
}

impl Style {
    pub fn new(settings: &StyleSettings, blocks: &BlockTable) -> Result<Self, SettingError> {
        within("storey_height", settings.storey_height, 2.0, 20.0)?;
        within("default_height", settings.default_height, 0.0, 500.0)?;
        within("placeholder_height", settings.placeholder_height, 0.0, 500.0)?;
        within("road_width", settings.road_width, 0.25, 3.0)?;
        within("tree_density", settings.tree_density, 0.0, 8.0)?;
        let palette = Palette::new(DEFAULTS, &settings.blocks, blocks)?;
        let choices = DEFAULTS.iter().map(|(role, _)| palette.all(role).to_vec()).collect();
        let grow = |(shape, [least, most], radius): (PlantShape, [i32; 2], f32), age: i32| {
            let height = least + (most - least + 1) * age / TREE_VARIANTS as i32;
            let mut tree = Tree::grow(shape, height, radius * (0.8 + 0.018 * age as f32), age as u64);
            for runs in [&mut tree.wood, &mut tree.leaves] {
                runs.retain(|([x, z], _)| x.abs().max(z.abs()) <= TREE_REACH);
            }
            tree
        };
        let trees =
            SPECIES.iter().flat_map(|&species| (0..TREE_VARIANTS as i32).map(move |age| grow(species, age)));
        let falls =
            [Level::Falling, Level::Flowing(7)].map(|level| blocks.with_level(palette.first("water"), level));
        Ok(Self { choices, trees: trees.collect(), falls, settings: settings.clone() })
    }

    /// One `choice` picks blocks that belong together from roles that list equally many.
    #[inline]
    pub fn pick(&self, role: Role, choice: impl FnOnce() -> u32) -> BlockId {
        match self.choices[role as usize][..] {
            [only] => only,
            ref all => all[choice() as usize % all.len()],
        }
    }

    #[inline]
    pub fn block(&self, role: Role) -> BlockId {
        self.choices[role as usize][0]
    }

    pub fn tree(&self, species: Species, variant: u32) -> &Tree {
        &self.trees[species as usize * TREE_VARIANTS as usize + (variant % TREE_VARIANTS) as usize]
    }
}
