//! The noise and the native passes.

mod support;

use std::task::{Poll, Waker};

use strata_voxel::*;
use strata_worldgen::passes::*;
use strata_worldgen::*;

const STONE: BlockId = 1;
const LEAVES: BlockId = 2;
const GRASS: BlockId = 3;
const SAND: BlockId = 4;
const LOG: BlockId = 5;

fn hills(soil: Option<Soil>) -> Box<Heightmap> {
    let noise = Box::new(Noise::new(5, 60.0, 3, 0.5));
    Box::new(Heightmap { noise, start: -20.5, range: 40.0, block: STONE, soil, sea: None })
}

fn lawn() -> Option<Soil> {
    Some(Soil { top: GRASS, below: SAND, depth: 3, shore: SAND })
}

#[test]
fn bulk_noise_has_the_bits_of_single_samples_and_is_smooth_far_out() {
    let noise = Noise::new(9, 100.0, 4, 0.5);
    for start in [0, 30_000_000, -1_000_000_000] {
        let points: Vec<_> = (0..1001).map(|step| [start + step, 7, start - step]).collect();
        let mut values = vec![0.0; points.len()];
        noise.fill(&points, &mut values);
        assert!(
            points.iter().zip(&values).all(|(&point, value)| noise.at(point).to_bits() == value.to_bits())
        );
        assert!(values.windows(2).all(|pair| pair[0] != pair[1] && (pair[0] - pair[1]).abs() < 0.15));
        assert!(values.iter().any(|&value| value > 0.2) && values.iter().any(|&value| value < -0.2));
    }
}

#[test]
fn a_heightmap_is_solid_below_its_formula_with_soil_on_top() {
    let noise = Noise::new(5, 60.0, 3, 0.5);
    let wanted: Vec<_> = ColumnPos::new(-1, 2).around(1).collect();
    let scheduler = support::scheduler(&support::pipeline(0, -2..2, vec![hills(lawn())]), 0);
    for (pos, column) in support::generate(&scheduler, &wanted, 1) {
        for voxel in column.heights().flat_map(|y| pos.section(y).area().voxels()) {
            let height = -20.5 + 40.0 * (f64::from(noise.at([voxel.0.x, voxel.0.z])) + 1.0) / 2.0;
            let expected = match height - f64::from(voxel.0.y) {
                ..=0.0 => AIR,
                ..=1.0 => GRASS,
                ..=3.0 => SAND,
                _ => STONE,
            };
            assert_eq!(column.section(voxel.section().0.y).get(Cell::of(voxel)), expected);
        }
    }
}

#[test]
fn the_far_sampler_agrees_with_real_columns() {
    let pipeline = support::pipeline(0, -2..2, vec![hills(lawn())]);
    let pos = ColumnPos::new(3, -4);
    let column = &support::generate(&support::scheduler(&pipeline, 0), &[pos], 1)[&pos];
    let spots: Vec<_> = (0..256).map(|row| [48 + row / 16, -64 + row % 16]).collect();
    let Poll::Ready(Ok(samples)) = pipeline.sample_far(&spots, 1, Waker::noop()) else {
        panic!("no samples")
    };
    assert!(samples.iter().map(|sample| sample.surface).eq(column.surface(pipeline.blocks())));
    assert!(samples.iter().all(|sample| sample.ground_block == GRASS));
}

#[test]
fn trees_cross_borders_and_leave_the_ground_alone() {
    let trees = Box::new(Scatter {
        ground: GRASS,
        trunk: LOG,
        leaves: LEAVES,
        density: 0.5,
        forests: None,
        trunk_heights: [4, 7],
        crown_radius: 4.0,
    });
    let wanted: Vec<_> = ColumnPos::new(0, 0).around(3).collect();
    let [bare, wooded] = [vec![hills(lawn()) as _], vec![hills(lawn()) as _, trees as _]].map(|passes| {
        support::generate(&support::scheduler(&support::pipeline(1, -2..3, passes), 1 << 24), &wanted, 2)
    });
    let holds = |column: &Column, id| column.heights().any(|y| column.section(y).ids().contains(&id));
    assert!(wooded.values().any(|column| holds(column, LEAVES) && !holds(column, LOG)));
    for (pos, column) in &wooded {
        for y in column.heights() {
            let ground = column.section(y).mask_where(|id| ![AIR, LOG, LEAVES].contains(&id));
            assert_eq!(ground, bare[pos].section(y).mask_where(|id| id != AIR));
        }
    }
}

#[test]
fn scattered_structures_have_their_real_tops_from_afar() {
    let blocks = support::pipeline(0, 0..1, vec![hills(None)]).blocks().clone();
    let mut hut = Buffer::filled(glam::IVec3::new(9, 6, 5), AIR).unwrap();
    for (top, id) in [([8, 2, 4], LOG), ([2, 5, 1], LEAVES)] {
        hut.fill(&Shape::Box(VoxelBox::spanning(VoxelPos::default(), VoxelPos(top.into()))), id);
    }
    let hut = std::sync::Arc::new(Structure::of_buffer(&mut hut, &blocks, Some(AIR)).unwrap());
    let stance =
        |quarters| Stance::new(hut.clone(), hut.foot(), Turn::new(quarters, false), &blocks).unwrap();
    let stances = (0..4).map(stance).collect();
    let huts = StructureScatter { stances, ground: STONE, density: 0.8, forests: None, may_overlap: false };
    let plain = Heightmap { start: 0.0, range: 0.0, ..*hills(None) };
    let pipeline = support::pipeline(3, -1..1, vec![Box::new(plain), Box::new(huts)]);
    let wanted: Vec<_> = ColumnPos::new(0, 0).around(2).collect();
    let mut covered = 0;
    for (pos, column) in support::generate(&support::scheduler(&pipeline, 1 << 24), &wanted, 1) {
        let Poll::Ready(Ok(samples)) = pipeline.sample_far(&spots_of(pos), 2, Waker::noop()) else {
            panic!("no samples")
        };
        for FarSample { spot: [x, z], cover, .. } in samples {
            let blocks = (0..EDGE).map(|y| (column.section(0).get(Cell::of(VoxelPos::new(x, y, z))), y + 1));
            assert_eq!(cover, blocks.rev().find(|&(id, _)| id != AIR), "at {x}, {z}");
            covered += usize::from(cover.is_some());
        }
    }
    assert!(covered > 300, "{covered}");
}
