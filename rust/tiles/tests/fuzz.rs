//! Whatever a file or a user gives, nothing panics, and no key reaches an error.

mod support;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use strata_tiles::{Location, decode_heights, public_name};
use support::*;
use tempfile::tempdir;

fn damaged(original: Vec<u8>, within: usize) -> impl Strategy<Value = Vec<u8>> {
    vec(any::<(Index, u8)>(), 1..4).prop_map(move |changes| {
        let mut bytes = original.clone();
        changes.into_iter().for_each(|(at, byte)| bytes[at.index(original.len().min(within))] = byte);
        bytes
    })
}

fn link() -> impl Strategy<Value = String> {
    let parts = [
        "http://", "file://", "/", "//", "..", ".", ":", "@", "?", "#", "é", "%", "{z}", "{x}", "{-y}", "14",
        " ",
    ];
    vec(select(parts.to_vec()), 0..10).prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::with_cases(500) })]

    #[test]
    fn damaged_archives(bytes in damaged(archive(3, ""), 200)) {
        let folder = tempdir().unwrap();
        if let Ok(source) = try_open(write(&folder, "map", bytes)) {
            prop_assert!(info(&source).unwrap().max_zoom <= 30);
            prop_assert!(tile(&source, KEY).map_or(true, |tile| tile != Some(Vec::new())));
        }
    }

    #[test]
    fn a_tile_that_is_cut_short_is_an_error(
        whole in select(vec![tile_named("a layer"), gzip(&tile_named("a layer")), png(4, |_| [128; 3])]),
        at: Index,
    ) {
        let folder = tempdir().unwrap();
        write(&folder, &KEY.to_string(), &whole[..=at.index(whole.len() - 1)]);
        prop_assert!(tile(&open(&folder), KEY).is_err());
    }

    #[test]
    fn damaged_pictures(bytes in damaged(png(4, |index| [128, index as u8, 0]), usize::MAX)) {
        if let Ok(heights) = decode_heights(&bytes, None) {
            prop_assert_eq!(heights.metres.len(), heights.side * heights.side);
        }
    }

    #[test]
    fn strange_locations(text in link()) {
        if let Ok(Location::Url(_)) = Location::parse(&text) {
            let url = format!("{text}?key=SECRET");
            prop_assert!(!public_name(&url).contains("SECRET"));
            // Opening makes no request.
            prop_assert!(try_open(url).err().is_none_or(|error| !error.to_string().contains("SECRET")));
        }
    }
}
