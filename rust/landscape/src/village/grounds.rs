//! The land under a village: what each spot is used for, and how it is levelled and covered.

use glam::{IVec2, IVec3};
use strata_voxel::{AIR, BlockId, BlockTable, Surface, VoxelBox};
use strata_worldgen::plans::{Piece, Plot};
use strata_worldgen::{Canvas, FarSample, PassError, spots_of};

use crate::sketch::{Sketch, paint_over};

/// Nothing changes this near to water, so that no bank is breached.
const BANK: i32 = 4;
/// Nothing is built this near to zero, where players start.
const SPAWN_CLEARING: i32 = 3;
/// Levelled ground meets the natural over this distance.
const BLEND: i32 = 5;
/// Caves are filled this far down.
const FOOTING: i32 = 4;
/// Ground is not levelled across a higher step, such as the rim of a floating island.
const PRECIPICE: i32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Free,
    /// Near water or a precipice, or taken.
    Barred,
    Road,
    /// Levelled, around a house.
    Yard,
    House,
    Field,
}

#[derive(Clone, Copy)]
pub struct Patch {
    /// The y just above the ground, before and after.
    pub natural: i32,
    pub level: i32,
    /// The y just above the water; `natural` where it is dry.
    pub water: i32,
    pub top: BlockId,
    /// Stands on `top`.
    pub above: BlockId,
    pub usage: Use,
    /// By an earlier plan.
    pub is_claimed: bool,
}

impl Patch {
    pub fn is_wet(&self) -> bool {
        self.water > self.natural
    }
}

/// Its places count from the centre.
pub struct Grounds {
    centre: IVec2,
    radius: i32,
    patches: Vec<Patch>,
    soil: BlockId,
}

/// Both corners are included.
pub fn places_in(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> + Clone {
    (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |z| IVec2::new(x, z)))
}

impl Grounds {
    pub fn survey(plot: &Plot, centre: IVec2, radius: i32, soil: BlockId) -> Result<Self, PassError> {
        let (samples, claims) = (plot.survey_square(centre - radius, 2 * radius, 1)?, plot.claims()?);
        let patch = |sample: &FarSample| {
            let ([x, z], Surface { ground, water }, top) = (sample.spot, sample.surface, sample.ground_block);
            let room = VoxelBox {
                min: IVec3::new(x, ground - FOOTING, z),
                max: IVec3::new(x + 1, ground + 16, z + 1),
            };
            let is_claimed = claims.cover(room);
            Patch { natural: ground, level: ground, water, top, above: AIR, usage: Use::Free, is_claimed }
        };
        let mut grounds = Self { centre, radius, patches: samples.iter().map(patch).collect(), soil };
        let is_taken = |patch: &Patch| patch.is_wet() || patch.top == AIR || patch.is_claimed;
        // What lies past the edge is unknown, and may be water.
        let is_edge = |place: IVec2| place.min_element() == -radius || place.max_element() == radius - 1;
        let is_brink = |place: IVec2, patch: &Patch| {
            IVec2::AXES
                .iter()
                .any(|axis| (grounds.at(place + axis).natural - patch.natural).abs() > PRECIPICE)
        };
        let taken = (grounds.places().zip(&grounds.patches))
            .map(|(place, patch)| is_edge(place) || is_taken(patch) || is_brink(place, patch));
        let barred = grounds.grown(taken.collect(), BANK);
        for ((place, patch), is_barred) in grounds.places().zip(&mut grounds.patches).zip(barred) {
            if is_barred || (centre + place).abs().max_element() <= SPAWN_CLEARING {
                patch.usage = Use::Barred;
            }
        }
        Ok(grounds)
    }

    fn places(&self) -> impl Iterator<Item = IVec2> + use<> {
        places_in(IVec2::splat(-self.radius), IVec2::splat(self.radius - 1))
    }

    /// Spreads marks to the squares around them.
    fn grown(&self, mut marks: Vec<bool>, distance: i32) -> Vec<bool> {
        for stride in (0..distance).flat_map(|_| [1, 2 * self.radius as usize]) {
            let before = marks.clone();
            marks.iter_mut().zip(&before[stride..]).for_each(|(mark, next)| *mark |= next);
            marks[stride..].iter_mut().zip(&before).for_each(|(mark, next)| *mark |= next);
        }
        marks
    }

    /// Past the edge, a place is that on the edge, which is barred.
    fn index(&self, place: IVec2) -> usize {
        let at = (place + self.radius).clamp(IVec2::ZERO, IVec2::splat(2 * self.radius - 1));
        (at.x * 2 * self.radius + at.y) as usize
    }

    pub fn at(&self, place: IVec2) -> &Patch {
        &self.patches[self.index(place)]
    }

    pub fn at_mut(&mut self, place: IVec2) -> &mut Patch {
        let index = self.index(place);
        &mut self.patches[index]
    }

    pub fn is_free(&self, low: IVec2, high: IVec2) -> bool {
        places_in(low, high).all(|place| self.at(place).usage == Use::Free)
    }

    pub fn in_world(&self, place: IVec2, y: i32) -> IVec3 {
        IVec3::new(self.centre.x + place.x, y, self.centre.y + place.y)
    }

    /// Slopes the ground around what was levelled.
    pub fn blend(&mut self) {
        let is_levelled = |patch: &Patch| matches!(patch.usage, Use::Road | Use::Yard | Use::House);
        let near = self.grown(self.patches.iter().map(is_levelled).collect(), BLEND);
        let is_loose =
            |index: &usize| near[*index] && matches!(self.patches[*index].usage, Use::Free | Use::Field);
        let loose: Vec<_> = (0..self.patches.len()).filter(is_loose).collect();
        let mut heights: Vec<_> = self.patches.iter().map(|patch| 256 * patch.level).collect();
        let stride = 2 * self.radius as usize;
        for &index in (0..3 * BLEND).flat_map(|_| &loose) {
            let around = [index - 1, index + 1, index - stride, index + stride];
            heights[index] = (around.map(|next| heights[next]).iter().sum::<i32>() + 2) >> 2;
        }
        loose.into_iter().for_each(|index| self.patches[index].level = (heights[index] + 128) >> 8);
    }

    fn changed_at(&self, spot: [i32; 2]) -> Option<&Patch> {
        let patch = self.at(IVec2::from(spot) - self.centre);
        let is_used = !matches!(patch.usage, Use::Free | Use::Barred);
        (is_used || patch.level != patch.natural || patch.above != AIR).then_some(patch)
    }
}

impl Piece for Grounds {
    fn bounds(&self) -> VoxelBox {
        let around = |(place, patch): (IVec2, &Patch)| VoxelBox {
            min: self.in_world(place, patch.level.min(patch.natural) - FOOTING),
            max: self.in_world(place + 1, patch.level.max(patch.natural) + 2),
        };
        let is_changed = |(place, _): &(IVec2, _)| self.changed_at((self.centre + *place).into()).is_some();
        self.places()
            .zip(&self.patches)
            .filter(is_changed)
            .map(around)
            .reduce(VoxelBox::union)
            .unwrap_or_default()
    }

    fn stamp(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        let (mut footing, mut surface) = (Sketch::default(), Sketch::default());
        let ys = canvas.main_area().section_heights();
        for spot in spots_of(canvas.column()) {
            let Some(&Patch { natural, level, top, above, .. }) = self.changed_at(spot) else { continue };
            let bottom = (natural - 1).min(level - 2);
            footing.run(spot, level.min(natural) - FOOTING..bottom, self.soil);
            surface.run(spot, bottom..level - 1, self.soil);
            surface.run(spot, level - 1..level, top);
            surface.run(spot, level..level + 1, above);
            surface.run(spot, level + 1..natural.max(level) + 2, AIR);
        }
        for (sketch, over_anything) in [(footing, false), (surface, true)] {
            for (pos, id, voxels) in sketch.masks().filter(|(pos, ..)| ys.contains(&pos.0.y)) {
                paint_over(canvas, pos, voxels, id, |old| over_anything || old == AIR);
            }
        }
        Ok(())
    }

    fn sample_far(&self, sample: &mut FarSample, blocks: &BlockTable) {
        if let Some(patch) = self.changed_at(sample.spot) {
            (sample.surface, sample.ground_block) =
                (Surface { ground: patch.level, water: patch.level }, patch.top);
            let is_crop = patch.usage == Use::Field && blocks.type_of(patch.above).is_vegetation;
            sample.cover = is_crop.then_some((patch.above, patch.level + 1));
        }
    }

    fn claims(&self, area: VoxelBox) -> bool {
        let [low, high] = [area.min, area.max - 1].map(|at| IVec2::new(at.x, at.z) - self.centre);
        let [low, high] =
            [low, high].map(|at| at.clamp(IVec2::splat(-self.radius), IVec2::splat(self.radius)));
        places_in(low, high).any(|place| !matches!(self.at(place).usage, Use::Free | Use::Barred))
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.patches[..])
    }
}
