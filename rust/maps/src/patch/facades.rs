//! Walls, windows, doors and the slopes of roofs, from the cells that buildings cover.

use super::buildings::ROOF_RISE;
use super::{DRY, Draft, Room};

/// Voxels between the doors of a long wall.
const DOOR_SPACING: i32 = 24;
/// Roofs whose tops differ by no more run into each other, as those of a terrace do.
const TERRACE_STEP: i16 = 5;
/// In half voxels.
const RIDGE_DISTANCE: u8 = 2 * ROOF_RISE as u8;

/// What a cell of a building has on each storey.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Opening {
    /// It is no wall.
    #[default]
    Inside,
    Blank,
    Window,
    /// Only on the ground floor.
    ShopWindow,
    /// On the storey at which the wall meets the open air. The others have windows.
    Door,
}

impl Draft<'_> {
    pub(super) fn shape_buildings(&mut self) {
        for layer in 0..2 {
            if !self.planes.rooms[layer].is_unused() {
                let mut plane = std::mem::take(&mut self.planes.rooms[layer]);
                let rooms = plane.cells_mut(self.window);
                if layer == 1 {
                    self.rest_parts(rooms);
                }
                let eaves = self.raise_walls(rooms, layer == 0);
                self.pitch_roofs(rooms, eaves);
                self.planes.rooms[layer] = plane;
            }
        }
    }

    /// A raised part shows only above what stands under it, and leaves no slit.
    fn rest_parts(&self, parts: &mut [Room]) {
        for (cell, part) in parts.iter_mut().enumerate().filter(|(_, part)| !part.is_outside()) {
            let under = self.planes.rooms[0].get(cell);
            match under.building(&self.planes.buildings) {
                Some(building) if building.top >= part.top => *part = Room::default(),
                Some(building) if building.top + 2 >= part.bottom => part.bottom = under.top,
                _ => {}
            }
        }
    }

    /// Gives 0 for each cell from which a roof rises, and `RIDGE_DISTANCE` for the others under one.
    fn raise_walls(&self, rooms: &mut [Room], are_on_ground: bool) -> Vec<u8> {
        let (window, mut eaves) = (self.window, vec![0; rooms.len()]);
        for cell in window.rows(2).flatten() {
            let room = rooms[cell];
            let Some(building) = room.building(&self.planes.buildings) else { continue };
            eaves[cell] = RIDGE_DISTANCE;
            let foreign = window.beside(cell).into_iter().filter(|&near| rooms[near].number != room.number);
            let skyline = |near: usize| {
                let ground = self.planes.ground.get(near);
                let is_street = rooms[near].is_outside() && ground.water == DRY;
                (
                    if rooms[near].is_outside() { ground.top.max(ground.water) } else { rooms[near].top },
                    is_street,
                )
            };
            let Some((open_from, is_street)) = foreign.map(skyline).min() else { continue };
            let is_long_x = room.runs_along_x;
            let along = (window.spot(cell) - building.middle)[usize::from(!is_long_x)];
            let rise = open_from - building.base;
            let meets_floor =
                rise >= -1 && (rise + 1) % building.storey <= 2 && open_from + 3 <= building.eaves;
            let is_door = are_on_ground
                && is_street
                && meets_floor
                && building.has_doors[usize::from(!is_long_x)]
                && along.rem_euclid(DOOR_SPACING) < 2;
            let opening = match along.rem_euclid(if building.is_tower { 4 } else { 3 }) {
                _ if is_door => Opening::Door,
                0 => Opening::Window,
                1 | 2 if building.is_tower => Opening::Window,
                1 if building.is_townhouse && is_street => Opening::ShopWindow,
                _ => Opening::Blank,
            };
            rooms[cell] = Room { open_from, opening, ..room };
            if is_street || open_from + TERRACE_STEP < room.top || open_from < building.eaves {
                eaves[cell] = 0;
            }
        }
        eaves
    }

    fn pitch_roofs(&self, rooms: &mut [Room], mut distances: Vec<u8>) {
        let is_one_roof =
            |from: Room, to: Room| !from.is_outside() && (from.top - to.top).abs() <= TERRACE_STEP;
        self.window.spread(&mut distances, |from, to| is_one_roof(rooms[from], rooms[to]));
        for (room, distance) in rooms.iter_mut().zip(distances) {
            if let Some(building) = room.building(&self.planes.buildings).filter(|building| !building.is_flat)
            {
                room.top = building.top.min(building.eaves + 1 + i16::from(distance / 2));
            }
        }
    }
}
