//! The flow of the land's rivers around the eye, in a texture that wraps round.

use std::sync::{Arc, Weak};
use std::task::Wake;

use glam::{IVec2, Vec3Swizzles};
use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture};
use godot::prelude::*;
use parking_lot::Mutex;
use strata_landscape::Land;
use strata_voxel::VoxelPos;
use strata_worldgen::{Crew, Work};

use super::{Outlook, Uniforms};
use crate::terrain::Placement;

/// Voxels along a texel, texels along a patch, and patches along the texture. `water_surface.gdshaderinc` has their
/// product.
const STEP: i32 = 4;
const PATCH: i32 = 16;
const PATCHES: i32 = 8;
const SIDE: i32 = PATCH * PATCHES;
const STILL: [u8; 2] = [128; 2];

/// Asking the land may plan a continent, so workers do it.
struct Survey(Mutex<Chart>);

struct Chart {
    land: Option<Arc<Land>>,
    /// The patch that each part of the texture stands for.
    places: [Option<IVec2>; (PATCHES * PATCHES) as usize],
    waiting: Vec<IVec2>,
    under_way: usize,
    texels: Vec<[u8; 2]>,
    has_changed: bool,
}

fn slot(place: IVec2) -> usize {
    (place & (PATCHES - 1)).dot(IVec2::new(1, PATCHES)) as usize
}

fn texels_of(place: IVec2) -> impl Iterator<Item = IVec2> {
    (0..PATCH * PATCH).map(move |index| place * PATCH + IVec2::new(index % PATCH, index / PATCH))
}

impl Chart {
    fn write(&mut self, place: IVec2, flows: impl Iterator<Item = [u8; 2]>) {
        for (at, flow) in texels_of(place).zip(flows) {
            let texel = &mut self.texels[(at & (SIDE - 1)).dot(IVec2::new(1, SIDE)) as usize];
            self.has_changed |= std::mem::replace(texel, flow) != flow;
        }
    }
}

impl Work for Survey {
    fn work(&self) -> bool {
        let mut chart = self.0.lock();
        let Some((land, place)) = chart.land.clone().zip(chart.waiting.pop()) else { return false };
        chart.under_way += 1;
        drop(chart);
        let points: Vec<_> = texels_of(place).map(|at| (at * STEP + STEP / 2).into()).collect();
        let spots = land.coarse(&points, STEP);
        let mut chart = self.0.lock();
        chart.under_way -= 1;
        if chart.places[slot(place)] == Some(place)
            && chart.land.as_ref().is_some_and(|now| Arc::ptr_eq(now, &land))
        {
            chart.write(
                place,
                spots.iter().map(|spot| (spot.flow * 127.0 + 128.0).round().as_u8vec2().into()),
            );
        }
        true
    }
}

pub struct Currents {
    survey: Arc<Survey>,
    crew: Arc<Crew>,
    texture: Gd<ImageTexture>,
    /// The patch that begins in the middle of the area.
    middle: Option<IVec2>,
}

fn image(texels: &[[u8; 2]]) -> Option<Gd<Image>> {
    Image::create_from_data(SIDE, SIDE, false, Format::RG8, &texels.as_flattened().into())
}

impl Currents {
    pub fn new(land: Option<Arc<Land>>) -> Option<Self> {
        let texels = vec![STILL; (SIDE * SIDE) as usize];
        let texture = ImageTexture::create_from_image(&image(&texels)?)?;
        let chart =
            Chart { land, places: [None; _], waiting: Vec::new(), under_way: 0, texels, has_changed: false };
        let survey = Arc::new(Survey(Mutex::new(chart)));
        let crew = Crew::new(crate::threads::workers(), Arc::downgrade(&survey) as Weak<Survey>);
        Some(Self { survey, crew, texture, middle: None })
    }

    pub fn set_land(&mut self, land: Option<Arc<Land>>) {
        let chart = &mut *self.survey.0.lock();
        (chart.land, chart.places, self.middle) = (land, [None; _], None);
    }

    pub fn pending(&self) -> usize {
        let chart = self.survey.0.lock();
        chart.waiting.len() + chart.under_way + usize::from(chart.has_changed)
    }

    pub fn update(&mut self, eye: VoxelPos) {
        let (chart, width) = (&mut *self.survey.0.lock(), PATCH * STEP);
        let middle = (eye.0.xz() + width / 2).div_euclid(IVec2::splat(width));
        if self.middle.replace(middle) != Some(middle) {
            for index in 0..PATCHES * PATCHES {
                let place = middle - PATCHES / 2 + IVec2::new(index % PATCHES, index / PATCHES);
                if chart.places[slot(place)].replace(place) != Some(place) {
                    chart.write(place, std::iter::repeat(STILL));
                    chart.waiting.push(place);
                }
            }
            chart.waiting.retain(|&place| chart.land.is_some() && chart.places[slot(place)] == Some(place));
            self.crew.wake_by_ref();
        }
        if std::mem::take(&mut chart.has_changed) {
            image(&chart.texels).iter().for_each(|image| self.texture.update(image));
        }
    }

    pub fn uniforms(&self, placement: &Placement, outlook: &Outlook) -> Uniforms {
        let corner = VoxelPos(outlook.eye.0 & -(SIDE * STEP));
        let middle = (self.middle.unwrap_or_default() * PATCH * STEP - corner.0.xz()).as_vec2();
        let water = Vector4::new(outlook.wave_height, outlook.clarity, middle.x, middle.y);
        vec![
            ("strata_currents", self.texture.get_rid().to_variant()),
            ("strata_terrain_to_water", placement.inverse_at(corner).to_variant()),
            ("strata_terrain_water", water.to_variant()),
        ]
    }
}
