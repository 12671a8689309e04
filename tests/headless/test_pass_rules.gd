extends "res://tests/support/terrain_case.gd"
## What a pass sees, where it may write, and whose write wins.


static func _column_of(tool: VoxelTool) -> Vector2i:
	var corner := tool.get_main_area_min()
	return Vector2i(corner.x >> 4, corner.z >> 4)


func test_log_wins_over_leaves_and_anything_over_air() -> void:
	# Each pair is written in both orders, so the order of columns cannot be what decides.
	var writes := {
		Vector2i(-1, 0): [LOG, LEAVES, LEAVES, AIR, AIR], Vector2i(1, 0): [LEAVES, LOG, AIR, LEAVES]
	}
	var write := func(tool: VoxelTool) -> void:
		var ids: Array = writes.get(_column_of(tool), [])
		for x in ids.size():
			tool.set_voxel(Vector3i(x, -1, 0), ids[x])
	var terrain := add_terrain(generator_of([plain(), write]))
	await generated(terrain)
	var tool := terrain.get_voxel_tool()
	var row := range(6).map(func(x: int) -> int: return tool.get_voxel(Vector3i(x, -1, 0)))
	check_eq(row, [LOG, LOG, LEAVES, LEAVES, AIR, STONE])


func test_a_later_pass_overwrites_whatever_the_priority() -> void:
	var write := func(tool: VoxelTool) -> void: tool.set_voxel(Vector3i.DOWN, LEAVES)
	var terrain := add_terrain(generator_of([plain(LOG), write]))
	await generated(terrain)
	check_eq(terrain.get_voxel_tool().get_voxel(Vector3i.DOWN), LEAVES)


func test_a_call_sees_the_previous_pass_and_only_its_own_writes() -> void:
	var look := func(tool: VoxelTool) -> void:
		var own := tool.get_main_area_min()
		tool.set_voxel(own, SAND)
		tool.set_voxel(own + Vector3i.UP, tool.get_voxel(own))
		tool.set_voxel(own + Vector3i.UP * 2, tool.get_voxel(own + Vector3i.LEFT * 16))
	var look_again := func(tool: VoxelTool) -> void:
		var own := tool.get_main_area_min()
		tool.set_voxel(own + Vector3i.UP * 3, tool.get_voxel(own + Vector3i.LEFT * 16))
	var terrain := add_terrain(generator_of([plain(), look, look_again]))
	await generated(terrain)
	var tool := terrain.get_voxel_tool()
	check_eq(tool.get_voxel(Vector3i(0, -47, 0)), SAND, "its own write")
	check_eq(tool.get_voxel(Vector3i(0, -46, 0)), STONE, "not its neighbour's")
	check_eq(tool.get_voxel(Vector3i(0, -45, 0)), SAND, "which the next pass sees")


func test_a_tool_tells_its_areas() -> void:
	var seen := {}
	var look := func(tool: VoxelTool) -> void:
		if _column_of(tool) == Vector2i(-1, 0):
			seen.main = [tool.get_main_area_min(), tool.get_main_area_max()]
			seen.editable = [tool.get_editable_area_min(), tool.get_editable_area_max()]
			seen.reads = [tool.get_voxel(Vector3i(31, -1, 0)), tool.get_voxel(Vector3i(32, -1, 0))]
			seen.inside = tool.is_area_editable(columns(Vector2i(-3, -2), 5))
			seen.outside = tool.is_area_editable(columns(Vector2i(-3, -2), 6))
			seen.hit = tool.raycast(Vector3(-20.5, 5, 0.5), Vector3.DOWN).position
			seen.is_on_worker = OS.get_thread_caller_id() != OS.get_main_thread_id()
	var generator := generator_of([plain(), look])
	generator.set_pass_extent_blocks(1, 2)
	await generated(add_terrain(generator))
	check_eq(seen.main, [Vector3i(-16, -48, 0), Vector3i(0, 48, 16)])
	check_eq(seen.editable, [Vector3i(-48, -48, -32), Vector3i(32, 48, 48)])
	check_eq(seen.reads, [STONE, -1])
	check_eq([seen.inside, seen.outside], [true, false])
	check_eq(seen.hit, Vector3i(-21, -1, 0))
	check(seen.is_on_worker)


func test_shapes_are_clipped_to_the_editable_area() -> void:
	var flood := func(tool: VoxelTool, id: int, y: int) -> void:
		if _column_of(tool) == Vector2i.ZERO:
			fill(tool, Vector3i(-9999, y, -9999), Vector3i(9999, y, 9999), id)
			tool.do_sphere(Vector3i(0, 9999, 0), 50)
			tool.set_voxel(Vector3i(32, y, 0), id)
			tool.paste(Vector3i(32, y, 0), buffer_of(Vector3i.ONE * 4, id))
	var terrain := add_terrain(generator_of([flood.bind(SAND, 0), flood.bind(LOG, 1)]))
	var voxels := await generated(terrain, columns(Vector2i(-3, -3), 7))
	check_eq(voxels.count(SAND), 16 * 16)
	check_eq(voxels.count(LOG), 48 * 48)


func test_sixteen_passes_run_in_order() -> void:
	var stack := func(tool: VoxelTool) -> void:
		var at := tool.get_main_area_min() * Vector3i(1, 0, 1)
		while tool.get_voxel(at) > AIR:
			at.y += 1
		tool.set_voxel(at, LOG)
	var steps := []
	steps.resize(16)
	steps.fill(stack)
	var generator := generator_of(steps)
	for index in 16:
		generator.set_pass_extent_blocks(index, 1 if index % 5 == 1 else 0)
	check_eq((await generated(add_terrain(generator), columns(Vector2i.ZERO))).count(LOG), 16)


func test_a_pass_reaches_eight_columns() -> void:
	var mark := func(tool: VoxelTool) -> void:
		if _column_of(tool) == Vector2i(16, 16):
			tool.set_voxel(tool.get_main_area_max() - Vector3i.ONE, SAND)
	var carry := func(tool: VoxelTool) -> void:
		var id := tool.get_voxel(tool.get_editable_area_max() - Vector3i.ONE)
		if id == SAND:
			tool.set_voxel(tool.get_editable_area_min(), id)
	var generator := generator_of([mark, carry])
	generator.set_pass_extent_blocks(1, 8)
	var terrain := add_terrain(generator)
	await generated(terrain, columns(Vector2i.ZERO))
	check_eq(terrain.get_voxel_tool().get_voxel(Vector3i(0, -48, 0)), SAND)


func test_a_column_is_2048_voxels_high() -> void:
	var cap := func(tool: VoxelTool) -> void: tool.set_voxel(Vector3i(3, 1023, 3), SAND)
	var generator := generator_of([plain(STONE, -1000), cap])
	generator.column_base_y_blocks = -64
	generator.column_height_blocks = 128
	var terrain := add_terrain(generator)
	add_viewer()
	await settle(terrain)
	var tool := terrain.get_voxel_tool()
	check_eq(tool.get_voxel(Vector3i(3, 1023, 3)), SAND)
	check_eq(tool.get_voxel(Vector3i(3, -1024, 3)), STONE)
	check_eq(tool.raycast(Vector3(0.5, 1100, 0.5), Vector3.DOWN, 3000).position.y, -1001)
	check_eq(terrain.sample_surface(Vector2i(3, 3), Vector2i.ONE).get_pixel(0, 0).r, 1024)


func test_settings_past_a_limit_are_refused() -> void:
	var generator := generator_of([plain(), plain()])
	for count: int in [0, 33, 1 << 40]:
		expect_message("1 to 32 passes, not %d" % count)
		generator.pass_count = count
	for extent: int in [-1, 9]:
		expect_message("reaches %d columns, but an extent is 0 to 8" % extent)
		generator.set_pass_extent_blocks(1, extent)
	expect_message("pass 0 sees only its own column")
	generator.set_pass_extent_blocks(0, 1)
	for height: int in [0, 257]:
		expect_message("1 to 256 blocks of 16 voxels high, not %d" % height)
		generator.column_height_blocks = height
	expect_message("a column's base lies within")
	generator.column_base_y_blocks = 1 << 40
	expect_message("there is no pass 2")
	generator.set_pass(2, plain())
	expect_message("a Gradient is not a pass")
	generator.set_pass(0, Gradient.new())
	check_eq(generator.pass_count, 2)
	check_eq(generator.get_pass_extent_blocks(1), 1)
	check_eq([generator.column_base_y_blocks, generator.column_height_blocks], [-3, 6])
	check(generator.get_pass(0) is VoxelPassHeightmap)
