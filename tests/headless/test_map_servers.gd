extends "res://tests/support/map_case.gd"
## Maps from a server on loopback, all the way to the terrain and its save.

const ChildGodot := preload("res://tests/support/child_godot.gd")
const PlanTests := preload("res://tests/headless/test_plans.gd")

const CACHE := "user://strata/tiles"
const SOUTH_EAST := "15/16596/11270"
const NORTH_WEST := "15/16595/11269"


class FarAsker:
	extends VoxelGeneratorMultipass

	var ask: Callable

	func _generate_pass(_tool: VoxelTool, _pass_index: int) -> void:
		pass

	func _sample_far(samples: VoxelFarSamples, _pass_index: int) -> void:
		samples.set_ground(0, 9 if ask.call() == GLASS else 1, STONE)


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


func test_a_second_outage_is_told_again() -> void:
	var server := add_server()
	var terrain := add_terrain(generator_of([map_of(server.template() + "#maxzoom=15")]))
	var failures := record(terrain.generation_failed)
	for corner: Vector3 in [Vector3(500, 0, 500), Vector3(-500, 0, -500)]:
		server.fail({"/": 503})
		expect_message("503")
		var area := terrain.load_area(AABB(corner, Vector3.ONE))
		await until_any(failures)
		server.fail({})
		await until(area.is_ready)
		await settle(terrain)
		check_eq(failures.size(), 1)
		failures.clear()


func test_scripts_that_ask_about_a_late_tile_run_again_without_an_error() -> void:
	var server := add_server()
	# Each has a map of its own, whose tile has not come.
	var asker := func() -> Callable:
		var map := map_of(server.template() + "#maxzoom=15")
		return func() -> int: return GLASS if map.get_feature(MIDDLE).has("name") else SAND
	var asks: Array = range(4).map(func(_index: int) -> Callable: return asker.call())
	var mark := func(tool: VoxelTool) -> void:
		tool.set_voxel(tool.get_main_area_min(), asks[0].call())
	var terrain := add_terrain(generator_of([mark]))
	await keep_loaded(terrain)
	check_eq(terrain.get_voxel_tool().get_voxel(Vector3i(0, -48, 0)), GLASS)

	var stamp := func(tool: VoxelTool) -> void: tool.set_voxel(Vector3i(8, 0, 8), asks[1].call())
	var step := func(plan: VoxelPlan) -> void:
		if plan.get_plot_min().x == 0 and plan.get_plot_min().z == 0 and asks[2].call() == GLASS:
			plan.add_stamp(Vector3i(8, 0, 8), Vector3i(8, 0, 8), stamp)
	terrain = add_terrain(generator_of([plain(STONE, 5), PlanTests.planning(step)]))
	await keep_loaded(terrain, AABB(Vector3(8, 0, 8), Vector3.ONE))
	check_eq(terrain.get_voxel_tool().get_voxel(Vector3i(8, 0, 8)), GLASS)

	var far := FarAsker.new()
	far.ask = asks[3]
	check_eq(
		add_terrain(far).sample_surface(Vector2i.ZERO, Vector2i.ONE, 64).get_pixel(0, 0).r, 9.0
	)


func test_the_horizon_reads_low_zooms_from_high_up_and_the_highest_on_approach() -> void:
	var server := add_server()
	var terrain := add_terrain(map_of(server.template() + "#maxzoom=15").create_generator())
	var viewer := add_viewer(Vector3(260, 6000, 260))
	viewer.horizon_distance = 8192
	await settle(terrain)
	check(terrain.is_horizon_covered())
	check_eq([server.count("/12/") > 0, server.count(NORTH_WEST)], [true, 0])
	var coarse_quads := statistic(terrain, "horizon_quads")
	viewer.position.y = 20
	await settle(terrain)
	check_eq(server.count(NORTH_WEST), 1)
	check(statistic(terrain, "horizon_quads") > coarse_quads)


func test_a_game_quits_while_a_server_is_silent() -> void:
	var server := add_server()
	server.fail({"/": TileServer.SILENCE})
	var game := ChildGodot.new()
	game.run("res://", ["-s", "res://tests/support/stalled_game.gd", "--", server.template()])
	check_eq([game.exit_code, game.troubles()], [0, []])
	check(server.count() > 0)
