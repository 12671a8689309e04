//! The line that a river takes along a chain of nodes.

use glam::Vec2;

use super::drainage::Drainage;
use super::grid::Grid;
use crate::math::{chance, ease, floor, lerp, sine, square};

/// Narrower water would fall apart into pools on the voxel grid.
const LEAST_RADIUS: f32 = 1.6;
const GREATEST_RADIUS: f32 = 15.0;

#[derive(Clone, Copy)]
pub struct Station {
    pub at: Vec2,
    pub radius: f32,
    /// The height that the water would have if it ran down an even slope.
    pub grade: f32,
}

impl Station {
    fn towards(self, other: Self, share: f32) -> Self {
        Self {
            at: self.at + (other.at - self.at) * share,
            radius: lerp(self.radius, other.radius, share),
            grade: lerp(self.grade, other.grade, share),
        }
    }
}

pub struct Surveyor<'a> {
    pub drainage: &'a Drainage,
    pub heights: &'a Grid<f32>,
    /// The catchment at which a stream begins.
    pub spring_area: f32,
    pub width: f32,
    pub seed: u64,
}

impl Surveyor<'_> {
    /// Stations a few voxels apart, from the first node to the last. Past `own` nodes the river widens no more.
    pub fn course(&self, nodes: &[usize], own: usize) -> Vec<Station> {
        let station = |(index, &node): (usize, &usize)| {
            let catchment = (self.drainage.areas[nodes[index.min(own - 1)]] - self.spring_area).max(0.0);
            let radius = (LEAST_RADIUS + self.width * 0.0046 * catchment.sqrt()).min(GREATEST_RADIUS);
            Station { at: self.drainage.lattice.position(node), radius, grade: self.heights[node] }
        };
        let mut line: Vec<_> = nodes.iter().enumerate().map(station).collect();
        line = smoothed(&line);
        for _ in 0..2 {
            line = with_corners_cut(&line);
        }
        let mut line = spaced(&self.meandering(&spaced(&line, 0.6), nodes[0] as i32), 1.0);
        let mut lowest = f32::MAX;
        for station in &mut line {
            // The spline rounds a valley off, so its floor lies above the nodes.
            let ground = self.heights.spline(station.at);
            lowest = lowest.min(ground.min(0.5 * (ground + station.grade)) - 0.3);
            station.grade = lowest;
        }
        line
    }

    fn meandering(&self, line: &[Station], key: i32) -> Vec<Station> {
        let mut phase = chance(self.seed, [key, -1]);
        let mut freedom = 0.0;
        let wander = |phase: f32, salt: u64| {
            let [from, to] = [0, 1].map(|next| chance(self.seed ^ salt, [key, floor(phase) + next]));
            lerp(from, to, ease(0.0, 1.0, phase - floor(phase) as f32))
        };
        let bend = |index: usize| {
            let (station, before, after) =
                (line[index], line[index.saturating_sub(1)], line[(index + 1).min(line.len() - 1)]);
            let (step, along) = (station.at.distance(before.at), (after.at - before.at).normalize_or_zero());
            let wavelength = (34.0 + 17.0 * station.radius) * lerp(0.7, 1.5, wander(phase * 1.3, 1));
            phase += step / wavelength;
            // A river swings as far as its valley is flat.
            let swing = 0.2 * wavelength;
            let [left, right] =
                [-swing, swing].map(|side| self.heights.spline(station.at + along.perp() * side));
            let climb = (left.max(right) - station.grade).max(0.0) / (3.0 + station.radius);
            let is_ashore = ease(-2.0, 1.0, station.grade);
            freedom = lerp(freedom, is_ashore / (1.0 + square(climb)), (4.0 * step / wavelength).min(1.0));
            let reach = swing * freedom * lerp(0.25, 1.15, wander(phase * 1.7, 2));
            // The wave along the track rounds the bends, which would otherwise zigzag.
            let offset = along.perp() * sine(phase) - along * 0.3 * freedom * sine(2.0 * phase);
            Station { at: station.at + offset * reach, ..station }
        };
        (0..line.len()).map(bend).collect()
    }
}

fn smoothed(line: &[Station]) -> Vec<Station> {
    let inner = line.windows(3).map(|three| three[1].towards(three[0].towards(three[2], 0.5), 0.4));
    [line[0]].into_iter().chain(inner).chain(line.last().copied()).collect()
}

/// One round of Chaikin's scheme.
fn with_corners_cut(line: &[Station]) -> Vec<Station> {
    let inner = line.windows(2).flat_map(|pair| [0.25, 0.75].map(|share| pair[0].towards(pair[1], share)));
    [line[0]].into_iter().chain(inner).chain(line.last().copied()).collect()
}

/// At a `scale` of 1, stations are 4.5 to 9 voxels apart, by the river's width.
fn spaced(line: &[Station], scale: f32) -> Vec<Station> {
    let stride = |station: Station| scale * (3.0 + station.radius).clamp(4.5, 9.0);
    let (mut stations, mut ahead) = (vec![line[0]], stride(line[0]));
    for pair in line.windows(2) {
        let length = pair[0].at.distance(pair[1].at);
        while ahead < length {
            let station = pair[0].towards(pair[1], ahead / length);
            stations.push(station);
            ahead += stride(station);
        }
        ahead -= length;
    }
    stations
}
