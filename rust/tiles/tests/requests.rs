//! Single tiles from a server: failures, limits and the cache.

mod support;

use std::fs;
use std::sync::Arc;
use std::task::Waker;
use std::thread::sleep;
use std::time::{Duration, Instant};

use parking_lot::RwLock;
use strata_tiles::{Options, Source, TileKey};
use support::server::{Request, Server, answer};
use support::*;
use tempfile::tempdir;

fn serve(request: &Request) -> Vec<u8> {
    answer(200, "Content-Encoding: gzip", &gzip(&tile_named(request.key())))
}

fn served(key: TileKey) -> Option<Vec<u8>> {
    Some(tile_named(key))
}

#[test]
fn a_failure_is_retried_and_never_kept() {
    let good = answer(200, "", &tile_named("a whole tile"));
    let statuses =
        [400, 401, 403, 429, 500, 503].map(|status| (answer(status, "", b"SECRET"), status.to_string()));
    let others = [
        (good[..good.len() - 3].to_vec(), "cut short"),
        (b"HTTP/1.0 200 OK\r\n\r\n\x1a\x20short".to_vec(), "cut short"),
        (answer(200, "", &gzip(b"a whole tile")[..20]), "decompressed"),
        (answer(200, "", b"<html>Log in, SECRET</html>"), "web page"),
        (answer(200, "", br#"{"error": "SECRET"}"#), "not a vector tile"),
        (answer(302, "Location: /SECRET", b""), "redirect"),
        (answer(304, "", b""), "304"),
        (b"SECRET\r\n\r\n".to_vec(), "not valid HTTP"),
        (Vec::new(), ""),
    ];
    std::thread::scope(|scope| {
        for (bytes, words) in statuses.into_iter().chain(others.map(|(bytes, words)| (bytes, words.into()))) {
            scope.spawn(move || {
                let (server, cache) = (Server::new(move |_| bytes.clone()), tempdir().unwrap());
                let source = open_cached(&server.template(), &cache);
                assert_fails(tile(&source, KEY), true, &words);
                assert_eq!(fs::read_dir(&cache).unwrap().count(), 0, "{words}");
                server.set(serve);
                assert_eq!(retried(|| tile(&source, KEY)), served(KEY));
            });
        }
    });
}

#[test]
fn a_rejected_tile_leaves_the_caches() {
    let (server, cache) = (Server::new(|_| answer(200, "", &tile_named("damaged"))), tempdir().unwrap());
    let source = open_cached(&server.template(), &cache);
    tile(&source, KEY).unwrap();
    assert_eq!(fs::read_dir(&cache).unwrap().count(), 1);
    assert_fails::<()>(Err(source.reject(KEY, "it is garbled")), true, "garbled");
    assert_eq!(fs::read_dir(&cache).unwrap().count(), 0);
    server.set(serve);
    assert_eq!(retried(|| tile(&source, KEY)), served(KEY));
}

#[test]
fn near_tiles_go_first_and_abandoned_ones_never() {
    let gate = Arc::new(RwLock::new(()));
    let (closed, waiting) = (gate.write(), gate.clone());
    let server = Server::new(move |request| {
        drop(waiting.read());
        serve(request)
    });
    let source = Source::open(&server.template(), Options { max_requests: 1, ..Options::default() }).unwrap();
    let ask = |key| assert!(source.poll_tile(key, Waker::noop()).is_pending());
    let (abandoned, far) = (TileKey { x: 1, ..KEY }, TileKey { z: 5, x: 1, y: 1 });
    ask(KEY);
    while server.requests().is_empty() {
        sleep(Duration::from_millis(5));
    }
    ask(abandoned);
    sleep(Duration::from_millis(1100));
    [far, NEXT].into_iter().for_each(ask);
    drop(closed);
    assert_eq!(tile(&source, far), Ok(served(far)));
    assert_eq!(server.requests().iter().map(Request::key).collect::<Vec<_>>(), [NEXT, far]);
}

#[test]
fn tiles_and_their_absence_are_known_offline() {
    for (headers, missing) in [("", 404), ("Cache-Control: no-cache", 204), ("Expires: 0", 200)] {
        let server = Server::new(move |request| match request.key() {
            KEY => answer(200, headers, &tile_named(KEY)),
            _ => answer(missing, headers, b""),
        });
        let cache = tempdir().unwrap();
        for _ in ["online", "offline"] {
            let source = open_cached(&server.template(), &cache);
            assert_eq!((tile(&source, KEY), tile(&source, NEXT)), (Ok(served(KEY)), Ok(None)));
            server.hang_up();
        }
        assert_fails(
            tile(&open_cached(&server.template(), &cache), TileKey { y: 1, ..KEY }),
            true,
            "tile 14/8297/1",
        );
        assert_holds_no_key(&cache);
    }
}

#[test]
fn a_tile_is_asked_for_again_when_its_headers_say_so() {
    const DATE: &str = "Wed, 01 Jan 2020 00:00:00 GMT";
    let dates = |name, date| format!("Date: Thu, 02 Jan 2020 00:00:00 GMT\n{name}: {date}");
    for (headers, is_asked, condition) in [
        ("Cache-Control: public, max-age=600".into(), false, None),
        ("Cache-Control: max-age=18446744073709551615".into(), false, None),
        (dates("Expires", "Fri, 03 Jan 2020 00:00:00 GMT"), false, None),
        (dates("Last-Modified", DATE), false, None),
        (dates("Expires", DATE), true, None),
        ("Cache-Control: no-store\nETag: \"a\"".into(), true, None),
        ("Cache-Control: max-age=600\nAge: 600\nETag: \"a\"".into(), true, Some(("if-none-match", "\"a\""))),
        (format!("Cache-Control: No-Cache\nLast-Modified: {DATE}"), true, Some(("if-modified-since", DATE))),
    ] {
        let (sent, cache) = (headers.clone(), tempdir().unwrap());
        let server = Server::new(move |_| answer(200, &sent, &tile_named("old")));
        let ask = || tile(&open_cached(&server.template(), &cache), KEY).unwrap().unwrap();
        ask();
        server.set(move |request| match condition {
            Some((name, value)) if request.headers[name] == value => {
                answer(304, "Cache-Control: max-age=600", b"")
            }
            _ => answer(200, "", &tile_named("new")),
        });
        let expected = tile_named(if is_asked && condition.is_none() { "new" } else { "old" });
        assert_eq!([ask(), ask()], [expected.clone(), expected], "{headers}");
        assert_eq!(server.requests().len(), 1 + usize::from(is_asked), "{headers}");
    }
}

#[test]
fn the_cache_is_bounded_and_survives_damage() {
    const LIMIT: u64 = 64 << 10;
    let (server, cache) = (Server::new(serve), tempdir().unwrap());
    let options =
        Options { cache_folder: Some(cache.path().into()), cache_bytes: LIMIT, ..Options::default() };
    let open = || Source::open(&server.template(), options.clone()).unwrap();
    let (sources, stranger) = ([open(), open()], write(&cache, "notes.txt", "mine"));
    let files =
        || fs::read_dir(&cache).unwrap().flatten().map(|file| file.path()).filter(|path| *path != stranger);
    for x in 0..60 {
        tile(&sources[x as usize % 2], TileKey { x, ..KEY }).unwrap();
        assert!(files().count() as u64 * 4096 <= LIMIT);
    }
    let last = TileKey { x: 59, ..KEY };
    assert_eq!((tile(&open(), last), server.requests().len()), (Ok(served(last)), 60));
    for path in files() {
        let bytes = fs::read(&path).unwrap();
        fs::write(path, &bytes[..bytes.len() - 1]).unwrap();
    }
    assert_eq!(tile(&open(), last), Ok(served(last)));
    assert!(stranger.exists());
}

#[test]
fn a_busy_server_is_left_alone() {
    let server = Server::new(|_| answer(503, "Retry-After: 1", b""));
    let (source, start) = (open(server.template()), Instant::now());
    assert_fails(tile(&source, KEY), true, "503");
    server.set(serve);
    assert_eq!(retried(|| tile(&source, NEXT)), served(NEXT));
    assert!(start.elapsed() >= Duration::from_secs(1));
    assert_eq!(server.requests().len(), 2);

    server.set(|_| answer(500, "", b""));
    let (start, mut requests) = (Instant::now(), 0);
    while requests < 4 {
        assert!(tile(&source, KEY).is_err());
        sleep(Duration::from_millis(5));
        requests += server.requests().len();
    }
    assert!(start.elapsed() >= Duration::from_millis(200 + 400 + 800));
}

#[test]
fn a_silent_server_holds_up_only_its_own_requests() {
    let (server, cache, gate) = (Server::new(serve), tempdir().unwrap(), Arc::new(RwLock::new(())));
    let options = Options {
        cache_folder: Some(cache.path().into()),
        max_requests: 3,
        user_agent: "Spiel für\nalle".into(),
        ..Options::default()
    };
    let open = |timeout| Source::open(&server.template(), Options { timeout, ..options.clone() }).unwrap();
    tile(&open(options.timeout), KEY).unwrap();
    assert_eq!(server.requests()[0].headers["user-agent"], "Spiel f%C3%BCr%0Aalle");
    let (closed, waiting) = (gate.write(), gate.clone());
    server.set(move |request| {
        drop(waiting.read());
        serve(request)
    });
    assert_fails(tile(&open(Duration::from_millis(100)), NEXT), true, "in time");

    let source = open(Duration::from_secs(600));
    for x in (0..20).chain(0..20) {
        assert!(source.poll_tile(TileKey { x, ..KEY }, Waker::noop()).is_pending());
    }
    assert!(source.poll_tile(KEY, Waker::noop()).is_ready(), "it is on disk");
    let mut asked = Vec::new();
    while asked.len() < 3 {
        sleep(Duration::from_millis(50));
        asked.extend(server.requests().iter().map(|request| request.key().x).filter(|&x| x < 20));
    }
    drop(source);
    drop(closed);
    sleep(Duration::from_millis(100));
    asked.sort();
    assert_eq!((asked, server.requests().len()), (vec![0, 1, 2], 0), "the rest is cancelled");
}

#[test]
fn a_huge_tile_is_refused_by_its_header_or_at_the_limit() {
    let server = Server::new(|request| match request.key() {
        KEY => b"HTTP/1.1 200 OK\r\nContent-Length: 99999999999\r\n\r\n".to_vec(),
        _ => [&b"HTTP/1.0 200 OK\r\n\r\n"[..], &vec![0; 17 << 20]].concat(),
    });
    let source = open(server.template());
    assert_fails(tile(&source, KEY), false, "16 MiB");
    assert_fails(tile(&source, NEXT), false, "16 MiB");
    server.set(serve);
    sleep(Duration::from_millis(250));
    assert_eq!(tile(&source, KEY), Ok(served(KEY)), "it is asked for again");
}

#[test]
fn https_starts_a_handshake() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let source = open(format!("https://{}/SECRET.json", listener.local_addr().unwrap()));
    assert!(source.poll_info(Waker::noop()).is_pending());
    let mut record_type = [0];
    listener.accept().unwrap().0.peek(&mut record_type).unwrap();
    assert_eq!(record_type, [22]);
    assert_fails(info(&source), true, "127.0.0.1");
}
