extends "res://tests/support/terrain_case.gd"
## VoxelTool.run_blocky_random_tick.

## Cuts sections into parts of very different sizes.
const BOX := AABB(Vector3(-1, -2, -3), Vector3(10, 20, 10))

var _terrain: VoxelTerrain
var _tool: VoxelTool
var _area: VoxelArea
var _calls := 0


func test_each_tickable_voxel_in_the_box_has_the_same_chance() -> void:
	await _make_lawn()
	_tool.set_voxel(Vector3i(2, -1, 2), STONE)
	seed(1)
	# Fewer draws than sections, and more.
	for count: int in [4, 4000]:
		var hits := {}
		for turn in 400_000 / count:
			_tool.run_blocky_random_tick(
				BOX, count, func(pos: Vector3i, id: int) -> void: _count(hits, pos, id)
			)
		check_eq(hits.size(), 199, "the grass in the box")
		check(hits.keys().all(func(pos: Vector3) -> bool: return BOX.has_point(pos)))
		check(hits.values().min() > 140 and hits.values().max() < 260, "200 each")
		check_near(hits.values().reduce(func(a: int, b: int) -> int: return a + b), 39_800, 700)


func test_a_callback_sees_the_edits_of_those_before() -> void:
	await _make_lawn()
	_tool.run_blocky_random_tick(
		BOX,
		100_000,
		func(pos: Vector3, _id: int) -> void:
			_calls += 1
			_tool.set_voxel(pos, DIRT)
	)
	check_eq([_calls, count_in(_tool, BOX, DIRT)], [200, 200])


func test_a_callback_may_free_the_terrain_and_the_tool() -> void:
	await _make_lawn()
	_tool.run_blocky_random_tick(
		BOX,
		10_000,
		func(_pos: Vector3i, _id: int) -> void:
			_calls += 1
			_tool = null
			_area = null
			_terrain.free()
	)
	check_eq(_calls, 1)


func test_a_mistake_gives_one_error() -> void:
	await _make_lawn()
	var fine := func(_pos: Vector3i, _id: int) -> void: _calls += 1
	for entry: Array in [
		["out of seeds", 9999, func(_pos: Vector3i, _id: int) -> void: push_error("out of seeds")],
		["Out of bounds", 9999, func(_pos: Vector3i, id: int) -> void: print({}[id])],
		["no id 999", 9999, func(pos: Vector3i, _id: int) -> void: _tool.set_voxel(pos, 999)],
		["cannot be called with", 9999, func(_pos: Vector3i) -> void: pass],
		["cannot be called with", 9999, func(_pos: String, _id: int) -> void: pass],
		["not valid", 9999, Callable()],
		["voxel_count must be", -1, fine],
		["voxel_count must be", 1 << 40, fine],
	]:
		expect_message(entry[0])
		_tool.run_blocky_random_tick(BOX, entry[1], entry[2])
	expect_message("only the tool of a terrain")
	buffer_of(Vector3i.ONE, GRASS).get_voxel_tool().run_blocky_random_tick(BOX, 9999, fine)
	_tool.run_blocky_random_tick(AABB(Vector3.ONE * -1e12, Vector3.ONE * 2e12), 9999, fine, 1)
	_tool.run_blocky_random_tick(BOX, 0, fine)
	check_eq(_calls, 0)


func test_the_tool_tells_the_light() -> void:
	await _make_lawn()
	_tool.set_voxel(Vector3i.ZERO, TORCH)
	check_eq(_tool.get_light(Vector3i(2, 0, 0)), Vector2i(15, 12))
	check_eq(_tool.get_light(FAR), Vector2i(-1, -1))
	expect_message("only the tool of a terrain")
	buffer_of(Vector3i.ONE).get_voxel_tool().get_light(Vector3i.ZERO)


func _make_lawn() -> void:
	_terrain = add_terrain(generator_of([plain(GRASS)]))
	_area = await loaded(_terrain)
	_tool = _terrain.get_voxel_tool()


func _count(hits: Dictionary, pos: Vector3i, id: int) -> void:
	if id != GRASS:
		check_eq(id, GRASS)
	hits[pos] = hits.get(pos, 0) + 1
