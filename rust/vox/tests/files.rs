//! Reads files that are put together here, chunk by chunk.

use std::convert::Infallible;

use glam::IVec3;
use strata_vox::{Model, VoxError};
use strata_voxel::{ReadVoxels, UNWRITTEN, WriteVoxels};

type Bytes = Vec<u8>;
/// Its palette number and its place.
type Voxel = (u8, [i32; 3]);

fn numbers(numbers: &[u32]) -> Bytes {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn chunk(id: &str, content: &[Bytes]) -> Bytes {
    let content = content.concat();
    [id.as_bytes(), &numbers(&[content.len() as u32, 0]), &content].concat()
}

fn dictionary(entries: &[[&str; 2]]) -> Bytes {
    let text = |text: &&str| [numbers(&[text.len() as u32]), text.as_bytes().into()].concat();
    numbers(&[entries.len() as u32]).into_iter().chain(entries.as_flattened().iter().flat_map(text)).collect()
}

fn file(chunks: &[Bytes]) -> Bytes {
    let children = chunks.concat();
    [&b"VOX "[..], &numbers(&[150]), b"MAIN", &numbers(&[0, children.len() as u32]), &children].concat()
}

fn model(size: [u32; 3], voxels: &[[u8; 4]]) -> Bytes {
    let voxels = chunk("XYZI", &[numbers(&[voxels.len() as u32]), voxels.concat()]);
    [chunk("SIZE", &[numbers(&size)]), voxels].concat()
}

/// Colour 1 at the origin, and 2, 3 and 4 along x, y and z.
fn tripod() -> Bytes {
    model([2, 3, 4], &[[0, 0, 0, 1], [1, 0, 0, 2], [0, 2, 0, 3], [0, 0, 3, 4]])
}

fn transform(id: u32, child: u32, layer: u32, own: &[[&str; 2]], frame: &[[&str; 2]]) -> Bytes {
    chunk("nTRN", &[numbers(&[id]), dictionary(own), numbers(&[child, !0, layer, 1]), dictionary(frame)])
}

fn group(id: u32, children: &[u32]) -> Bytes {
    chunk("nGRP", &[numbers(&[id, 0, children.len() as u32]), numbers(children)])
}

fn shape(id: u32, model: u32) -> Bytes {
    chunk("nSHP", &[numbers(&[id, 0, 1, model, 0])])
}

/// With the size.
fn read(bytes: &[u8]) -> Result<(IVec3, Vec<Voxel>), VoxError> {
    let name = |number: u8, _| Ok::<_, Infallible>(Some((number.to_string(), Vec::new())));
    let Ok(structure) = Model::read(bytes)?.into_structure(name);
    let mut found = Vec::new();
    for pos in structure.voxels.editable_area().sections() {
        let section = structure.voxels.section(pos).unwrap();
        section.mask_where(|id| id != UNWRITTEN).for_each_cell(|cell| {
            let number = structure.names[usize::from(section.get(cell))].0.parse().unwrap();
            found.push((number, (pos.corner().0 + cell.offset()).to_array()));
        });
    }
    found.sort_unstable();
    Ok((structure.voxels.size(), found))
}

#[test]
fn z_becomes_up_and_y_becomes_north() {
    let voxels = vec![(1, [0, 0, 2]), (2, [1, 0, 2]), (3, [0, 0, 0]), (4, [0, 3, 2])];
    assert_eq!(read(&file(&[tripod()])), Ok((IVec3::new(2, 4, 3), voxels)));
}

#[test]
fn transforms_nest_and_what_is_hidden_is_left_out() {
    let layer =
        |id, hidden| chunk("LAYR", &[numbers(&[id]), dictionary(&[["_hidden", hidden]]), numbers(&[!0])]);
    // The ids are out of order, and have gaps. 17 turns x into y, and y into -x.
    let scene = file(&[
        tripod(),
        model([1, 1, 1], &[[0, 0, 0, 9]]),
        shape(30, 0),
        shape(31, 1),
        transform(0, 1, !0, &[], &[]),
        group(1, &[10, 11, 12, 13]),
        transform(10, 31, 0, &[], &[]),
        transform(11, 20, 0, &[], &[["_r", "17"], ["_t", "10 0 2"]]),
        transform(12, 30, 5, &[], &[["_t", "99 0 0"]]),
        transform(13, 30, 0, &[["_hidden", "1"]], &[["_t", "0 99 0"]]),
        group(20, &[21]),
        transform(21, 30, 0, &[], &[["_t", "5 0 0"]]),
        layer(5, "1"),
        layer(0, "0"),
    ]);
    // In the file's axes, the tripod's origin has its middle at (4.5, -0.5, -1.5), and then at (10.5, 4.5, 0.5).
    let voxels = vec![(1, [10, 0, 1]), (2, [10, 0, 0]), (3, [8, 0, 1]), (4, [10, 3, 1]), (9, [0, 0, 5])];
    assert_eq!(read(&scene), Ok((IVec3::new(11, 4, 6), voxels)));
}

#[test]
fn palette_numbers_are_those_that_the_editor_shows() {
    let reversed = chunk("IMAP", &[(0..=255).rev().collect()]);
    assert_eq!(read(&file(&[model([1; 3], &[[0, 0, 0, 250]]), reversed])).unwrap().1, [(6, [0; 3])]);
}

#[test]
fn damaged_and_oversized_files_are_refused() {
    let with_frame = |frame| file(&[tripod(), transform(0, 1, 0, &[], &[frame]), shape(1, 0)]);
    let tree = |depth: u32, width: usize, model: Bytes| {
        let groups = (0..depth).map(|id| group(id, &vec![id + 1; width]));
        file(&groups.chain([shape(depth, 0), model]).collect::<Vec<_>>())
    };
    let nested = (0..100_000).rev().flat_map(|left| [&b"MAIN"[..], &numbers(&[0, 12 * left])].concat());
    let far_apart = [transform(1, 2, 0, &[], &[["_t", "2147483647 0 0"]]), group(0, &[1, 2]), shape(2, 0)];
    let cases = [
        (b"\x89PNG".into(), "not a MagicaVoxel file"),
        (file(&[tripod()])[..50].into(), "ends in the middle"),
        (file(&[nested.collect()]), "header is wrong"),
        (file(&[]), "no visible voxels"),
        (file(&[chunk("SIZE", &[numbers(&[1; 3])]), chunk("XYZI", &[numbers(&[!0])])]), "cannot be read"),
        (file(&[tripod(), chunk("RGBA", &[vec![0; 8]])]), "256 colours"),
        (file(&[model([1; 3], &[[0, 1, 0, 1]])]), "outside its model"),
        (file(&[model([0; 3], &[[0, 0, 0, 1]])]), "outside its model"),
        (file(&[model([!0; 3], &[[0, 0, 0, 1]])]), "its scene spans"),
        (file(&[tripod(), far_apart.concat()]), "its scene spans"),
        (file(&[tripod(), group(0, &[1]), transform(1, 0, 0, &[], &[])]), "contains itself"),
        (file(&[tripod(), group(0, &[7])]), "a node that it lacks"),
        (file(&[tripod(), shape(0, 7)]), "a model that it lacks"),
        (with_frame(["_r", "15"]), "rotation is impossible"),
        (with_frame(["_t", "1 2"]), "not 3 numbers"),
        (tree(9999, 1, tripod()), "within each other"),
        (tree(60, 2, tripod()), "nodes in its scene"),
        (tree(16, 2, model([1; 3], &[[0, 0, 0, 1]; 2000])), "more than 67108864 voxels"),
    ];
    for (bytes, cause) in cases {
        let error = read(&bytes).expect_err(cause).to_string();
        assert!(error.contains(cause), "'{error}' for '{cause}'");
    }
}

#[test]
fn no_changed_byte_causes_a_panic() {
    let frame = [["_r", "17"], ["_t", "10 0 2"]];
    let sound = file(&[tripod(), transform(0, 1, 0, &[], &frame), group(1, &[2, 2]), shape(2, 0)]);
    let mut rng = fastrand::Rng::with_seed(1);
    let survivors = (0..4000).filter(|_| {
        let mut bytes = sound.clone();
        bytes[rng.usize(..sound.len())] = [0, 1, 255, rng.u8(..)][rng.usize(..4)];
        read(&bytes).is_ok()
    });
    assert!((100..3900).contains(&survivors.count()));
}
