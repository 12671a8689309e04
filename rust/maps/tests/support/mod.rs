//! Small maps, written as real tiles, and the worlds that they make.
#![allow(dead_code, reason = "each test file uses a part")]

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::task::{Poll, Waker};

use fast_mvt::{MvtCoord, MvtGeomType, MvtTileBuilder, MvtValueRef};
use strata_landscape::Block;
use strata_maps::{Atlas, Fit, MapPass, StyleSettings};
use strata_tiles::{Options, Source};
use strata_voxel::{
    BlockTable, BlockType, Cell, ColumnPos, Liquid, Opacity, SharedColumn, Surface, VoxelPos,
};
use strata_worldgen::{FarSample, PassError, Pipeline, Progress, Scheduler};
use tempfile::TempDir;

/// The side of a tile of zoom 15.
pub const TILE: i32 = 1024;
/// Where four tiles meet, near Paris. A voxel is 0.785 m there.
pub const PARIS: [i32; 2] = [16_596 * TILE, 11_270 * TILE];
pub const VOXEL_METRES: f32 = 0.7856;

pub type Tags = &'static [(&'static str, &'static str)];

#[derive(Clone)]
pub struct Drawn {
    layer: &'static str,
    kind: MvtGeomType,
    rings: Vec<Vec<[i32; 2]>>,
    tags: Vec<(&'static str, String)>,
}

fn drawn(layer: &'static str, kind: MvtGeomType, points: &[[i32; 2]], tags: Tags) -> Drawn {
    Drawn {
        layer,
        kind,
        rings: vec![points.into()],
        tags: tags.iter().map(|&(key, value)| (key, value.into())).collect(),
    }
}

/// Positions count from the map's origin.
pub fn rectangle(layer: &'static str, [west, north, east, south]: [i32; 4], tags: Tags) -> Drawn {
    drawn(layer, MvtGeomType::Polygon, &[[west, north], [east, north], [east, south], [west, south]], tags)
}

/// Along x or along z.
pub fn line(layer: &'static str, from: [i32; 2], to: [i32; 2], tags: Tags) -> Drawn {
    drawn(layer, MvtGeomType::LineString, &[from, to], tags)
}

pub fn point(layer: &'static str, at: [i32; 2], tags: Tags) -> Drawn {
    drawn(layer, MvtGeomType::Point, &[at], tags)
}

impl Drawn {
    pub fn with_hole(mut self, hole: [i32; 4]) -> Self {
        self.rings.extend(rectangle("", hole, &[]).rings);
        self
    }

    pub fn with(mut self, key: &'static str, value: impl ToString) -> Self {
        self.tags.push((key, value.to_string()));
        self
    }
}

#[derive(Clone, Copy)]
pub struct Tiling {
    pub origin: [i32; 2],
    pub extent: u32,
    /// In voxels.
    pub buffer: i32,
}

impl Default for Tiling {
    fn default() -> Self {
        Self { origin: PARIS, extent: 4096, buffer: 16 }
    }
}

impl Tiling {
    /// Writes the four tiles around the origin, each with what lies in it cut off at its buffer.
    pub fn write(self, features: &[Drawn]) -> TempDir {
        let folder = TempDir::new().unwrap();
        for offset in [[-1, -1], [-1, 0], [0, -1], [0, 0]] {
            let [x, y] = [0, 1].map(|axis| (self.origin[axis] / TILE + offset[axis]).rem_euclid(1 << 15));
            write(
                folder.path().join(format!("15/{x}/{y}.pbf")),
                &self.encode(features, offset.map(|it| it * TILE)),
            );
        }
        folder
    }

    pub fn encode(self, features: &[Drawn], corner: [i32; 2]) -> Vec<u8> {
        let mut layers = BTreeMap::from([("empty", Vec::new())]);
        features.iter().for_each(|feature| layers.entry(feature.layer).or_default().push(feature));
        let unit = |at: &[i32; 2]| {
            let local = [0, 1].map(|axis| (at[axis] - corner[axis]).clamp(-self.buffer, TILE + self.buffer));
            MvtCoord::from(local.map(|at| at * self.extent as i32 / TILE))
        };
        let touches = |ring: &[[i32; 2]], axis: usize| {
            ring.iter().any(|at| at[axis] >= corner[axis] - self.buffer)
                && ring.iter().any(|at| at[axis] < corner[axis] + TILE + self.buffer)
        };
        let mut tile = MvtTileBuilder::new();
        for (name, features) in layers {
            let mut layer = tile.layer(name).unwrap();
            layer.extent(self.extent.try_into().unwrap());
            for feature in
                features.into_iter().filter(|it| touches(&it.rings[0], 0) && touches(&it.rings[0], 1))
            {
                let mut builder = layer.feature_of(feature.kind);
                for (index, ring) in feature.rings.iter().enumerate() {
                    let units = ring.iter().map(unit);
                    // What the cut has flattened is refused, and so left out.
                    _ = match feature.kind {
                        MvtGeomType::Polygon => builder.ring(units, index == 0),
                        MvtGeomType::LineString => builder.line(units),
                        _ => builder.points(units),
                    };
                }
                for (key, text) in &feature.tags {
                    builder
                        .tag_ref(key, text.parse().map_or(MvtValueRef::String(text), MvtValueRef::Double))
                        .unwrap();
                }
                layer = builder.end();
            }
            tile = layer.end();
        }
        tile.encode()
    }

    /// Terrarium tiles of zoom 13 around the origin. `voxels` is given positions from there.
    pub fn write_elevation(self, voxels: impl Fn(f32, f32) -> f32) -> TempDir {
        const SIZE: i32 = 4 * TILE;
        let folder = TempDir::new().unwrap();
        let spanned = |at: i32| BTreeSet::from([at - TILE, at + TILE].map(|at| at / SIZE));
        for (x, y) in spanned(self.origin[0])
            .into_iter()
            .flat_map(|x| spanned(self.origin[1]).into_iter().map(move |y| (x, y)))
        {
            let pixel = |index: i32| {
                let at = [
                    x * SIZE + index % 256 * 16 - self.origin[0],
                    y * SIZE + index / 256 * 16 - self.origin[1],
                ];
                let metres = voxels(at[0] as f32 + 8.0, at[1] as f32 + 8.0) * VOXEL_METRES;
                let [_, red, green, blue] = ((f64::from(metres) * 256.0) as i32 + (1 << 23)).to_be_bytes();
                [red, green, blue]
            };
            let mut bytes = Vec::new();
            let mut encoder = png::Encoder::new(&mut bytes, 256, 256);
            encoder.set_color(png::ColorType::Rgb);
            encoder.set_compression(png::Compression::Fastest);
            encoder
                .write_header()
                .unwrap()
                .write_image_data(&(0..256 * 256).flat_map(pixel).collect::<Vec<_>>())
                .unwrap();
            write(folder.path().join(format!("13/{x}/{y}.png")), &bytes);
        }
        folder
    }
}

/// Of the tile that holds a spot, without an ending.
pub fn tile_path(folder: &TempDir, zoom: i32, [x, z]: [i32; 2]) -> PathBuf {
    folder.path().join(format!("{zoom}/{}/{}", x >> (25 - zoom), z >> (25 - zoom)))
}

/// Gives a tile of any zoom these features, on a grid of [`TILE`] a side.
pub fn write_tile(folder: &TempDir, zoom: i32, spot: [i32; 2], features: &[Drawn]) {
    write(tile_path(folder, zoom, spot).with_extension("pbf"), &Tiling::default().encode(features, [0, 0]));
}

pub fn write(path: PathBuf, bytes: &[u8]) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, bytes).unwrap();
}

/// `None`, with a note, where the folder beside the repository is missing.
pub fn real_data(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(name);
    if !path.exists() {
        eprintln!("skipping real tiles: {} is missing", path.display());
    }
    path.exists().then_some(path)
}

fn blocks() -> BlockTable {
    let roles = StyleSettings::default().blocks.into_iter().flat_map(|(_, blocks)| blocks);
    let names: BTreeSet<_> =
        roles.filter_map(|it| if let Block::Name(name) = it { Some(name) } else { None }).collect();
    let block = |name: String| {
        let is_plant = ["log", "leaves", "tall_grass", "poppy", "buttercup", "cornflower"]
            .iter()
            .any(|it| name.ends_with(it));
        if name == "water" {
            return BlockType { is_water: true, ..BlockType::liquid(name, Liquid::default()) };
        }
        let is_thin = ["_slab", "post", "street_lamp"].iter().any(|it| name.ends_with(it));
        let opacity = if is_thin { Opacity::Translucent } else { Opacity::Opaque };
        BlockType { is_vegetation: is_plant, opacity, ..BlockType::new(name) }
    };
    BlockTable::new(names.into_iter().filter(|name| name != "air").map(block)).unwrap()
}

/// Positions count from its origin.
pub struct World {
    pub atlas: Arc<Atlas>,
    pub origin: [i32; 2],
    pub warnings: Arc<Mutex<Vec<String>>>,
    pub pipeline: Arc<Pipeline>,
    columns: RefCell<HashMap<ColumnPos, SharedColumn>>,
    folders: Vec<TempDir>,
}

impl World {
    pub fn open(tiles: &Path, elevation: Option<&Path>, origin: [i32; 2]) -> Self {
        Self::with(tiles, elevation, origin, &StyleSettings::default(), Fit::ByHand)
    }

    pub fn with(
        tiles: &Path,
        elevation: Option<&Path>,
        origin: [i32; 2],
        style: &StyleSettings,
        fit: Fit,
    ) -> Self {
        let open = |path: &Path| Source::open(path.to_str().unwrap(), Options::default()).unwrap();
        let (atlas, blocks) =
            (Arc::new(Atlas::new(open(tiles), elevation.map(open), true)), Arc::new(blocks()));
        let warnings = Arc::<Mutex<Vec<String>>>::default();
        let warned = warnings.clone();
        let warn = move |message: &str| warned.lock().unwrap().push(message.into());
        let pass = MapPass::new(atlas.clone(), style, &blocks, 1, warn).unwrap().with_fit(fit);
        let pipeline = Arc::new(Pipeline::new(blocks, 1, -4..44, vec![Box::new(pass)]).unwrap());
        Self { atlas, origin, warnings, pipeline, columns: RefCell::default(), folders: Vec::new() }
    }

    pub fn of(features: &[Drawn]) -> Self {
        Self::tiled(Tiling::default(), features)
    }

    pub fn tiled(tiling: Tiling, features: &[Drawn]) -> Self {
        let tiles = tiling.write(features);
        let world = Self::open(tiles.path(), None, tiling.origin);
        Self { folders: vec![tiles], ..world }
    }

    pub fn on_hills(features: &[Drawn], voxels: impl Fn(f32, f32) -> f32) -> Self {
        let (tiles, elevation) =
            (Tiling::default().write(features), Tiling::default().write_elevation(voxels));
        let world = Self::open(tiles.path(), Some(elevation.path()), PARIS);
        Self { folders: vec![tiles, elevation], ..world }
    }

    fn place(&self, x: i32, y: i32, z: i32) -> VoxelPos {
        VoxelPos::new(self.origin[0] + x, y, self.origin[1] + z)
    }

    pub fn try_column(&self, x: i32, z: i32) -> Result<SharedColumn, PassError> {
        let pos = self.place(x, 0, z).column();
        if let Some(column) = self.columns.borrow().get(&pos) {
            return Ok(column.clone());
        }
        let scheduler = Scheduler::new(self.pipeline.clone(), 0, Waker::noop().clone());
        scheduler.want(vec![pos]);
        match scheduler.work() {
            Progress::Finished(_, column) => {
                Ok(self.columns.borrow_mut().entry(pos).or_insert(column).clone())
            }
            Progress::Failed(error) => Err(error),
            other => panic!("local tiles do not wait, but the scheduler says {other:?}"),
        }
    }

    pub fn block(&self, x: i32, y: i32, z: i32) -> &str {
        let id = self.try_column(x, z).unwrap().section(y >> 4).get(Cell::of(self.place(x, y, z)));
        &self.pipeline.blocks().type_of(id).name
    }

    pub fn surface(&self, x: i32, z: i32) -> Surface {
        self.try_column(x, z).unwrap().surface(self.pipeline.blocks())
            [Cell::of(self.place(x, 0, z)).row as usize]
    }

    pub fn height(&self, x: i32, z: i32) -> i32 {
        self.surface(x, z).ground
    }

    pub fn top(&self, x: i32, z: i32) -> &str {
        self.block(x, self.height(x, z) - 1, z)
    }

    pub fn far(&self, spots: &[[i32; 2]], step: i32) -> Vec<FarSample> {
        let spots: Vec<_> = spots.iter().map(|[x, z]| [self.origin[0] + x, self.origin[1] + z]).collect();
        let Poll::Ready(samples) = self.pipeline.sample_far(&spots, step, Waker::noop()) else {
            panic!("it waits")
        };
        samples.unwrap()
    }

    pub fn name_of(&self, id: u16) -> &str {
        &self.pipeline.blocks().type_of(id).name
    }

    /// Fails unless all still water in the square of this half side has something under it, and water or a wall on each side.
    /// Gives how many voxels of it there are. `half` is a multiple of 16.
    pub fn assert_water_stays(&self, half: i32) -> usize {
        let (blocks, mut wet) = (self.pipeline.blocks(), 0);
        let water = blocks.id("water", &[]).unwrap();
        for (x, z) in square(half).step_by(16).filter(|(x, _)| x % 16 == 0) {
            let column = self.try_column(x, z).unwrap();
            for y in column.heights() {
                column.section(y).mask_where(|id| id == water).for_each_cell(|cell| {
                    let at = cell.offset() + glam::IVec3::new(x, 16 * y, z);
                    for way in [[1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1], [0, -1, 0]] {
                        let next = self.block(at.x + way[0], at.y + way[1], at.z + way[2]);
                        assert!(
                            next != "air" && !next.ends_with("_slab"),
                            "the water at {at} leaks into {next}"
                        );
                    }
                    wet += 1;
                });
            }
        }
        wet
    }
}

/// The spots from `-half` to before `half`.
pub fn square(half: i32) -> impl Iterator<Item = (i32, i32)> + Clone {
    (-half..half).flat_map(move |x| (-half..half).map(move |z| (x, z)))
}
