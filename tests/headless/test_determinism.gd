extends "res://tests/support/terrain_case.gd"
## A column depends only on the generator, the library and its position.

const MIDDLE := AABB(Vector3(-16, -48, -16), Vector3(32, 96, 32))


## Drops overlapping balls over column borders, on top of whatever it finds there.
static func _pile(tool: VoxelTool, id: int) -> void:
	var rng := tool.get_rng()
	for _ball in 2:
		var at := tool.get_main_area_min()
		at += Vector3i(rng.randi_range(-8, 23), 0, rng.randi_range(-8, 23))
		at.y = 32
		while tool.get_voxel(at) == AIR:
			at.y -= 1
		tool.value = id if tool.get_voxel(at) == STONE else rng.randi_range(DIRT, SAND)
		tool.do_sphere(at, rng.randf_range(3, 7))


static func _script_ground(tool: VoxelTool) -> void:
	var top := tool.get_main_area_max() - Vector3i.ONE
	top.y = tool.get_rng().randi_range(-8, 8)
	fill(tool, tool.get_main_area_min(), top, STONE)


static func _scripts() -> VoxelGeneratorMultipass:
	return generator_of([_script_ground, _pile.bind(LOG), _pile.bind(LEAVES), _pile.bind(GLASS)])


static func _mixed() -> VoxelGeneratorMultipass:
	var trees := VoxelPassScatter.new()
	trees.ground_block = "stone"
	trees.forest_size = 0
	return generator_of([hills(), _pile.bind(GLASS), trees, _pile.bind(SAND)])


func test_script_passes_give_the_same_voxels_from_two_directions() -> void:
	await _check_approaches(_scripts)


func test_mixed_passes_give_the_same_voxels_from_two_directions() -> void:
	await _check_approaches(_mixed)


func test_a_cache_of_nothing_gives_the_same_voxels() -> void:
	var forgetful := _mixed()
	forgetful.cache_mib = 0
	var expected := await generated(add_terrain(_mixed()), MIDDLE)
	check(await _approach(forgetful, Vector3(1, 0, 0)) == expected)


func test_walking_back_gives_the_same_voxels() -> void:
	var terrain := add_terrain(_mixed())
	var first := await generated(terrain)
	await until(func() -> bool: return statistic(terrain, "loaded_columns") == 0)
	check(await generated(terrain) == first)


func test_one_generator_serves_two_terrains() -> void:
	var generator := _mixed()
	var first := add_terrain(generator)
	var second := add_terrain(generator)
	var area := second.load_area(MIDDLE)
	var before := await generated(first)
	check(await generated(second) == before)
	first.get_voxel_tool().set_voxel(Vector3i(0, -40, 0), SAND)
	check_eq(second.get_voxel_tool().get_voxel(Vector3i(0, -40, 0)), STONE, "edits are not shared")
	first.free()
	generator.seed += 1
	check(await generated(second) != before, "the one that is left still follows the generator")
	check(area.is_ready())


func test_get_rng_differs_by_column_pass_and_seed() -> void:
	var draws := {}
	var mutex := Mutex.new()
	var draw := func(tool: VoxelTool) -> void:
		# The second call must go on with the sequence.
		var numbers := [tool.get_rng().randi(), tool.get_rng().randi()]
		mutex.lock()
		draws[numbers[0]] = true
		draws[numbers[1]] = true
		mutex.unlock()
	var generator := generator_of([draw, draw])
	generator.set_pass_extent_blocks(1, 0)
	var terrain := add_terrain(generator)
	await generated(terrain)
	check_eq(draws.size(), 16, "4 columns, 2 passes, 2 draws")
	terrain.regenerate()
	await generated(terrain)
	check_eq(draws.size(), 16, "the same again")
	generator.seed = 1 << 40
	await generated(terrain)
	check_eq(draws.size(), 32, "others for another seed")


func _check_approaches(make_generator: Callable) -> void:
	var from_east := await _approach(make_generator.call(), Vector3(1, 0, 0))
	var from_north_west := await _approach(make_generator.call(), Vector3(-1, 0, -1))
	check(from_east == from_north_west)
	for id: int in [STONE, SAND, LOG, LEAVES, GLASS]:
		check(from_east.has(id), "every pass left its mark: %d" % id)


func _approach(generator: VoxelGeneratorMultipass, direction: Vector3) -> PackedByteArray:
	var terrain := add_terrain(generator)
	var viewer := add_viewer()
	for distance: int in [96, 48, 0]:
		viewer.position = direction * distance + Vector3.UP * 40
		await settle(terrain)
	check(terrain.is_area_meshed(MIDDLE))
	var voxels := bytes_in(terrain.get_voxel_tool(), MIDDLE)
	viewer.free()
	terrain.free()
	return voxels
