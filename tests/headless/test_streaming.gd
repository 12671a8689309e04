extends "res://tests/support/terrain_case.gd"
## What loads around viewers, and what the terrain says about it.


class Subclass:
	extends VoxelTerrain

	func _process(_delta: float) -> void:
		pass


func test_a_bare_terrain_shows_the_default_world_around_the_camera() -> void:
	var terrain := VoxelTerrain.new()
	add_child(terrain)
	await settle(terrain)
	check_eq(statistic(terrain, "loaded_columns"), 0, "with no camera")
	var camera := Camera3D.new()
	camera.position = Vector3(200, 100, 0)
	add_child(camera)
	var box := AABB(Vector3(136, -64, -64), Vector3(128, 256, 128))
	await until(terrain.is_area_meshed.bind(box))
	var voxels := bytes_in(terrain.get_voxel_tool(), box)
	check(voxels.has(STONE) and (voxels.has(GRASS) or voxels.has(WATER)))
	check(statistic(terrain, "quads") > 0)
	check_eq([terrain.generator, terrain.library], [null, null])
	add_viewer()
	await settle(terrain)
	check(not terrain.is_area_meshed(box), "a viewer takes over from the camera")


func test_everything_within_the_view_distance_is_meshed() -> void:
	var terrain := add_terrain()
	var viewer := add_viewer(Vector3(-0.5, 9, 15.5), 50)
	check(not terrain.is_area_meshed(columns(Vector2i.ZERO)))
	await settle(terrain)
	for degrees in range(0, 360, 10):
		var direction := Vector3.RIGHT.rotated(Vector3.UP, deg_to_rad(degrees))
		check(terrain.is_area_meshed(AABB(viewer.position + direction * 49, Vector3.ZERO)))
		check(not terrain.is_area_meshed(AABB(viewer.position + direction * 120, Vector3.ZERO)))
	var wide := statistic(terrain, "quads")
	viewer.view_distance = 8
	await settle(terrain)
	check(statistic(terrain, "quads") < wide)


func test_each_viewer_keeps_its_own_surroundings() -> void:
	var terrain := add_terrain()
	var first := add_viewer()
	add_viewer(Vector3(808, 20, 8))
	add_viewer(Vector3(808, 20, 24))
	await settle(terrain)
	check_eq(_are_meshed(terrain, [0, 25, 50]), [true, false, true])
	first.free()
	await settle(terrain)
	check_eq(_are_meshed(terrain, [0, 25, 50]), [false, false, true])
	check_eq(terrain.get_voxel_tool().get_voxel(Vector3i.DOWN), -1)


func test_a_viewer_in_another_world_does_not_count() -> void:
	var terrain := add_terrain()
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport)
	add_viewer().reparent(viewport)
	await settle(terrain)
	check_eq(statistic(terrain, "loaded_columns"), 0)


func test_a_viewer_without_visuals_loads_voxels_and_no_meshes() -> void:
	var terrain := add_terrain()
	var viewer := add_viewer()
	for requires_visuals: bool in [false, true, false]:
		viewer.requires_visuals = requires_visuals
		await settle(terrain)
		check_eq(terrain.get_voxel_tool().get_voxel(Vector3i.DOWN), STONE)
		check_eq(statistic(terrain, "quads") > 0, requires_visuals)
		check(statistic(terrain, "collision_bodies") > 0)


func test_columns_announce_coming_and_going() -> void:
	var terrain := add_terrain()
	var loads := record(terrain.column_loaded)
	var unloads := record(terrain.column_unloaded)
	var viewer := add_viewer(Vector3(-40, 20, 88))
	await settle(terrain)
	var count := statistic(terrain, "loaded_columns")
	check_eq([loads.size(), unloads.size()], [count, 0])
	check_eq(loads.count([Vector2i(-3, 5), true]), 1)
	viewer.position.x += 800
	await settle(terrain)
	check_eq([loads.size(), unloads.size()], [count * 2, count])
	check_eq(unloads.count([Vector2i(-3, 5)]), 1)
	viewer.position.x -= 800
	await settle(terrain)
	check_eq(loads.count([Vector2i(-3, 5), false]), 1)


func test_pacing_over_a_border_reloads_nothing() -> void:
	var terrain := add_terrain()
	var viewer := add_viewer()
	var unloads := record(terrain.column_unloaded)
	for x: int in [15, 17, 15, 17]:
		viewer.position.x = x
		await settle(terrain)
	check_eq(unloads, [])


func test_statistics_return_to_nothing() -> void:
	var terrain := add_terrain(generator_of([hills()]))
	var viewer := add_viewer()
	check(statistic(terrain, "pending_jobs") > 0, "a loading screen can trust the first answer")
	await settle(terrain)
	var keys := ["loaded_columns", "meshed_sections", "quads", "voxel_bytes", "page_bytes"]
	for key: String in keys:
		check(statistic(terrain, key) > 0, key)
	check(statistic(terrain, "voxel_bytes") < statistic(terrain, "loaded_columns") * 8192)
	viewer.free()
	await settle(terrain)
	for key: String in keys + ["collision_bodies"]:
		check_eq(statistic(terrain, key), 0, key)


func test_a_racing_viewer_leaves_nothing_behind() -> void:
	var terrain := add_terrain(generator_of([hills()]))
	var viewer := add_viewer(Vector3(8, 40, 8), 48)
	await settle(terrain)
	var before := terrain.get_statistics()
	for step in 40:
		viewer.position = Vector3(step * 23 % 200, 40, 900 + step * 7)
		await frames(1)
	viewer.position = Vector3(8, 40, 8)
	await settle(terrain)
	for key: String in ["loaded_columns", "quads", "page_bytes", "collision_bodies"]:
		check_eq(statistic(terrain, key), before[key], key)


func test_edits_survive_walking_away() -> void:
	var terrain := add_terrain()
	var viewer := add_viewer()
	await settle(terrain)
	var tool := terrain.get_voxel_tool()
	tool.do_sphere(Vector3i.ZERO, 6)
	fill(tool, Vector3i(-2, -30, -2), Vector3i(1, 20, 1), LOG)
	var edited := await generated(terrain)
	viewer.position.x += 800
	await settle(terrain)
	check_eq(tool.get_voxel(Vector3i.ZERO), -1)
	viewer.position.x -= 800
	await settle(terrain)
	check(await generated(terrain) == edited)


func test_bounds_cut_the_world() -> void:
	var terrain := add_terrain()
	terrain.bounds_min = Vector3i(-5, -10, -5)
	terrain.bounds_max = Vector3i(20, 10, 5)
	add_viewer(Vector3(0, 5, 0), 64)
	await settle(terrain)
	var box := columns(Vector2i(-3, -3), 6)
	var tool := terrain.get_voxel_tool()
	check_eq(statistic(terrain, "loaded_columns"), 6)
	check(terrain.is_area_meshed(box))
	check_eq(count_in(tool, box, STONE), 25 * 10 * 10)
	fill(tool, Vector3i.ONE * -40, Vector3i.ONE * 40, SAND)
	check_eq(count_in(tool, box, SAND), 25 * 20 * 10)
	expect_message("outside the terrain's bounds")
	tool.set_voxel(Vector3i(20, 0, 0), SAND)
	expect_message("bounds_min must be below bounds_max")
	terrain.bounds_max = terrain.bounds_min
	await settle(terrain)


func test_a_terrain_streams_under_a_script_and_in_a_paused_game() -> void:
	var terrain := Subclass.new()
	terrain.generator = generator_of([plain()])
	add_child(terrain)
	add_viewer()
	get_tree().paused = true
	await settle(terrain)
	get_tree().paused = false
	check(statistic(terrain, "quads") > 0)


func test_children_of_a_terrain_pause_with_the_game() -> void:
	var player := Node3D.new()
	add_terrain().add_child(player)
	get_tree().paused = true
	check(not player.can_process())
	get_tree().paused = false


func _are_meshed(terrain: VoxelTerrain, xs: Array) -> Array:
	return xs.map(func(x: int) -> bool: return terrain.is_area_meshed(columns(Vector2i(x, 0))))
