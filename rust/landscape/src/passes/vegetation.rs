//! Grows each biome's trees and small plants.

use std::sync::OnceLock;
use std::task::{Poll, Waker, ready};

use fastrand::Rng;
use glam::IVec3;
use strata_voxel::{AIR, BlockId, ColumnPos, EDGE, ROWS, ReadVoxels, VoxelBox, VoxelPos, WriteVoxels};
use strata_worldgen::plans::Claims;
use strata_worldgen::{Canvas, FarArea, FarSampler, Noise, Pass, PassError, Pipeline, Reach, mix, spots_of};

use crate::biomes::{Biome, BiomeMap, BiomeSettings, Plant, PlantShape};
use crate::math::{chance, ease, lerp, salted, square};
use crate::settings::{SettingError, within};
use crate::sketch::Sketch;
use crate::trees::{MAX_CROWN_RADIUS, MAX_HEIGHT, Tree};
use crate::{Ground, Spot};

/// The shapes that each kind of tree has, before they are turned and mirrored.
const VARIANTS: usize = 16;
/// A column has room for one tree in each square of 4 voxels.
const TREE_PLOTS: usize = 16;
/// No tree stands this near to (0, 0), where players start.
const SPAWN_CLEARING: i32 = 9;

pub struct Vegetation {
    ground: Ground,
    map: BiomeMap,
    floras: Vec<Flora>,
    /// Trees keep clear of what these have planned.
    earlier: Option<Pipeline>,
}

struct Flora {
    /// Plants stand on the first, and those by water on any.
    soils: [Option<BlockId>; 3],
    trees: Vec<Species>,
    stalks: Vec<Species>,
}

struct Species {
    plant: Plant,
    block: BlockId,
    leaves: Option<BlockId>,
    patches: Option<Noise>,
    seed: u64,
    variants: [OnceLock<Tree>; VARIANTS],
}

impl Species {
    fn new(ground: &Ground, plant: &Plant, density: f32) -> Result<Self, SettingError> {
        let block = plant.block.required(&ground.blocks, "block")?;
        within("min_height", plant.height[0], 1, MAX_HEIGHT)?;
        within("max_height", plant.height[1], plant.height[0], MAX_HEIGHT)?;
        within("crown_radius", plant.crown_radius, 0.0, MAX_CROWN_RADIUS)?;
        let density = density * within("density", plant.density, 0.0, ROWS as f32)?;
        let size = within("patch_size", plant.patch_size, 0.0, 1e6)?;
        // Plants with one patch size share their patches, so a wood runs on over the border of a biome.
        let seed = salted(ground.seed, "plants") ^ u64::from(size.to_bits());
        Ok(Self {
            block,
            leaves: plant.leaves.optional(&ground.blocks, "leaves_block")?,
            patches: (size > 0.0).then(|| Noise::new(seed, size.into(), 2, 0.5)),
            seed,
            variants: Default::default(),
            plant: Plant { density, ..plant.clone() },
        })
    }

    fn variant(&self, index: usize) -> &Tree {
        self.variants[index].get_or_init(|| {
            let (Plant { shape, height: [least, most], crown_radius, .. }, age) = (&self.plant, index as i32);
            let height = least + (most - least + 1) * age / VARIANTS as i32;
            let crown_radius = crown_radius * lerp(0.8, 1.0, age as f32 / VARIANTS as f32);
            Tree::grow(*shape, height, crown_radius, mix(self.seed, [age, 0]))
        })
    }
}

impl Flora {
    /// Which of `kinds` grows at a spot, if any. `share` gives a kind's chance at its full density.
    fn pick<'a>(
        &self,
        kinds: &'a [Species],
        (point, spot, soil): ([i32; 2], &Spot, Option<BlockId>),
        mut roll: f32,
        share: impl Fn(&Plant) -> f32,
    ) -> Option<&'a Species> {
        let is_by_water = spot.river_distance < 2.5 || soil == self.soils[1] && spot.sea_distance < 50.0;
        for species in kinds.iter().filter(|_| !spot.is_wet()) {
            let fits = match species.plant.by_water {
                true if species.plant.shape == PlantShape::Stalk => {
                    spot.river_distance < 2.0 && self.soils.contains(&soil)
                }
                true => is_by_water && self.soils.contains(&soil),
                false => soil == self.soils[0],
            };
            let share = if fits { share(&species.plant) } else { 0.0 };
            if roll < share {
                let patch = species
                    .patches
                    .as_ref()
                    .map_or(1.0, |noise| lerp(0.04, 1.0, ease(-0.15, 0.25, noise.at(point))));
                return (roll < share * patch).then_some(species);
            }
            roll -= share;
        }
        None
    }
}

impl Vegetation {
    /// `density` scales that of every plant.
    pub fn new(ground: &Ground, settings: &BiomeSettings, density: f32) -> Result<Self, SettingError> {
        within("density", density, 0.0, 16.0)?;
        let flora = |biome: &Biome| {
            let species = |(index, plant)| {
                Species::new(ground, plant, density).map_err(|error| error.of(format!("plant {index}")))
            };
            let species: Vec<_> = biome.plants.iter().enumerate().map(species).collect::<Result<_, _>>()?;
            let (stalks, trees) =
                species.into_iter().partition(|species| species.plant.shape == PlantShape::Stalk);
            // The pass that lays these reports them.
            let soils = [&biome.surface, &biome.shore, &biome.bed]
                .map(|block| block.optional(&ground.blocks, "").ok().flatten());
            Ok(Flora { soils, trees, stalks })
        };
        let map = BiomeMap::new(settings, ground.seed, ground.sea_level())?;
        Ok(Self { ground: ground.clone(), map, floras: settings.each(flora)?, earlier: None })
    }
}

impl Pass for Vegetation {
    fn reach(&self) -> Reach {
        Reach { read: 1, write: 1 }
    }

    fn join(&mut self, earlier: &Pipeline) {
        self.earlier = Some(earlier.clone());
    }

    fn poll_prerequisites(&self, column: ColumnPos, waker: &Waker) -> Poll<Result<(), PassError>> {
        if let Some(earlier) = &self.earlier {
            ready!(earlier.claims_in(column.section(0).area().grown(EDGE), waker))?;
        }
        self.ground.poll_column(column, waker).map(Ok)
    }

    fn generate(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        let (points, spots) = (spots_of(canvas.column()), self.ground.spots(canvas));
        if spots.iter().all(Spot::is_wet) {
            return Ok(());
        }
        let (biomes, mut rng) = (self.map.choose(&points, &spots), Rng::with_seed(canvas.call_seed()));
        let [mut wood, mut leaves, mut stalks] = std::array::from_fn(|_| Sketch::default());
        let reach = canvas.editable_area();
        let claims = self.earlier.as_ref().map(|earlier| earlier.wait_for_claims_in(reach)).transpose()?;
        let claims = claims.filter(|claims| claims.are_near(reach));
        let place = |row: usize| {
            let at = |height| {
                canvas.voxel(VoxelPos::new(points[row][0], spots[row].ground + height, points[row][1]))
            };
            (at(0) == Some(AIR)).then(|| (points[row], &spots[row], at(-1)))
        };
        for plot in 0..TREE_PLOTS {
            let row = (plot / 4 * 4 + rng.u32(0..3) as usize) * 16 + plot % 4 * 4 + rng.u32(0..3) as usize;
            let (flora, [x, z], y) = (&self.floras[biomes[row]], points[row], spots[row].ground);
            let (roll, variant, turn) = (rng.f32(), rng.u32(0..VARIANTS as u32), rng.u32(0..8));
            let place =
                place(row).filter(|_| x.abs().max(z.abs()) > SPAWN_CLEARING || self.ground.land.is_none());
            let share = |plant: &Plant| plant.density / TREE_PLOTS as f32;
            let Some(species) = place.and_then(|place| flora.pick(&flora.trees, place, roll, share)) else {
                continue;
            };
            let tree = species.variant(variant as usize);
            if claims.as_ref().is_some_and(|claims| claims.cover(tree.room(VoxelPos::new(x, y, z)))) {
                continue;
            }
            for (sketch, runs, block) in
                [(&mut wood, &tree.wood, Some(species.block)), (&mut leaves, &tree.leaves, species.leaves)]
            {
                let Some(block) = block else { continue };
                for (offset, ys) in runs {
                    let [dx, dz] = turned(*offset, turn);
                    sketch.run([x + dx, z + dz], y + ys.start..y + ys.end, block);
                }
            }
        }
        for row in 0..ROWS {
            let (flora, roll) = (&self.floras[biomes[row]], rng.f32());
            let share = |plant: &Plant| plant.density / ROWS as f32;
            let place = (roll < flora.stalks.iter().map(|species| share(&species.plant)).sum())
                .then(|| place(row))
                .flatten();
            if let Some(species) = place.and_then(|place| flora.pick(&flora.stalks, place, roll, share)) {
                let ([least, most], y) = (species.plant.height, spots[row].ground);
                stalks.run(points[row], y..y + rng.i32(least..=most), species.block);
            }
        }
        [wood, stalks, leaves].into_iter().for_each(|sketch| sketch.paint(canvas, |id| id == AIR));
        Ok(())
    }

    fn far_sampler(&self) -> Option<&dyn FarSampler> {
        Some(self)
    }
}

/// One of the eight symmetries of a square.
fn turned([x, z]: [i32; 2], turn: u32) -> [i32; 2] {
    let [x, z] = if turn & 4 == 0 { [x, z] } else { [z, x] };
    [if turn & 1 == 0 { x } else { -x }, if turn & 2 == 0 { z } else { -z }]
}

impl FarSampler for Vegetation {
    /// Covers about the share of the ground that real crowns do, in clumps of a crown's size.
    fn sample_far(&self, area: &mut FarArea, waker: &Waker) -> Poll<Result<(), PassError>> {
        let points = area.spots();
        let spots = ready!(self.ground.far_spots(area, &points, waker));
        let claims = ready!(
            self.earlier
                .as_ref()
                .map_or(Poll::Ready(Ok(Claims::default())), |earlier| earlier.far_claims(area, waker))
        )?;
        for ((sample, spot), biome) in
            area.samples.iter_mut().zip(&spots).zip(self.map.choose(&points, &spots))
        {
            let (flora, clump) = (&self.floras[biome], sample.spot.map(|at| at.div_euclid(6)));
            let share = |plant: &Plant| plant.density * 2.3 * square(plant.crown_radius) / ROWS as f32;
            // Crowns overlap, so that even a dense wood has gaps.
            let total: f32 = flora
                .trees
                .iter()
                .filter(|species| !species.plant.by_water)
                .map(|species| share(&species.plant))
                .sum();
            let roll = chance(area.seed, clump) * (1.0 + 0.45 * total);
            let place = (sample.spot, spot, Some(sample.ground_block));
            if let Some(Species { leaves: Some(leaves), plant, .. }) =
                flora.pick(&flora.trees, place, roll, share)
                && !claims.cover(
                    VoxelBox::sized(
                        VoxelPos::new(sample.spot[0], spot.ground + 3, sample.spot[1]),
                        IVec3::ONE,
                    )
                    .grown(3),
                )
            {
                let height = lerp(plant.height[0] as f32, plant.height[1] as f32, chance(!area.seed, clump));
                sample.cover = Some((*leaves, (spot.ground + (0.85 * height) as i32).min(area.ys.end)));
            }
        }
        Poll::Ready(Ok(()))
    }
}
