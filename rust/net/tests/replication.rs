//! Clients end with the server's world. The ground's top voxel is at y = -9.

mod support;

use strata_net::*;
use strata_voxel::*;
use strata_world::Settings;
use support::*;

const FAR: VoxelPos = VoxelPos::new(1000, -8, 0);

fn edit_at_random(scene: &Scene, rng: &mut fastrand::Rng) {
    // Few places, so that edits meet. Some lie above the generator's columns.
    let pos = VoxelPos::new(rng.i32(-2..2), [-9, -8, 70][rng.usize(..3)], rng.i32(14..18));
    let (id, mut voxels) = (rng.u16(..WATER), scene.world.voxels());
    match rng.u8(..8) {
        0 => voxels.fill(&Shape::Sphere { centre: pos.0.as_dvec3(), radius: 2.5 }, id),
        1 => voxels.fill_over(&Shape::Box(Shape::voxel(pos).bounds().grown(2)), id, |old| old == STONE),
        2 => voxels.set_metadata(pos, None),
        3 | 4 => voxels.set_metadata(pos, number(rng.u32(..2))),
        _ => voxels.fill(&Shape::voxel(pos), id),
    }
}

fn other_generator() -> Settings {
    world_of(&[(Shape::Box(cuboid([-40, -8, -40], [40, 0, 40])), GLASS)])
}

#[test]
fn players_who_edit_move_stall_and_join_late_end_with_the_servers_world() {
    for seed in 0..3 {
        let (mut game, mut rng) = (Game::of(2), fastrand::Rng::with_seed(seed));
        for frame in 0..240 {
            if frame % 80 == 20 {
                game.join(scene_of(if frame == 100 { world_of(&[]) } else { other_generator() }));
            }
            (0..rng.u8(..4)).for_each(|_| edit_at_random(&game.host, &mut rng));
            for player in &mut game.players {
                edit_at_random(&player.scene, &mut rng);
                player.is_stalled ^= rng.u8(..10) == 0;
                if rng.u8(..20) == 0 {
                    player.scene.viewers[0].eye.0.x = rng.i32(-100..100);
                }
            }
            game.frame();
        }
        for player in &mut game.players {
            (player.is_stalled, player.scene.viewers[0].eye) = (false, HERE);
        }
        game.settle();
        game.assert_same();
        assert!(game.server.traffic.accepted_requests > 100 && game.server.take_offences().is_empty());
        assert!(game.host.meshes.is_empty() && game.players[0].scene.shows([3, -9, 4]));
    }
}

#[test]
fn the_same_generator_gets_only_edits_and_only_near_its_viewer() {
    let mut game = Game::of(2);
    let Traffic { generated_columns, whole_columns, bytes_received, .. } = game.players[0].client.traffic;
    assert!(generated_columns >= 25 && whole_columns == 0 && bytes_received < 24 * generated_columns);

    game.players[1].scene.viewers[0].eye = FAR;
    game.settle();
    assert_eq!(game.players[1].scene.world.sent_column_count() as u64, generated_columns);
    put(&game.host, FAR, GLASS);
    game.settle();
    assert_eq!(at(&game.players[1].scene, FAR), Some(GLASS));
    assert_eq!(game.players[0].client.traffic.bytes_received, bytes_received);

    game.players[0].scene.viewers[0].eye = FAR;
    game.settle();
    assert_eq!(at(&game.players[0].scene, FAR), Some(GLASS));
}

#[test]
fn a_column_that_the_fingerprint_does_not_cover_is_compared_and_sent_whole() {
    let odd = VoxelPos::new(20, -8, 20);
    let mut game = Game::new(world_of(&[(Shape::voxel(odd), GLASS)]));
    game.join(scene_of(world_of(&[])));
    game.settle();
    assert_eq!(game.players[0].events, [ClientEvent::Joined { has_same_generator: true }]);
    assert_eq!((at(&game.players[0].scene, odd), game.server.traffic.whole_columns), (Some(GLASS), 1));
    game.assert_same();
}

#[test]
fn blocks_travel_by_name() {
    let mut game = Game::new(settings_with(&["a", "b"].map(BlockType::new), &[]));
    game.join(scene_of(settings_with(&["b", "a", "c"].map(BlockType::new), &[])));
    game.settle();
    put(&game.players[0].scene, HERE, 3);
    put(&game.players[0].scene, HERE, 5);
    game.settle();
    assert_eq!(game.players[0].answers(), [Ok(()), Err(Refusal::UnknownBlock)]);
    assert_eq!([&game.host, &game.players[0].scene].map(|scene| at(scene, HERE)), [Some(4), Some(3)]);
}

#[test]
fn a_declined_edit_changes_nothing_and_an_accepted_one_shows_before_its_answer() {
    let mut game = Game::of(1);
    game.accepts = |request| request.blocks() == [GLASS] && request.voxel(HERE) == Some(GLASS);
    put(&game.players[0].scene, HERE, STONE);
    assert_eq!(at(&game.players[0].scene, HERE), Some(AIR));
    game.settle();
    assert_eq!((game.players[0].answers(), at(&game.host, HERE)), (vec![Err(Refusal::Declined)], Some(AIR)));

    put(&game.players[0].scene, HERE, GLASS);
    while game.players[0].events.is_empty() {
        game.frame();
    }
    assert_eq!(game.players[0].events, [ClientEvent::Answered(Shape::voxel(HERE).bounds(), Ok(()))]);
    assert_eq!(at(&game.players[0].scene, HERE), Some(GLASS));
}

#[test]
fn an_answer_that_comes_with_the_servers_farewell_counts() {
    let mut game = Game::of(1);
    put(&game.players[0].scene, HERE, GLASS);
    game.frame();
    game.players[0].is_stalled = true;
    game.frame();
    game.players[0].inbox.extend(game.server.close().into_iter().map(|(_, packet)| packet));
    game.players[0].is_stalled = false;
    game.frame();
    assert!(!game.players[0].client.is_joined());
    assert_eq!(game.players[0].answers(), [Ok(())]);
}

#[test]
fn only_the_server_lets_liquids_flow() {
    let mut game = Game::of(1);
    put(&game.host, HERE, WATER);
    game.frames(2);
    assert_eq!(at(&game.players[0].scene, HERE), Some(WATER));
    for _ in 0..50 {
        game.players[0].scene.world.flow(Some(5 * FRAME));
        game.players[0].scene.frame(usize::MAX);
    }
    let beside = VoxelPos::new(6, -8, 4);
    assert_eq!(at(&game.players[0].scene, beside), Some(AIR));
    game.settle();
    assert!(at(&game.players[0].scene, beside) > Some(WATER));
    assert_eq!(game.players[0].answers(), []);
    game.assert_same();
}

#[test]
fn either_side_may_change_its_generator() {
    let mut game = Game::of(1);
    put(&game.host, HERE, STONE);
    configure(&game.host, other_generator());
    game.settle();
    game.assert_same();
    configure(&game.players[0].scene, other_generator());
    game.settle();
    game.assert_same();
    assert_eq!(
        game.players[0].events,
        [true, false, true].map(|has_same_generator| ClientEvent::Joined { has_same_generator })
    );
}

#[test]
fn saved_edits_go_as_edits() {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), Game::of(1));
    game.host.world.open_save(folder.path().join("world.sqlite"));
    game.settle();
    put(&game.host, HERE, GLASS);
    game.host.world.open_save(folder.path().join("world.sqlite"));
    game.settle();
    assert_eq!((at(&game.players[0].scene, HERE), game.server.traffic.whole_columns), (Some(GLASS), 0));
    game.host.world.close_save();
}

#[test]
fn a_save_of_an_older_generator_reaches_the_clients() {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), Game::new(other_generator()));
    game.host.world.open_save(folder.path().join("world.sqlite"));
    game.join(scene_of(world_of(&[])));
    game.settle();
    put(&game.host, HERE, STONE);
    game.host.world.save_and_wait();
    configure(&game.host, world_of(&[]));
    game.settle();
    assert_eq!(at(&game.players[0].scene, VoxelPos::new(0, -5, 0)), Some(GLASS));
    game.assert_same();
    game.host.world.close_save();
}

#[test]
fn a_clients_own_save_never_takes_the_servers_edits() {
    let (folder, own) = (tempfile::tempdir().unwrap(), VoxelPos::new(0, 0, 0));
    let (mut game, scene) = (Game::new(world_of(&[])), scene_of(world_of(&[])));
    scene.world.open_save(folder.path().join("own.sqlite"));
    put(&scene, own, STONE);
    put(&game.host, HERE, GLASS);
    game.join(scene);
    game.settle();
    let scene = &mut game.players[0].scene;
    assert_eq!([own, HERE].map(|pos| at(scene, pos)), [Some(AIR), Some(GLASS)]);
    assert!(!scene.world.save());

    scene.world.open_save(folder.path().join("own.sqlite"));
    scene.settle();
    assert_eq!([own, HERE].map(|pos| at(scene, pos)), [Some(STONE), Some(AIR)]);
    scene.world.close_save();
}
