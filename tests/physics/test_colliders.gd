extends "res://tests/support/physics_case.gd"
## Colliders lie where the voxels are.

const ABOVE := Vector3(8.5, 30, 8.5)


func test_rays_hit_what_the_voxel_ray_hits() -> void:
	var terrain := add_terrain(generator_of([hills()]))
	add_viewer(Vector3.ZERO, 48)
	var tool := terrain.get_voxel_tool()
	tool.do_sphere(Vector3i.ZERO, 12)
	tool.value = STONE
	tool.do_sphere(Vector3i(0, 24, 0), 5)
	await settle(terrain)
	var rng := RandomNumberGenerator.new()
	rng.seed = 1
	for _ray in 300:
		var from := Vector3(rng.randf_range(-20, 20), 40, rng.randf_range(-20, 20))
		var to := Vector3(rng.randf_range(-20, 20), -30, rng.randf_range(-20, 20))
		var expected := tool.raycast(from, to - from, 200)
		var hit := cast(from, to)
		if check(not hit.is_empty()):
			check_near(hit.position, from.move_toward(to, expected.distance), 0.01)
			check_near(hit.normal, expected.normal, 0.01)
			check_eq(hit.collider, terrain)


func test_shapes_collide_with_their_boxes_and_plants_and_liquids_not_at_all() -> void:
	var terrain := await _plain_terrain()
	var tool := terrain.get_voxel_tool()
	for case: Array in [
		["planks_slab", {}, [0.5, 0.5]],
		["planks_stairs", {"facing": "east"}, [0.5, 1.0]],
		["planks_stairs", {"facing": "west"}, [1.0, 0.5]],
		["chest", {}, [0.875, 0.875]],
		["tall_grass", {}, [0.0, 0.0]],
		["lava", {}, [0.0, 0.0]],
	]:
		tool.set_voxel(Vector3i.LEFT, tool.get_block_id(case[0], case[1]))
		await settle(terrain)
		var floors := [-0.75, -0.25].map(func(x: float): return floor_under(Vector3(x, 9, 0.5)))
		check_eq(floors, case[2], case[0])


func test_edits_change_colliders_within_two_frames() -> void:
	var terrain := await _plain_terrain()
	var tool := terrain.get_voxel_tool()
	var corner := Vector3(-0.5, 30, -0.5)
	fill(tool, Vector3i(-1, 0, -1), Vector3i(0, 17, 0), LOG)
	await frames(2)
	check_eq([floor_under(corner), floor_under(corner + Vector3.ONE)], [18.0, 18.0])
	fill(tool, Vector3i(-1, -20, -1), Vector3i(-1, 17, -1), AIR)
	await frames(2)
	check_eq([floor_under(corner), floor_under(corner + Vector3.ONE)], [-20.0, 18.0])
	var wall := cast(Vector3(-0.5, -18.5, -0.5), Vector3(5, -18.5, -0.5))
	check_near(wall.get("position"), Vector3(0, -18.5, -0.5), 0.01, "in the next column")


func test_water_has_no_collider_but_glass_and_leaves_do() -> void:
	var terrain := await _plain_terrain()
	for expected: Array in [[WATER, 0], [GLASS, 4], [LEAVES, 4]]:
		terrain.get_voxel_tool().set_voxel(Vector3i(8, 3, 8), expected[0])
		await settle(terrain)
		check_eq(floor_under(ABOVE), expected[1])


func test_a_sealed_cave_has_a_floor_and_a_roof() -> void:
	var carve := func(tool: VoxelTool) -> void:
		fill(tool, Vector3i(4, -40, 4), Vector3i(20, -35, 12), AIR)
	var terrain := add_terrain(generator_of([plain(), carve]))
	add_viewer()
	await settle(terrain)
	var inside := Vector3(17.5, -38, 8.5)
	check_eq(floor_under(inside), -40)
	check_near(cast(inside, inside + Vector3.UP * 9).get("position"), Vector3(17.5, -34, 8.5), 0.01)


func test_colliders_end_at_the_collision_distance_and_follow_the_viewer() -> void:
	var terrain := add_terrain()
	var viewer := add_viewer(ABOVE, 96)
	var away := ABOVE + Vector3.RIGHT * 90
	await settle(terrain)
	check_eq(floor_under(away), 0, "by default it is the view distance")
	viewer.collision_distance = 16
	await settle(terrain)
	check_eq([floor_under(ABOVE + Vector3.RIGHT * 15), floor_under(away)], [0.0, -INF])
	viewer.position = away
	await settle(terrain)
	check_eq([floor_under(ABOVE), floor_under(away)], [-INF, 0.0])


func test_colliders_turn_off_and_on() -> void:
	var terrain := add_terrain()
	var viewer := add_viewer()
	for switch: Array in [[terrain, "generate_collisions"], [viewer, "requires_collisions"]]:
		for is_on: bool in [false, true]:
			switch[0].set(switch[1], is_on)
			await settle(terrain)
			check_eq(floor_under(ABOVE), 0.0 if is_on else -INF, switch[1])


func test_a_ready_area_has_colliders() -> void:
	var area := add_terrain().load_area(columns(Vector2i.ZERO))
	await area.wait()
	check_eq(floor_under(ABOVE), 0)


func test_the_layer_applies_to_existing_colliders() -> void:
	var terrain := await _plain_terrain()
	check_eq([floor_under(ABOVE, 1), floor_under(ABOVE, 4)], [0.0, -INF])
	terrain.collision_layer = 4
	await frames(2)
	check_eq([floor_under(ABOVE, 1), floor_under(ABOVE, 4)], [-INF, 0.0])


func test_colliders_leave_and_return_with_the_node() -> void:
	var terrain := await _plain_terrain()
	terrain.hide()
	await frames(2)
	check_eq(floor_under(ABOVE), 0, "hidden")
	remove_child(terrain)
	check_eq(floor_under(ABOVE), -INF, "removed")
	add_child(terrain)
	await settle(terrain)
	check_eq(floor_under(ABOVE), 0, "added")
	terrain.free()
	check_eq(floor_under(ABOVE), -INF, "freed")


func test_colliders_are_exact_thirty_million_out() -> void:
	var terrain := add_terrain()
	terrain.origin = FAR
	terrain.get_voxel_tool().set_voxel(FAR + Vector3i(8, 0, 8), LOG)
	add_viewer()
	await settle(terrain)
	check_eq(_floors_along_x([7.95, 8.05, 8.95, 9.05]), [0.0, 1.0, 1.0, 0.0])
	terrain.origin += Vector3i(3, 2, 0)
	await ticks(2)
	check_eq(_floors_along_x([4.95, 5.05, 5.95, 6.05]), [-2.0, -1.0, -1.0, -2.0])


func test_colliders_follow_a_moved_and_scaled_terrain() -> void:
	var terrain := await _plain_terrain()
	terrain.get_voxel_tool().set_voxel(Vector3i(2, 0, 4), LOG)
	await settle(terrain)
	terrain.position = Vector3(3, 5, 0)
	terrain.scale = Vector3.ONE * 2
	await settle(terrain)
	await ticks(2)
	check_eq(_floors_along_x([6.9, 7.1, 8.9, 9.1]), [5.0, 7.0, 7.0, 5.0])


func _plain_terrain() -> VoxelTerrain:
	var terrain := add_terrain()
	add_viewer()
	await settle(terrain)
	return terrain


func _floors_along_x(xs: Array) -> Array:
	return xs.map(func(x: float) -> float: return floor_under(Vector3(x, ABOVE.y, ABOVE.z)))
