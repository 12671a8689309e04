//! Sizes, rates and bad input.

mod support;

use strata_net::*;
use strata_store::Patch;
use strata_voxel::*;
use support::*;

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn patch(game: &Game, metadata: Option<Metadata>) -> Vec<u8> {
    let mut layer = Layer::default();
    (0..3).for_each(|id| layer.paint(-1, Stroke::row(id as u8, 0xf0), id));
    layer.metadata.set(Spot::of(HERE), Some(metadata));
    Patch::of_layer(layer, game.host.world.names()).to_bytes()
}

fn damaged(sound: &[u8], rng: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for _ in 0..rng.u8(..3) {
        let index = rng.usize(..bytes.len());
        match rng.u8(..8) {
            0 => bytes.truncate(index + 1),
            1 => bytes.insert(index, rng.u8(..)),
            _ => bytes[index] = [0, 1, 127, 255, rng.u8(..)][rng.usize(..5)],
        }
    }
    bytes
}

/// Under a right checksum, so that the damage gets past that.
fn damaged_patch(sound: &[u8], rng: &mut fastrand::Rng) -> Vec<u8> {
    let body = damaged(&sound[4..], rng);
    [&strata_store::hash_bytes(&[&[0; 8], &body[..]].concat()).to_le_bytes(), &body[..]].concat()
}

/// Of a value that is a packed array of bytes.
fn bulky(length: u32) -> Option<Metadata> {
    Some([words(&[29, length]), vec![7; length as usize]].concat().into())
}

#[test]
fn requests_past_a_limit_are_refused() {
    let mut game = Game::of(1);
    let world = game.players[0].scene.world.clone();
    let fill = |from, to| world.voxels().fill(&Shape::Box(cuboid(from, to)), GLASS);
    fill([-999, 0, -999], [999, 0, 0]);
    world.voxels().set_metadata(HERE, bulky(1 << 16));
    fill([0, 0, 0], [31, 32, 31]);
    fill([0, 0, 0], [200, 0, 0]);
    // The id of an object.
    world.voxels().set_metadata(HERE, Some(words(&[24 | 1 << 16, 1, 0]).into()));
    fill([0, 0, 0], [31, 31, 31]);
    game.settle();
    let refusals =
        [Refusal::TooLarge, Refusal::TooLarge, Refusal::TooLarge, Refusal::OutOfReach, Refusal::Malformed];
    assert_eq!(game.players[0].answers(), [&refusals.map(Err)[..], &[Ok(())]].concat());
    assert_eq!(game.server.take_offences(), [(0, Offence::Malformed)]);
}

#[test]
fn requests_wait_for_their_rate_and_none_is_lost() {
    let mut game = Game::of(1);
    (0..MAX_WAITING_REQUESTS + 1).for_each(|_| put(&game.players[0].scene, HERE, GLASS));
    game.frames(100);
    assert!(
        (140..=151).contains(&game.server.traffic.accepted_requests),
        "half a second's and two seconds' worth"
    );
    game.server.limits.requests_per_second = MAX_REQUESTS_PER_SECOND;
    game.settle();
    assert_eq!(
        game.players[0].answers(),
        [vec![Err(Refusal::TooMany)], vec![Ok(()); MAX_WAITING_REQUESTS]].concat()
    );
    assert_eq!(game.server.take_offences(), []);
}

#[test]
fn sending_keeps_to_its_rate_and_waits_for_a_stalled_client() {
    let mut game = Game::of(1);
    game.host.world.voxels().set_metadata(HERE, bulky(3 << 20));
    game.players[0].is_stalled = true;
    let in_transit = |game: &Game| game.players[0].inbox.iter().map(Vec::len).sum::<usize>();
    game.frames(25);
    assert!(
        (500_000..660_000).contains(&in_transit(&game)),
        "an eighth of a second's and half a second's worth"
    );
    for value in 0..200 {
        game.host.world.voxels().set_metadata(VoxelPos::new(40, 0, 0), number(value));
        game.frame();
    }
    assert!(in_transit(&game) < MAX_UNCONFIRMED_BYTES + 1000 && game.server.pending() == 2);
    game.players[0].is_stalled = false;
    game.settle();
    game.assert_same();
}

#[test]
fn a_flood_ends_the_session_of_its_sender_alone() {
    let mut game = Game::of(2);
    let request = ToServer::Request(vec![(HERE.column(), &patch(&game, None))]).encode();
    for packet in [request, ToServer::Confirm(0).encode()] {
        (0..20_000).for_each(|_| game.server.receive(0, &packet, game.now));
        assert_eq!((game.server.take_offences(), game.server.client_count()), (vec![(0, Offence::Flood)], 1));
        put(&game.players[1].scene, HERE, GLASS);
        game.settle();
        assert!(game.players[0].events.drain(..).any(|event| event == ClientEvent::Closed(Closure::Flood)));
        assert_eq!(game.players[1].answers(), [Ok(())]);
        game.frames(150);
    }
    assert_eq!(game.server.traffic.accepted_requests, 2);
    game.assert_same();
}

#[test]
fn another_protocol_is_told_so() {
    let mut game = Game::of(0);
    game.server.receive(
        0,
        &ToServer::Hello { protocol: PROTOCOL + 1, session: 5, fingerprint: 0 }.encode(),
        game.now,
    );
    let packets = game.server.update(&game.host.world, &[], game.now);
    assert_eq!(
        (packets, game.server.client_count()),
        (vec![(0, ToClient::Closed(5, Closure::Protocol).encode())], 0)
    );
}

#[test]
fn damaged_packets_leave_the_server_and_its_other_clients_whole() {
    let (mut game, mut rng) = (Game::of(2), fastrand::Rng::with_seed(1));
    game.server.limits.requests_per_second = MAX_REQUESTS_PER_SECOND;
    let sound = patch(&game, number(1));
    for round in 0..6000 {
        let packet = match rng.u8(..20) {
            0 => ToServer::Dispute(vec![HERE.column(); 3]).encode(),
            1 => ToServer::Confirm(rng.u32(..)).encode(),
            _ => ToServer::Request(vec![(HERE.column(), &damaged_patch(&sound, &mut rng))]).encode(),
        };
        game.server.receive(0, &if rng.bool() { packet } else { damaged(&packet, &mut rng) }, game.now);
        game.players[0].is_stalled = true;
        game.frames(usize::from(round % 10 == 0));
    }
    let Traffic { accepted_requests, refused_requests, .. } = game.server.traffic;
    assert!(accepted_requests > 500 && refused_requests > 500, "{accepted_requests} {refused_requests}");
    game.players[0].is_stalled = false;
    game.settle();
    game.assert_same();
    assert!(game.server.take_offences().iter().all(|&(peer, _)| peer == 0));
    assert_eq!(game.players[1].events, [ClientEvent::Joined { has_same_generator: true }]);
}

#[test]
fn damaged_updates_leave_a_client_able_to_join_again() {
    let (mut game, mut rng) = (Game::of(1), fastrand::Rng::with_seed(2));
    let (sound, pos, mut session, mut malformed) = (patch(&game, number(1)), HERE.column(), 0, 0);
    let Player { client, scene, .. } = &mut game.players[0];
    client.close();
    for _ in 0..2000 {
        game.now += 100 * FRAME;
        for packet in client.update(&scene.world, true, game.now) {
            if let Some(ToServer::Hello { session: number, .. }) = ToServer::decode(&packet) {
                session = number;
                let welcome = Update::Welcome { has_same_generator: true }.encode();
                client.receive(&ToClient::Stream(session, &welcome).encode());
            }
        }
        let patch = damaged_patch(&sound, &mut rng);
        let updates = [
            Update::Whole(pos, &patch),
            Update::Generated(pos, 0, &patch),
            Update::Changed(pos, &patch),
            Update::Forget(pos),
        ];
        let packet = ToClient::Stream(session, &updates[rng.usize(..4)].encode()).encode();
        client.receive(&if rng.bool() { packet } else { damaged(&packet, &mut rng) });
        if rng.u8(..10) == 0 {
            // A false length would swallow all that follows.
            client.close();
        }
        malformed += client.take_events().iter().filter(|&event| *event == ClientEvent::Malformed).count();
        scene.frame(usize::MAX);
    }
    assert!(malformed > 100 && client.traffic.whole_columns > 20, "{malformed} {:?}", client.traffic);
    client.close();
    game.settle();
    game.assert_same();
}

#[test]
fn a_client_leaves_out_metadata_that_is_not_plain() {
    let mut game = Game::of(1);
    put(&game.host, HERE, GLASS);
    game.host.world.voxels().set_metadata(HERE, Some(words(&[24 | 1 << 16, 1, 0]).into()));
    game.settle();
    let voxels = game.players[0].scene.world.voxels();
    assert_eq!((voxels.voxel(HERE), voxels.metadata(HERE)), (Some(GLASS), None));
}

#[test]
fn metadata_holds_no_objects_and_no_false_counts() {
    let nested = |depth: usize| [[28, 1].repeat(depth), vec![0]].concat();
    for plain in [vec![0], vec![2, 5], vec![4, 2, 0x6968], vec![28 | 1 << 16, 2, 1, 2, 5], nested(64)] {
        assert!(is_plain_variant(&words(&plain)), "{plain:?}");
    }
    let objects = [vec![24, 0], vec![24 | 1 << 16, 1, 0], vec![28, 1, 24, 0], vec![28 | 3 << 16, 0, 0]];
    let others =
        [vec![23, 0, 0], vec![25], vec![26, 0, 0, 0], vec![39], vec![28 | 1 << 16, 2, 1, 0], nested(65)];
    let miscounted =
        [vec![], vec![2], vec![2, 5, 0], vec![28, 1 << 30, 0], vec![33, u32::MAX], vec![4, 1, 0xff]];
    for bad in objects.iter().chain(&others).chain(&miscounted) {
        assert!(!is_plain_variant(&words(bad)), "{bad:?}");
    }
}
