extends "res://tests/support/terrain_case.gd"
## Steady editing, other threads and slow passes starve nothing and deadlock nothing.


func test_steady_editing_piles_nothing_up() -> void:
	var terrain := add_terrain(generator_of([hills()]))
	add_viewer(Vector3.ZERO, 64)
	await settle(terrain)
	terrain.frame_budget_ms = 0.0
	var tool := terrain.get_voxel_tool()
	var announced := []
	terrain.voxels_changed.connect(func(from, _to): announced.append(from))
	for frame in 100:
		for index in 20:
			tool.set_voxel(Vector3i(index * 5 - 50, 10 + frame % 10, frame - 50), STONE)
		await frames(1)
	await frames(2)
	check_eq(announced.size(), 2000)
	check(statistic(terrain, "pending_jobs") <= statistic(terrain, "loaded_columns"))


func test_a_pass_reads_the_library_while_its_looks_change() -> void:
	var library := VoxelBlockLibrary.create_default()
	var reader := func(tool: VoxelTool) -> void:
		for _read in 50:
			tool.value = library.get_id("stone")
		tool.do_point(tool.get_main_area_min())
	var terrain := add_terrain(generator_of([reader]), library)
	add_viewer(Vector3.ZERO, 256)
	var stone := library.get_type(1)
	for frame in 40:
		stone.color = Color(frame / 40.0, 0, 0)
		stone.roughness = frame / 40.0
		await frames(1)
	await settle(terrain)


func test_another_thread_samples_the_current_world_and_ends_with_it() -> void:
	var terrain := add_terrain(generator_of([plain()]))
	var thread := Thread.new()
	thread.start(terrain.sample_surface.bind(Vector2i.ZERO, Vector2i.ONE))
	await until(func(): return not thread.is_alive())
	check_eq(thread.wait_to_finish().get_pixel(0, 0).r, 0)

	var started := Semaphore.new()
	var slow := func(_tool: VoxelTool) -> void:
		started.post()
		OS.delay_msec(20)
	terrain.generator = generator_of([slow])
	thread.start(terrain.sample_surface.bind(Vector2i.ZERO, Vector2i(2000, 2000)))
	await until(started.try_wait)
	expect_message("changed or freed meanwhile")
	terrain.generator = generator_of([plain()])
	await until(func(): return not thread.is_alive())
	check_eq(thread.wait_to_finish(), null)


func test_a_block_that_gains_a_state_keeps_its_edits() -> void:
	var library := library_of(["rock", "beam"])
	var terrain := add_terrain(generator_of([plain()]), library)
	add_viewer(Vector3.ZERO)
	terrain.get_voxel_tool().set_voxel(Vector3i(0, 9, 0), 2)
	library.get_type(2).states = {"axis": ["y", "x"]}
	await settle(terrain)
	check_eq(terrain.get_voxel_tool().get_voxel(Vector3i(0, 9, 0)), library.get_id("beam"))


func test_a_long_diagonal_path_is_one_edit() -> void:
	var terrain := add_terrain(generator_of([plain()]))
	var announced := []
	terrain.voxels_changed.connect(func(from, to): announced.append([from, to]))
	var tool := terrain.get_voxel_tool()
	tool.value = STONE
	var corners := [Vector3i(0, 5, 0), Vector3i(9000, 5, 9000), Vector3i(9000, 5, 0)]
	tool.do_path(corners, [1.2, 1.2, 1.2])
	await frames(2)
	check_eq(announced, [[Vector3i(-1, 4, -1), Vector3i(9001, 6, 9001)]])
	check_eq(terrain.sample_surface(Vector2i(4567, 4567), Vector2i.ONE).get_pixel(0, 0).r, 7)
