extends "res://tests/support/terrain_case.gd"

const BOX := AABB(Vector3(1600, -8, -1600), Vector3(64, 16, 64))
const INSIDE := Vector3i(1663, -1, -1600)


func test_an_area_loads_with_rising_progress() -> void:
	var terrain := add_terrain()
	var area := terrain.load_area(BOX)
	check_eq([area.is_ready(), area.get_progress()], [false, 0.0])
	var progress: Array[float] = [0.0]
	await until(
		func() -> bool:
			progress.append(area.get_progress())
			check(progress[-1] >= progress[-2])
			return area.is_ready()
	)
	check_eq(area.get_progress(), 1.0)
	check_eq(statistic(terrain, "loaded_columns"), 16)
	check(terrain.get_voxel_tool().is_area_editable(BOX))
	check(not terrain.get_voxel_tool().is_area_editable(BOX.grow(1)))


func test_wait_returns_for_every_waiter_and_when_already_ready() -> void:
	var terrain := add_terrain()
	var area := terrain.load_area(BOX)
	var other := start_waiting(area)
	check_eq(await area.wait(), true)
	check_eq(other, [true])
	check_eq(start_waiting(area), [true])


func test_wait_works_on_an_area_that_nobody_keeps() -> void:
	var terrain := add_terrain()
	check_eq(await terrain.load_area(BOX).wait(), true)
	check_eq(terrain.get_voxel_tool().get_voxel(INSIDE), STONE)


func test_a_box_stays_loaded_until_its_last_area_goes() -> void:
	var terrain := add_terrain()
	var areas := [terrain.load_area(BOX), terrain.load_area(BOX)]
	var tool := terrain.get_voxel_tool()
	for expected: int in [STONE, STONE, -1]:
		await settle(terrain)
		check_eq(tool.get_voxel(INSIDE), expected)
		areas.pop_back()


func test_an_area_loads_again_after_a_change() -> void:
	var terrain := add_terrain()
	var area := await loaded(terrain, BOX)
	terrain.generator.get_pass(0).block = SAND
	check(not area.is_ready())
	check_eq(await area.wait(), true)
	check_eq(terrain.get_voxel_tool().get_voxel(INSIDE), SAND)


func test_odd_boxes_become_ready() -> void:
	var terrain := add_terrain()
	terrain.bounds_max = Vector3i.ONE * 100
	for box: AABB in [AABB(), AABB(Vector3.ZERO, Vector3.ONE * -20), BOX]:
		check_eq(await terrain.load_area(box).wait(), true, str(box))


func test_an_edit_unmeshes_its_area_until_it_shows() -> void:
	var terrain := add_terrain()
	add_viewer()
	await settle(terrain)
	terrain.get_voxel_tool().set_voxel(Vector3i(8, 0, 8), LOG)
	check(not terrain.is_area_meshed(columns(Vector2i.ZERO)))
	await frames(2)
	check(terrain.is_area_meshed(columns(Vector2i.ZERO)))
