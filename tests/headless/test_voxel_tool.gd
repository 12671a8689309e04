extends "res://tests/support/terrain_case.gd"

const SKY := AABB(Vector3(-16, 0, -16), Vector3(32, 48, 32))

var _terrain: VoxelTerrain
var _area: VoxelArea


func test_set_and_get() -> void:
	var tool := await _tool()
	tool.set_voxel(Vector3i(-16, 47, 15), LOG)
	check_eq(tool.get_voxel(Vector3i(-16, 47, 15)), LOG)
	tool.value = SAND
	tool.do_point(Vector3(-0.5, 3.9, 0.5))
	check_eq(tool.get_voxel(Vector3i(-1, 3, 0)), SAND, "a Vector3 rounds down")
	check_eq(tool.get_voxel(Vector3i(16, 0, 0)), -1, "not loaded")
	check_eq(_terrain.get_voxel_tool().value, AIR, "each tool has its own value")
	check_eq(tool.get_block_id("leaves"), LEAVES)


func test_a_box_includes_both_corners_in_any_order() -> void:
	var tool := await _tool()
	fill(tool, Vector3i(2, 14, -3), Vector3i(-2, 17, 3), LOG)
	check_eq(count_in(tool, SKY, LOG), 5 * 4 * 7)
	check_eq(count_in(tool, AABB(Vector3(-2, 14, -3), Vector3(5, 4, 7)), LOG), 5 * 4 * 7)


func test_a_sphere_holds_the_voxels_within_its_radius() -> void:
	var tool := await _tool()
	var centre := Vector3(0.25, 16, -0.5)
	tool.value = LOG
	tool.do_sphere(centre, 6.1)
	_check_shape(tool, func(at: Vector3) -> bool: return at.distance_to(centre) <= 6.1)


func test_a_path_holds_the_voxels_near_its_segments() -> void:
	var tool := await _tool()
	var points := PackedVector3Array([Vector3(-6, 11, -5), Vector3(5, 20, 1), Vector3(-3, 21, 6)])
	tool.value = LOG
	tool.do_path(points, PackedFloat32Array([2.13, 2.13, 2.13]))
	var is_near := func(at: Vector3, index: int) -> bool:
		var nearest := Geometry3D.get_closest_point_to_segment(at, points[index], points[index + 1])
		return at.distance_to(nearest) <= 2.13
	_check_shape(tool, func(at: Vector3) -> bool: return is_near.call(at, 0) or is_near.call(at, 1))


func test_a_path_takes_any_kind_of_array_and_tapers() -> void:
	var tool := await _tool()
	var points: Array[Vector3i] = [Vector3i(-10, 20, 0), Vector3i(10, 20, 0)]
	tool.value = LOG
	tool.do_path([], [])
	tool.do_path(points, PackedFloat64Array([1, 4]))
	check_eq(tool.get_voxel(Vector3i(-10, 23, 0)), AIR)
	check_eq(tool.get_voxel(Vector3i(10, 23, 0)), LOG)


func test_copy_and_paste_over_borders() -> void:
	var tool := await _tool()
	var house := buffer_of(Vector3i(19, 3, 5), LOG)
	house.set_voxel(AIR, 18, 1, 2)
	house.set_voxel(GLASS, 0, 2, 4)
	var copy := buffer_of(house.get_size(), SAND)
	tool.paste(Vector3i(-9, -17, -2), house)
	tool.copy(Vector3i(-9, -17, -2), copy)
	check(copy.to_bytes() == house.to_bytes())
	tool.paste_masked(Vector3i(-9, -30, -2), house, AIR)
	check_eq(tool.get_voxel(Vector3i(9, -29, 0)), STONE, "masked")
	check_eq(tool.get_voxel(Vector3i(-9, -28, 2)), GLASS)


func test_a_ray_reports_each_face() -> void:
	var tool := await _tool()
	var block := Vector3i(-1, 16, 0)
	tool.set_voxel(block, LOG)
	for axis in 3:
		for side: int in [-1, 1]:
			var normal := Basis.IDENTITY[axis] * side
			var hit := tool.raycast(Vector3(block) + Vector3.ONE / 2 + normal * 5, normal * -7)
			check_eq([hit.position, hit.previous_position], [block, block + Vector3i(normal)])
			check_eq([hit.normal, hit.distance, hit.voxel], [normal, 4.5, LOG])


func test_a_ray_keeps_to_its_length_and_mask() -> void:
	var tool := await _tool()
	var eye := Vector3(0.5, 20, 0.5)
	tool.set_voxel(Vector3i(0, 2, 0), WATER)
	check_eq(tool.raycast(eye, Vector3.DOWN, 16.9), null)
	check_eq(tool.raycast(eye, Vector3.DOWN, 17.1).voxel, WATER)
	check_eq(tool.raycast(eye, Vector3.DOWN, 30, 1).voxel, STONE)
	check_eq(tool.raycast(eye, Vector3.DOWN, 30, 0), null)
	check_eq(tool.raycast(eye, Vector3.UP, INF), null)
	check_eq(tool.raycast(Vector3(0.5, -5.5, 0.5), Vector3.UP).distance, 0, "from inside")


func test_edits_are_announced() -> void:
	var tool := await _tool()
	var changes := record(_terrain.voxels_changed)
	tool.set_voxel(Vector3i(1, 2, 3), LOG)
	fill(tool, Vector3i(4, 4, 4), Vector3i(-4, -4, -4), SAND)
	await settle(_terrain)
	check_eq(
		changes, [[Vector3i(1, 2, 3), Vector3i(1, 2, 3)], [Vector3i.ONE * -4, Vector3i.ONE * 4]]
	)


func test_an_edit_where_nothing_is_loaded_shows_later() -> void:
	var tool := await _tool()
	tool.set_voxel(Vector3i(800, -1, 0), LOG)
	var voxels := await generated(_terrain, columns(Vector2i(50, 0)))
	check_eq([voxels.count(LOG), voxels.count(STONE)], [1, 16 * 16 * 48 - 1])


func test_threads_edit_while_the_terrain_streams() -> void:
	await _tool()
	add_viewer()
	var tools := range(4).map(func(_index: int) -> VoxelTool: return _terrain.get_voxel_tool())
	var paint := func(index: int) -> void:
		for cell in 1024:
			tools[index].set_voxel(Vector3i((cell >> 5) - 16, 14 + index, (cell & 31) - 16), LOG)
	var task := WorkerThreadPool.add_group_task(paint, 4)
	await until(WorkerThreadPool.is_group_task_completed.bind(task))
	WorkerThreadPool.wait_for_group_task_completion(task)
	await settle(_terrain)
	check_eq(count_in(tools[0], SKY, LOG), 4096)


func _tool() -> VoxelTool:
	_terrain = add_terrain()
	_area = await loaded(_terrain)
	return _terrain.get_voxel_tool()


func _check_shape(tool: VoxelTool, holds: Callable) -> void:
	var wrong := []
	for x in range(-10, 11):
		for y in range(6, 27):
			for z in range(-10, 11):
				if (tool.get_voxel(Vector3i(x, y, z)) == LOG) != holds.call(Vector3(x, y, z)):
					wrong.append(Vector3i(x, y, z))
	check_eq(wrong, [])
