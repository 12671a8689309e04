extends "res://tests/support/map_case.gd"
## Maps from a server on loopback, all the way to the terrain and its save.

const ChildGodot := preload("res://tests/support/child_godot.gd")

const CACHE := "user://strata/tiles"
const SOUTH_EAST := "15/16596/11270"


## Ports come again, and with them the names in the cache.
func _init() -> void:
	ProjectSettings.set_setting("strata/maps/cache_mib", 0)


func test_a_failed_tile_is_retried_told_once_and_never_saved_as_empty() -> void:
	var server := add_server()
	server.fail({SOUTH_EAST: 503})
	var terrain := open(generator_of([map_of(server.template() + "#maxzoom=15")]))
	terrain.stream.save_generator_output = true
	var failures := record(terrain.generation_failed)
	expect_message("tile %s of 127.0.0.1" % SOUTH_EAST)
	var town := terrain.load_area(TOWN_BOX)
	await loaded(terrain, AABB(Vector3(-600, 0, -600), Vector3.ONE))
	await until(func() -> bool: return server.count(SOUTH_EAST) >= 3)
	var tool := terrain.get_voxel_tool()
	check_eq([town.is_ready(), tool.get_voxel(MIDDLE)], [false, -1])
	check_eq(await save(terrain), OK)
	expect_message("saved with another generator")
	var copy := open_copy()
	copy.origin = MIDDLE
	await keep_loaded(copy, AABB(Vector3.ZERO, Vector3.ONE))
	check_eq(copy.get_voxel_tool().get_voxel(MIDDLE + Vector3i.DOWN), STONE, "not in the save")

	server.fail({})
	await until(town.is_ready)
	check_eq(failures.size(), 1)
	check("503" in failures[0][0] and not "SECRET" in failures[0][0], failures[0][0])
	var local := add_terrain(generator_of([town_map()]))
	await keep_loaded(local, TOWN_BOX)
	check_eq(town_bytes(terrain), town_bytes(local))


func test_a_new_key_is_the_same_world_and_no_key_is_stored() -> void:
	ProjectSettings.set_setting("strata/maps/cache_mib", 512)
	var server := add_server()
	var keys := ["SECRET%d" % randi(), "SECRET%d" % randi()]
	for key: String in keys:
		var terrain := open(map_of(server.template(key)).create_generator())
		var mismatches := record(terrain.generator_mismatch)
		await keep_loaded(terrain, TOWN_BOX)
		check(ground_at(terrain, MIDDLE) > 16, "the highest zoom is found")
		terrain.get_voxel_tool().set_voxel(MIDDLE, GLASS)
		check_eq([await save(terrain), mismatches], [OK, []])
		terrain.free()
	check(server.count("Strata/") > 0 and server.count("/15/0/0") == 0)
	var secret := "SECRET".to_ascii_buffer().hex_encode()
	for folder: String in [CACHE, path_of("")]:
		for file in DirAccess.get_files_at(folder):
			var contents := FileAccess.get_file_as_bytes(folder.path_join(file)).hex_encode()
			check(not "SECRET" in file and not secret in contents, file)

	server.fail({"/": 500})
	var offline := add_terrain(map_of(server.template(keys[0])).create_generator())
	await keep_loaded(offline, TOWN_BOX)
	check(ground_at(offline, MIDDLE) > 16, "from the cache")


func test_waiting_blocks_neither_the_game_nor_a_worker() -> void:
	var server := add_server()
	server.fail({"/": TileServer.SILENCE})
	var map := map_of(server.template())
	var stalled := add_terrain(generator_of([map]))
	var area := stalled.load_area(TOWN_BOX)
	check(map.wait() is Signal)
	check_eq(map.get_feature(MIDDLE), {})
	await loaded(add_terrain())
	check(not area.is_ready())
	stalled.free()

	map.tile_source = server.template("other")
	server.fail({"/": 401})
	check_eq([await map.wait(), "check the key" in map.get_error()], [false, true])
	server.fail({})
	map.tile_source = server.template("third")
	check_eq([await map.wait(), map.get_error()], [true, ""])


func test_a_script_that_asks_about_a_late_tile_runs_again() -> void:
	var map := map_of(add_server().template() + "#maxzoom=15")
	var mark := func(tool: VoxelTool) -> void:
		var is_built := map.get_feature(MIDDLE).has("name")
		tool.set_voxel(tool.get_main_area_min(), GLASS if is_built else SAND)
	expect_message("get_feature needs a tile")
	var terrain := add_terrain(generator_of([mark]))
	await keep_loaded(terrain)
	check_eq(terrain.get_voxel_tool().get_voxel(Vector3i(0, -48, 0)), GLASS)


func test_a_game_quits_while_a_server_is_silent() -> void:
	var server := add_server()
	server.fail({"/": TileServer.SILENCE})
	var game := ChildGodot.new()
	game.run("res://", ["-s", "res://tests/support/stalled_game.gd", "--", server.template()])
	check_eq([game.exit_code, game.troubles()], [0, []])
	check(server.count() > 0)
