extends "res://tests/support/picture_case.gd"
## Far terrain, over a background that gives away every gap.


func test_no_frame_of_a_flight_or_after_a_jump_has_a_gap() -> void:
	var mountains := hills()
	mountains.height_start = -40
	mountains.height_range = 80
	mountains.wavelength = 90
	await _check_flight(add_terrain(generator_of([mountains])), 50, 40)


func test_nor_has_a_flight_over_the_default_world() -> void:
	await _check_flight(add_terrain(VoxelGeneratorMultipass.create_default()), 90, 30)


func test_far_terrain_has_the_colour_of_near_terrain_and_shows_it_from_outside() -> void:
	var terrain := add_terrain(generator_of([hills(GRASS)]))
	var viewer := _far_viewer(1024)
	add_sun(Vector3(-1, -2, -1)).shadow_enabled = false
	look(Vector3(130, 170, 0), Vector3.ZERO)
	camera.fov = 30
	viewer.position = Vector3.ZERO
	var mixed := await settled_picture(terrain, "near_in_far")
	check_eq(background_pixels(mixed), 0)
	viewer.view_distance = 200
	var near := await settled_picture(terrain, "only_near")
	for image: Image in [mixed, near]:
		image.resize(1, 1, Image.INTERPOLATE_TRILINEAR)
	check_near(mixed.get_pixel(0, 0), near.get_pixel(0, 0), 0.03)


func test_a_tower_is_seen_from_two_kilometres_also_after_the_save_is_reopened() -> void:
	var folder := DirAccess.create_temp("strata")
	var library := library_of(["rock", block_type("gold", {"color": Color.RED})])
	_far_viewer(4096)
	look(Vector3(0, 20, 0), Vector3(2000, 100, 0))
	camera.fov = 10
	var middle := Vector3(2002, 100, 2)
	for is_reopened: bool in [false, true]:
		var terrain := add_terrain(null, library)
		terrain.stream = VoxelStreamSQLite.new()
		terrain.stream.database_path = folder.get_current_dir().path_join("world.sqlite")
		if not is_reopened:
			check(is_background(color_at(await settled_picture(terrain), middle)))
			fill(terrain.get_voxel_tool(), Vector3i(2000, 0, 0), Vector3i(2004, 150, 4), 2)
		var image := await settled_picture(terrain, "tower")
		check_near(color_at(image, middle), Color.RED, 0.25, "reopened: %s" % is_reopened)
		if is_reopened:
			fill(terrain.get_voxel_tool(), Vector3i(2000, 0, 0), Vector3i(2004, 150, 4), AIR)
			check(is_background(color_at(await settled_picture(terrain), middle)))
		terrain.free()


func test_land_is_drawn_out_to_the_longest_horizon() -> void:
	var terrain := add_terrain()
	_far_viewer(65_536).position.y = 9000
	look(Vector3(0, 9000, 0), Vector3(60_000, 0, 0))
	var image := await settled_picture(terrain, "longest")
	check(not is_background(color_at(image, Vector3(60_000, 0, 0))))


func _check_flight(terrain: VoxelTerrain, altitude: float, frame_count: int) -> void:
	var viewer := _far_viewer(2048)
	# The top of the picture meets the ground within the horizon.
	camera.fov = 76
	camera.rotation = Vector3(-0.9, -1.3, 0)
	camera.position = Vector3(0, altitude, 0)
	await settled_picture(terrain, "flight_start")
	terrain.frame_budget_ms = 0.2
	var drawn := []
	for frame in frame_count:
		camera.position += Vector3(700, 0, -500) if frame == 25 else Vector3(9, 0, 2)
		viewer.position = camera.position
		var image := await picture("flight_%d" % frame if frame in [20, 26] else "")
		check_eq(background_pixels(image), 0, "frame %d" % frame)
		drawn.append(Engine.get_process_frames())
	check_eq(drawn[-1] - drawn[0], drawn.size() - 1, "no frame was left out")


func _far_viewer(distance: int) -> VoxelViewer:
	var viewer := add_viewer(Vector3(0, 50, 0), 48)
	viewer.horizon_distance = distance
	viewer.requires_collisions = false
	return viewer
