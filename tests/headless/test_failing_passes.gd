extends "res://tests/support/terrain_case.gd"
## A broken script gives one clear message, and no crash, hang or flood.

const ENGINE_ERROR := "Out of bounds get index"


static func _crash(tool: VoxelTool) -> void:
	var ids := []
	tool.value = ids[3]


static func _bad_id(tool: VoxelTool) -> void:
	for _repeat in 10:
		tool.set_voxel(tool.get_main_area_min(), 999)


func test_a_script_error_is_reported_once_with_its_place() -> void:
	expect_message(ENGINE_ERROR)
	expect_message("the script error at res://tests/headless/test_failing_passes.gd:")
	var terrain := await _failed_terrain([plain(), _crash])
	check_eq(statistic(terrain, "loaded_columns"), 0, "no half-made column goes live")


func test_a_script_error_in_one_column_names_it() -> void:
	var step := func(tool: VoxelTool) -> void:
		if tool.get_main_area_min() == Vector3i(48, -48, -32):
			_crash(tool)
	expect_message(ENGINE_ERROR)
	expect_message("pass 0 failed at column (3, -2)")
	await _failed_terrain([step])


func test_a_bad_id_is_reported_once() -> void:
	expect_message("VoxelTool.set_voxel: the block library has no id 999")
	await _failed_terrain([_bad_id])


func test_an_unknown_name_is_reported_once() -> void:
	var step := func(tool: VoxelTool) -> void:
		tool.set_voxel(tool.get_main_area_min(), tool.get_block_id("granite"))
	expect_message("no type named 'granite'")
	await _failed_terrain([step])


func test_mending_the_generator_starts_it_again() -> void:
	expect_message("no id 999")
	var terrain := await _failed_terrain([_bad_id])
	terrain.generator.set_pass(0, plain())
	await settle(terrain)
	check_eq(terrain.get_voxel_tool().get_voxel(Vector3i.DOWN), STONE)


func test_a_kept_tool_complains_once_and_writes_nothing() -> void:
	var kept: Array[VoxelTool] = [null]
	var keep := func(tool: VoxelTool) -> void:
		if tool.get_main_area_min() == Vector3i(0, -48, 0):
			kept[0] = tool
	var terrain := add_terrain(generator_of([keep]))
	var area := await loaded(terrain)
	expect_message("kept past its call")
	for _repeat in 10:
		kept[0].set_voxel(Vector3i.ZERO, STONE)
		check_eq(kept[0].get_voxel(Vector3i.ZERO), -1)
		kept[0].get_rng().randi()
	check_eq(terrain.get_voxel_tool().get_voxel(Vector3i.ZERO), AIR)
	check(area.is_ready())


func test_an_impure_script_is_named_once() -> void:
	var step := func(tool: VoxelTool) -> void:
		for _voxel in 8:
			var offset := Vector3i(randi() % 16, randi() % 96, randi() % 16)
			tool.set_voxel(tool.get_main_area_min() + offset, STONE)
	expect_message("wrote different voxels when it ran twice")
	await generated(add_terrain(generator_of([step])), columns(Vector2i.ZERO, 4))


func test_retry_later_keeps_nothing_and_tries_again() -> void:
	var gate := {"is_open": false}
	var step := func(tool: VoxelTool) -> void:
		if gate.is_open:
			tool.set_voxel(tool.get_main_area_min(), SAND)
		else:
			tool.set_voxel(tool.get_main_area_min() + Vector3i.UP, LOG)
			tool.retry_later("the map is not here yet")
	expect_message("the map is not here yet. It will be retried")
	var terrain := add_terrain(generator_of([plain(), step]))
	var failures_seen := record(terrain.generation_failed)
	var outcome := start_waiting(terrain.load_area(columns(Vector2i(-1, -1), 2)))
	await until_any(failures_seen)
	check_eq(outcome, [])
	check(statistic(terrain, "pending_jobs") > 0)
	gate.is_open = true
	await until_any(outcome)
	check_eq(outcome, [true])
	var voxels := await generated(terrain)
	check_eq([voxels.count(SAND), voxels.count(LOG)], [4, 0])


func test_waiting_for_an_area_ends_when_the_generator_fails() -> void:
	expect_message("no id 999")
	var terrain := add_terrain(generator_of([_bad_id]))
	var area := terrain.load_area(columns(Vector2i.ZERO))
	var outcome := start_waiting(area)
	await until_any(outcome)
	check_eq(outcome, [false])
	check_eq(start_waiting(area), [false], "and does not begin after that")
	await settle(terrain)


func test_sample_surface_gives_null_when_the_generator_fails() -> void:
	expect_message(ENGINE_ERROR)
	expect_message("VoxelTerrain.sample_surface: pass 1 failed")
	var terrain := add_terrain(generator_of([plain(), _crash]))
	check_eq(terrain.sample_surface(Vector2i.ZERO, Vector2i(64, 64)), null)


func test_sample_surface_does_not_wait_for_a_retry() -> void:
	var step := func(tool: VoxelTool) -> void: tool.retry_later("offline")
	expect_message("offline")
	check_eq(add_terrain(generator_of([step])).sample_surface(Vector2i.ZERO, Vector2i.ONE), null)


func _failed_terrain(steps: Array) -> VoxelTerrain:
	var terrain := add_terrain(generator_of(steps))
	var failures_seen := record(terrain.generation_failed)
	var viewer := add_viewer(Vector3(0, 20, 0), 64)
	await until_any(failures_seen)
	viewer.position.x += 500
	await settle(terrain)
	check_eq(failures_seen.size(), 1)
	viewer.position.x = 0
	return terrain
