mod support;

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::Vec3;
use strata_pages::{FileError, MeshFile, Source};
use support::scene::{Scene, view};
use support::{bake_bytes, canonical, is_watertight, open, shapes, triangles_of};

/// `shapes::ball(8)` as version 1 baked it. Never bake it again: files like it must stay readable.
const SAMPLE: &[u8] = include_bytes!("samples/ball-v1.smesh");
const HEADER_BYTES: usize = 120;
const ROOT_LINK: usize = 96;

fn read_all(bytes: Vec<u8>) -> Result<usize, FileError> {
    Ok(MeshFile::open(Arc::new(bytes))?.triangles(0)?.len())
}

#[test]
fn the_frozen_sample_still_reads() {
    let file = open(SAMPLE.to_vec());
    assert_eq!((file.surface_count(), file.triangle_count(), file.attachment()), (6, 768, &b"materials"[..]));
    let expected: Vec<_> = shapes::ball(8).iter().flat_map(triangles_of).collect();
    let points = expected.as_flattened().iter().map(|&point| Vec3::from(point));
    assert_eq!(Some(file.aabb().min), points.clone().reduce(Vec3::min));
    assert_eq!(Some(file.aabb().max), points.reduce(Vec3::max));
    assert!(canonical(file.triangles(0).unwrap()) == canonical(expected));
    assert!(file.level_count() > 1 && is_watertight(&file.triangles(1).unwrap()));
}

#[test]
fn opening_reads_only_the_start() {
    struct Watched(Vec<u8>, AtomicUsize);

    impl Source for Watched {
        fn read_at(&self, offset: u64, length: usize) -> io::Result<Vec<u8>> {
            self.1.fetch_max(offset as usize + length, Ordering::Relaxed);
            self.0.read_at(offset, length)
        }

        fn size(&self) -> u64 {
            self.0.size()
        }
    }

    let source = Arc::new(Watched(bake_bytes(vec![shapes::hills(64)]).0, AtomicUsize::new(0)));
    MeshFile::open(source.clone()).unwrap();
    assert!(source.1.load(Ordering::Relaxed) < 2200);
}

#[test]
fn foreign_newer_and_truncated_files_are_named_as_such() {
    assert!(matches!(read_all(Vec::new()), Err(FileError::Foreign)));
    assert!(matches!(read_all(b"glTF".repeat(99)), Err(FileError::Foreign)));
    assert!(matches!(read_all(b"STRATAMS\x02\0\0\0".to_vec()), Err(FileError::Newer(2))));
    for length in (8..SAMPLE.len()).step_by(53) {
        assert!(matches!(read_all(SAMPLE[..length].to_vec()), Err(FileError::Truncated { .. })));
    }
}

#[test]
fn any_flipped_bit_is_noticed() {
    let mut rng = fastrand::Rng::with_seed(6);
    for at in (0..300).chain((0..1000).map(|_| rng.usize(..SAMPLE.len()))) {
        let mut bytes = SAMPLE.to_vec();
        bytes[at] ^= 1 << (at % 8);
        assert!(read_all(bytes).is_err(), "byte {at}");
    }
}

fn word(bytes: &[u8], at: usize) -> usize {
    bytemuck::pod_read_unaligned::<u32>(&bytes[at..][..4]) as usize
}

fn set_word(bytes: &mut [u8], at: usize, value: usize) {
    bytes[at..][..4].copy_from_slice(&(value as u32).to_le_bytes());
}

/// Follows the specification rather than the crate's structures, and so checks it too.
#[test]
fn nonsense_under_valid_checksums_does_no_harm() {
    let original = bake_bytes(shapes::ball(16)).0;
    let root_start = HEADER_BYTES + word(&original, 88);
    let root_end = root_start + word(&original, ROOT_LINK + 8);
    let root_pages = word(&original, ROOT_LINK + 16);
    let mut rng = fastrand::Rng::with_seed(7);
    let mut outcomes = [0; 2];
    for _ in 0..600 {
        let mut spoil = |bytes: &mut [u8]| {
            for _ in 0..rng.usize(..3) {
                let byte = &mut bytes[rng.usize(..bytes.len())];
                *byte = [0, 1, 0xff, byte.wrapping_sub(1), rng.u8(..)][rng.usize(..5)];
            }
        };
        let mut root = vec![0; 20 + root_pages * (80 + 1792)];
        lz4_flex::block::decompress_into(&original[root_start..root_end], &mut root).unwrap();
        spoil(&mut root[..20 + root_pages * 80]);
        let packed = lz4_flex::block::compress(&root);
        let mut bytes = [&original[..root_start], &packed, &original[root_end..]].concat();
        let size = bytes.len();
        set_word(&mut bytes, 16, size);
        set_word(&mut bytes, ROOT_LINK, size - root_start);
        set_word(&mut bytes, ROOT_LINK + 8, packed.len());
        set_word(&mut bytes, ROOT_LINK + 12, crc32fast::hash(&packed) as usize);
        spoil(&mut bytes[16..HEADER_BYTES]);
        let checksum = crc32fast::hash(&bytes[16..HEADER_BYTES]);
        set_word(&mut bytes, 12, checksum as usize);

        outcomes[usize::from(read_all(bytes.clone()).is_ok())] += 1;
        if MeshFile::open(Arc::new(bytes.clone())).is_ok() {
            let mut scene = Scene::with_mesh(4, bytes);
            scene.settle(view(Vec3::ZERO, 1e6));
            scene.streamer.remove_mesh(scene.instances[0].0);
            assert_eq!(scene.streamer.resident_pages(), 0);
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}
