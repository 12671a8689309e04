extends "res://tests/support/terrain_case.gd"
## Turned and conditional pastes, replacing and packed arrays, on each kind of tool.

## Across a corner of four columns, above the ground.
const AT := Vector3i(-1, 3, -1)
const BOX := AABB(Vector3(-8, -8, -8), Vector3(16, 24, 16))

var _library := VoxelBlockLibrary.create_default()
var _area: VoxelArea


func test_a_turned_paste_turns_states_and_carries_metadata() -> void:
	var tool := await _loaded_tool()
	var source := buffer_of(Vector3i(3, 1, 2))
	source.set_voxel(_chest("east"), 2, 0, 0)
	source.set_voxel_metadata(Vector3i(2, 0, 0), "gold")
	source.set_voxel(_library.get_id("log", {"axis": "x"}), 0, 0, 0)
	for entry: Array in [
		[0, false, Vector3i(2, 0, 0), "east", "x"],
		[1, false, Vector3i(0, 0, 0), "north", "z"],
		[2, false, Vector3i(0, 0, 1), "west", "x"],
		[-1, false, Vector3i(1, 0, 2), "south", "z"],
		[0, true, Vector3i(0, 0, 0), "west", "x"],
		[1, true, Vector3i(0, 0, 2), "south", "z"],
	]:
		fill(tool, AT, AT + Vector3i(2, 0, 2), SAND)
		tool.paste_rotated(AT, source, entry[0], AIR, entry[1])
		check_eq(tool.get_voxel(AT + entry[2]), _chest(entry[3]), str(entry))
		check_eq(tool.get_voxel_metadata(AT + entry[2]), "gold")
		check_eq(count_in(tool, BOX, _library.get_id("log", {"axis": entry[4]})), 1)
		check_eq(count_in(tool, BOX, SAND), 7)


func test_a_name_stands_for_every_state_and_an_id_for_one() -> void:
	var shallow := {"level": "3"}
	var ids := PackedInt32Array([WATER, _library.get_id("water", shallow), LOG, LOG + 1, SAND])
	var lava := [_library.get_id("lava"), _library.get_id("lava", shallow)]
	for entry: Array in [
		["water", AIR, [AIR, AIR, LOG, LOG + 1, SAND]],
		[WATER, "dirt", [DIRT, ids[1], LOG, LOG + 1, SAND]],
		[[&"log", SAND], GLASS, [WATER, ids[1], GLASS, GLASS, GLASS]],
		[PackedStringArray(["water"]), "lava", lava + [LOG, LOG + 1, SAND]],
		[[], STONE, Array(ids)],
	]:
		var tool := buffer_of(Vector3i(5, 1, 1)).get_voxel_tool(_library)
		tool.set_voxels(Vector3i.ZERO, Vector3i(5, 1, 1), ids)
		tool.replace_in_box(Vector3i.ZERO, Vector3i(4, 0, 0), entry[0], entry[1])
		check_eq(Array(tool.get_voxels(Vector3i.ZERO, Vector3i(5, 1, 1))), entry[2])


func test_edits_do_the_same_loaded_unloaded_and_in_a_pass() -> void:
	var tool := await _loaded_tool()
	_edit(tool)
	var expected := bytes_in(tool, BOX)
	var counts := [SAND, GLASS, DIRT, LEAVES, GRASS].map(expected.count)
	check_eq(counts, [6, 7, 1 + 2 + 3 + 4, 5, 2])
	check_eq(_metadata(tool), [null, "kept"], "only where the paste wrote")

	var unloaded := add_terrain()
	_edit(unloaded.get_voxel_tool())
	var in_one_column := func(own: VoxelTool) -> void:
		if own.get_main_area_min() == Vector3i(0, -48, 0):
			_edit(own)
	for terrain: VoxelTerrain in [unloaded, add_terrain(generator_of([plain(), in_one_column]))]:
		_area = await loaded(terrain)
		check(bytes_in(terrain.get_voxel_tool(), BOX) == expected)
		check_eq(_metadata(terrain.get_voxel_tool()), [null, "kept"])


func test_arrays_count_y_then_x_then_z_and_mark_what_is_not_there() -> void:
	var tool := await _loaded_tool()
	tool.set_voxels(AT, Vector3i(2, 2, 2), [1, 2, 3, -1, 4, 0, 0, 14])
	var places := [Vector3i.UP, Vector3i.RIGHT, Vector3i.BACK, Vector3i.ONE]
	check_eq(places.map(func(at: Vector3i) -> int: return tool.get_voxel(AT + at)), [2, 3, 4, 14])
	check_eq(Array(tool.get_voxels(AT, Vector3i(2, 2, 2))), [1, 2, 3, 0, 4, 0, 0, 14])
	check_eq(Array(tool.get_voxels(Vector3i.MAX, Vector3i(1, 2, 1))), [-1, -1])
	check_eq(Array(tool.get_voxels(FAR, Vector3i(1, 2, 1))), [-1, -1])
	var small := buffer_of(Vector3i.ONE, SAND).get_voxel_tool()
	check_eq(Array(small.get_voxels(Vector3i.DOWN, Vector3i(1, 3, 1))), [-1, SAND, -1])


func test_a_pass_fills_its_column_from_noise_in_one_call() -> void:
	var noise := VoxelNoise.new()
	noise.wavelength = 20
	var ground := func(tool: VoxelTool) -> void:
		var low := tool.get_main_area_min()
		var heights := noise.get_grid_2d(Vector2i(low.x, low.z), Vector2i(16, 16))
		tool.value = STONE
		tool.do_heightmap(low, Vector2i(16, 16), heights, 30, -5)
	var terrain := add_terrain(generator_of([ground]))
	_area = await loaded(terrain)
	for index in 32:
		var spot := Vector3i(index - 16, -48, index * 7 % 32 - 16)
		var run := terrain.get_voxel_tool().get_voxels(spot, Vector3i(1, 96, 1))
		check_eq(run.find(AIR) - 48, floori(30 * noise.get_noise_2d(spot.x, spot.z) - 5))
		check_eq(run.count(STONE), run.find(AIR))


func test_bad_input_is_one_error_and_writes_nothing() -> void:
	var tool := await _loaded_tool()
	var before := bytes_in(tool, BOX)
	var pair := Vector3i(2, 1, 1)
	var two := Vector2i(2, 1)
	var block := buffer_of(pair, SAND)
	tool.value = SAND
	for entry: Array in [
		["takes 2 ids, not 3", "set_voxels", AT, pair, PackedInt32Array([1, 1, 1])],
		["no id 999", "set_voxels", AT, pair, PackedInt32Array([1, 999])],
		["no id -2", "set_voxels", AT, pair, PackedInt32Array([1, -2])],
		["each side of the size", "set_voxels", AT, Vector3i(-1, -1, 1), PackedInt32Array([1])],
		["length of an array", "get_voxels", AT, Vector3i.MAX],
		["takes 2 heights, not 1", "do_heightmap", AT, two, [9]],
		["NaN", "do_heightmap", AT, two, PackedFloat32Array([9, NAN])],
		["tops is a number or", "do_runs", Vector2i.ZERO, two, 0, [9, "9"]],
		["sections in one edit", "do_runs", Vector2i.ZERO, Vector2i(512, 512), -9999, 9999],
		["no type named 'cheese'", "replace_in_sphere", AT, 5, [AIR, "cheese"], SAND],
		["no id 999", "replace_in_sphere", AT, 5, AIR, 999],
		["an id or a name", "replace_in_sphere", AT, 5, null, SAND],
		["a radius", "replace_in_sphere", AT, NAN, AIR, SAND],
		["sections in one edit", "replace_in_box", -FAR, FAR, AIR, SAND],
		["no id 999", "paste_masked_writable_list", AT, block, -1, [AIR, 999]],
		["no id 999", "paste_rotated", AT, buffer_of(pair, 999), 1],
		["is no VoxelBuffer", "paste_rotated", AT, RefCounted.new(), 1],
	]:
		expect_message(entry[0])
		tool.callv(entry[1], entry.slice(2))
	expect_message("a buffer has no block library")
	block.get_voxel_tool().replace_in_sphere(AT, 5, "sand", AIR)
	expect_message("nothing was written")
	for corner: Vector3i in [Vector3i.MAX, Vector3i.MIN]:
		tool.paste_rotated(corner, block, 1)
		tool.set_voxels(corner, pair, [1, 1])
		tool.do_runs(Vector2i(corner.x, corner.z), two, -INF, INF)
	check(bytes_in(tool, BOX) == before)


static func _edit(tool: VoxelTool) -> void:
	# Half of it lies in the ground, and stays out.
	var post := buffer_of(Vector3i(3, 4, 1), SAND)
	post.set_voxel_metadata(Vector3i(0, 0, 0), "lost")
	post.set_voxel_metadata(Vector3i(0, 3, 0), "kept")
	tool.paste_masked_writable_list(Vector3i(-1, -2, 0), post, -1, ["air", "water"])
	tool.replace_in_sphere(Vector3i(-5, -1, -5), 1, STONE, GLASS)
	tool.replace_in_box(Vector3i(5, -1, 5), Vector3i(5, 5, 5), "stone", "glass")
	tool.value = DIRT
	tool.do_heightmap(Vector3i(-1, 4, -1), Vector2i(2, 2), PackedInt32Array([5, 6, 7, 8]))
	tool.value = LEAVES
	tool.do_runs(Vector2i(-1, 5), Vector2i(3, 1), [10, 14, 13], 14.5)
	tool.set_voxels(Vector3i(3, -2, 3), Vector3i(1, 3, 1), [GRASS, -1, GRASS])


func _metadata(tool: VoxelTool) -> Array:
	return [Vector3i(-1, -2, 0), Vector3i(-1, 1, 0)].map(tool.get_voxel_metadata)


func _chest(facing: String) -> int:
	return _library.get_id("chest", {"facing": facing})


func _loaded_tool() -> VoxelTool:
	var terrain := add_terrain()
	_area = await loaded(terrain)
	return terrain.get_voxel_tool()
