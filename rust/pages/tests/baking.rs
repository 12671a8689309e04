mod support;

use glam::Vec3;
use strata_pages::{BakeError, PAGE_BYTES, Streamer, Surface, bake};
use support::{bake_bytes, canonical, is_watertight, models, open, shapes, triangles_of};

#[test]
fn full_detail_has_exactly_the_input_triangles() {
    let mut sheet = shapes::hills(20);
    sheet.indices.extend(sheet.indices.clone().into_iter().rev());
    let ball = shapes::ball(16);
    for surfaces in [vec![shapes::faceted(&ball)], ball, vec![shapes::gravel(100), Surface::default(), sheet]]
    {
        let expected = canonical(surfaces.iter().flat_map(triangles_of));
        let surface_count = surfaces.len();
        let file = open(bake_bytes(surfaces).0);
        assert!(canonical(file.triangles(0).unwrap()) == expected);
        assert_eq!((file.triangle_count(), file.surface_count()), (expected.len() as u64, surface_count));
    }
}

#[test]
fn real_models_keep_their_triangles_and_pack_well() {
    for (name, surfaces) in models::real_models() {
        let expected = canonical(surfaces.iter().flat_map(triangles_of));
        let surface_count = surfaces.len();
        let (bytes, report) = bake_bytes(surfaces);
        let file = open(bytes);
        assert!(canonical(file.triangles(0).unwrap()) == expected, "{name}");
        assert!(report.stored_triangles >= 32 * report.pages, "{name}: {report:?}");
        assert!(report.root_pages <= surface_count, "{name}: {report:?}");
        if name.ends_with(".obj") {
            assert!(
                (1..file.level_count()).all(|level| is_watertight(&file.triangles(level).unwrap())),
                "{name}"
            );
        }
    }
}

#[test]
fn every_level_is_closed_and_the_last_is_a_page_a_surface() {
    let ball = shapes::ball(32);
    for surfaces in [vec![shapes::faceted(&ball)], ball, vec![shapes::gravel(600)]] {
        let surface_count = surfaces.len();
        let file = open(bake_bytes(surfaces).0);
        assert!(file.root_page_count() <= surface_count);
        let levels: Vec<_> = (0..file.level_count()).map(|level| file.triangles(level).unwrap()).collect();
        assert!(levels.iter().all(|triangles| is_watertight(triangles)));
        assert!(levels.is_sorted_by(|finer, coarser| finer.len() > coarser.len()));
        assert_eq!(file.triangles(usize::MAX).unwrap(), *levels.last().unwrap());
    }
}

#[test]
fn random_tangles_bake_without_loss() {
    let mut rng = fastrand::Rng::with_seed(3);
    for round in 0..40 {
        let scale = [1e-12, 1e-3, 1.0, 1e8][round % 4];
        let tangle = |_| {
            let count = rng.u32(4..300);
            let flatness = f32::from(rng.u8(0..2));
            let point =
                |_| [rng.f32() * scale, rng.f32() * scale * flatness, f32::from(rng.u8(0..3)) * scale];
            Surface {
                positions: (0..count).map(point).collect(),
                uvs: (0..count).map(|_| [rng.f32(), f32::from(rng.u8(0..2))]).collect(),
                indices: (0..3 * rng.u32(10..900)).map(|_| rng.u32(..count)).collect(),
                ..Surface::default()
            }
        };
        let surfaces: Vec<_> = (0..1 + round % 3).map(tangle).collect();
        let expected = canonical(surfaces.iter().flat_map(triangles_of));
        assert!(canonical(open(bake_bytes(surfaces).0).triangles(0).unwrap()) == expected, "round {round}");
    }
}

#[test]
fn the_bytes_do_not_depend_on_the_number_of_threads() {
    let [one, four] = [1, 4].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| bake_bytes(shapes::ball(64)).0)
    });
    assert!(one == four);
}

/// The normal and tangent codes of the vertices of a mesh that fits one page, and that page's cone.
fn shading_codes(surface: Surface) -> (Vec<[u16; 4]>, [f32; 4]) {
    let mut streamer = Streamer::new(1, 1);
    streamer.add_mesh(open(bake_bytes(vec![surface]).0)).unwrap();
    let mut words = Vec::<u16>::new();
    streamer.update(0, |_, bytes| words = bytemuck::pod_collect_to_vec(bytes));
    assert_eq!(words.len(), PAGE_BYTES / 2);
    let code = |at: usize| [words[12 * at + 6], words[12 * at + 7], words[768 + 2 * at], words[769 + 2 * at]];
    let mut codes: Vec<_> = (0..64).map(code).collect();
    codes.sort_unstable();
    codes.dedup();
    (codes, streamer.records()[0].cone)
}

#[test]
fn a_plane_gets_the_normal_and_tangent_of_godots_plane_mesh() {
    let (codes, cone) = shading_codes(shapes::grid(2, |u, v| Vec3::new(u, 0.0, v)));
    // Up, and +X with a positive sign.
    assert!(matches!(codes[..], [[32767, 65535, 65534 | 65535, 49150..=49152]]), "{codes:?}");
    assert!(cone[1] > 0.999 && cone[3] < 0.01, "{cone:?}");
}

#[test]
fn mirrored_uvs_get_mirrored_tangents() {
    let mut plane = shapes::grid(2, |u, v| Vec3::new(u, 0.0, v));
    plane.uvs.iter_mut().for_each(|uv| uv[0] = (uv[0] - 0.5).abs());
    let (codes, _) = shading_codes(plane);
    assert!(
        matches!(codes[..], [[_, _, 0, 16382..=16384], [_, _, 65534 | 65535, 49150..=49152]]),
        "{codes:?}"
    );
}

#[test]
fn bad_input_is_refused() {
    let refusal = |spoil: fn(&mut Surface)| {
        let mut surface = shapes::hills(2);
        spoil(&mut surface);
        bake(vec![surface], &[], std::io::sink()).unwrap_err()
    };
    assert!(matches!(refusal(|it| it.positions[4][1] = f32::NAN), BakeError::BadNumber { vertex: 4, .. }));
    assert!(matches!(
        refusal(|it| it.uvs[0][0] = f32::INFINITY),
        BakeError::BadNumber { attribute: "UVs", .. }
    ));
    assert!(matches!(refusal(|it| it.indices[2] = 9), BakeError::BadIndex { index: 9, .. }));
    assert!(matches!(refusal(|it| it.indices.push(0)), BakeError::IncompleteTriangle { .. }));
    assert!(matches!(refusal(|it| it.normals.push([0.0; 3])), BakeError::WrongLength { found: 1, .. }));
    assert!(matches!(refusal(|it| it.positions.fill([1.0; 3])), BakeError::NoTriangles));
    assert!(matches!(bake(Vec::new(), &[], std::io::sink()), Err(BakeError::NoTriangles)));
    assert!(matches!(bake(vec![shapes::hills(1)], &[], &mut [0; 10][..]), Err(BakeError::Io(_))));
    let with_surfaces = |count| bake(vec![shapes::hills(6); count], &[], std::io::sink());
    assert!(with_surfaces(256).unwrap().root_pages <= 256);
    assert!(matches!(with_surfaces(257), Err(BakeError::TooManySurfaces(257))));
}
