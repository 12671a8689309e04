extends "res://tests/support/terrain_case.gd"

const CORNER := Vector2i(-21, -7)


func test_step_one_agrees_with_the_voxels() -> void:
	var terrain := add_terrain(_landscape())
	var image := terrain.sample_surface(CORNER, Vector2i(50, 37))
	check_eq([image.get_format(), image.get_size()], [Image.FORMAT_RGF, Vector2i(50, 37)])
	check_eq(statistic(terrain, "loaded_columns"), 0, "sampling loads nothing")
	var voxels := await generated(terrain, columns(Vector2i(-2, -2), 4))
	check(voxels.has(LOG) and voxels.has(WATER))
	var tool := terrain.get_voxel_tool()
	var wrong := []
	for x in 50:
		for z in 37:
			var at := Vector3i(CORNER.x + x, 47, CORNER.y + z)
			while tool.get_voxel(at + Vector3i.DOWN) in [AIR, WATER, LOG, LEAVES]:
				at.y -= 1
			if image.get_pixel(x, z) != Color(at.y, maxi(at.y, -2), 0):
				wrong.append(at)
	check_eq(wrong, [])
	check(terrain.sample_surface(CORNER, Vector2i(50, 37)).get_data() == image.get_data())


func test_larger_steps_agree_with_step_one() -> void:
	var terrain := add_terrain(_landscape())
	var fine := terrain.sample_surface(CORNER, Vector2i(70, 70))
	for step: int in [2, 3, 4, 23]:
		var coarse := terrain.sample_surface(CORNER, Vector2i(4, 3), step)
		for x in 4:
			for z in 3:
				check_near(coarse.get_pixel(x, z), fine.get_pixel(x * step, z * step), 1)


func test_a_huge_step_covers_a_continent() -> void:
	var terrain := add_terrain(_landscape())
	var image := terrain.sample_surface(Vector2i.ONE * -30_000_000, Vector2i(61, 61), 1_000_000)
	check_near(image.get_pixel(30, 30), _surface_at(terrain, Vector2i.ZERO), 1)
	check_near(image.get_pixel(60, 0), _surface_at(terrain, Vector2i(1, -1) * 30_000_000), 1)


func test_a_script_pass_counts_at_any_step() -> void:
	var tower := func(tool: VoxelTool) -> void: tool.set_voxel(Vector3i(100, 30, 0), STONE)
	var terrain := add_terrain(generator_of([plain(), tower]))
	var image := terrain.sample_surface(Vector2i.ZERO, Vector2i(2, 1), 100)
	check_eq([image.get_pixel(0, 0).r, image.get_pixel(1, 0).r], [0.0, 31.0])


func test_edits_count_and_glass_and_trees_do_not() -> void:
	var terrain := add_terrain()
	var tool := terrain.get_voxel_tool()
	tool.set_voxel(Vector3i(0, 9, 0), SAND)
	tool.set_voxel(Vector3i(8, 0, 0), GLASS)
	tool.set_voxel(Vector3i(8, 1, 0), LOG)
	fill(tool, Vector3i(16, -3, 0), Vector3i(16, 1, 0), WATER)
	tool.set_voxel(Vector3i(24, 5, 0), WATER)
	for step: int in [1, 8]:
		var image := terrain.sample_surface(Vector2i.ZERO, Vector2i(25, 1), step)
		var row := [0, 8, 16, 24].map(func(x: int) -> Color: return image.get_pixel(x / step, 0))
		check_eq(row, [Color(10, 10, 0), Color(0, 0, 0), Color(-3, 2, 0), Color(0, 0, 0)])


func test_another_thread_may_sample() -> void:
	var terrain := add_terrain(generator_of([plain(STONE, 7)]))
	await frames(2)
	var thread := Thread.new()
	thread.start(terrain.sample_surface.bind(Vector2i.ZERO, Vector2i(64, 64), 1))
	await until(func() -> bool: return not thread.is_alive())
	check_eq(thread.wait_to_finish().get_pixel(63, 63).r, 7)


func _surface_at(terrain: VoxelTerrain, spot: Vector2i) -> Color:
	return terrain.sample_surface(spot, Vector2i.ONE).get_pixel(0, 0)


func _landscape() -> VoxelGeneratorMultipass:
	var ground := hills()
	ground.surface_block = "grass"
	ground.water_block = "water"
	ground.water_level = -2
	var trees := VoxelPassScatter.new()
	trees.forest_size = 0
	return generator_of([ground, trees])
