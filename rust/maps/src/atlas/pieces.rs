//! Finds the rest of what a tile's border has cut. Feature ids are no help, since many sources have none.

use glam::{DVec2, IVec2, Vec2};

use super::{Reader, Sheet};
use crate::features::{End, Kind, Level, Road, Shape, Way};

/// A polygon is measured this far inside the border, because a tile without a buffer has an edge right on it.
const INSET: f32 = 0.125;
/// How far apart two tiles may put one point.
const SLACK: f32 = 1.5;
const MAX_HOPS: usize = 48;
/// Of shapes that all lie in one place, only so many are looked at.
const MAX_CANDIDATES: usize = 32;

/// A shape of one tile.
#[derive(Clone)]
pub struct Piece {
    pub sheet: Sheet,
    pub index: u32,
}

/// Where a bridge or a tunnel comes back to the ground.
#[derive(Clone, Copy)]
pub struct Landing {
    pub at: DVec2,
    /// Along the way, in voxels.
    pub distance: f32,
}

impl Piece {
    pub fn shape(&self) -> &Shape {
        &self.sheet.tile.shapes[self.index as usize]
    }

    pub fn outline(&self) -> &[Vec2] {
        self.sheet.tile.outline(self.shape())
    }

    pub fn id(&self) -> ([i32; 2], u32) {
        (self.sheet.square.place.to_array(), self.index)
    }

    /// Of a line.
    pub fn length(&self) -> f32 {
        self.outline().array_windows().map(|[from, to]| from.distance(*to)).sum()
    }

    /// The stretches of a border that the polygon covers.
    fn stretches(&self, axis: usize, is_high: bool) -> Vec<[f32; 2]> {
        let (shape, size) = (self.shape(), self.sheet.size());
        let line = if is_high { size - INSET } else { INSET };
        if !(shape.low[axis]..shape.high[axis]).contains(&line) {
            return Vec::new();
        }
        let places = self.sheet.tile.crossings(shape, axis, line);
        let pairs = places.as_chunks::<2>().0.iter().take(MAX_CANDIDATES);
        pairs.map(|pair| pair.map(|at| at.clamp(0.0, size))).collect()
    }

    /// A line's end, and the way in which it points.
    fn tip(&self, is_last: bool) -> (Vec2, Vec2) {
        let line = self.outline();
        let [tip, before] = if is_last { [line.len() - 1, line.len() - 2] } else { [0, 1] };
        (line[tip], (line[tip] - line[before]).normalize_or_zero())
    }
}

fn are_one([a, b]: [f32; 2], [c, d]: [f32; 2]) -> bool {
    b.min(d) - a.max(c) > 0.5 * (b - a).max(d - c)
}

impl Reader<'_> {
    /// All pieces of a polygon, in an order that is the same from each of them. `None` if there are over `limit`.
    pub fn whole(&mut self, piece: Piece, limit: usize) -> Option<Vec<Piece>> {
        let (mut pieces, mut next) = (vec![piece], 0);
        while let Some(piece) = pieces.get(next).cloned() {
            for (axis, is_high) in [(0, false), (0, true), (1, false), (1, true)] {
                for other in self.beyond(&piece, axis, is_high) {
                    if pieces.iter().all(|known| known.id() != other.id()) {
                        pieces.push(other);
                    }
                }
                if pieces.len() > limit {
                    return None;
                }
            }
            next += 1;
        }
        pieces.sort_by_key(Piece::id);
        Some(pieces)
    }

    fn beyond(&mut self, piece: &Piece, axis: usize, is_high: bool) -> Vec<Piece> {
        let (own, shape, along) = (piece.stretches(axis, is_high), piece.shape(), 1 - axis);
        if own.iter().all(|[from, to]| from >= to) {
            return Vec::new();
        }
        let sheet = self.sheet(piece.sheet.square.offset(IVec2::AXES[axis] * if is_high { 1 } else { -1 }));
        let may_match = |index: &&u32| {
            let other = &sheet.tile.shapes[**index as usize];
            other.kind == shape.kind
                && other.low[along] < shape.high[along]
                && shape.low[along] < other.high[along]
        };
        let matches = |other: &Piece| {
            other
                .stretches(axis, !is_high)
                .iter()
                .any(|&theirs| own.iter().any(|&ours| are_one(ours, theirs)))
        };
        let candidates = sheet.tile.cut_shapes.iter().filter(may_match).take(MAX_CANDIDATES);
        candidates.map(|&index| Piece { sheet: sheet.clone(), index }).filter(matches).collect()
    }

    /// Follows a bridge or a tunnel from one end of a piece. `None` if it does not land within `limit` voxels.
    pub fn landing(&mut self, start: &Piece, mut is_last: bool, limit: f32) -> Option<Landing> {
        let Kind::Way(way) = start.shape().kind else { return None };
        let (mut piece, mut distance) = (start.clone(), 0.0);
        for _ in 0..MAX_HOPS {
            let ((tip, heading), size) = (piece.tip(is_last), piece.sheet.size());
            let at = piece.sheet.place(tip);
            let side = |at: f32, way: f32| {
                i32::from(at > size - INSET && way > 0.0) - i32::from(at < INSET && way < 0.0)
            };
            let border = IVec2::new(side(tip.x, heading.x), side(tip.y, heading.y));
            let sheet = self.sheet(piece.sheet.square.offset(border));
            let ends = ends_near(&sheet, sheet.local(at), if border == IVec2::ZERO { INSET } else { SLACK });
            let onward = ends.iter().filter_map(|end| {
                let next = Piece { sheet: sheet.clone(), index: end.shape };
                let straightness = -next.tip(end.is_last).1.dot(heading);
                let goes_on =
                    next.id() != piece.id() && continues(way, next.shape().kind) && straightness > -0.5;
                goes_on.then_some((straightness, next, !end.is_last))
            });
            let Some((_, next, far_end)) = onward.max_by(|a, b| a.0.total_cmp(&b.0)) else {
                let is_portal = ends.iter().any(|end| end.meets_ground);
                return (is_portal || way.level == Level::Bridge).then_some(Landing { at, distance });
            };
            (distance, piece, is_last) = (distance + next.length(), next, far_end);
            if distance > limit {
                break;
            }
        }
        None
    }
}

fn continues(way: Way, next: Kind) -> bool {
    matches!(next, Kind::Way(next) if next.level == way.level && (next.road == Road::Railway) == (way.road == Road::Railway))
}

fn ends_near(sheet: &Sheet, point: Vec2, reach: f32) -> Vec<End> {
    let ends = &sheet.tile.ends;
    let strip = ends[ends.partition_point(|end| end.at.x < point.x - reach)..].iter();
    let strip = strip.take_while(|end| end.at.x <= point.x + reach).take(16 * MAX_CANDIDATES);
    strip.filter(|end| (end.at.y - point.y).abs() <= reach).copied().collect()
}
