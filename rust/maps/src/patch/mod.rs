//! What stands on each x and z of a square of the map.

mod buildings;
mod facades;
mod land;
mod lanes;
mod levels;
mod stacks;
mod streets;
mod structures;
mod trees;
mod water;
mod ways;

use std::task::{Poll, Waker, ready};

pub use buildings::{Building, Room};
pub use facades::Opening;
use glam::IVec2;
pub use lanes::Profile;
pub use stacks::Stack;
use strata_voxel::BlockId;
use strata_worldgen::mix;
pub use structures::{Bore, Deck};
pub use trees::Planting;

use self::lanes::Lane;
use self::stacks::Planes;
use crate::atlas::{Answer, Atlas, Piece, Reader, Sheet};
use crate::features::{Cover, Kind, Water};
use crate::grid::{voxels_per_metre, wrapped};
use crate::raster::{Plane, Window};
use crate::style::Style;

/// Voxels that are drawn around a patch: a tree reaches 7, and stands on ground that water shapes from 9 further.
const MARGIN: i32 = 16;
/// No line is drawn further than this from its middle.
const WIDEST_HALF_METRES: f32 = 40.0;
/// The level where there is no water.
pub const DRY: i16 = i16::MIN;

/// Heights are the y just above what they measure.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Ground {
    pub top: i16,
    pub water: i16,
    /// How many of the water's top voxels fall to lower water beside it.
    pub fall: u8,
    pub has_lamp: bool,
    pub surface: BlockId,
    pub soil: BlockId,
    /// A slab or a plant on the surface.
    pub topping: BlockId,
}

pub struct Patch {
    pub window: Window,
    /// Which of the stacks each cell has.
    pub cells: Vec<u16>,
    pub stacks: Box<[Stack]>,
    pub buildings: Vec<Building>,
    pub trees: Vec<Planting>,
}

/// A patch in the making, with its margin.
struct Draft<'a> {
    reader: Reader<'a>,
    style: &'a Style,
    seed: u64,
    window: Window,
    sheets: Vec<Sheet>,
    /// The shapes that may touch the window.
    pieces: Vec<Piece>,
    /// The ground in voxels, before it is rounded.
    heights: Vec<f32>,
    covers: Vec<Cover>,
    levels: Vec<i16>,
    waters: Vec<Water>,
    /// Marks lakes that were too large to be seen whole.
    vast_lakes: Plane<bool>,
    lanes: Vec<Lane>,
    planes: Planes,
}

impl Patch {
    /// With a step above 1, it holds only what shows from afar.
    pub fn poll_new(atlas: &Atlas, style: &Style, seed: u64, inner: Window, waker: &Waker) -> Answer<Self> {
        let margin = if inner.step == 1 { MARGIN } else { 0 };
        let window = inner.shrunk(-margin);
        let mut reader = ready!(Reader::poll_new(atlas, window.middle().as_ivec2(), window.step, waker))?;
        let reach =
            WIDEST_HALF_METRES * voxels_per_metre(window.middle().y) * style.settings.road_width.max(1.0);
        let sheets = ready!(reader.survey(window, if margin > 0 { reach as i32 } else { 0 }))?;
        let pieces = sheets.iter().flat_map(|sheet| pieces_near(sheet, window, style)).collect();
        let mut draft = Draft {
            reader,
            style,
            seed,
            window,
            sheets,
            pieces,
            heights: vec![0.0; window.len()],
            covers: vec![Cover::Bare; window.len()],
            levels: vec![DRY; window.len()],
            waters: vec![Water::Inland; window.len()],
            vast_lakes: Plane::default(),
            lanes: vec![Lane::default(); window.len()],
            planes: Planes::default(),
        };
        draft.raise_land();
        ready!(draft.reader.check())?;
        draft.draw_covers();
        draft.draw_waters();
        draft.draw_ways();
        let furniture = draft.line_streets();
        draft.draw_buildings();
        let structures = draft.draw_structures();
        ready!(draft.reader.check())?;
        draft.lay_ground();
        draft.build_structures(&structures);
        if draft.is_near() {
            draft.shape_buildings();
            draft.plant_trees(&furniture.trees);
            draft.raise_lamps(&furniture.lamps);
        } else {
            draft.spread_crowns();
        }
        Poll::Ready(Ok(draft.planes.into_patch(window, margin)))
    }

    #[inline]
    pub fn stack(&self, cell: usize) -> &Stack {
        &self.stacks[usize::from(self.cells[cell])]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.cells[..])
            + size_of_val(&self.stacks[..])
            + size_of_val(&self.buildings[..])
            + size_of_val(&self.trees[..])
    }
}

fn pieces_near(sheet: &Sheet, window: Window, style: &Style) -> Vec<Piece> {
    let (middle, half) = (sheet.local(window.middle()), window.width() as f32 / 2.0);
    let widest = WIDEST_HALF_METRES * sheet.voxels_per_metre * style.settings.road_width.max(1.0);
    let near = (0..).zip(&sheet.tile.shapes).filter(|(_, shape)| {
        shape.is_near(middle, half + widest)
            && match shape.kind {
                Kind::Way(way) => {
                    let frontage = streets::frontage(way.road) * sheet.voxels_per_metre;
                    let reach = Profile::of(way, sheet, &style.settings).reach() + frontage;
                    shape.is_near(middle, half + reach + window.step as f32)
                }
                Kind::Stream { .. } => true,
                _ => shape.is_near(middle, half),
            }
    });
    near.map(|(index, _)| Piece { sheet: sheet.clone(), index }).collect()
}

impl Draft<'_> {
    fn is_near(&self) -> bool {
        self.window.step == 1
    }

    /// Whether no building stands on a cell or above it.
    fn is_open(&self, cell: usize) -> bool {
        self.planes.rooms.iter().all(|rooms| rooms.get(cell).is_outside())
    }

    /// The pieces for which `select` gives something, with that.
    fn select<T>(&self, select: impl Fn(Kind) -> Option<T>) -> Vec<(T, Piece)> {
        self.pieces.iter().filter_map(|piece| Some((select(piece.shape().kind)?, piece.clone()))).collect()
    }
}

/// The same on both sides of the date line.
fn hash(seed: u64, spot: IVec2) -> u64 {
    mix(seed, [wrapped(spot.x), spot.y])
}

/// From 0 to 1, by the low bits.
fn chance(hash: u64) -> f32 {
    f32::from(hash as u16) / 65536.0
}

/// The nearest y, with room left in 16 bits for what stands on it.
#[inline]
fn rounded(height: f32) -> i16 {
    const LIMIT: f32 = 30_000.0;
    ((height.clamp(-LIMIT, LIMIT) + (LIMIT + 0.5)) as i32 - LIMIT as i32) as i16
}
