extends "res://tests/support/terrain_case.gd"
## Nonsense gives one clear error, changes nothing and never panics.

const NOT_A_NUMBER := Vector3(NAN, 0, 0)


func test_positions() -> void:
	var terrain := add_terrain()
	var before := await generated(terrain)
	var tool := terrain.get_voxel_tool()
	tool.value = SAND
	for position: Variant in [null, NOT_A_NUMBER, Vector3.INF, "here", 5, Vector2i.ZERO]:
		for call: Array in [
			["get_voxel", position],
			["set_voxel", position, SAND],
			["do_point", position],
			["do_box", Vector3i.ZERO, position],
			["do_sphere", position, 2.0],
			["do_path", [position], [1.0]],
			["copy", position, buffer_of(Vector3i.ONE)],
			["paste", position, buffer_of(Vector3i.ONE)],
		]:
			expect_message("VoxelTool.%s: a position is a Vector3i or a finite Vector3" % call[0])
			tool.callv(call[0], call.slice(1))
	check(await generated(terrain) == before)


func test_ids_sizes_and_buffers() -> void:
	var terrain := add_terrain()
	var before := await generated(terrain)
	var tool := terrain.get_voxel_tool()
	var zero := Vector3i.ZERO
	for call: Array in [
		["the block library has no id -1", "set_voxel", zero, -1],
		["the block library has no id 65537", "set_voxel", zero, 65537],
		["the block library has no id 500", "paste", zero, buffer_of(Vector3i.ONE, 500)],
		["a radius must be", "do_sphere", zero, NAN],
		["a radius must be", "do_sphere", zero, -1.0],
		["a radius must be", "do_sphere", zero, INF],
		["the number of 16 x 16 x 16 sections", "do_sphere", zero, 1e6],
		["the number of 16 x 16 x 16 sections", "do_box", Vector3i.MIN, Vector3i.MAX],
		["there are 2 points but 1 radii", "do_path", [zero, zero], [1.0]],
		["a radius must be", "do_path", [zero], ["wide"]],
		["points and radii are arrays", "do_path", null, 3],
		["the buffer is null", "copy", zero, null],
		["the buffer is null", "paste", zero, null],
		["(0, 0, 0) is not a direction", "raycast", Vector3.UP, Vector3.ZERO],
		["max_distance must be", "raycast", Vector3.UP, Vector3.DOWN, NAN],
		["", "raycast", NOT_A_NUMBER, Vector3.DOWN],
		["", "is_area_editable", AABB(NOT_A_NUMBER, Vector3.ONE)],
		["only the tool of a pass", "get_rng"],
		["only the tool of a pass", "get_main_area_min"],
		["only the tool of a pass", "retry_later", "no"],
	]:
		expect_message("VoxelTool.%s: %s" % [call[1], call[0]])
		tool.callv(call[1], call.slice(2))
	check(await generated(terrain) == before)


func test_the_ends_of_the_integers() -> void:
	var terrain := add_terrain()
	var before := await generated(terrain)
	var buffer := buffer_of(Vector3i.ONE * 20, SAND)
	expect_message("nothing was written")
	for tool: VoxelTool in [terrain.get_voxel_tool(), buffer_of(Vector3i.ONE).get_voxel_tool()]:
		tool.value = SAND
		for position: Variant in [Vector3i.MIN, Vector3i.MAX, Vector3.ONE * 1e30]:
			check_eq(tool.get_voxel(position), -1)
			tool.do_point(position)
			tool.do_box(position, position)
			tool.do_sphere(position, 3)
			tool.do_path([position, position], [2, 2])
			tool.paste(position, buffer)
			tool.copy(position, buffer_of(Vector3i.ONE * 20))
			check_eq(tool.raycast(position, Vector3.DOWN, INF), null)
		check_eq(tool.raycast(Vector3(0, 5, 0), Vector3(1, 0, 1e-30), INF), null)
		check(not tool.is_area_editable(AABB(Vector3.ONE * -1e30, Vector3.ONE * 2e30)))
	check(await generated(terrain) == before)


func test_terrain_calls() -> void:
	var terrain := add_terrain()
	for box: AABB in [AABB(NOT_A_NUMBER, Vector3.ONE), AABB(Vector3.ZERO, Vector3.ONE * 1e9)]:
		expect_message("VoxelTerrain.load_area")
		check_eq(start_waiting(terrain.load_area(box)), [false])
	expect_message("VoxelTerrain.is_area_meshed")
	check(not terrain.is_area_meshed(AABB(Vector3.ZERO, Vector3.INF)))
	check(not terrain.is_area_meshed(AABB(Vector3.ONE * -1e30, Vector3.ONE * 2e30)))
	expect_message("VoxelTerrain.world_to_voxel")
	terrain.world_to_voxel(NOT_A_NUMBER)
	for arguments: Array in [
		[Vector2i.ZERO, Vector2i.ZERO, 1],
		[Vector2i.ZERO, Vector2i(-4, 4), 1],
		[Vector2i.ZERO, Vector2i.MAX, 1],
		[Vector2i.ZERO, Vector2i.ONE, 0],
		[Vector2i.MAX, Vector2i.ONE, 1],
		[Vector2i.ZERO, Vector2i(9, 9), 1 << 30],
	]:
		expect_message("VoxelTerrain.sample_surface")
		check_eq(terrain.callv("sample_surface", arguments), null)


func test_integers_past_32_bits() -> void:
	var viewer := add_viewer()
	expect_message("view_distance must be")
	viewer.view_distance = (1 << 32) + 5
	check_eq(viewer.view_distance, 16)
	check_eq(buffer_of(Vector3i.ONE).get_voxel(1 << 32, 0, 0), -1)


func test_a_mask_of_all_bits_may_be_negative() -> void:
	var terrain := add_terrain()
	terrain.collision_layer = ~2
	terrain.collision_mask = -1
	check_eq([terrain.collision_layer & 7, terrain.collision_mask & 7], [5, 7])
	terrain.library = library_of([block_type("rock", {"collision_mask": -1})])
	await generated(terrain)
	check(terrain.get_voxel_tool().raycast(Vector3.UP, Vector3.DOWN, 5, 1 << 31) != null)


func test_viewer_distances() -> void:
	var viewer := add_viewer()
	for property: String in ["view_distance", "collision_distance", "horizon_distance"]:
		var before: int = viewer.get(property)
		for distance: int in [-5, 1_000_000]:
			expect_message(property + " must be")
			viewer.set(property, distance)
		check_eq(viewer.get(property), before)


func test_a_terrain_streams_whatever_its_budget() -> void:
	add_viewer()
	for budget: float in [0.0, -1.0, NAN, INF]:
		var terrain := add_terrain()
		terrain.frame_budget_ms = budget
		await settle(terrain)
		check(statistic(terrain, "quads") > 0)


func test_a_viewer_past_the_edge_of_the_world() -> void:
	var terrain := add_terrain()
	var viewer := add_viewer(Vector3.ONE * 1e30)
	await settle(terrain)
	viewer.position = Vector3.ONE * -1e30
	await settle(terrain)
	viewer.position = Vector3.ZERO
	await settle(terrain)
	check(terrain.is_area_meshed(columns(Vector2i.ZERO)))


func test_lists_with_the_wrong_contents() -> void:
	var generator := generator_of([plain()])
	expect_message("VoxelGeneratorMultipass.passes")
	generator.set("passes", [5])
	check(generator.get_pass(0) is VoxelPassHeightmap)
	var terrain := add_terrain(generator)
	expect_message("a Gradient is not a pass")
	generator.passes = [Gradient.new()]
	await settle(terrain)
	expect_message("1 to 32 passes, not 0")
	generator.passes.clear()
	await settle(terrain)
	expect_message("VoxelBlockLibrary.types")
	VoxelBlockLibrary.new().set("types", [Gradient.new()])
