extends "res://tests/support/terrain_case.gd"


func test_the_heightmap_follows_its_formula() -> void:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.05
	var ground := plain(SAND, -20.25)
	ground.height_range = 45.5
	ground.noise = noise
	var terrain := add_terrain(generator_of([ground]))
	await generated(terrain)
	var tool := terrain.get_voxel_tool()
	var wrong := []
	for x in range(-16, 16):
		for z in range(-16, 16):
			var top := Vector3i(x, ceili(-20.25 + 45.5 * (noise.get_noise_2d(x, z) + 1) / 2) - 1, z)
			if tool.get_voxel(top) != SAND or tool.get_voxel(top + Vector3i.UP) != AIR:
				wrong.append(top)
	check_eq(wrong, [])


func test_a_heightmap_past_the_column_is_cut_off() -> void:
	var full := await generated(add_terrain(generator_of([plain(STONE, 500)])))
	check_eq(full.count(STONE), 32 * 32 * 96)
	var empty := await generated(add_terrain(generator_of([plain(STONE, -500)])))
	check_eq(empty.count(STONE), 0)


func test_soil_shore_and_water() -> void:
	var ground := plain("stone")
	ground.surface_block = "grass"
	ground.soil_block = &"dirt"
	ground.shore_block = SAND
	ground.soil_depth = 3
	var terrain := add_terrain(generator_of([ground]))
	check_eq(await _profile(terrain), [STONE, DIRT, DIRT, GRASS, AIR, AIR, AIR])
	ground.water_block = "water"
	ground.water_level = 2
	check_eq(await _profile(terrain), [STONE, SAND, SAND, SAND, WATER, WATER, AIR])


func test_trees_are_whole_over_column_borders() -> void:
	var trees := VoxelPassScatter.new()
	trees.forest_size = 0
	trees.min_height = 7
	trees.max_height = 7
	var terrain := add_terrain(generator_of([plain(GRASS), trees]))
	var box := columns(Vector2i(-3, -3), 6)
	check_eq((await generated(terrain, box)).count(GRASS), 96 * 96 * 48, "the ground is left alone")
	var tool := terrain.get_voxel_tool()
	var border_trees := 0
	for x in range(-40, 40):
		for z in range(-40, 40):
			if tool.get_voxel(Vector3i(x, 0, z)) != LOG:
				continue
			border_trees += int((x & 15) in [0, 15] or (z & 15) in [0, 15])
			check_eq(count_in(tool, AABB(Vector3(x, 0, z), Vector3(1, 20, 1)), LOG), 7, "a trunk")
			for side: Vector3i in [Vector3i.LEFT, Vector3i.RIGHT, Vector3i.FORWARD, Vector3i.BACK]:
				check_eq(tool.get_voxel(Vector3i(x, 6, z) + side * 2), LEAVES, "a crown")
	check(border_trees > 3)


func test_trees_stand_only_on_their_ground() -> void:
	var trees := VoxelPassScatter.new()
	trees.forest_size = 0
	check(not (await generated(add_terrain(generator_of([plain(SAND), trees])))).has(LOG))


func test_bad_settings_name_the_pass_and_the_property() -> void:
	for mistake: Array in [
		["block", "granite", "block: the block library has no type named 'granite'"],
		["block", 999, "block: the block library has no id 999"],
		["block", null, "block is not set"],
		["block", Vector2.ONE, "block is a block's id or name"],
		["height_start", NAN, "height_start must be"],
		["height_range", INF, "height_range must be"],
		["wavelength", 0, "wavelength must be"],
	]:
		var ground := plain()
		ground.set(mistake[0], mistake[1])
		expect_message("pass 0 (VoxelPassHeightmap): " + mistake[2])
		var terrain := add_terrain(generator_of([ground]))
		check_eq(await terrain.load_area(columns(Vector2i.ZERO)).wait(), false)
		terrain.free()


func _profile(terrain: VoxelTerrain) -> Array:
	await generated(terrain)
	var tool := terrain.get_voxel_tool()
	return range(-4, 3).map(func(y: int) -> int: return tool.get_voxel(Vector3i(0, y, 0)))
