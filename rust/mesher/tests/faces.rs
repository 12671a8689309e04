//! Checks quads and boxes against one-voxel-at-a-time statements of them.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use glam::IVec3;
use strata_mesher::*;
use strata_voxel::*;

fn blocks() -> BlockTable {
    let opacities =
        [Opacity::Opaque, Opacity::Opaque, Opacity::Cutout, Opacity::Cutout, Opacity::Translucent];
    let block = |(index, opacity)| BlockType {
        opacity,
        light_emission: if index == 3 { 6 } else { 0 },
        has_collider: opacity != Opacity::Translucent,
        ..BlockType::new(format!("block {index}"))
    };
    BlockTable::new(opacities.into_iter().enumerate().map(block)).unwrap()
}

/// Three sections a side, from boxes as large as a section down to single voxels.
fn random_voxels(seed: u64) -> Buffer {
    let mut rng = Rng::with_seed(seed);
    let mut buffer = Buffer::new(IVec3::splat(48)).unwrap();
    for (count, largest) in [(12, 40), (60, 9), (rng.u32(0..3).pow(4) * 2000, 1)] {
        for _ in 0..count {
            let corner = VoxelPos::new(rng.i32(0..40), rng.i32(0..40), rng.i32(0..40));
            let size = IVec3::new(rng.i32(1..=largest), rng.i32(1..=largest), rng.i32(1..=largest));
            buffer.fill(&Shape::Box(VoxelBox::sized(corner, size)), rng.u16(0..6));
        }
    }
    buffer
}

/// Under a sky that reaches down to the top opaque voxel.
fn mesh_middle(buffer: &Buffer) -> (SectionMesh, Light) {
    let sky = |index: usize| {
        let (mut column, pos) = (Column::new(0..3), ColumnPos::new(index as i32 / 3, index as i32 % 3));
        (0..3).for_each(|y| *column.section_mut(y) = buffer.section(pos.section(y)).unwrap().clone());
        SkyHeights::of(&column, &blocks())
    };
    let sections = Neighbourhood::new(|offset| buffer.section(SectionPos(offset + 1)).unwrap());
    let light = Light::compute(&sections, &std::array::from_fn(sky).each_ref(), 16, &blocks());
    (mesh_section(&sections, &light, &blocks()), light)
}

#[test]
fn quads_cover_each_visible_face_once_with_its_block_occlusion_and_light() {
    let blocks = blocks();
    for seed in 0..40 {
        let buffer = random_voxels(seed);
        let block_at = |local: IVec3| buffer.voxel(VoxelPos(local + 16)).unwrap();
        let ((mesh, light), mut expected) = (mesh_middle(&buffer), HashMap::new());
        for (VoxelPos(at), face) in
            SectionPos(IVec3::ZERO).area().voxels().flat_map(|at| Face::ALL.map(|face| (at, face)))
        {
            let (block, front) = (block_at(at), at + face.normal());
            if block == AIR || block == block_at(front) || blocks.is_opaque(block_at(front)) {
                continue;
            }
            let [u, v] = QuadParts::axes(face).map(Face::normal);
            let levels = [(-u, -v), (u, -v), (-u, v), (u, v)].map(|(u, v)| {
                let [a, b, diagonal] =
                    [u, v, u + v].map(|step| u8::from(blocks.is_opaque(block_at(front + step))));
                if a + b == 2 { 3 } else { a + b + diagonal }
            });
            let is_shaded = blocks.opacity(block) != Opacity::Translucent;
            let occlusion = levels.iter().rfold(0, |bits, level| bits * 4 + level) * u8::from(is_shaded);
            let corners = [(-u, -v), (u, -v), (-u, v), (u, v)].map(|(u, v)| {
                let is_open = |step: &IVec3| !blocks.is_opaque(block_at(front + step));
                let steps = [IVec3::ZERO, u, v, u + v].into_iter().take(if is_open(&u) || is_open(&v) {
                    4
                } else {
                    1
                });
                let levels: Vec<_> = steps.filter(is_open).map(|step| light.at(front + step)).collect();
                let mean = |of: fn(&LightLevel) -> u8| {
                    let sum: usize = levels.iter().map(|level| usize::from(of(level))).sum();
                    (sum as f32 * 63.0 / 15.0 / levels.len() as f32 + 0.001).round() as u16
                };
                [mean(|level| level.sky), mean(|level| level.block)]
            });
            expected.insert((at, face), (block, blocks.traits(block).material, occlusion, corners));
        }

        let mut drawn = HashMap::new();
        for (material, quads) in mesh.0 {
            for QuadParts { cell, face, extent, occlusion, block, corners } in
                quads.into_iter().map(QuadParts::from)
            {
                let (Extent::Faces(size), corners) = (extent, corners.map(Corner::light)) else {
                    panic!("a model")
                };
                let [u, v] = QuadParts::axes(face).map(Face::normal);
                let first = cell.offset();
                let last = first + u * i32::from(size[0] - 1) + v * i32::from(size[1] - 1);
                for VoxelPos(at) in VoxelBox::spanning(VoxelPos(first), VoxelPos(last)).voxels() {
                    assert!(drawn.insert((at, face), (block, material, occlusion, corners)).is_none());
                }
                // A stretched gradient would not look like the faces that it replaces.
                let [c00, c10, c01, c11] = [0, 2, 4, 6].map(|shift| (occlusion >> shift) & 3);
                assert!(size == [1, 1] || corners == [corners[0]; 4]);
                assert!(size[0] == 1 || (c00, c01) == (c10, c11));
                assert!(size[1] == 1 || (c00, c10) == (c01, c11));
            }
        }
        assert!(drawn == expected, "seed {seed}");
    }
}

#[test]
fn a_full_section_in_the_air_is_six_quads() {
    let mut buffer = Buffer::new(IVec3::splat(48)).unwrap();
    buffer.fill(&Shape::Box(SectionPos(IVec3::ONE).area()), 1);
    let sections = Neighbourhood::new(|offset| buffer.section(SectionPos(offset + 1)).unwrap());
    assert_eq!(mesh_section(&sections, &Light::DAYLIGHT, &blocks()).quad_count(), 6);
}

#[test]
fn a_quad_has_the_documented_bits() {
    let corners = [Corner::lit(63, 0), Corner::lit(0, 63), Corner::lit(1, 1).lowered(15), Corner::lit(0, 0)];
    let (cell, extent) = (Cell::new(1, 2, 3), Extent::Faces([16, 5]));
    let face = QuadParts { cell, face: Face::South, extent, occlusion: 0xb4, block: 777, corners };
    let model = QuadParts { extent: Extent::Model(0x3_abcd), ..face };
    assert_eq!(
        bytemuck::cast::<_, [u16; 8]>(Quad::from(face)),
        [0x5321, 0xb44f, 777, 0, 0x3f, 0xfc0, 0xf041, 0]
    );
    assert_eq!(bytemuck::cast::<_, [u16; 8]>(Quad::from(model))[..4], [0xd321, 0xb403, 777, 0xabcd]);
    assert_eq!(QuadParts::from(Quad::from(model)), model);
}

#[test]
fn boxes_cover_exactly_the_voxels_that_collide() {
    let blocks = blocks();
    for seed in 0..20 {
        let buffer = random_voxels(seed);
        let mut column = Column::new(-3..3);
        (-3..0).for_each(|y| column.section_mut(y).paint(Stroke::Whole, 1));
        (0..3).for_each(|y| {
            *column.section_mut(y) = buffer.section(ColumnPos::new(1, 1).section(y)).unwrap().clone()
        });
        let boxes = collider_boxes(&column, &blocks).concat();
        let boxes: Vec<_> = boxes
            .iter()
            .map(|area| VoxelBox { min: area.min / COLLIDER_UNITS, max: area.max / COLLIDER_UNITS })
            .collect();
        let covered: HashSet<_> = boxes.iter().flat_map(|area| area.voxels()).collect();
        let voxels = column.heights().flat_map(|y| ColumnPos::new(0, 0).section(y).area().voxels());
        let collides = |&pos: &VoxelPos| {
            blocks.type_of(column.section(pos.section().0.y).get(Cell::of(pos))).has_collider
        };
        assert!(covered == voxels.filter(collides).collect());
        assert!(boxes[0].max.y - boxes[0].min.y >= 48, "full sections share a box");
    }
}
