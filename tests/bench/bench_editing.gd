extends SceneTree
## Pastes, replacing, packed arrays and random ticks, through the scripting interface.

const CUBE := Vector3i(32, 32, 32)
const COLUMN := Vector2i(16, 16)
const AREA := AABB(Vector3(0, -64, 0), Vector3(256, 256, 256))


## Fills its column with the same hills in one of three ways, and times only that.
class Hills:
	extends VoxelGeneratorMultipass
	var noise := VoxelNoise.new()
	var way := ""
	var times := []
	var lock := Mutex.new()

	func _generate_pass(tool: VoxelTool, _pass_index: int) -> void:
		var low := tool.get_main_area_min()
		var heights := noise.get_grid_2d(Vector2i(low.x, low.z), COLUMN)
		var ids := PackedInt32Array()
		tool.value = 1
		if way == "set_voxels":
			tool.do_heightmap(low, COLUMN, heights, 30)
			ids = tool.get_voxels(low, Vector3i(16, 256, 16))
			tool.value = 0
			tool.do_box(low, tool.get_main_area_max())
		var start := Time.get_ticks_usec()
		match way:
			"do_box":
				for index in 256:
					var foot := low + Vector3i(index & 15, 0, index >> 4)
					tool.do_box(foot, Vector3i(foot.x, floori(30.0 * heights[index]) - 1, foot.z))
			"do_heightmap":
				tool.do_heightmap(low, COLUMN, heights, 30)
			"set_voxels":
				tool.set_voxels(low, Vector3i(16, 256, 16), ids)
		var time := Time.get_ticks_usec() - start
		lock.lock()
		times.append(time)
		lock.unlock()


func _initialize() -> void:
	await process_frame
	for way in ["do_box", "do_heightmap", "set_voxels"]:
		var hills := Hills.new()
		hills.way = way
		var terrain := _add_terrain(hills)
		terrain.sample_surface(Vector2i.ZERO, Vector2i(768, 768))
		hills.times.sort()
		_print("a pass fills its column, " + way, hills.times[hills.times.size() >> 1])
		terrain.free()
	await _edit()
	quit()


func _add_terrain(generator: VoxelGeneratorMultipass) -> VoxelTerrain:
	var terrain := VoxelTerrain.new()
	terrain.generator = generator
	root.add_child(terrain)
	return terrain


func _edit() -> void:
	var terrain := _add_terrain(null)
	var area := terrain.load_area(AREA)
	await area.wait()
	var tool := terrain.get_voxel_tool()
	var ground := int(terrain.sample_surface(Vector2i(128, 128), Vector2i.ONE).get_pixel(0, 0).r)
	var at := func(i): return Vector3i(20 + i * 37 % 191, ground - 24 + i % 16, 20 + i * 53 % 181)
	var buffer := VoxelBuffer.new()
	buffer.create(CUBE.x, CUBE.y, CUBE.z)
	tool.copy(Vector3i(112, ground - 16, 112), buffer)
	var structure := VoxelStructure.from_buffer(buffer)
	var ids := buffer.get_voxel_tool().get_voxels(Vector3i.ZERO, CUBE)
	var heights := VoxelNoise.new().get_grid_2d(Vector2i.ZERO, Vector2i(32, 32))
	var ticked := func(_pos, _id): pass
	var calls := {
		"random tick, 512 draws": func(_i): tool.run_blocky_random_tick(AREA, 512, ticked),
		"random tick, 12,288 draws": func(_i): tool.run_blocky_random_tick(AREA, 12288, ticked),
		"get_light, a known section": func(i): tool.get_light(Vector3i(i & 15, 150, 0)),
		"get_voxels": func(i): tool.get_voxels(at.call(i), CUBE),
		"replace_in_sphere, radius 3": func(i): tool.replace_in_sphere(at.call(i), 3, 1, 2),
		"replace_in_sphere, radius 16": func(i): tool.replace_in_sphere(at.call(i), 16, 1, 4),
		"replace_in_box, by name":
		func(i): tool.replace_in_box(at.call(i), at.call(i) + CUBE - Vector3i.ONE, "sand", "stone"),
		"paste_masked_writable_list":
		func(i): tool.paste_masked_writable_list(at.call(i), buffer, 0, ["air", "water"]),
		"paste": func(i): tool.paste(at.call(i), buffer),
		"paste_rotated": func(i): tool.paste_rotated(at.call(i), buffer, 1),
		"paste_rotated, a structure": func(i): tool.paste_rotated(at.call(i), structure, 1),
		"set_voxels": func(i): tool.set_voxels(at.call(i), CUBE, ids),
		"do_heightmap":
		func(i): tool.do_heightmap(at.call(i), Vector2i(32, 32), heights, 8, ground),
		"do_runs": func(i): tool.do_runs(Vector2i(i % 200, 9), Vector2i(32, 32), -32, heights),
	}
	print("on a terrain, 32 voxels a side unless it says otherwise:")
	for title in calls:
		var start := Time.get_ticks_usec()
		for index in 1000:
			calls[title].call(index)
		_print(title, (Time.get_ticks_usec() - start) / 1000.0)
	terrain.free()


func _print(title: String, microseconds: float) -> void:
	print("%-42s %8.2f us" % [title, microseconds])
