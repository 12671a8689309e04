extends "res://tests/support/terrain_case.gd"
## Voxels are exact far from zero, and scene space follows the node.


func test_voxels_are_exact_thirty_million_out() -> void:
	var tool := (await _far_terrain()).get_voxel_tool()
	fill(tool, FAR, FAR + Vector3i(2, 0, 0), LOG)
	var row := range(-1, 4).map(func(x: int) -> int: return tool.get_voxel(FAR + Vector3i(x, 0, 0)))
	check_eq(row, [AIR, LOG, LOG, LOG, AIR])
	check_eq(tool.get_voxel(Vector3i.DOWN), -1, "positions are absolute")


func test_shapes_are_the_same_thirty_million_out() -> void:
	var tool := (await _far_terrain()).get_voxel_tool()
	var near := buffer_of(Vector3i.ONE * 16)
	for target: Array in [[tool, FAR], [near.get_voxel_tool(), Vector3i.ZERO]]:
		target[0].value = SAND
		target[0].do_sphere(target[1] + Vector3i(5, 5, 5), 3.5)
		target[0].do_path([target[1] + Vector3i(2, 12, 2), target[1] + Vector3i(11, 9, 12)], [1, 2])
	var far := buffer_of(Vector3i.ONE * 16)
	tool.copy(FAR, far)
	check(far.to_bytes().has(SAND) and far.to_bytes() == near.to_bytes())


func test_rays_and_conversions_are_in_scene_space() -> void:
	var terrain := await _far_terrain()
	var hit := terrain.get_voxel_tool().raycast(Vector3(1.5, 4.25, -0.5), Vector3.DOWN)
	check_eq(hit.position, FAR + Vector3i(1, -1, -1))
	check_eq(hit.distance, 4.25)
	check_eq(terrain.world_to_voxel(Vector3(-0.01, 2.99, 1)), FAR + Vector3i(-1, 2, 1))
	check_eq(terrain.voxel_to_world(FAR + Vector3i(-1, 2, 1)), Vector3(-1, 2, 1))
	check(terrain.is_area_meshed(AABB(Vector3.ZERO, Vector3.ONE)))


func test_shifting_the_origin_with_the_viewer_reloads_nothing() -> void:
	var terrain := add_terrain()
	var viewer := add_viewer(Vector3(1000, 20, 0))
	await settle(terrain)
	var shifts := record(terrain.origin_shifted)
	var unloads := record(terrain.column_unloaded)
	terrain.origin_shifted.connect(func(delta: Vector3i) -> void: viewer.position -= Vector3(delta))
	terrain.origin = Vector3i(1000, 0, 0)
	terrain.origin = Vector3i(1000, 0, 0)
	await settle(terrain)
	check_eq(shifts, [[Vector3i(1000, 0, 0)]])
	check_eq(unloads, [])


func test_scene_space_follows_the_node_at_once() -> void:
	var terrain := add_terrain()
	var parent := Node3D.new()
	add_child(parent)
	terrain.reparent(parent)
	var area := await loaded(terrain)
	var tool := terrain.get_voxel_tool()
	terrain.basis = Basis(Vector3.UP, PI / 2).scaled(Vector3.ONE * 2)
	parent.position = Vector3(100, 10, 0)
	check_eq(terrain.world_to_voxel(Vector3(101, 15, -7)), Vector3i(3, 2, 0))
	check_near(terrain.voxel_to_world(Vector3i(3, 2, 0)), Vector3(100, 14, -6), 0.001)
	var hit := tool.raycast(Vector3(101, 15, -7), Vector3.DOWN)
	if check(hit != null, "a ray in the frame that the parent moved"):
		check_eq(hit.position, Vector3i(3, -1, 0))
		check_near(hit.distance, 5, 0.001)
	check(area.is_ready())


func _far_terrain() -> VoxelTerrain:
	var terrain := add_terrain()
	terrain.origin = FAR
	add_viewer()
	await settle(terrain)
	return terrain
