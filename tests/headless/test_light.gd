extends "res://tests/support/terrain_case.gd"
## [code]get_light[/code], over stone below y = 0.

const AROUND_ZERO := AABB(Vector3(-32, 0, -32), Vector3(64, 1, 64))


func test_light_is_right_straight_after_an_edit_and_across_borders() -> void:
	var terrain := add_terrain()
	var tool := terrain.get_voxel_tool()
	await keep_loaded(terrain, AROUND_ZERO)
	check_eq(terrain.get_light(Vector3i.ZERO), Vector2i(15, 0))
	check_eq(terrain.get_light(Vector3i.DOWN), Vector2i.ZERO)
	tool.set_voxel(Vector3i(-1, 0, -1), TORCH)
	check_eq(terrain.get_light(Vector3i(-1, 0, -1)), Vector2i(15, 14))
	check_eq(terrain.get_light(Vector3(2.5, 1.5, 0.5)), Vector2i(15, 9))
	fill(tool, Vector3i(-5, 4, -5), Vector3i(5, 4, 5), STONE)
	check_eq(terrain.get_light(Vector3i.ZERO), Vector2i(9, 12))
	fill(tool, Vector3i(-5, 0, -5), Vector3i(5, 4, 5), AIR)
	check_eq(terrain.get_light(Vector3i.ZERO), Vector2i(15, 0))


func test_a_sealed_cave_has_its_light_without_being_meshed() -> void:
	var terrain := add_terrain()
	var tool := terrain.get_voxel_tool()
	fill(tool, Vector3i(-9, -40, 0), Vector3i(9, -40, 0), AIR)
	tool.set_voxel(Vector3i(-9, -41, 0), tool.get_block_id("lantern"))
	await keep_loaded(terrain, AROUND_ZERO)
	check_eq(terrain.get_light(Vector3i(1, -40, 0)), Vector2i(0, 4))
	check_eq(statistic(terrain, "meshed_sections"), 0)


func test_glass_passes_the_sky_leaves_dim_it_and_a_slab_stops_it() -> void:
	var terrain := add_terrain()
	var tool := terrain.get_voxel_tool()
	await keep_loaded(terrain, AROUND_ZERO)
	fill(tool, Vector3i(0, -5, 0), Vector3i.ZERO, AIR)
	for roof: Array in [["glass", 15], ["leaves", 10], ["planks_slab", 0], ["air", 15]]:
		tool.set_voxel(Vector3i.DOWN, tool.get_block_id(roof[0]))
		check_eq(terrain.get_light(Vector3i(0, -5, 0)).x, roof[1], roof[0])


func test_what_is_not_loaded_or_no_position_has_no_light() -> void:
	var terrain := add_terrain()
	await keep_loaded(terrain)
	check_eq(terrain.get_light(FAR), Vector2i(-1, -1))
	check_eq(terrain.get_light(Vector3i(0, 1_000_000, 0)), Vector2i(15, 0))
	check_eq(terrain.get_light(Vector3i(0, Vector3i.MIN.y, 0)), Vector2i(-1, -1))
	expect_message("a position is")
	check_eq(terrain.get_light("here"), Vector2i(-1, -1))


func test_blocks_above_and_below_the_generator_are_drawn_and_kept_and_cast_shade() -> void:
	var terrain := add_terrain()
	var tool := terrain.get_voxel_tool()
	var viewer := add_viewer()
	await settle(terrain)
	var sections := statistic(terrain, "meshed_sections")
	for y: int in [5000, -5000]:
		tool.set_voxel(Vector3i(8, y, 8), STONE)
	for x: float in [8.0, 2000.0, 8.0]:
		viewer.position.x = x
		await settle(terrain)
		if x == 8:
			check_eq(statistic(terrain, "meshed_sections"), sections + 2)
			check_eq(tool.get_voxel(Vector3i(8, -5000, 8)), STONE)
			check_eq(terrain.get_light(Vector3i(8, 0, 8)).x, 14)
			check_eq(tool.raycast(Vector3(8.5, 1, 8.5), Vector3.UP, 9000).position.y, 5000)
