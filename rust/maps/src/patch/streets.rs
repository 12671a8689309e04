//! What lines the streets of a town: paving up to the houses, trees and lamps.

use glam::IVec2;

use super::Draft;
use super::lanes::{Zone, along, is_on_line};
use super::ways::for_each_stretch;
use crate::features::{Cover, Level, Road};

/// How far past its pavements a street is paved, and a main road.
const FRONTAGE_METRES: [f32; 2] = [5.5, 11.0];
/// In voxels. Both are powers of two.
const TREE_SPACING: i32 = 16;
const LAMP_SPACING: i32 = 32;
const TREE_SETBACK: f32 = 1.0;

/// Where each could stand, if nothing else does.
#[derive(Default)]
pub struct Furniture {
    pub trees: Vec<IVec2>,
    pub lamps: Vec<usize>,
}

impl Draft<'_> {
    pub(super) fn line_streets(&mut self) -> Furniture {
        let (window, mut furniture) = (self.window, Furniture::default());
        for (road, profile, piece) in self.ways_at(Level::Ground) {
            if !(Road::Pedestrian..=Road::Primary).contains(&road) || road == Road::Railway {
                continue;
            }
            let (is_street, is_main) = (road >= Road::Street, road >= Road::Tertiary);
            let radius = profile.paved + frontage(road) * piece.sheet.voxels_per_metre;
            for_each_stretch(&mut self.reader, &piece, window, radius, |stretch| {
                window.stroke(stretch.ends, radius, |touch| {
                    let cover = &mut self.covers[touch.cell];
                    if !matches!(cover, Cover::Yard | Cover::City | Cover::Commercial | Cover::Residential) {
                        return;
                    } else if *cover == Cover::Yard {
                        *cover = Cover::City;
                    }
                    let along = along(&touch, stretch.heading);
                    if !is_street || along & (TREE_SPACING / 2 - 1) != 0 || touch.share.fract() == 0.0 {
                        return;
                    }
                    let is_at = |offset| is_on_line(touch.distance, profile.paved + offset, stretch.heading);
                    if along & (LAMP_SPACING - 1) == TREE_SPACING / 2 && is_at(-1.5) {
                        furniture.lamps.push(touch.cell);
                    } else if is_main && along & (TREE_SPACING - 1) == 0 && is_at(TREE_SETBACK) {
                        furniture.trees.push(touch.spot);
                    }
                });
            });
        }
        furniture
    }

    pub(super) fn raise_lamps(&mut self, cells: &[usize]) {
        for &cell in cells {
            if self.lanes[cell].zone == Zone::Pavement
                && self.has_room(cell, Zone::Pavement)
                && self.is_open(cell)
            {
                self.planes.ground.cells_mut(self.window)[cell].has_lamp = true;
            }
        }
    }
}

/// In metres.
pub fn frontage(road: Road) -> f32 {
    FRONTAGE_METRES[usize::from(road >= Road::Secondary)]
}
