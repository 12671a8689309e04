extends "res://tests/support/terrain_case.gd"
## Terrains, tools and areas may go in any order, at any time.

const ChildGodot := preload("res://tests/support/child_godot.gd")


func test_freeing_a_terrain_in_mid_generation_releases_its_generator() -> void:
	var started := Semaphore.new()
	var slow := func(tool: VoxelTool) -> void:
		started.post()
		OS.delay_msec(20)
		tool.set_voxel(tool.get_main_area_min(), STONE)
	var terrain := add_terrain(generator_of([hills(), slow]))
	var generator: WeakRef = weakref(terrain.generator)
	add_viewer(Vector3.ZERO, 256)
	await until(started.try_wait)
	terrain.free()
	await until(func() -> bool: return generator.get_ref() == null)


func test_terrains_come_and_go_at_every_stage() -> void:
	add_viewer(Vector3(0, 40, 0), 64)
	for age in 8:
		var terrain := add_terrain(generator_of([hills()]))
		await frames(age)
		terrain.free()
	var last := add_terrain()
	await settle(last)
	check(statistic(last, "quads") > 0)


func test_a_tool_outlives_its_terrain() -> void:
	var terrain := add_terrain()
	var tool := terrain.get_voxel_tool()
	await generated(terrain)
	terrain.free()
	expect_message("VoxelTool.get_voxel: its terrain was freed")
	check_eq(tool.get_voxel(Vector3i.DOWN), -1)
	expect_message("VoxelTool.set_voxel: its terrain was freed")
	tool.set_voxel(Vector3i.DOWN, SAND)
	expect_message("VoxelTool.raycast: its terrain was freed")
	check_eq(tool.raycast(Vector3.UP, Vector3.DOWN), null)


func test_an_area_outlives_its_terrain() -> void:
	var terrain := add_terrain()
	var area := await loaded(terrain)
	var outcome := start_waiting(terrain.load_area(columns(Vector2i(50, 50), 30)))
	terrain.free()
	check_eq([area.is_ready(), area.get_progress()], [false, 0.0])
	check_eq(start_waiting(area), [false])
	await until_any(outcome)
	check_eq(outcome, [false])


func test_a_signal_handler_frees_the_terrain() -> void:
	add_viewer()
	for signal_name: String in [
		"column_loaded", "column_unloaded", "voxels_changed", "origin_shifted"
	]:
		var terrain := add_terrain()
		var id := terrain.get_instance_id()
		# The engine refuses free() on an object that is emitting.
		terrain.connect(signal_name, func(..._arguments: Array) -> void: terrain.queue_free())
		var area := terrain.load_area(columns(Vector2i(9, 9)))
		await until(func() -> bool: return not is_instance_id_valid(id) or area.is_ready())
		area = null
		if is_instance_id_valid(id):
			terrain.get_voxel_tool().set_voxel(Vector3i.ZERO, STONE)
			terrain.origin = Vector3i.ONE
		await until(func() -> bool: return not is_instance_id_valid(id))


func test_the_terrain_is_freed_as_soon_as_a_wait_ends() -> void:
	var terrain := add_terrain()
	add_viewer()
	check_eq(await terrain.load_area(columns(Vector2i.ZERO)).wait(), true)
	terrain.free()
	await frames(2)


func test_a_signal_handler_uses_the_terrain() -> void:
	var terrain := add_terrain()
	var use := func(..._arguments: Array) -> void:
		terrain.get_voxel_tool().set_voxel(Vector3i.ZERO, LOG)
		terrain.get_statistics()
		terrain.load_area(columns(Vector2i.ZERO))
		terrain.sample_surface(Vector2i.ZERO, Vector2i.ONE)
	terrain.column_loaded.connect(use)
	terrain.origin_shifted.connect(use)
	terrain.generator.changed.connect(use)
	add_viewer()
	await settle(terrain)
	terrain.origin = Vector3i.ONE
	terrain.generator.seed = 1
	terrain.generator.passes.append(plain(SAND, -20))
	await settle(terrain)
	check_eq(terrain.get_voxel_tool().get_voxel(Vector3i.ZERO), LOG)


func test_a_terrain_leaves_the_tree_and_comes_back() -> void:
	var terrain := add_terrain(generator_of([hills()]))
	add_viewer()
	terrain.get_voxel_tool().set_voxel(Vector3i(0, 30, 0), LOG)
	await settle(terrain)
	var before := terrain.get_statistics()
	for frames_away: int in [0, 5]:
		remove_child(terrain)
		await frames(frames_away)
		terrain.get_statistics()
		add_child(terrain)
		await settle(terrain)
		check_eq(terrain.get_voxel_tool().get_voxel(Vector3i(0, 30, 0)), LOG)
		for key: String in ["loaded_columns", "quads", "collision_bodies"]:
			check_eq(statistic(terrain, key), before[key], key)


func test_a_terrain_is_used_before_it_enters_the_tree() -> void:
	var terrain := VoxelTerrain.new()
	terrain.generator = generator_of([plain()])
	terrain.get_voxel_tool().set_voxel(Vector3i.ZERO, SAND)
	check_eq(terrain.sample_surface(Vector2i.ZERO, Vector2i.ONE).get_pixel(0, 0).r, 1)
	var outcome := start_waiting(terrain.load_area(columns(Vector2i.ZERO)))
	add_child(terrain)
	await until_any(outcome)
	check_eq(outcome, [true])


func test_quitting_in_mid_generation_is_clean() -> void:
	for kind: String in ["native", "script", "slow_script"]:
		var godot := ChildGodot.new()
		godot.run("res://", ["--script", "res://tests/support/quit_early.gd", "--", kind])
		check(godot.output.contains("quitting"), kind)
		check_eq(godot.exit_code, 0, kind)
		check_eq(godot.troubles(), [], kind)
