extends "res://tests/support/physics_case.gd"
## Spawn points and solid ground.

const COAST := 300


func test_a_spawn_has_colliders_when_it_resolves_far_out() -> void:
	var terrain := add_terrain(generator_of([hills()]))
	var spot := terrain.find_spawn(FAR)
	check(await spot.wait() and spot.is_ready() and await spot.wait())
	check_eq(spot.get_voxel() * Vector3i(1, 0, 1), FAR)
	terrain.origin = FAR
	check_eq(spot.get_position(), Vector3(0.5, spot.get_voxel().y, 0.5))
	check_eq(floor_under(spot.get_position() + Vector3.UP), spot.get_position().y)


func test_a_wish_at_sea_leads_to_the_coast() -> void:
	var terrain := add_terrain(generator_of([_sea]))
	check(not await terrain.find_spawn(Vector3i.ZERO, 40).wait())
	var spot := terrain.find_spawn(Vector3i.ZERO)
	check(await spot.wait())
	check_near(spot.get_position(), Vector3(COAST + 16, 2, 0), 40)
	check(spot.get_voxel().x >= COAST and spot.get_voxel().y == 2)


func test_far_samplers_lead_to_ground_thousands_of_voxels_away() -> void:
	var rare_ground := plain(STONE, -190)
	rare_ground.height_range = 240
	rare_ground.wavelength = 8000
	var terrain := add_terrain(generator_of([rare_ground]))
	var spot := terrain.find_spawn(Vector3i.ZERO, 100_000)
	check(await spot.wait())
	check(spot.get_voxel().length() > 1000, "it is at %s" % spot.get_voxel())
	check_eq(terrain.get_voxel_tool().get_voxel(spot.get_voxel() + Vector3i.DOWN), STONE)


func test_a_spawn_avoids_what_was_built_even_while_it_searches() -> void:
	var terrain := add_terrain()
	terrain.flow_enabled = false
	var tool := terrain.get_voxel_tool()
	fill(tool, Vector3i(-2, 0, -2), Vector3i(2, 4, 2), LOG)
	fill(tool, Vector3i(-4, 1, -4), Vector3i(4, 6, 4), LEAVES)
	var spot := terrain.find_spawn(Vector3i.ZERO)
	await until(func() -> bool: return spot.get_voxel() != Vector3i.ZERO)
	check_eq(spot.get_voxel(), Vector3i(-5, 0, 0), "not in the tree, nor on it")
	fill(tool, Vector3i(-7, -1, -7), Vector3i(7, -1, 7), tool.get_block_id("lava"))
	check(await spot.wait())
	check_eq(spot.get_voxel(), Vector3i(-9, 0, 0), "not on the brink either")


func test_ground_is_the_floor_below_or_the_surface_above() -> void:
	var terrain := add_terrain()
	var tool := terrain.get_voxel_tool()
	fill(tool, Vector3i(0, -20, 0), Vector3i(1, -15, 0), AIR)
	tool.set_voxel(Vector3i(0, -20, 0), tool.get_block_id("planks_slab"))
	for case: Array in [[9999, 0.0], [-5, 0.0], [-16, -19.5], [-30, -19.5]]:
		var spot := terrain.find_ground(Vector3i(0, case[0], 0))
		check(await spot.wait())
		check_eq(spot.get_position(), Vector3(0.5, case[1], 0.5))
		check_eq(floor_under(spot.get_position() + Vector3.UP), case[1])
	check(not await terrain.find_ground(Vector3i(0, -500, 0)).wait())


func test_a_search_outlasts_a_new_generator_and_ends_with_its_terrain() -> void:
	var terrain := add_terrain(generator_of([plain(STONE, -99)]))
	var spot := terrain.find_spawn(Vector3i.ZERO, 1 << 20)
	await frames(1)
	terrain.generator = generator_of([plain(STONE, 7)])
	check(await spot.wait())
	check_eq(spot.get_voxel().y, 7)
	terrain.generator = generator_of([func(_tool: VoxelTool) -> void: pass])
	var outcome := record(terrain.find_spawn(Vector3i.ZERO).wait())
	await frames(3)
	terrain.free()
	await until_any(outcome)
	check_eq(outcome, [[false]])


func test_bad_arguments_give_one_error_and_no_spot() -> void:
	var terrain := add_terrain()
	expect_message("a position is")
	check(not await terrain.find_spawn("home").wait())
	expect_message("max_distance must be")
	check(not await terrain.find_spawn(Vector3i.ZERO, -1).wait())
	expect_message("lies past")
	check(not await terrain.find_ground(Vector3i.MAX).wait())


static func _sea(tool: VoxelTool) -> void:
	var low := tool.get_main_area_min()
	var high := tool.get_main_area_max() - Vector3i.ONE
	fill(tool, low, Vector3i(high.x, -1, high.z), WATER)
	fill(tool, low, Vector3i(high.x, -9, high.z), SAND)
	if high.x >= COAST:
		fill(tool, Vector3i(COAST, low.y, low.z), Vector3i(high.x, 1, high.z), STONE)
