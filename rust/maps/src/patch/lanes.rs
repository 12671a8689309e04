//! The cross-section of each kind of way, and what it leaves in a cell.

use glam::Vec2;
use strata_voxel::{AIR, BlockId};

use super::rounded;
use crate::atlas::Sheet;
use crate::features::{Level, Road, Way};
use crate::raster::Touch;
use crate::style::{Role, Style, StyleSettings};

/// Voxels over which the land is eased to the height of a way.
const SHOULDER: f32 = 3.0;
const PAVEMENT_METRES: f32 = 2.2;
const GAUGE_METRES: f32 = 1.5;

/// Where ways overlap, the later zone wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Zone {
    #[default]
    None,
    Shoulder,
    Path,
    Pavement,
    Ballast,
    Service,
    Carriageway,
}

#[derive(Clone, Copy, Default)]
pub struct Lane {
    pub zone: Zone,
    pub surface: Role,
    /// Of the street whose carriageway this is. Zero at a junction, where there are no markings.
    heading: [i8; 2],
    /// From the middle of the way, in voxels. On a shoulder, from 0 at the way to 1 at the land.
    pub distance: f32,
    pub height: f32,
}

impl Lane {
    /// A slope rises by halves, so that it can be walked.
    #[inline]
    pub fn top_and_slab(self, style: &Style) -> (i16, BlockId) {
        let slab = match self.surface {
            Role::Road => Role::RoadSlab,
            Role::Marking => Role::MarkingSlab,
            Role::Pavement => Role::PavementSlab,
            Role::Path => Role::PathSlab,
            _ => return (rounded(self.height), AIR),
        };
        let top = rounded(self.height - 0.25);
        (top, if self.height - f32::from(top) >= 0.25 { style.block(slab) } else { AIR })
    }
}

/// Widths are from the middle, in voxels.
#[derive(Clone, Copy)]
pub struct Profile {
    road: Road,
    zone: Zone,
    surface: Role,
    is_marked: bool,
    core: f32,
    /// With the pavements.
    pub paved: f32,
    half_gauge: f32,
}

impl Profile {
    pub(crate) fn of(way: Way, sheet: &Sheet, style: &StyleSettings) -> Self {
        let street = |both_ways, one_way| {
            (Zone::Carriageway, Role::Road, if way.is_one_way { one_way } else { both_ways })
        };
        let (zone, surface, metres) = match way.road {
            Road::Trail => (Zone::Path, Role::Path, 1.6),
            Road::Track => (Zone::Path, Role::Path, 3.0),
            Road::Footway => (Zone::Pavement, Role::Pavement, 2.4),
            Road::Pier => (Zone::Pavement, Role::Pier, 2.4),
            Road::Pedestrian => (Zone::Pavement, Role::Pavement, 5.0),
            Road::Crossing => (Zone::Pavement, Role::Pavement, 3.0),
            Road::Railway => (Zone::Ballast, Role::Ballast, 4.4),
            Road::Tramway => (Zone::Ballast, Role::Ballast, 3.0),
            Road::Service => (Zone::Service, Role::Road, 3.6),
            Road::Street => street(6.0, 4.8),
            Road::Tertiary => street(7.5, 6.0),
            Road::Secondary => street(9.5, 7.5),
            Road::Primary => street(12.0, 9.0),
            Road::Motorway => street(14.0, 10.0),
            Road::Taxiway => street(20.0, 20.0),
            Road::Runway => street(45.0, 45.0),
        };
        let scale = sheet.voxels_per_metre * style.road_width;
        let has_pavements = (Road::Street..=Road::Primary).contains(&way.road);
        let beside = match way.level {
            _ if has_pavements => PAVEMENT_METRES * scale,
            // Room for the parapets.
            Level::Bridge => 1.0,
            _ => 0.0,
        };
        let (core, is_marked) =
            ((0.5 * metres * scale).max(0.75), (Road::Tertiary..=Road::Runway).contains(&way.road));
        let half_gauge = (0.5 * GAUGE_METRES * sheet.voxels_per_metre).round().max(1.0);
        Self { road: way.road, zone, surface, is_marked, core, paved: core + beside, half_gauge }
    }

    pub fn reach(self) -> f32 {
        self.paved + SHOULDER
    }

    /// Plain, and at least as wide as a cell. `None` if it is too narrow to show.
    pub(super) fn seen_from_afar(self, step: i32) -> Option<Self> {
        let core = self.core.max(0.5 * step as f32);
        let shows = 5.0 * self.paved >= step as f32 && self.road < Road::Crossing;
        shows.then_some(Self {
            core,
            paved: self.paved.max(core),
            is_marked: false,
            half_gauge: -1.0,
            ..self
        })
    }

    /// `heading` has a length of 1.
    #[inline]
    pub(super) fn paint(&self, lane: &mut Lane, touch: &Touch, heading: Vec2, height: f32) {
        let (zone, distance) = match touch.distance {
            distance if distance < self.core => (self.zone, distance),
            distance if distance < self.paved => (Zone::Pavement.min(self.zone), distance),
            distance => (Zone::Shoulder, (distance - self.paved) / SHOULDER),
        };
        if zone < lane.zone {
            return self.paint_over(lane, touch, heading);
        }
        let mut packed = [0; 2];
        if zone == Zone::Carriageway {
            let theirs = Vec2::from_array(lane.heading.map(f32::from));
            let is_junction =
                lane.zone == zone && (lane.heading == [0; 2] || theirs.perp_dot(heading).abs() > 50.0);
            if is_junction {
                (lane.heading, lane.surface) = ([0; 2], Role::Road);
            } else {
                packed = (100.0 * heading).to_array().map(|part| part as i8);
            }
        }
        if zone > lane.zone || distance < lane.distance {
            let is_dash = || packed != [0; 2] && along(touch, heading) & 4 == 0;
            let surface = match zone {
                Zone::Carriageway if self.is_marked && is_on_line(distance, 0.0, heading) && is_dash() => {
                    Role::Marking
                }
                Zone::Ballast if is_on_line(distance, self.half_gauge, heading) => Role::Rail,
                Zone::Ballast if distance < self.half_gauge => Role::Sleepers,
                _ if zone == self.zone => self.surface,
                _ => Role::Pavement,
            };
            *lane = Lane { zone, surface, heading: packed, distance, height };
        }
    }

    /// What shows of a way where a street runs over it.
    #[inline]
    fn paint_over(&self, lane: &mut Lane, touch: &Touch, heading: Vec2) {
        match self.road {
            Road::Tramway if is_on_line(touch.distance, self.half_gauge, heading) => {
                lane.surface = Role::Rail
            }
            Road::Crossing if lane.zone == Zone::Carriageway && touch.distance < self.core => {
                lane.surface = if along(touch, heading) & 1 == 0 { Role::Marking } else { Role::Road };
            }
            _ => {}
        }
    }
}

/// Counts voxels along a way. It uses the world's axes, so that patterns go on where a tile has cut the way.
#[inline]
pub fn along(touch: &Touch, heading: Vec2) -> i32 {
    if heading.x.abs() > heading.y.abs() { touch.spot.x } else { touch.spot.y }
}

/// Whether a cell is part of the thinnest unbroken line at `offset` from the middle.
#[inline]
pub fn is_on_line(distance: f32, offset: f32, heading: Vec2) -> bool {
    (distance - offset).abs() < 0.5 * heading.abs().max_element()
}
