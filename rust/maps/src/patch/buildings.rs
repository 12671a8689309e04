//! Chooses each building's level, height and looks from all of its pieces, so that they agree across tiles.

use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;
use strata_voxel::BlockId;

use super::{Draft, Opening, chance, hash, rounded};
use crate::atlas::Piece;
use crate::features::{District, Kind, Storeys, lerp};
use crate::style::Role;

const MAX_PIECES: usize = 64;
/// Of each piece's corners, for the level of the ground.
const GROUND_SAMPLES: usize = 8;
/// In voxels.
pub const ROOF_RISE: i16 = 4;
const LOWEST_WALL: i16 = 4;
/// Where buildings cover this much of a district, they are no longer detached houses.
const CITY_DENSITY: f32 = 0.24;
const TOWER_METRES: f32 = 38.0;
const HOUSE_METRES: f32 = 12.5;
/// The side of a box from which a low building is a hall with a flat roof.
const HALL_METRES: f32 = 42.0;

/// Heights are values of y: `base` is the first above the ground, and the others lie just above what they measure.
#[derive(Clone, Copy)]
pub struct Building {
    pub base: i16,
    /// Above `base` for a part that does not stand on the ground.
    pub bottom: i16,
    pub eaves: i16,
    pub top: i16,
    pub storey: i16,
    pub is_flat: bool,
    pub is_tower: bool,
    /// With shops on the ground floor, and windows in its roof.
    pub is_townhouse: bool,
    pub wall: BlockId,
    pub trim: BlockId,
    pub window: BlockId,
    pub roof: BlockId,
    /// Windows and doors are counted from here.
    pub middle: IVec2,
    /// Whether doors face north and south, and whether they face east and west.
    pub has_doors: [bool; 2],
    is_part: bool,
    seed: u32,
}

impl Building {
    /// Where buildings overlap, the greatest wins.
    fn rank(&self) -> (bool, i16, u32) {
        (self.is_part, self.top, self.seed)
    }
}

/// One cell of a building.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Room {
    /// Counts the patch's buildings from 1.
    pub(super) number: u16,
    pub bottom: i16,
    pub top: i16,
    /// From where on a wall faces the open air.
    pub open_from: i16,
    pub opening: Opening,
    pub(super) runs_along_x: bool,
}

impl Room {
    #[inline]
    pub fn is_outside(self) -> bool {
        self.number == 0
    }

    #[inline]
    pub fn building(self, buildings: &[Building]) -> Option<&Building> {
        buildings.get(usize::from(self.number).wrapping_sub(1))
    }
}

impl Draft<'_> {
    pub(super) fn draw_buildings(&mut self) {
        let (window, mut numbers, mut spans) = (self.window, FxHashMap::default(), Vec::new());
        for (storeys, piece) in
            self.select(|kind| if let Kind::Building(it) = kind { Some(it) } else { None })
        {
            piece.sheet.fill(piece.shape(), window, |span| spans.push(span));
            if spans.is_empty() || self.planes.buildings.len() == usize::from(u16::MAX) {
                spans.clear();
                continue;
            }
            let limit = if window.step <= 8 { MAX_PIECES } else { 1 };
            let pieces = self.reader.whole(piece.clone(), limit).unwrap_or_else(|| vec![piece]);
            let number = *numbers.entry(pieces[0].id()).or_insert_with(|| {
                let building = self.design(storeys, &pieces);
                self.planes.buildings.push(building);
                self.planes.buildings.len() as u16
            });
            let buildings = &self.planes.buildings;
            let building @ Building { base, bottom, top, .. } = buildings[usize::from(number) - 1];
            let rooms = self.planes.rooms[usize::from(bottom > base)].cells_mut(window);
            for span in spans.drain(..) {
                for cell in span.cells.clone() {
                    let (room, [first, last]) = (&mut rooms[cell], span.ends_run_along_x);
                    let bottom = if room.is_outside() { bottom } else { bottom.min(room.bottom) };
                    if room.building(buildings).is_none_or(|other| other.rank() < building.rank()) {
                        let runs_along_x =
                            first && cell == span.cells.start || last && cell + 1 == span.cells.end;
                        *room = Room { number, top, runs_along_x, ..Room::default() };
                    }
                    room.bottom = bottom;
                }
            }
        }
    }

    fn design(&mut self, storeys: Storeys, pieces: &[Piece]) -> Building {
        let boxes = pieces.iter().map(|piece| piece.sheet.own_box(piece.shape()));
        let [low, high] =
            boxes.fold([DVec2::MAX, DVec2::MIN], |all, own| [all[0].min(own[0]), all[1].max(own[1])]);
        let (middle, sheet, style) = (low.midpoint(high), &pieces[0].sheet, self.style);
        let (scale, seed) = (sheet.voxels_per_metre, hash(self.seed, middle.floor().as_ivec2()));
        let side = ((high - low).element_product() as f32).sqrt() / scale;
        let district = sheet.tile.district(sheet.local(middle) / sheet.size());
        let is_placeholder = |metres: f32| (metres - style.settings.placeholder_height).abs() < 0.005;
        let stated = storeys.top.filter(|&metres| !is_placeholder(metres) || storeys.bottom > 0.0);
        let metres = match style.settings.default_height {
            0.0 => stated.unwrap_or_else(|| likely_metres(side, district, chance(seed))),
            default => stated.filter(|_| !storeys.is_stand_in).unwrap_or(default),
        };
        let height = rounded(metres * scale).clamp(1, 2600);
        let lift = rounded(storeys.bottom * scale).min(height - 1);
        let (is_tower, is_low) = (metres > TOWER_METRES, metres < HOUSE_METRES);
        let is_flat = is_tower || lift > 0 || height < LOWEST_WALL || is_low && side > HALL_METRES;
        // A low house's ridge stands one voxel over its height, to leave room for a door under the eaves.
        let peak = height + i16::from(!is_flat && height < LOWEST_WALL + ROOF_RISE);
        let eaves = if is_flat { height - 1 } else { (peak - ROOF_RISE).max(LOWEST_WALL) };
        let base = self.level_under(pieces, eaves);
        let is_house = is_low && district.density < CITY_DENSITY;
        let (wall, roof) = match () {
            _ if is_tower => (Role::TowerWall, Role::FlatRoof),
            _ if is_flat => (Role::Wall, Role::FlatRoof),
            _ if is_house => (Role::HouseWall, Role::HouseRoof),
            _ if is_low => (Role::HouseWall, Role::Roof),
            _ => (Role::Wall, Role::Roof),
        };
        let pick = |role| style.pick(role, || (seed >> 32) as u32);
        let is_long_in_x = high.x - low.x > high.y - low.y;
        Building {
            base,
            bottom: base + lift,
            eaves: base + eaves,
            top: base + peak,
            storey: rounded(style.settings.storey_height * scale).max(3),
            is_flat,
            is_tower,
            is_townhouse: !is_tower && !is_low,
            wall: pick(wall),
            trim: pick(if is_low || is_tower { wall } else { Role::Trim }),
            window: pick(if is_tower { Role::TowerWindow } else { Role::Window }),
            roof: pick(roof),
            middle: middle.floor().as_ivec2(),
            has_doors: [!is_house || is_long_in_x, !is_house || !is_long_in_x],
            is_part: storeys.is_part,
            seed: (seed >> 16) as u32,
        }
    }

    /// Halfway up the slope, but so high that the eaves clear its top.
    fn level_under(&mut self, pieces: &[Piece], eaves: i16) -> i16 {
        if self.reader.is_flat() {
            return 0;
        }
        let (mut lowest, mut highest) = (f32::MAX, f32::MIN);
        for piece in pieces {
            let ([low, high], outline) = (piece.sheet.own_box(piece.shape()), piece.outline());
            for &corner in outline.iter().step_by(outline.len().div_ceil(GROUND_SAMPLES)) {
                let ground = self.reader.ground(piece.sheet.place(corner).clamp(low, high));
                (lowest, highest) = (lowest.min(ground), highest.max(ground));
            }
        }
        rounded(lowest.midpoint(highest).max(highest - f32::from((eaves - 2).max(0))))
    }
}

/// For a building whose box has this side in metres.
fn likely_metres(side: f32, district: District, roll: f32) -> f32 {
    match (side, district.usual_metres) {
        (..7.0, _) => 3.0,
        (..13.0, _) => lerp(5.0, 8.0, roll),
        (_, Some(usual)) => usual.min(1.6 * side) * lerp(0.8, 1.05, roll),
        _ if district.density > 0.8 * CITY_DENSITY => lerp(15.0, 22.0, roll).min(side),
        (..22.0, _) => lerp(7.0, 10.0, roll),
        _ => lerp(8.0, 13.0, roll),
    }
}
