extends "res://tests/support/save_case.gd"
## What a save holds, and when it is written.

const ChildGodot := preload("res://tests/support/child_godot.gd")


func test_edits_of_loaded_and_unloaded_columns_come_back() -> void:
	var terrain := open()
	_area = await loaded(terrain)
	var tool := terrain.get_voxel_tool()
	fill(tool, HERE, HERE + Vector3i(200, 0, 0), GLASS)
	tool.set_voxel(HERE, LOG)
	tool.set_voxel_metadata(HERE, {"items": ["axe", 3]})
	check_eq(await save(terrain), OK)
	check_eq(statistic(terrain, "edited_columns"), 0, "saved edits leave memory")
	var copy := open_copy()
	_area = await loaded(copy)
	check_eq(copy.get_voxel_tool().get_voxel_metadata(HERE), {"items": ["axe", 3]})
	var row := [HERE, HERE + Vector3i(200, 0, 0), HERE + Vector3i(201, 0, 0)]
	check_eq(await voxels(copy, row), [LOG, GLASS, AIR])


func test_edits_at_any_height_survive_narrower_bounds_and_lower_columns() -> void:
	var places := [
		HERE + Vector3i(0, 9000, 0), HERE - Vector3i(0, 9000, 0), THERE + Vector3i(0, 500, 0)
	]
	var terrain := open()
	_area = await loaded(terrain)
	for place: Vector3i in places:
		terrain.get_voxel_tool().set_voxel(place, LOG)
	terrain.bounds_max.y = 8
	check_eq(await voxels(terrain, places), [AIR, LOG, AIR])
	terrain.free()
	var lower := generator_of([plain(SAND)])
	lower.column_base_y_blocks = -20
	expect_message("saved with another generator")
	places.append(HERE - Vector3i(0, 10, 0))
	check_eq(await voxels(open(lower), places), [LOG, LOG, LOG, STONE])


func test_after_a_save_the_file_alone_is_whole() -> void:
	var terrain := open()
	terrain.get_voxel_tool().set_voxel(HERE, LOG)
	await save(terrain)
	DirAccess.copy_absolute(path_of(), path_of("backup.sqlite"))
	terrain.stream = stream_of(path_of("backup.sqlite"))
	check_eq(await voxels(terrain, [HERE]), [LOG])


func test_autosave_is_on_and_emits_no_answer() -> void:
	var terrain := open()
	var answers := record(terrain.saved)
	_area = await loaded(terrain)
	check_eq(terrain.stream.autosave_interval, 2.0)
	terrain.stream.autosave_interval = 0.05
	terrain.get_voxel_tool().set_voxel(HERE, LOG)
	await until(func() -> bool: return statistic(terrain, "edited_columns") == 0)
	check_eq(await voxels(open_copy(), [HERE]), [LOG])
	check(answers.is_empty())


func test_unloading_saves_without_autosave() -> void:
	var terrain := open()
	terrain.stream.autosave_interval = 0
	var viewer := add_viewer()
	await settle(terrain)
	terrain.get_voxel_tool().set_voxel(HERE, LOG)
	await get_tree().create_timer(0.4).timeout
	check_eq(statistic(terrain, "edited_columns"), 1)
	viewer.position.x = 1000
	await until(func() -> bool: return statistic(terrain, "edited_columns") == 0)
	check_eq(await voxels(open_copy(), [HERE]), [LOG])


func test_an_answer_covers_the_latest_call() -> void:
	var terrain := open()
	var answers := record(terrain.saved)
	for x in 5:
		terrain.get_voxel_tool().set_voxel(THERE + Vector3i(16 * x, 0, 0), LOG)
		terrain.save_modified_blocks()
	await terrain.saved
	check_eq(statistic(terrain, "edited_columns"), 0)
	await frames(1)
	check_eq(answers, [[OK], [OK], [OK], [OK], [OK]])


func test_a_terrain_outside_the_tree_saves_and_freeing_saves() -> void:
	var terrain := VoxelTerrain.new()
	terrain.generator = generator_of([plain()])
	terrain.get_voxel_tool().set_voxel(HERE, LOG)
	terrain.stream = stream_of(path_of("new folder/wörld 世界.sqlite"))
	check_eq(await save(terrain), OK)
	terrain.get_voxel_tool().set_voxel(THERE, GLASS)
	var stream := terrain.stream
	terrain.free()
	terrain = add_terrain()
	terrain.stream = stream
	check_eq(await voxels(terrain, [HERE, THERE]), [LOG, GLASS])


func test_a_stream_that_is_set_just_before_freeing_gets_the_edits() -> void:
	var terrain := add_terrain()
	terrain.get_voxel_tool().set_voxel(HERE, LOG)
	terrain.stream = stream_of(path_of())
	terrain.free()
	check_eq(await voxels(open(), [HERE]), [LOG])


func test_a_terrain_takes_over_from_one_that_is_about_to_be_freed() -> void:
	var old := open()
	old.get_voxel_tool().set_voxel(HERE, LOG)
	await settle(old)
	old.queue_free()
	check_eq(await voxels(open(), [HERE]), [LOG])


func test_every_way_of_quitting_saves() -> void:
	for way: String in ["quit", "close", "never_freed"]:
		var godot := ChildGodot.new()
		godot.run("res://", ["-s", "res://tests/support/saving_game.gd", "--", way, path_of(way)])
		check_eq(godot.exit_code, 0, way)
		check(way == "never_freed" or godot.troubles().is_empty(), godot.output)
		var terrain := add_terrain()
		terrain.stream = stream_of(path_of(way))
		check_eq(await voxels(terrain, [HERE, THERE]), [LOG, GLASS], way)


func test_user_paths_work_and_project_paths_warn() -> void:
	var file := "strata test %d.sqlite" % randi()
	expect_message("Use user://")
	for path: String in ["user://" + file, "res://.godot/" + file]:
		var terrain := add_terrain()
		terrain.stream = stream_of(path)
		check_eq(await save(terrain), OK)
		terrain.free()
		check_eq(DirAccess.remove_absolute(path), OK)


func test_changing_the_stream_changes_the_world() -> void:
	var terrain := open()
	var tool := terrain.get_voxel_tool()
	_area = await loaded(terrain)
	tool.set_voxel(HERE, LOG)
	terrain.stream.database_path = path_of("second.sqlite")
	tool.set_voxel(THERE, GLASS)
	check_eq(await voxels(terrain, [HERE, THERE]), [AIR, GLASS])
	terrain.stream = null
	check_eq(await voxels(terrain, [HERE, THERE]), [AIR, AIR])
	terrain.stream = stream_of(path_of())
	check_eq(await voxels(terrain, [HERE, THERE]), [LOG, AIR])


func test_first_time_is_true_once_in_the_life_of_a_save() -> void:
	for expected: Array in [[true, false], [false, false]]:
		var terrain := open()
		var loads := record(terrain.column_loaded)
		for _visit in 2:
			await voxels(terrain, [HERE])
			await settle(terrain)
		check_eq(loads.map(func(arguments: Array) -> bool: return arguments[1]), expected)
		terrain.free()


func test_the_surface_has_saved_edits_at_any_step() -> void:
	var terrain := open()
	_area = await loaded(terrain)
	terrain.get_voxel_tool().set_voxel(Vector3i(0, 20, 0), STONE)
	terrain.get_voxel_tool().set_voxel(Vector3i(-640, 30, -640), STONE)
	terrain.free()
	terrain = open()
	check_eq(terrain.sample_surface(Vector2i.ZERO, Vector2i.ONE).get_pixel(0, 0).r, 21.0)
	var far := terrain.sample_surface(Vector2i(-640, -640), Vector2i(11, 11), 64)
	check_eq(
		[0, 5, 10].map(func(at: int) -> float: return far.get_pixel(at, at).r), [31.0, 0.0, 21.0]
	)


func test_water_spares_generated_blocks_that_the_library_lacks() -> void:
	var plain_library := VoxelBlockLibrary.create_default()
	plain_library.get_type(WATER).flow_interval = 0
	var modded: VoxelBlockLibrary = plain_library.duplicate()
	modded.types = plain_library.types + [block_type("marble")]
	var marble := modded.get_id("marble")
	var spring := Vector3i(8, 0, 8)
	var terrain := open(generator_of([plain(marble)]), modded)
	_area = await loaded(terrain)
	terrain.get_voxel_tool().set_voxel(spring + Vector3i.DOWN, AIR)
	terrain.free()

	expect_message("saved with another generator")
	terrain = open(null, plain_library)
	_area = await loaded(terrain)
	var tool := terrain.get_voxel_tool()
	tool.set_voxel(spring, WATER)
	await until(func() -> bool: return tool.get_voxel(spring + Vector3i.DOWN) > AIR)
	await frames(10)
	terrain.free()

	expect_message("saved with another generator")
	terrain = open(generator_of([plain(marble)]), modded)
	check_eq(await voxels(terrain, [spring + Vector3i.DOWN * 2]), [marble])


func test_blocks_are_saved_by_name_and_unknown_ones_survive() -> void:
	var lamp := block_type("lamp", {"states": {"lit": ["no", "yes"]}})
	var full := library_of(["stone", "chest", lamp])
	var row := [HERE, HERE + Vector3i.UP, HERE + Vector3i.UP * 2, HERE + Vector3i.UP * 3]
	var terrain := open(null, full)
	_area = await loaded(terrain)
	var tool := terrain.get_voxel_tool()
	tool.set_voxel(row[0], full.get_id("lamp", {"lit": "yes"}))
	for index in [1, 2]:
		tool.set_voxel(row[index], full.get_id("chest"))
		tool.set_voxel_metadata(row[index], "gold")
	terrain.free()

	terrain = open(generator_of([plain(2)]), library_of(["lamp", "stone"]))
	_area = await loaded(terrain)
	tool = terrain.get_voxel_tool()
	check_eq(row.map(tool.get_voxel), [1, AIR, AIR, AIR])
	check_eq(tool.get_voxel(Vector3i(HERE.x, -1, HERE.z)), 2)
	check_eq(tool.get_voxel_metadata(row[1]), null)
	fill(tool, row[2], row[3], 2)
	terrain.free()

	terrain = open(null, full)
	_area = await loaded(terrain)
	tool = terrain.get_voxel_tool()
	check_eq(row.map(tool.get_voxel), [full.get_id("lamp", {"lit": "yes"}), 2, STONE, STONE])
	check_eq(row.map(tool.get_voxel_metadata), [null, "gold", null, null])


func test_another_generator_keeps_edited_columns_whole_and_says_so_once() -> void:
	var ground := [Vector3i(HERE.x, -1, HERE.z), Vector3i(-1, -1, 1), Vector3i(99, -1, 0)]
	for keeps_visited: bool in [false, true]:
		var terrain := open()
		terrain.stream.save_generator_output = keeps_visited
		_area = await loaded(terrain)
		terrain.get_voxel_tool().set_voxel(HERE, LOG)
		terrain.free()
		expect_message("saved with another generator")
		for mismatches in [1, 0]:
			terrain = open(generator_of([plain(SAND)]))
			var told := record(terrain.generator_mismatch)
			var expected := [STONE, STONE if keeps_visited else SAND, SAND, LOG]
			check_eq(await voxels(terrain, ground + [HERE]), expected)
			await settle(terrain)
			check_eq(told.size(), mismatches)
			terrain.free()
		DirAccess.remove_absolute(path_of())


func test_a_changed_script_is_noticed_and_kept_columns_are_not_generated() -> void:
	var generated_there := []
	expect_message("saved with another generator")
	for id: int in [STONE, SAND]:
		var step := func(tool: VoxelTool) -> void:
			fill(tool, tool.get_main_area_min(), tool.get_main_area_max(), id)
			if tool.get_main_area_min().x > 1000:
				generated_there.append(id)
		var terrain := open(generator_of([step]))
		terrain.stream.save_generator_output = true
		var told := record(terrain.generator_mismatch)
		check_eq(await voxels(terrain, [THERE]), [STONE])
		await get_tree().create_timer(0.2).timeout
		if id == SAND:
			await until_any(told)
		terrain.free()
	check(not generated_there.has(SAND))
