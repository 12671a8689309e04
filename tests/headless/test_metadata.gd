extends "res://tests/support/terrain_case.gd"
## Values attached to voxels, on terrains, in buffers and in passes.

const AT := Vector3i(3, 5, -4)

var _area: VoxelArea


func test_values_come_back_as_copies_and_null_erases() -> void:
	var terrain := add_terrain()
	_area = await loaded(terrain)
	var tool := terrain.get_voxel_tool()
	var typed: Array[int] = [1, 2]
	for value: Variant in [0, false, "", "wörld", Vector3i.ONE, typed, {1: [Color.RED]}, null]:
		tool.set_voxel_metadata(AT, value)
		check_eq(tool.get_voxel_metadata(AT), value)
	tool.set_voxel_metadata(AT, typed)
	typed.clear()
	tool.get_voxel_metadata(AT).clear()
	check_eq(tool.get_voxel_metadata(Vector3(AT) + Vector3.ONE / 2), [1, 2])
	check_eq(
		[tool.get_voxel_metadata(AT + Vector3i.UP), tool.get_voxel_metadata(FAR)], [null, null]
	)


func test_objects_and_endless_values_are_refused() -> void:
	var buffer := buffer_of(Vector3i.ONE)
	buffer.set_voxel_metadata(Vector3i.ZERO, "kept")
	var endless := []
	endless.append(endless)
	var huge := PackedByteArray()
	huge.resize(1 << 24)
	for entry: Array in [
		[self, "cannot hold an object"],
		[{"a": [RefCounted.new()]}, "cannot hold an object"],
		[{check: 1}, "cannot hold an object"],
		[endless, "holds itself"],
		[huge, "size of metadata"],
	]:
		for target: Object in [buffer, buffer.get_voxel_tool()]:
			expect_message(entry[1])
			target.set_voxel_metadata(Vector3i.ZERO, entry[0])
	endless.clear()
	expect_message("lies outside")
	buffer.set_voxel_metadata(Vector3i.ONE, 1)
	expect_message("callback is not valid")
	buffer.for_each_voxel_metadata(Callable())
	check_eq(buffer.get_voxel_metadata(Vector3i.ZERO), "kept")


func test_it_stays_with_the_type_whether_loaded_or_not() -> void:
	var chest := block_type("chest", {"states": {"open": ["no", "yes"]}})
	for is_loaded: bool in [true, false]:
		var terrain := add_terrain(null, library_of(["stone", chest]))
		_area = await loaded(terrain) if is_loaded else null
		var tool := terrain.get_voxel_tool()
		var histories := [[3], [STONE], [AIR, 2]]
		for x in histories.size():
			tool.set_voxel(Vector3i(x, 0, 0), 2)
			tool.set_voxel_metadata(Vector3i(x, 0, 0), "gold")
			for id: int in histories[x]:
				tool.set_voxel(Vector3i(x, 0, 0), id)
		terrain.regenerate()
		_area = await loaded(terrain)
		check_eq(_all_in(tool, columns(Vector2i.ZERO)), {Vector3i.ZERO: "gold"})


func test_copy_and_paste_carry_it() -> void:
	var terrain := add_terrain()
	_area = await loaded(terrain)
	var tool := terrain.get_voxel_tool()
	fill(tool, Vector3i(-1, 0, 0), Vector3i(0, 0, 0), LOG)
	tool.set_voxel_metadata(Vector3i(-1, 0, 0), "log")
	tool.set_voxel_metadata(Vector3i(1, 0, 0), "air")
	var buffer := buffer_of(Vector3i(3, 1, 1))
	tool.copy(Vector3i(-1, 0, 0), buffer)
	var in_buffer := {}
	buffer.for_each_voxel_metadata(func(at: Vector3i, value: Variant): in_buffer[at] = value)
	check_eq(in_buffer, {Vector3i.ZERO: "log", Vector3i(2, 0, 0): "air"})

	fill(tool, Vector3i(0, 9, 0), Vector3i(2, 9, 0), LOG)
	for x in 3:
		tool.set_voxel_metadata(Vector3i(x, 9, 0), "old")
	var row := AABB(Vector3(0, 9, 0), Vector3(3, 1, 1))
	tool.paste_masked(Vector3i(0, 9, 0), buffer, AIR)
	check_eq(_all_in(tool, row), {Vector3i(0, 9, 0): "log", Vector3i(2, 9, 0): "old"})
	tool.paste(Vector3i(0, 9, 0), buffer)
	check_eq(_all_in(tool, row), {Vector3i(0, 9, 0): "log", Vector3i(2, 9, 0): "air"})

	buffer.fill(LOG)
	check_eq(
		[0, 2].map(func(x: int): return buffer.get_voxel_metadata(Vector3i(x, 0, 0))), ["log", null]
	)


func test_a_callback_may_edit_and_the_area_may_be_huge() -> void:
	var terrain := add_terrain()
	_area = await loaded(terrain)
	var tool := terrain.get_voxel_tool()
	tool.set_voxel_metadata(AT, 1)
	var world := AABB(Vector3.ONE * -1e8, Vector3.ONE * 2e8)
	tool.for_each_voxel_metadata_in_area(
		world, func(at: Vector3i, count: int) -> void: tool.set_voxel_metadata(at, count + 1)
	)
	check_eq(_all_in(tool, world), {AT: 2})


func test_an_error_in_a_callback_ends_the_visit() -> void:
	var buffer := buffer_of(Vector3i.ONE * 2)
	for x in 2:
		buffer.set_voxel_metadata(Vector3i(x, 0, 0), x)
	expect_message("the chest is cursed")
	buffer.for_each_voxel_metadata(func(_at, _value): push_error("the chest is cursed"))
	expect_message("cannot be called with the arguments")
	buffer.for_each_voxel_metadata(func(): pass)


func test_in_passes_it_follows_the_winning_write() -> void:
	var first := func(tool: VoxelTool) -> void:
		for y in 4:
			tool.set_voxel(tool.get_main_area_min() + Vector3i(0, 48 + y, 0), STONE)
			tool.set_voxel_metadata(tool.get_main_area_min() + Vector3i(0, 48 + y, 0), "first")
	var second := func(tool: VoxelTool) -> void:
		var corner := tool.get_main_area_min()
		if corner.z != 0 or corner.x not in [-16, 16]:
			return
		var is_west := corner.x < 0
		tool.set_voxel(Vector3i(0, 0, 0), LOG if is_west else LEAVES)
		tool.set_voxel_metadata(Vector3i(0, 0, 0), "log" if is_west else "leaves")
		tool.set_voxel(Vector3i(0, 1, 0), LOG if is_west else LEAVES)
		if not is_west:
			tool.set_voxel_metadata(Vector3i(0, 1, 0), "leaves")
			tool.set_voxel_metadata(
				Vector3i(0, 2, 0), tool.get_voxel_metadata(Vector3i(0, 2, 0)) + "!"
			)
		tool.set_voxel(Vector3i(0, 3, 0), STONE)
	var terrain := add_terrain(generator_of([first, second]))
	_area = await loaded(terrain)
	var expected := {Vector3i.ZERO: "log", Vector3i(0, 2, 0): "first!", Vector3i(0, 3, 0): "first"}
	check_eq(_all_in(terrain.get_voxel_tool(), columns(Vector2i.ZERO)), expected)
	terrain.get_voxel_tool().set_voxel(Vector3i.ZERO, AIR)
	terrain.get_voxel_tool().set_voxel(Vector3i.ZERO, LOG)
	terrain.regenerate()
	await until(_area.is_ready)
	check_eq(terrain.get_voxel_tool().get_voxel_metadata(Vector3i.ZERO), null, "loot comes once")


func _all_in(tool: VoxelTool, box: AABB) -> Dictionary:
	var found := {}
	tool.for_each_voxel_metadata_in_area(box, func(at: Vector3i, value: Variant): found[at] = value)
	return found
