//! Heights from contour lines.
//!
//! A cell weighs the first line in each of eight directions by its nearness, which gives an even slope between two
//! lines. It looks a fixed distance and into the tiles around, so neighbouring tiles agree.

use std::task::{Poll, Waker, ready};

use glam::{DVec2, IVec2, Vec2};
use strata_tiles::{Heights, Info};

use super::{Answer, Atlas};
use crate::features::{Kind, Tile, holds_contours, lerp};
use crate::grid::Square;
use crate::raster::Window;

const SIDE: i32 = 128;
/// In cells.
const REACH: i32 = 60;
const SMOOTHINGS: i32 = 3;
const MARGIN: i32 = REACH + SMOOTHINGS + 1;
/// The weight of the level that areas or the tile's corners give a cell, which so counts only far from any line.
const FALLBACK_WEIGHT: f32 = 1e-4;

/// Only then is a tile without contours worth a look at those around it.
pub fn are_stated(info: &Info) -> bool {
    info.layers.iter().any(|layer| holds_contours(layer))
}

pub fn poll_heights(atlas: &Atlas, info: &Info, square: Square, waker: &Waker) -> Answer<Option<Heights>> {
    let own = ready!(atlas.poll_tile(square, waker))?;
    let step = square.size() / SIDE;
    if own.contours.is_empty() && !are_stated(info) || step == 0 {
        return Poll::Ready(Ok(None));
    }
    let window = Window { corner: square.corner(), step, side: SIDE }.shrunk(-MARGIN);
    let squares = Square::over(square.corner() - 1, square.corner() + square.size(), square.zoom);
    let answers: Vec<_> = squares.map(|square| (square, atlas.poll_tile(square, waker))).collect();
    let mut lines = vec![f32::NAN; window.len()];
    let mut levels = vec![f32::NAN; window.len()];
    let mut tiles = Vec::new();
    for (square, answer) in answers {
        tiles.push((square, ready!(answer)?));
    }
    tiles.iter().for_each(|(square, tile)| draw(tile, *square, window, &mut lines, &mut levels));
    let areas = own.contours.iter().map(|shape| metres_of(shape.kind)).filter(|&(_, is_area)| is_area);
    let mut corners = [0.0; 4];
    if let Some(lowest) = areas.map(|(metres, _)| metres).reduce(f32::min) {
        corners.fill(lowest);
    } else {
        for (index, level) in (0..).zip(&mut corners) {
            *level =
                ready!(poll_corner(atlas, info, square.offset(IVec2::new(index / 2, index % 2)), waker))?;
        }
    }
    let between_corners = |cell: usize| {
        let share = (window.spot(cell) - square.corner()).as_vec2() / square.size() as f32;
        let [west, east] = [0, 2].map(|north| lerp(corners[north], corners[north + 1], share.y));
        lerp(west, east, share.x)
    };
    let fallback = |cell: usize| Vec2::new(levels[cell].max(between_corners(cell)), 1.0) * FALLBACK_WEIGHT;
    let mut sums: Vec<_> = (0..window.len()).map(fallback).collect();
    for way in [[1, 0], [0, 1], [1, 1], [1, -1]].map(IVec2::from_array) {
        look(window, &lines, way, &mut sums);
        look(window, &lines, -way, &mut sums);
    }
    let mut metres: Vec<_> =
        lines.iter().zip(sums).map(|(&line, sum)| if line.is_nan() { sum.x / sum.y } else { line }).collect();
    for _ in 0..SMOOTHINGS {
        let old = metres.clone();
        for cell in window.rows(1).flatten() {
            metres[cell] = (old[cell] + window.around(cell).map(|near| old[near]).iter().sum::<f32>()) / 9.0;
        }
    }
    let pixel = |index: i32| metres[((index % SIDE + MARGIN) * window.side + index / SIDE + MARGIN) as usize];
    Poll::Ready(Ok(Some(Heights { side: SIDE as usize, metres: (0..SIDE * SIDE).map(pixel).collect() })))
}

/// The height of the contour that is nearest to a square's corner, in the highest zoom that has any beside it.
fn poll_corner(atlas: &Atlas, info: &Info, square: Square, waker: &Waker) -> Answer<f32> {
    let corner = square.corner();
    for zoom in (info.min_zoom..=square.zoom).rev() {
        let mut found = Vec::new();
        for square in Square::over(corner - 1, corner, zoom) {
            let (tile, point) =
                (ready!(atlas.poll_tile(square, waker))?, (corner - square.corner()).as_vec2());
            found.extend(tile.contours.iter().filter_map(|shape| {
                Some((tile.nearest_on(shape, point, f32::INFINITY)?.distance(point), metres_of(shape.kind).0))
            }));
        }
        if let Some((_, metres)) = found.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)) {
            return Poll::Ready(Ok(metres));
        }
    }
    Poll::Ready(Ok(0.0))
}

fn metres_of(kind: Kind) -> (f32, bool) {
    if let Kind::Contour { metres, is_area } = kind { (metres, is_area) } else { (0.0, false) }
}

fn draw(tile: &Tile, square: Square, window: Window, lines: &mut [f32], levels: &mut [f32]) {
    let (origin, size) = (square.corner().as_dvec2(), square.size() as f32);
    let own = window.within(origin, origin + f64::from(size));
    // Where an area was cut off, its edge is no contour.
    let is_cut =
        |[from, to]: &[Vec2; 2]| from.max(*to).min_element() <= 0.0 || from.min(*to).max_element() >= size;
    for shape in &tile.contours {
        let (metres, is_area) = metres_of(shape.kind);
        if is_area {
            window.fill(origin, tile.edges(shape), &own, |span| {
                levels[span.cells].iter_mut().for_each(|level| *level = level.max(metres));
            });
        }
        for edge in tile.edges(shape).filter(|edge| !is_cut(edge)) {
            let ends: [DVec2; 2] = edge.map(|point| origin + point.as_dvec2());
            window.stroke(ends, 0.71 * window.step as f32, |touch| {
                if Square::holding(touch.spot, square.zoom) == square {
                    let line = &mut lines[touch.cell];
                    *line = if line.is_nan() { metres } else { line.midpoint(metres) };
                }
            });
        }
    }
}

/// Adds to each cell the weighted height of the first line behind it, and that weight.
fn look(window: Window, lines: &[f32], way: IVec2, sums: &mut [Vec2]) {
    let (side, length) = (window.side, way.as_vec2().length());
    let mut seen = vec![(0.0, REACH); lines.len()];
    let order = |forwards: bool| (0..side).map(move |at| if forwards { at } else { side - 1 - at });
    for (x, z) in order(way.x >= 0).flat_map(|x| order(way.y >= 0).map(move |z| (x, z))) {
        let (cell, behind) = ((x * side + z) as usize, IVec2::new(x, z) - way);
        if !lines[cell].is_nan() {
            seen[cell] = (lines[cell], 0);
        } else if behind.min_element() >= 0 && behind.max_element() < side {
            let (metres, steps) = seen[(behind.x * side + behind.y) as usize];
            seen[cell] = (metres, (steps + 1).min(REACH));
            sums[cell] += Vec2::new(metres, 1.0) * (1.0 / seen[cell].1 as f32 - 1.0 / REACH as f32) / length;
        }
    }
}
