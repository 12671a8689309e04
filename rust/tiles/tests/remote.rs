//! The kinds of source on a server.

mod support;

use std::sync::{Arc, LazyLock};

use strata_tiles::{Source, TileError, TileKey};
use support::server::{Server, answer};
use support::*;
use tempfile::tempdir;

/// Has directories beyond its head.
static LARGE: LazyLock<Vec<u8>> = LazyLock::new(|| archive(140, ""));

fn highest_zoom(source: &Source, place: TileKey) -> Result<u8, TileError> {
    wait(|waker| source.poll_info_near(place.at_zoom(25), waker)).map(|info| info.max_zoom)
}

/// Has the tiles above and below [`KEY`] in some zooms.
fn pyramid(zooms: std::ops::RangeInclusive<u8>, otherwise: u16) -> Server {
    Server::new(move |request| match request.key() {
        key if zooms.contains(&key.z) && key == KEY.at_zoom(key.z) => answer(200, "", &tile_named(key)),
        _ => answer(otherwise, "", b""),
    })
}

#[test]
fn the_highest_zoom_of_a_template_is_found() {
    for (zooms, otherwise) in
        [(0..=14, 404), (15..=15, 204), (0..=12, 400), (5..=14, 403), (0..=0, 200), (0..=16, 404)]
    {
        let server = pyramid(zooms.clone(), otherwise);
        assert_eq!(highest_zoom(&open(server.template()), KEY), Ok(*zooms.end()), "{otherwise}");
    }
    let server = pyramid(0..=18, 404);
    assert_eq!(highest_zoom(&open(server.template() + "#maxzoom=18"), KEY), Ok(18));
    assert!(server.requests().is_empty());
}

#[test]
fn a_guess_from_an_empty_place_does_not_hide_a_town() {
    let server = pyramid(0..=15, 404);
    let source = open(server.template());
    assert_eq!(highest_zoom(&source, TileKey { x: 0, ..KEY }), Ok(1), "the tile beside it shows that zoom");
    assert_eq!(highest_zoom(&source, KEY), Ok(15));
    assert!(!info(&source).unwrap().is_guess);
}

#[test]
fn a_server_without_any_tile_is_not_empty_land() {
    for (status, words) in
        [(404, "check the URL"), (403, "absent tile"), (401, "check the key"), (500, "500")]
    {
        let server = Server::new(move |_| answer(status, "", b""));
        let source = open(server.template());
        assert_fails(highest_zoom(&source, KEY), true, words);
        if status != 404 {
            server.set(|request| {
                answer(200, "", &tile_named("a")[..if request.key().z <= 14 { 7 } else { 0 }])
            });
            assert_eq!(retried(|| highest_zoom(&source, KEY)), 14);
        }
    }
}

#[test]
fn tilejson_is_followed_from_where_a_redirect_leads() {
    let json = format!(
        r#"{{"description": "{}", "tiles": ["../t é/{{z}}/{{x}}/{{y}}?key=SECRET"], "scheme": "tms", "maxzoom": 14}}"#,
        "long ".repeat(5000)
    );
    let server = Server::new(move |request| match &*request.target {
        "/map" => answer(302, "Location: /new/about/map.json", b""),
        "/new/about/map.json" => request.part_of(json.as_bytes(), "Cache-Control: max-age=0"),
        "/new/t%20%C3%A9/14/8297/10749?key=SECRET" => answer(200, "", &tile_named("a")),
        "/thief" => answer(200, "", br#"{"tiles": ["user://{z}/{x}/{y}"]}"#),
        "/page" => answer(200, "", b"<html>"),
        "/database" => answer(200, "", b"SQLite format 3\0"),
        _ => answer(404, "", b""),
    });
    let cache = tempdir().unwrap();
    for (name, is_temporary, words) in [
        ("thief", false, "local files"),
        ("page", true, "web page"),
        ("database", false, "MBTiles"),
        ("SECRET", true, "check the URL"),
    ] {
        assert_fails(tile(&open_cached(&format!("{}/{name}", server.url), &cache), KEY), is_temporary, words);
    }
    for _ in ["online", "offline"] {
        let source = open_cached(&format!("{}/map", server.url), &cache);
        assert_eq!((highest_zoom(&source, KEY), tile(&source, KEY)), (Ok(14), Ok(Some(tile_named("a")))));
        server.hang_up();
    }
    assert_holds_no_key(&cache);
}

#[test]
fn a_local_tilejson_may_name_a_server() {
    let (server, folder) = (pyramid(0..=14, 404), tempdir().unwrap());
    let source = open(write(
        &folder,
        "map.json",
        format!(r#"{{"tiles": ["{}"], "attribution": "Us"}}"#, server.template()),
    ));
    assert_eq!((highest_zoom(&source, KEY), &*info(&source).unwrap().attribution), (Ok(14), "Us"));
}

#[test]
fn pmtiles_are_read_by_range_and_work_offline() {
    let server = Server::new(|request| request.part_of(&LARGE, "ETag: \"a\"\nCache-Control: no-cache"));
    let (cache, url) = (tempdir().unwrap(), format!("{}/map?key=SECRET", server.url));
    for _ in ["online", "offline"] {
        let source = open_cached(&url, &cache);
        for key in [KEY, NEXT, TileKey { x: KEY.x + 139, y: KEY.y + 139, ..KEY }] {
            assert_eq!(tile(&source, key), Ok(Some(tile_named(key))));
        }
        assert_eq!(tile(&source, TileKey { x: 0, ..KEY }), Ok(None));
        assert_eq!(info(&source).unwrap().attribution, "© Us");
        server.hang_up();
    }
    assert_holds_no_key(&cache);
    let requests = server.requests();
    assert!((6..=9).contains(&requests.len()) && requests.iter().all(|it| it.headers.contains_key("range")));
    assert_fails(tile(&open_cached(&url, &cache), TileKey { y: KEY.y + 1, ..KEY }), true, "tile 14/");
}

#[test]
fn pmtiles_that_change_are_never_mixed() {
    for (side, edition, has_tags) in [(40, "new", true), (41, "longer", false), (2, "", false)] {
        let serve = |side, edition: &str| {
            let (file, tag) = (Arc::new(archive(side, edition)), format!("ETag: \"{edition}\""));
            move |request: &server::Request| request.part_of(&file, if has_tags { &tag } else { "" })
        };
        let (server, cache) = (Server::new(serve(40, "old")), tempdir().unwrap());
        let source = open_cached(&server.url, &cache);
        assert_eq!(tile(&source, KEY), Ok(Some(tile_named(format!("{KEY}old")))));
        server.set(serve(side, edition));
        assert_eq!(tile(&source, NEXT), Ok(Some(tile_named(format!("{NEXT}{edition}")))));
        assert_eq!(
            tile(&open_cached(&server.url, &cache), KEY),
            Ok(Some(tile_named(format!("{KEY}{edition}"))))
        );
    }
}

#[test]
fn a_server_that_ignores_range_sends_a_small_archive_once() {
    let server = Server::new(|_| answer(200, "", &LARGE));
    let source = open(&server.url);
    assert_eq!([KEY, NEXT].map(|key| tile(&source, key)), [KEY, NEXT].map(|key| Ok(Some(tile_named(key)))));
    assert_eq!(server.requests().len(), 1);
    server.set(|_| b"HTTP/1.1 200 OK\r\nContent-Length: 99999999999\r\n\r\nPMTiles".to_vec());
    assert_fails(info(&open(&server.url)), false, "ignores Range");
}
