//! Threads the rock with veins of ore.

use fastrand::Rng;
use glam::{IVec3, Vec3};
use strata_voxel::{BlockId, EDGE, ReadVoxels, SectionPos};
use strata_worldgen::{Canvas, FarSampler, Pass, PassError, UnseenFromAfar, mix};

use crate::math::{round, salted};
use crate::settings::{SettingError, within};
use crate::sketch::Sketch;
use crate::{Block, Ground};

/// A vein ends within a section of where it starts.
const MAX_LENGTH: i32 = 14;

#[derive(Clone, Debug, PartialEq)]
pub struct Ore {
    pub block: Block,
    /// The lowest and the highest y at which a vein starts.
    pub heights: [i32; 2],
    /// Veins in each cube of 16 voxels.
    pub density: f32,
    /// In voxels. A vein is about two thick.
    pub length: i32,
}

impl Default for Ore {
    fn default() -> Self {
        Self { block: "coal_ore".into(), heights: [-32, 256], density: 0.6, length: 8 }
    }
}

pub fn default_ores() -> Vec<Ore> {
    let ore = |block: &str, heights, density, length| Ore { block: block.into(), heights, density, length };
    vec![
        Ore::default(),
        ore("iron_ore", [-64, 96], 0.5, 5),
        ore("gold_ore", [-64, -16], 0.3, 4),
        ore("diamond_ore", [-64, -40], 0.2, 2),
    ]
}

pub struct Ores {
    host: BlockId,
    ores: Vec<(BlockId, Ore, u64)>,
}

impl Ores {
    /// Veins replace only `host`.
    pub fn new(ground: &Ground, host: &Block, ores: &[Ore]) -> Result<Self, SettingError> {
        within("the number of ores", ores.len(), 0, 256)?;
        let checked = |index: usize, ore: &Ore| {
            within("max_y", ore.heights[1], ore.heights[0], i32::MAX)?;
            within("density", ore.density, 0.0, 64.0)?;
            within("length", ore.length, 1, MAX_LENGTH)?;
            let seed = mix(salted(ground.seed, "ores"), [index as i32, 0]);
            Ok((ore.block.required(&ground.blocks, "block")?, ore.clone(), seed))
        };
        let named = |(index, ore)| {
            checked(index, ore).map_err(|error: SettingError| error.of(format!("ore {index}")))
        };
        let ores = ores.iter().enumerate().map(named).collect::<Result<_, _>>()?;
        Ok(Self { host: host.required(&ground.blocks, "host_block")?, ores })
    }
}

impl Pass for Ores {
    fn generate(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        let (area, column) = (canvas.main_area(), canvas.column());
        let has_host = |&y: &i32| {
            canvas.section(column.section(y)).is_some_and(|section| section.ids().contains(&self.host))
        };
        let Some(top) = area.section_heights().rev().find(has_host) else { return Ok(()) };
        let mut sketch = Sketch::default();
        for (id, ore, seed) in &self.ores {
            let reached = area.grown(ore.length + 1);
            for y in (area.min.y.max(ore.heights[0]) >> 4)..=(top + 1).min(ore.heights[1] >> 4) {
                // Each column also follows its neighbours' veins, which saves a merge.
                for source in column.around(1).map(|column| column.section(y)) {
                    veins(source, ore, *seed, |start, seed| {
                        if reached.contains(strata_voxel::VoxelPos(start)) {
                            trace(&mut sketch, start, ore.length, *id, seed, canvas);
                        }
                    });
                }
            }
        }
        sketch.paint(canvas, |id| id == self.host);
        Ok(())
    }

    fn far_sampler(&self) -> Option<&dyn FarSampler> {
        Some(&UnseenFromAfar)
    }
}

/// Calls `visit` with the start and the seed of each vein of a section.
fn veins(source: SectionPos, ore: &Ore, seed: u64, mut visit: impl FnMut(IVec3, u64)) {
    let mut rng = Rng::with_seed(mix(seed.wrapping_add(source.0.y as u64), [source.0.x, source.0.z]));
    for _ in 0..(ore.density + rng.f32()) as u32 {
        let bits = rng.u64(..);
        let start = source.corner().0 + (IVec3::splat(bits as i32) >> IVec3::new(0, 4, 8) & (EDGE - 1));
        if (ore.heights[0]..=ore.heights[1]).contains(&start.y) {
            visit(start, bits);
        }
    }
}

fn trace(sketch: &mut Sketch, start: IVec3, length: i32, id: BlockId, seed: u64, canvas: &Canvas) {
    let mut rng = Rng::with_seed(seed);
    let mut swerve = || Vec3::new(rng.f32() - 0.5, 0.6 * (rng.f32() - 0.5), rng.f32() - 0.5);
    let (mut at, mut way) = (Vec3::ZERO, swerve());
    for _ in 0..length {
        way = (way.normalize_or_zero() + swerve()).normalize_or_zero();
        at += way;
        for strand in [at, at + 2.0 * swerve()] {
            let voxel = start + IVec3::from(strand.to_array().map(round));
            if strata_voxel::VoxelPos(voxel).column() == canvas.column() {
                sketch.run([voxel.x, voxel.z], voxel.y..voxel.y + 2, id);
            }
        }
    }
}
