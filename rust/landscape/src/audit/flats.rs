//! Finds the flats, and how they spill into each other.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use strata_worldgen::spots_of;

use super::Findings;
use super::map::{Place, SIDES, SurfaceMap};
use crate::math::heading;

const WATERFALL: i16 = 4;

struct Flat {
    first: [i32; 2],
    level: i16,
    /// Whether it runs on past the audited columns.
    is_open: bool,
    /// The flats that it spills into, each with the places from which it does.
    steps: BTreeMap<u32, Vec<[i32; 2]>>,
}

pub fn check(map: &mut SurfaceMap, findings: &mut Findings) {
    let (columns, mut flats) = (map.columns_with_water(), Vec::new());
    let points = || columns.iter().flat_map(|&pos| spots_of(pos));
    for point in points() {
        if let Some(place) = map.get(point).filter(|place| place.is_wet() && place.flat == 0) {
            let is_open = label(map, point, place.water, flats.len() as u32 + 1);
            flats.push(Flat { first: point, level: place.water, is_open, steps: BTreeMap::new() });
        }
    }
    for (point, place) in
        points().filter_map(|point| Some((point, map.get(point).filter(|place| place.is_wet())?)))
    {
        let around = [-1, 0, 1].map(|dx| [-1, 0, 1].map(|dz| map.get([point[0] + dx, point[1] + dz])));
        if around.as_flattened().iter().flatten().any(|next| !next.is_wet() && next.ground < place.water) {
            findings.leaks.push(point);
        }
        let sides = [around[0][1], around[2][1], around[1][0], around[1][2]];
        for lower in sides.into_iter().flatten().filter(|next| next.is_wet() && next.water < place.water) {
            flats[place.flat as usize - 1].steps.entry(lower.flat).or_default().push(point);
        }
    }

    let mut rising: Vec<_> = (0..flats.len()).collect();
    rising.sort_by_key(|&index| flats[index].level);
    let mut drains = vec![false; flats.len()];
    for index in rising {
        let flat = &flats[index];
        drains[index] =
            flat.level <= 0 && flat.is_open || flat.steps.keys().any(|&lower| drains[lower as usize - 1]);
        findings.trapped.extend((flat.level > 0 && !drains[index]).then_some(flat.first));
        findings.splits.extend(flat.steps.values().skip(1).map(|lip| lip[0]));
        for (&lower, lip) in &flat.steps {
            findings.waterfalls += usize::from(flat.level - flats[lower as usize - 1].level >= WATERFALL);
            findings.lengthwise_steps.extend(runs_along(map, lip).then_some(lip[0]));
        }
        findings.highest_water = findings.highest_water.max(flat.level.into());
    }
    findings.flats = flats.len();
}

/// Numbers the flat at `start`. Returns whether it reaches the edge of the map.
fn label(map: &mut SurfaceMap, start: [i32; 2], level: i16, number: u32) -> bool {
    let (mut front, mut is_open) = (vec![start], false);
    while let Some([x, z]) = front.pop() {
        match map.get_mut([x, z]) {
            None => is_open = true,
            Some(place) if place.is_wet() && place.water == level && place.flat == 0 => {
                place.flat = number;
                front.extend(SIDES.map(|[dx, dz]| [x + dx, z + dz]));
            }
            Some(_) => {}
        }
    }
    is_open
}

/// The river's width is the shortest way from bank to bank, through the point of the lip where that is longest.
fn runs_along(map: &SurfaceMap, lip: &[[i32; 2]]) -> bool {
    let points = || lip.iter().map(|&point| IVec2::from(point));
    let span = points().flat_map(|a| points().map(move |b| a.distance_squared(b))).max().unwrap_or(0);
    let needed_width = ((span as f32).sqrt() + 1.0 - 2.0) / 1.3;
    let to_bank = |from: IVec2, direction: Vec2| {
        let is_wet = |distance: &f32| {
            map.get((from + (direction * *distance).round().as_ivec2()).into()).is_some_and(Place::is_wet)
        };
        (1..)
            .map(|quarters| quarters as f32 / 4.0)
            .find(|distance| *distance > needed_width || !is_wet(distance))
            .unwrap_or_default()
    };
    let is_wide_enough = |point: IVec2| {
        (0..12)
            .map(|turn| heading(turn as f32 / 24.0))
            .all(|way| to_bank(point, way) + to_bank(point, -way) >= needed_width)
    };
    !points().any(is_wide_enough)
}
