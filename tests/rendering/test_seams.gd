extends "res://tests/support/picture_case.gd"
## The background never shows through solid terrain, not even for one frame.


func test_an_edit_is_visible_within_two_frames() -> void:
	var terrain := _plain_terrain()
	look(Vector3(8.5, 6, 12), Vector3(8.5, 0, 8.5))
	await settled_picture(terrain)
	for expected: Array in [[2, Color.GREEN], [AIR, Color.WHITE]]:
		terrain.get_voxel_tool().set_voxel(Vector3i(8, 0, 8), expected[0])
		await picture()
		check_near(color_at(await picture(), Vector3(8.5, 1, 8.5)), expected[1], 0.1)


func test_digging_over_section_borders_opens_no_crack() -> void:
	var terrain := _plain_terrain()
	# Even with no time to spare, the sections of one edit must change together.
	terrain.frame_budget_ms = 0.001
	look(Vector3(0.2, 4, 0.4), Vector3(0.2, 0, 0.4), Vector3.FORWARD)
	var before := await settled_picture(terrain)
	var tool := terrain.get_voxel_tool()
	for box: Array in [
		[Vector3i(0, -1, 0), Vector3i(0, -1, 0)],
		[Vector3i(0, -16, 0), Vector3i(2, -1, 2)],
		[Vector3i(-3, -32, -3), Vector3i(-1, -1, 2)],
	]:
		fill(tool, box[0], box[1], AIR)
		for frame in 3:
			check_eq(background_pixels(await picture("dug")), 0, "frame %d of %s" % [frame, box])
	check(different_pixels(await picture(), before) > 100)


func test_a_huge_edit_opens_no_crack() -> void:
	var terrain := _plain_terrain(96)
	look(Vector3(0, 10, 0), Vector3.ZERO, Vector3.FORWARD)
	await settled_picture(terrain)
	fill(terrain.get_voxel_tool(), Vector3i(-70, -32, -70), Vector3i(70, 5, 70), AIR)
	for frame in 100:
		check_eq(background_pixels(await picture()), 0, "frame %d" % frame)
		if statistic(terrain, "pending_jobs") == 0:
			break


func test_a_closed_room_has_no_pinholes() -> void:
	var terrain := _plain_terrain(48)
	var tool := terrain.get_voxel_tool()
	fill(tool, Vector3i(-21, -40, -19), Vector3i(22, -9, 25), AIR)
	# Odd blocks in the walls make long edges meet short ones.
	var rng := RandomNumberGenerator.new()
	rng.seed = 1
	for _block in 300:
		var at := Vector3i(
			rng.randi_range(-21, 22), rng.randi_range(-40, -9), rng.randi_range(-19, 25)
		)
		tool.set_voxel(Vector3i(at.x, -41, at.z), 2)
		tool.set_voxel(Vector3i(-22, at.y, at.z), AIR)
		tool.set_voxel(Vector3i(at.x, at.y, 25), 2)
	for view in 16:
		camera.position = Vector3(rng.randf_range(-18, 18), rng.randf_range(-39, -12), 0.3)
		camera.rotation = Vector3(rng.randf_range(-0.8, 0.3), view * TAU / 16, 0)
		check_eq(background_pixels(await settled_picture(terrain, "room")), 0, "view %d" % view)


func test_hills_have_no_pinholes() -> void:
	var terrain := add_terrain(generator_of([hills(GRASS)]))
	terrain.generate_collisions = false
	add_viewer(Vector3.ZERO, 128)
	camera.fov = 35
	for view in 12:
		var side := Vector3.RIGHT.rotated(Vector3.UP, view * TAU / 12)
		look(side * -30 + Vector3.UP * 60, side * 20)
		check_eq(background_pixels(await settled_picture(terrain, "hills")), 0, "view %d" % view)


func _plain_terrain(view_distance := 16) -> VoxelTerrain:
	add_viewer(Vector3.ZERO, view_distance).reparent(camera, false)
	return add_terrain(null, library_of(["rock", block_type("moss", {"color": Color.GREEN})]))
