extends "res://tests/support/terrain_case.gd"
## VoxelAStarGrid3D. Most tests put something across the whole loaded area between two points.

const FROM := Vector3i(-5, 0, 0)
const TO := Vector3i(8, 0, 0)

var finder := VoxelAStarGrid3D.new()
var terrain: VoxelTerrain
var tool: VoxelTool
var area: VoxelArea


func test_a_path_is_straight_and_exact_far_out() -> void:
	await _ground(FAR)
	var path := finder.find_path(FAR, FAR + Vector3i(3, 4, 3))
	check_eq(Array(path), range(4).map(func(at: int) -> Vector3i: return FAR + Vector3i(at, 0, at)))
	check_eq(finder.get_status(), VoxelAStarGrid3D.STATUS_FOUND)
	check_eq(finder.get_point_path()[3], Vector3(3.5, 0, 3.5))


func test_an_agent_fits_only_through_a_door_of_its_size() -> void:
	await _ground()
	_across(0, 0, 0, 5, STONE)
	_check_unreachable()
	fill(tool, Vector3i(0, 0, 9), Vector3i(0, 1, 9), AIR)
	check(finder.find_path(FROM, TO).has(Vector3i(0, 0, 9)))
	finder.agent_height = 2.1
	_check_unreachable()
	finder.agent_height = 2
	finder.agent_width = 1.4
	_check_unreachable()
	fill(tool, Vector3i(0, 0, 10), Vector3i(0, 1, 10), AIR)
	finder.find_path(FROM, TO)
	check(finder.get_point_path().has(Vector3(0, 0, 10)))


func test_it_climbs_and_falls_only_as_far_as_it_can() -> void:
	await _ground()
	_across(0, 15, 0, 1, STONE)
	var top := TO + Vector3i.UP * 2
	_check_unreachable(FROM, top)
	check(finder.find_path(top, FROM).size() > 0)
	finder.max_fall_height = 1.5
	_check_unreachable(top, FROM)
	finder.max_climb_height = 2
	check(finder.find_path(FROM, top).size() > 0)
	_across(-1, -1, 3, 3, STONE)
	_check_unreachable(FROM, top)


func test_one_that_cannot_jump_takes_stairs_and_slabs() -> void:
	await _ground()
	finder.max_climb_height = 0.5
	finder.max_fall_height = 0.5
	_across(0, 15, 0, 0, STONE)
	var top := TO + Vector3i.UP
	_check_unreachable(FROM, top)
	tool.set_voxel(Vector3i(-1, 0, 7), tool.get_block_id("planks_stairs", {"facing": "east"}))
	check(finder.find_path(FROM, top).has(Vector3i(-1, 1, 7)))
	check(finder.find_path(top, FROM).has(Vector3i(-1, 1, 7)))
	tool.set_voxel(Vector3i(-1, 0, 0), tool.get_block_id("planks_slab"))
	finder.find_path(FROM, top)
	check(finder.get_point_path().has(Vector3(-0.5, 0.5, 0.5)))


func test_only_a_swimmer_enters_water_and_nobody_lava() -> void:
	await _ground()
	_across(0, 3, -6, -1, WATER)
	_check_unreachable()
	check(finder.find_path(Vector3i(2, -4, 0), TO).size() > 0, "anyone gets out")
	finder.can_swim = true
	check(finder.find_path(FROM, TO).has(Vector3i(2, -1, 0)))
	check_eq(finder.find_path(FROM, Vector3i(2, -6, 0)).back(), Vector3i(2, -6, 0))
	_across(0, 3, -6, -1, STONE)
	_across(0, 0, -1, -1, tool.get_block_id("lava"))
	_check_unreachable()


func test_each_way_to_have_no_path_has_its_status() -> void:
	await _ground()
	for case: Array in [
		[Vector3i(900, 0, 0), VoxelAStarGrid3D.STATUS_NOT_LOADED],
		[Vector3i(0, -9, 0), VoxelAStarGrid3D.STATUS_NO_FOOTING],
		[Vector3i(0, 1 << 29, 0), VoxelAStarGrid3D.STATUS_NO_FOOTING],
		[TO, VoxelAStarGrid3D.STATUS_TOO_MANY_VISITS],
	]:
		finder.max_visits = 5
		check_eq(finder.find_path(FROM, case[0]).size(), 0)
		check_eq(finder.get_status(), case[1])
	finder.max_visits = 1000
	fill(tool, Vector3i(0, 0, -2), Vector3i(0, 4, 2), STONE)
	finder.set_region(AABB(Vector3(-9, -5, -2), Vector3(20, 10, 5)))
	_check_unreachable()


func test_searches_in_the_background_see_the_voxels_of_their_call() -> void:
	await _ground()
	var completions := record(finder.async_search_completed)
	var first := record(finder.find_path_async(FROM, TO))
	_across(0, 0, 0, 5, STONE)
	check(finder.is_running_async())
	var second: Array[Vector3i] = await finder.find_path_async(FROM, TO)
	check_eq([second.size(), finder.get_status()], [0, VoxelAStarGrid3D.STATUS_UNREACHABLE])
	await until_any(first)
	check_eq(first[0][0].size(), 14)
	check_eq([completions.size(), finder.is_running_async()], [2, false])


func test_a_wait_ends_after_an_error_and_when_the_terrain_is_freed() -> void:
	expect_message("call set_terrain first")
	check_eq((await finder.find_path_async(FROM, TO)).size(), 0)
	await _ground()
	var outcome := record(finder.find_path_async(FROM, TO))
	terrain.free()
	await until_any(outcome)
	check_eq(finder.get_status(), VoxelAStarGrid3D.STATUS_FAILED)
	finder.agent_width = NAN
	expect_message("agent_width must be")
	finder.find_path(FROM, TO)


func _ground(origin := Vector3i.ZERO) -> void:
	terrain = add_terrain()
	terrain.origin = origin
	terrain.flow_enabled = false
	tool = terrain.get_voxel_tool()
	finder.set_terrain(terrain)
	area = await loaded(terrain)


func _across(west: int, east: int, bottom: int, top: int, id: int) -> void:
	fill(tool, Vector3i(west, bottom, -16), Vector3i(east, top, 15), id)


func _check_unreachable(from := FROM, to := TO) -> void:
	check_eq(finder.find_path(from, to).size(), 0)
	check_eq(finder.get_status(), VoxelAStarGrid3D.STATUS_UNREACHABLE)
