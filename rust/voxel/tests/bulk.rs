//! Checks pastes and bulk edits against one-voxel-at-a-time statements of them.

use fastrand::Rng;
use glam::IVec3;
use strata_voxel::*;

fn vector(rng: &mut Rng, range: std::ops::Range<i32>) -> IVec3 {
    [0; 3].map(|_| rng.i32(range.clone())).into()
}

fn noisy_buffer(rng: &mut Rng, size: IVec3) -> Buffer {
    let mut buffer = Buffer::new(size).unwrap();
    for pos in buffer.editable_area().voxels() {
        buffer.fill(&Shape::voxel(pos), rng.u16(0..5));
        buffer.set_metadata(pos, (rng.u8(..) < 8).then(|| [rng.u8(..)].into()));
    }
    buffer
}

fn contents(buffer: &Buffer, pos: VoxelPos) -> (Option<BlockId>, Option<Metadata>) {
    (buffer.voxel(pos), buffer.metadata(pos).cloned())
}

fn assert_same(actual: &Buffer, expected: &Buffer, round: i64) {
    for pos in actual.editable_area().voxels() {
        assert_eq!(contents(actual, pos), contents(expected, pos), "{pos:?} in round {round}");
    }
}

#[test]
fn a_paste_turns_skips_and_writes_over_chosen_blocks() {
    let mut rng = Rng::with_seed(1);
    let ground = noisy_buffer(&mut rng, IVec3::splat(36));
    for round in 0..32 {
        let (quarters, is_mirrored, size) = (round % 4 - 1, round & 4 != 0, vector(&mut rng, 1..35));
        let (source, to) = (noisy_buffer(&mut rng, size), vector(&mut rng, -8..20));
        let over = (round & 8 != 0).then_some(&[0, 3][..]);
        let (mut actual, mut expected) = (ground.clone(), ground.clone());
        let paste = Paste::at_corner(source.editable_area(), VoxelPos(to), Turn::new(quarters, is_mirrored));
        Paste { over, ..paste }.apply(&source, &mut actual, |id| (id != 1).then_some(id * 2));

        for pos in source.editable_area().voxels() {
            let (mut at, mut size) = (pos.0, size);
            at.x = if is_mirrored { size.x - 1 - at.x } else { at.x };
            for _ in 0..quarters.rem_euclid(4) {
                (at, size) = (IVec3::new(at.z, at.y, size.x - 1 - at.x), IVec3::new(size.z, size.y, size.x));
            }
            let (at, (id, metadata)) = (VoxelPos(to + at), contents(&source, pos));
            if id != Some(1) && ground.voxel(at).is_some_and(|old| over.is_none_or(|ids| ids.contains(&old)))
            {
                expected.fill(&Shape::voxel(at), id.unwrap() * 2);
                expected.set_metadata(at, metadata);
            }
        }
        assert_same(&actual, &expected, round);
    }
}

#[test]
fn arrays_count_y_then_x_then_z() {
    let mut rng = Rng::with_seed(2);
    let mut actual = noisy_buffer(&mut rng, IVec3::splat(36));
    for round in 0..12 {
        let area = VoxelBox::sized(VoxelPos(vector(&mut rng, -8..20)), vector(&mut rng, 0..45));
        let id_count = [3, 40, 700][round as usize % 3];
        let ids: Vec<_> = area.voxels().map(|_| rng.u16(..id_count).wrapping_sub(1)).collect();
        let mut expected = actual.clone();
        write_flat(&mut actual, area, &ids, |id| id);
        for (pos, &id) in area.voxels().zip(&ids).filter(|&(_, &id)| id != UNWRITTEN) {
            expected.fill(&Shape::voxel(pos), id);
        }
        assert_same(&actual, &expected, round);

        let mut read = vec![None; ids.len()];
        read_flat(&actual, area, actual.editable_area(), &mut read, Some);
        assert!(read.into_iter().eq(area.voxels().map(|pos| actual.voxel(pos))));
    }
}

#[test]
fn runs_are_thin_boxes() {
    let mut rng = Rng::with_seed(3);
    for round in 0..12 {
        let mut actual = Buffer::new(IVec3::new(40, 70, 40)).unwrap();
        let mut expected = actual.clone();
        let corner = vector(&mut rng, -8..8);
        let area = VoxelBox { min: corner.with_y(i32::MIN), max: (corner + 39).with_y(i32::MAX) };
        let ranges = [[-9..9, 40..80], [-9..80, -9..80], [i32::MIN..i32::MAX, i32::MIN..i32::MAX]];
        let run = |x: i32, z: i32| {
            let mut rng = Rng::with_seed((x * 99 + z) as u64);
            let [bottom, top] = ranges[round as usize % 3].clone().map(|range| rng.i32(range));
            bottom..top
        };
        fill_runs(&mut actual, area, 7, run);
        for pos in expected.editable_area().intersection(area).voxels() {
            expected.fill(&Shape::voxel(pos), if run(pos.0.x, pos.0.z).contains(&pos.0.y) { 7 } else { AIR });
        }
        assert_same(&actual, &expected, round);
    }
}
