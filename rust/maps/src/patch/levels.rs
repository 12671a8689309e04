//! Finds the level of a body of water, so that all of its pieces agree.

use glam::{DVec2, Vec2, Vec2Swizzles};

use super::rounded;
use crate::atlas::{Piece, Reader};
use crate::features::{Water, is_flowing, lerp};
use crate::grid::{Square, voxels_per_metre};

/// A lake in more tiles than this is looked for in `OVERVIEW_ZOOM`, and is measured there at a few points.
const MAX_PIECES: usize = 12;
const OVERVIEW_ZOOM: u8 = 9;
const OVERVIEW_POINTS: usize = 16;
/// How far that zoom may move a shore, in voxels.
const OVERVIEW_SLACK: f32 = 256.0;
/// How uneven elevation may show still water, in metres.
const RIPPLE: f32 = 2.0;
const CUTS: usize = 16;
/// Water that falls further than this, in metres, runs in level reaches of `REACH` voxels.
const MAX_FALL: f32 = 8.0;
pub const REACH: i32 = 64;

/// The lowest and the highest level differ only where water falls steeply.
#[derive(Default)]
pub struct Levels {
    pub low: i16,
    pub high: i16,
    /// Then the next tile may have found another level.
    pub is_vast_lake: bool,
}

impl Levels {
    pub fn of(reader: &mut Reader, water: Water, piece: &Piece, is_detailed: bool) -> Self {
        if reader.is_flat() || water == Water::Sea {
            return Self::default();
        }
        let whole = reader.whole(piece.clone(), if is_detailed { MAX_PIECES } else { 1 });
        let is_vast_lake = whole.is_none() && !is_flowing(piece.sheet.tile.class(piece.shape()));
        let pieces = whole.unwrap_or_else(|| vec![piece.clone()]);
        let heights = pieces.iter().flat_map(points_within).map(|point| reader.ground(point));
        let [lowest, low, usual, middle, high] = percentiles(heights);
        let metre = pieces[0].sheet.voxels_per_metre;
        // Elevation may show a sea's floor, but it shows a lake below the sea as flat.
        if water == Water::Unnamed && usual < 1.5 * metre && (usual > -15.0 * metre || middle - low > metre) {
            return Self::default();
        }
        let overview = (is_vast_lake && is_detailed).then(|| overview_level(reader, piece, low / metre));
        // Coarse elevation mixes the banks into narrow water, so only a long river is taken to fall.
        let [corner, end] = piece.sheet.own_box(piece.shape());
        let is_long = pieces.len() > 1 || (end - corner).max_element() > f64::from(8 * REACH);
        let [low, high] = match overview.flatten() {
            Some(level) => [rounded(level); 2],
            None if is_long && middle - low > MAX_FALL * metre => [lowest, high].map(rounded),
            None => [rounded(usual); 2],
        };
        Self { low, high, is_vast_lake: is_vast_lake && low == high }
    }
}

/// In voxels of one size for the whole lake, since they shrink towards the poles. `None` unless a low zoom shows all of
/// the lake, and it lies still at about the piece's own `metres`.
fn overview_level(reader: &mut Reader, piece: &Piece, metres: f32) -> Option<f32> {
    let zoom =
        Some(OVERVIEW_ZOOM.max(reader.lowest_zoom())).filter(|&zoom| zoom < piece.sheet.square.zoom)?;
    let sheet = reader.sheet(Square::holding(piece.sheet.square.corner(), zoom));
    let point = sheet.local(points_within(piece)[0]);
    let shapes = (0..).zip(&sheet.tile.shapes).filter(|(_, shape)| shape.kind == piece.shape().kind);
    let beside = shapes.filter(|(_, shape)| {
        sheet.tile.encloses(shape, point) || sheet.tile.nearest_on(shape, point, OVERVIEW_SLACK).is_some()
    });
    let (index, _) = beside.max_by_key(|(_, shape)| (shape.high - shape.low).element_product() as u64)?;
    let pieces = reader.whole(Piece { sheet, index }, MAX_PIECES)?;
    let points: Vec<_> = pieces.iter().flat_map(points_within).collect();
    let few = points.iter().step_by(points.len().div_ceil(OVERVIEW_POINTS));
    let [_, low, usual, middle, _] = percentiles(few.map(|&point| reader.metres(point).unwrap_or(metres)));
    let scale = voxels_per_metre(points.iter().map(|point| point.y).sum::<f64>() / points.len() as f64);
    (middle - low < RIPPLE && (-RIPPLE..MAX_FALL).contains(&(metres - usual))).then_some(usual * scale)
}

fn percentiles(heights: impl Iterator<Item = f32>) -> [f32; 5] {
    let mut heights: Vec<_> = heights.collect();
    heights.sort_unstable_by(f32::total_cmp);
    [0, 10, 30, 60, 90].map(|percent| heights[heights.len() * percent / 100])
}

/// At least one, on evenly spaced cuts across the piece's longer side, so that a thin river has some too.
fn points_within(piece: &Piece) -> Vec<DVec2> {
    let (sheet, shape) = (&piece.sheet, piece.shape());
    let [low, high] = sheet.own_box(shape).map(|corner| sheet.local(corner));
    let (axis, mut points) = ((high - low).max_position(), Vec::new());
    for cut in 0..CUTS {
        let along = lerp(low[axis], high[axis], (cut as f32 + 0.5) / CUTS as f32);
        let crossings = sheet.tile.crossings(shape, axis, along);
        for ends in crossings.as_chunks::<2>().0.iter().take(CUTS) {
            let [from, to] = ends.map(|at| at.clamp(low[1 - axis], high[1 - axis]));
            for share in [0.3, 0.5, 0.7].into_iter().filter(|_| from < to) {
                let point = Vec2::new(along, lerp(from, to, share));
                points.push(sheet.place(if axis == 0 { point } else { point.yx() }));
            }
        }
    }
    if points.is_empty() { vec![sheet.place(low)] } else { points }
}
