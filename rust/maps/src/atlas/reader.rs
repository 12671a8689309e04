//! Reads the map at one level of detail, as if every tile were there.

use std::ops::Range;
use std::sync::Arc;
use std::task::{Poll, Waker, ready};

use glam::{DVec2, IVec2, Vec2};
use strata_tiles::{Heights, Info};
use strata_worldgen::PassError;

use super::{Answer, Atlas, contours, poll_info};
use crate::features::{Shape, Tile};
use crate::grid::{Square, VOXEL_ZOOM, WORLD_SIZE, voxels_per_metre};
use crate::raster::{Span, Window};

/// A tile of this zoom is 128 voxels wide, and a pixel of elevation at this one is 4 or 8.
const MAX_ZOOM: u8 = 18;
const MAX_ELEVATION_ZOOM: u8 = 14;
/// A tile is at least 2 to the power of this many steps wide. Buildings are only in the highest zooms.
const STEPS_PER_TILE: u8 = 7;
const STEPS_PER_HEIGHT_TILE: u8 = 9;
/// Up to this step, the horizon reads the same tiles as the columns do.
const FULL_DETAIL_STEP: i32 = 8;

/// A tile in its place.
#[derive(Clone)]
pub struct Sheet {
    pub square: Square,
    pub tile: Arc<Tile>,
    pub origin: DVec2,
    pub voxels_per_metre: f32,
}

impl Sheet {
    pub fn size(&self) -> f32 {
        self.square.size() as f32
    }

    #[inline]
    pub fn place(&self, point: Vec2) -> DVec2 {
        self.origin + point.as_dvec2()
    }

    #[inline]
    pub fn local(&self, point: DVec2) -> Vec2 {
        (point - self.origin).as_vec2()
    }

    /// The part of a shape's box that lies in the tile.
    pub fn own_box(&self, shape: &Shape) -> [DVec2; 2] {
        [shape.low, shape.high].map(|corner| self.place(corner.clamp(Vec2::ZERO, Vec2::splat(self.size()))))
    }

    pub fn own_cells(&self, window: Window) -> [Range<i32>; 2] {
        window.within(self.origin, self.origin + f64::from(self.size()))
    }

    /// A polygon is drawn only within its own tile, since the next tile has the rest.
    pub fn fill(&self, shape: &Shape, window: Window, visit: impl FnMut(Span)) {
        let [low, high] = self.own_box(shape);
        let limits = window.within(low, high);
        if !limits.iter().any(Range::is_empty) {
            window.fill(self.origin, self.tile.edges(shape), &limits, visit);
        }
    }
}

/// A tile that is late or has failed reads as empty. So all that one job needs is asked for at once, and nothing that
/// was read may be used before [`Self::check`].
pub struct Reader<'a> {
    atlas: &'a Atlas,
    waker: &'a Waker,
    /// `None` where the source has no zoom that is coarse enough.
    zoom: Option<u8>,
    height_zoom: Option<u8>,
    /// Of the shapes.
    info: Arc<Info>,
    sheets: Vec<Sheet>,
    heights: Vec<(Square, Option<Arc<Heights>>)>,
    state: Answer<()>,
}

impl<'a> Reader<'a> {
    /// For cells of `step` voxels, which is a power of two.
    pub fn poll_new(atlas: &'a Atlas, near: IVec2, step: i32, waker: &'a Waker) -> Answer<Self> {
        let near = Square::holding(near.with_y(near.y.clamp(0, WORLD_SIZE - 1)), VOXEL_ZOOM)
            .key()
            .expect("it is on the map");
        let zoom_of = |info: &Info, steps: u8, highest: u8| {
            let of_step = VOXEL_ZOOM.saturating_sub(step.ilog2() as u8);
            let wanted =
                if step <= FULL_DETAIL_STEP { highest } else { of_step.saturating_sub(steps).min(highest) };
            Some(wanted.min(info.max_zoom).max(info.min_zoom)).filter(|&zoom| zoom + 2 <= of_step)
        };
        let elevation = atlas.elevation.as_ref().map(|source| poll_info(source, near, waker));
        let info = ready!(poll_info(&atlas.shapes, near, waker))?;
        let zoom = zoom_of(&info, STEPS_PER_TILE, MAX_ZOOM);
        let height_zoom = match elevation {
            Some(info) => zoom_of(&*ready!(info)?, STEPS_PER_HEIGHT_TILE, MAX_ELEVATION_ZOOM),
            None => zoom.filter(|_| atlas.uses_contours),
        };
        let (sheets, heights) = Default::default();
        Poll::Ready(Ok(Self {
            atlas,
            waker,
            zoom,
            height_zoom,
            info,
            sheets,
            heights,
            state: Poll::Ready(Ok(())),
        }))
    }

    pub fn check(&self) -> Answer<()> {
        self.state.clone()
    }

    /// The tiles within `reach` voxels of a window. If they show that the land is flat, it is so from here on.
    pub fn survey(&mut self, window: Window, reach: i32) -> Answer<Vec<Sheet>> {
        let (low, high) = (window.corner - reach, window.corner + (window.width() + reach - 1));
        let squares = |zoom: Option<u8>| zoom.into_iter().flat_map(move |zoom| Square::over(low, high, zoom));
        let sheets: Vec<_> = squares(self.zoom).map(|square| self.sheet(square)).collect();
        if self.atlas.elevation.is_some() {
            squares(self.height_zoom).for_each(|square| _ = self.heights_of(square));
        } else if sheets.iter().all(|sheet| sheet.tile.contours.is_empty())
            && !contours::are_stated(&self.info)
        {
            self.height_zoom = None;
        }
        self.check().map_ok(|()| sheets)
    }

    pub fn lowest_zoom(&self) -> u8 {
        self.info.min_zoom
    }

    pub fn is_flat(&self) -> bool {
        self.height_zoom.is_none()
    }

    pub fn sheet(&mut self, square: Square) -> Sheet {
        if let Some(known) = self.sheets.iter().find(|sheet| sheet.square == square) {
            return known.clone();
        }
        let tile = self.note(self.atlas.poll_tile(square, self.waker));
        let (origin, voxels_per_metre) = (square.corner().as_dvec2(), voxels_per_metre(square.middle().y));
        self.sheets.push_mut(Sheet { square, tile, origin, voxels_per_metre }).clone()
    }

    fn note<T: Default>(&mut self, answer: Answer<T>) -> T {
        let error: Option<PassError> = match answer {
            Poll::Ready(Ok(value)) => return value,
            Poll::Ready(Err(error)) => Some(error),
            Poll::Pending => None,
        };
        if !matches!(self.state, Poll::Ready(Err(_))) {
            self.state = error.map_or(Poll::Pending, |error| Poll::Ready(Err(error)));
        }
        T::default()
    }

    fn heights_of(&mut self, square: Square) -> Option<&Heights> {
        let index = self.heights.iter().rposition(|(known, _)| *known == square).unwrap_or_else(|| {
            let heights = self.note(self.atlas.poll_heights(square, self.waker));
            self.heights.push((square, heights));
            self.heights.len() - 1
        });
        self.heights[index].1.as_deref()
    }

    /// The natural ground, in voxels above the sea.
    pub fn ground(&mut self, point: DVec2) -> f32 {
        self.metres(point).map_or(0.0, |metres| metres * voxels_per_metre(point.y))
    }

    /// A Catmull-Rom spline through the middles of the pixels.
    pub fn metres(&mut self, point: DVec2) -> Option<f32> {
        let square = Square::holding(point.floor().as_ivec2(), self.height_zoom?);
        let heights = self.heights_of(square)?;
        let side = heights.side as i32;
        let at = (point - square.corner().as_dvec2()) * f64::from(side) / f64::from(square.size()) - 0.5;
        let (first, share) = (at.floor().as_ivec2() - 1, (at - at.floor()).as_vec2());
        let pixel =
            |heights: &Heights, at: IVec2| heights.metres[at.y as usize * heights.side + at.x as usize];
        let place = |index: usize| first + IVec2::new(index as i32 % 4, index as i32 / 4);
        let nearest = |index| pixel(heights, place(index).clamp(IVec2::ZERO, IVec2::splat(side - 1)));
        let mut pixels: [f32; 16] = std::array::from_fn(nearest);
        if first.min_element() < 0 || first.max_element() + 4 > side {
            for (index, metres) in pixels.iter_mut().enumerate() {
                let (tiles, within) = (place(index).div_euclid(IVec2::splat(side)), place(index));
                if let Some(next) = self.heights_of(square.offset(tiles)) {
                    *metres = pixel(next, (within - tiles * side) * next.side as i32 / side);
                }
            }
        }
        let rows = pixels.as_chunks().0;
        Some(spline(std::array::from_fn(|row| spline(rows[row], share.x)), share.y))
    }
}

#[inline]
fn spline([a, b, c, d]: [f32; 4], t: f32) -> f32 {
    let [a, c, d] = [a - b, c - b, d - b];
    b + 0.5 * t * (c - a + t * (2.0 * a + 4.0 * c - d + t * (d - a - 3.0 * c)))
}
