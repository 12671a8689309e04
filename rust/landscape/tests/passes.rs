//! The passes that follow the continents, and floating islands.

mod support;

use std::sync::Arc;
use std::task::{Poll, Waker};

use glam::IVec3;
use strata_landscape::Ground;
use strata_landscape::audit::{audit, columns_of_home};
use strata_landscape::biomes::{Biome, BiomeMap, BiomeSettings, Plant, PlantShape};
use strata_landscape::passes::*;
use strata_voxel::*;
use strata_worldgen::{FarSample, Pass, Pipeline, spots_of};
use support::Patch;

const ORIGIN: ColumnPos = ColumnPos::new(0, 0);

fn id(name: &str) -> BlockId {
    support::blocks().id(name, &[]).unwrap()
}

/// Solid below y = 20.
fn on_a_plain(block: &str, pass: impl FnOnce(&Ground) -> Box<dyn Pass>) -> Arc<Pipeline> {
    let ground = Ground::new(0, support::blocks(), None);
    support::pipeline(
        0,
        vec![Box::new(Flat::new(&ground.blocks, 20, &[block.into()], &[]).unwrap()), pass(&ground)],
    )
}

/// Each spot's far sample, with its real surface.
fn far_and_real(pipeline: &Pipeline, patch: &Patch) -> Vec<(FarSample, Surface)> {
    let spots: Vec<_> = patch.columns.keys().flat_map(|&pos| spots_of(pos)).collect();
    let Poll::Ready(Ok(samples)) = pipeline.sample_far(&spots, 1, Waker::noop()) else {
        panic!("no samples")
    };
    samples
        .into_iter()
        .zip(patch.columns.values().flat_map(|column| column.surface(pipeline.blocks())))
        .collect()
}

#[test]
fn far_samples_show_the_soil_and_about_as_much_forest() {
    let pipeline = support::world(0, &support::land(0, 2048), Vec::new());
    let (patch, blocks) = (Patch::of(&pipeline, ORIGIN, 12), support::blocks());
    let (pairs, mut same_soil, mut far_crowns, mut real_crowns) = (far_and_real(&pipeline, &patch), 0, 0, 0);
    for (far, real) in &pairs {
        let at = |y| patch.get(VoxelPos::new(far.spot[0], y, far.spot[1]));
        same_soil += usize::from(at(real.ground - 1) == far.ground_block);
        far_crowns += usize::from(far.cover.is_some());
        real_crowns +=
            usize::from((real.ground..real.ground + 28).any(|y| blocks.type_of(at(y)).priority == -1));
    }
    assert!(same_soil * 100 > pairs.len() * 93, "{same_soil} of {}", pairs.len());
    assert!(
        real_crowns > 3000 && far_crowns.abs_diff(real_crowns) < real_crowns / 3,
        "{far_crowns}, {real_crowns}"
    );
}

#[test]
fn every_default_biome_occurs_and_their_borders_mingle() {
    let (land, mut settings) = (support::default_land(0), BiomeSettings::default());
    let choose = |settings: &BiomeSettings, points: &[[i32; 2]], step| {
        let spots = land.coarse(points, step);
        let biomes = BiomeMap::new(settings, 0, 0).unwrap().choose(points, &spots);
        biomes
            .into_iter()
            .zip(spots.iter())
            .filter(|(_, spot)| !spot.is_wet())
            .map(|(biome, _)| biome)
            .collect::<Vec<_>>()
    };
    let wide: Vec<_> = (0..6400).map(|index| [index % 80, index / 80].map(|at| (at - 40) * 256)).collect();
    let found = choose(&settings, &wide, 256);
    for (index, biome) in settings.biomes.iter().enumerate() {
        let count = found.iter().filter(|&&found| found == index).count();
        assert!(count * 200 > found.len(), "{count} of {} are {}", found.len(), biome.name);
    }

    let line: Vec<_> = (-1500..1500).map(|x| [x, 300]).collect();
    let borders = |settings: &BiomeSettings| {
        choose(settings, &line, 1).windows(2).filter(|pair| pair[0] != pair[1]).count()
    };
    let soft = borders(&settings);
    settings.blend = 0.0;
    assert!(soft > 2 * borders(&settings));
}

#[test]
fn every_shape_of_tree_is_rooted_and_whole_and_leaves_the_ground_alone() {
    for shape in PlantShape::ALL.into_iter().skip(1) {
        let plant = Plant { shape, height: [9, 30], crown_radius: 12.0, density: 0.3, ..Plant::default() };
        let biomes = BiomeSettings {
            biomes: vec![Biome { plants: vec![plant], ..Biome::default() }],
            ..BiomeSettings::default()
        };
        let patch = Patch::of(
            &on_a_plain("grass", |ground| Box::new(Vegetation::new(ground, &biomes, 1.0).unwrap())),
            ORIGIN,
            2,
        );
        let (wood, leaves) = (patch.find(id("log")), patch.find(id("leaves")));
        assert!(wood.iter().any(|voxel| voxel.0.y == 20) && leaves.len() > wood.len(), "{shape:?}");
        assert!(wood.iter().chain(&leaves).all(|voxel| (20..64).contains(&voxel.0.y)), "{shape:?}");
        let rests = |voxel: &VoxelPos| {
            let around = VoxelBox::spanning(VoxelPos(voxel.0 - 1), VoxelPos(voxel.0 + IVec3::new(1, 0, 1)));
            around
                .voxels()
                .any(|near| near != *voxel && (!patch.area.contains(near) || patch.get(near) != AIR))
        };
        assert!(wood.iter().all(rests), "{shape:?}");
    }
}

#[test]
fn caves_keep_a_roof_and_a_floor_and_hold_lava_at_the_bottom() {
    let settings = CaveSettings { density: 4.0, entrances: 0.0, ..CaveSettings::default() };
    let patch =
        Patch::of(&on_a_plain("stone", |ground| Box::new(Caves::new(ground, &settings).unwrap())), ORIGIN, 3);
    let underground = VoxelBox { max: patch.area.max.with_y(20), ..patch.area };
    let air: Vec<_> = underground.voxels().filter(|&voxel| patch.get(voxel) == AIR).collect();
    assert!(air.len() > 10_000 && air.iter().all(|voxel| (-55..15).contains(&voxel.0.y)));
    let lava = patch.find(id("lava"));
    assert!(!lava.is_empty() && lava.iter().all(|voxel| (-62..-55).contains(&voxel.0.y)));
}

#[test]
fn the_largest_caves_open_the_hills_but_drain_no_water() {
    let land = support::land(2, 1024);
    let settings = CaveSettings {
        density: 8.0,
        size: 3.0,
        entrances: 100.0,
        overhangs: 100.0,
        ..CaveSettings::default()
    };
    let caves = Box::new(Caves::new(&support::ground(2, &land), &settings).unwrap());
    let pipeline = support::pipeline(2, vec![support::default_passes(2, &land).swap_remove(0), caves]);
    let findings = audit(&pipeline, &columns_of_home(&land, 2), 0, 2).unwrap();
    assert!(
        findings.is_clean() && findings.banding.kinks() > 0.0005,
        "{findings}, {}",
        findings.banding.kinks()
    );
}

#[test]
fn veins_keep_to_their_depth_and_cross_borders() {
    let ores = [Ore { heights: [-30, -20], density: 2.0, ..Ore::default() }];
    let patch = Patch::of(
        &on_a_plain("stone", |ground| Box::new(Ores::new(ground, &"stone".into(), &ores).unwrap())),
        ORIGIN,
        4,
    );
    let coal = patch.find(id("coal_ore"));
    assert!(coal.iter().all(|voxel| (-40..-10).contains(&voxel.0.y)));
    // Veins that were cut off at borders would leave less ore there.
    let at_borders = coal.iter().filter(|voxel| matches!(voxel.0.x & 15, 0 | 15)).count();
    assert!(at_borders * 10 > coal.len() && coal.len() > 1000, "{at_borders} of {}", coal.len());
}

#[test]
fn far_islands_have_the_tops_and_undersides_of_real_ones() {
    let settings = IslandSettings { wavelength: 60.0, ..IslandSettings::default() };
    let pipeline = on_a_plain("sand", |ground| Box::new(Islands::new(0, &ground.blocks, &settings).unwrap()));
    let patch = Patch::of(&pipeline, ORIGIN, 5);
    let (pairs, mut floating, mut wrong) = (far_and_real(&pipeline, &patch), 0, 0);
    for (far, real) in &pairs {
        wrong += usize::from((far.surface.ground - real.ground).abs() > 4);
        if let Some(gap) = far.gap {
            assert_eq!((gap.floor.ground, gap.floor_block, far.ground_block), (20, id("sand"), id("grass")));
            wrong += usize::from(patch.get(VoxelPos::new(far.spot[0], gap.ceiling - 5, far.spot[1])) != AIR);
            floating += 1;
        }
    }
    assert!(floating * 10 > pairs.len() && wrong * 25 < pairs.len(), "{floating} floating, {wrong} wrong");
}
