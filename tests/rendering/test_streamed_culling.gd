extends "res://tests/support/streamed_case.gd"
## Culling saves work and changes no pixel.


func _exit_tree() -> void:
	StreamedMeshServer.occlusion_culling = true


func test_occlusion_changes_no_pixel_even_after_a_cut_or_when_the_wall_goes() -> void:
	viewport.mesh_lod_threshold = 1.0
	var wall := _add_rocks_behind_a_wall()
	var eyes := [Vector3(0, 1, 9), Vector3(9, 2, 5), Vector3(0, 12, 6), Vector3(1, 1, -22)]
	# All the detail that any of the views needs, so that no frame streams.
	for eye: Vector3 in eyes:
		look(eye, Vector3(0, 0, -5))
		await streamed_picture()
	var pictures := {}
	for culls: bool in [false, true]:
		StreamedMeshServer.occlusion_culling = culls
		pictures[culls] = []
		for eye: Vector3 in eyes + [eyes[0]]:
			look(eye, Vector3(0, 0, -5))
			for _frame in 3:
				pictures[culls].append(await picture())
		wall.position.y = 2.5
		pictures[culls].append(await picture("wall_raised"))
		wall.hide()
		pictures[culls].append(await picture())
		wall.show()
		wall.position.y = 0
	for index in pictures[true].size():
		check_eq(different_pixels(pictures[true][index], pictures[false][index]), 0, str(index))


func test_what_is_hidden_behind_or_facing_away_is_not_drawn() -> void:
	var ball := rock()
	var streamed := baked(ball)
	var node := add_streamed(streamed)
	look(Vector3(0, 0, 4), Vector3.ZERO)
	await streamed_picture()
	check(figure("visible_triangles") < 0.9 * streamed.get_triangle_count(), "back faces")
	look(Vector3(0, 0, 4), Vector3(0, 0, 9))
	await streamed_picture()
	check_eq(figure("visible_triangles"), 0, "behind the camera")
	node.free()

	_add_rocks_behind_a_wall()
	look(Vector3(0, 1, 9), Vector3(0, 0, -5))
	var counts := []
	for culls: bool in [false, true]:
		StreamedMeshServer.occlusion_culling = culls
		camera.position.x += 0.01
		await streamed_picture()
		for _frame in 8:
			await picture()
		counts.append(figure("visible_triangles"))
	if RenderingServer.get_rendering_device():
		check(counts[1] < 0.2 * counts[0], "occluded: %s" % [counts])


func test_shadows_fall_from_off_screen_and_follow_their_caster() -> void:
	add_cube(Vector3(0, -1, 0), Vector3(30, 1, 30))
	look(Vector3(0, 3, 3), Vector3.ZERO)
	var sun := add_sun(Vector3(0, -1, -0.01))
	var lamp := OmniLight3D.new()
	lamp.position = Vector3(0, 14, 0)
	lamp.omni_range = 30
	lamp.omni_attenuation = 0
	lamp.shadow_enabled = true
	viewport.add_child(lamp)
	var mesh := rock(48)
	var above := Transform3D(Basis(), Vector3(0, 8, 0))
	var plain := add_plain(mesh, above)
	var streamed := add_streamed(baked(mesh), above)
	for light: Light3D in [sun, lamp]:
		sun.visible = light == sun
		lamp.visible = light == lamp
		var expected := []
		for node: Node3D in [plain, streamed]:
			plain.visible = node == plain
			streamed.visible = node == streamed
			node.position.x = 0
			var before := await streamed_picture("shadow_" + light.get_class())
			node.position.x = 1.5
			await picture()
			expected.append([before, await picture()])
		check(different_pixels(expected[0][0], expected[0][1]) > 500, "the shadow shows")
		check_alike(expected[1][0], expected[0][0], light.get_class())
		check_alike(expected[1][1], expected[0][1], light.get_class() + ", moved")
	streamed.cast_shadows = false
	await picture()
	var without := await picture()
	streamed.free()
	await picture()
	check_alike(without, await picture(), "not casting")


func test_each_viewport_sees_its_own_side() -> void:
	var other := SubViewport.new()
	other.size = SIZE
	other.world_3d = viewport.find_world_3d()
	other.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	other.mesh_lod_threshold = 0.0
	var other_camera := Camera3D.new()
	other_camera.environment = environment
	other_camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	other_camera.size = 8
	other.add_child(other_camera)
	add_child(other)
	other_camera.look_at_from_position(Vector3(0, 0, -9), Vector3.ZERO)
	look(Vector3(0, 0, 5), Vector3.ZERO)
	var mesh := rock(48, colored(Color.GREEN))
	var places := [Vector3(0, 0, 2), Vector3(0, 0, -2), Vector3(4, 0, 9)]
	var nodes := places.map(func(place): return add_plain(mesh, Transform3D(Basis(), place)))
	await picture()
	var expected := [await picture(), other.get_texture().get_image()]
	var streamed := baked(mesh)
	for node: Node3D in nodes:
		add_streamed(streamed, node.transform)
		node.free()
	check_alike(await streamed_picture(), expected[0], "the first")
	check_alike(other.get_texture().get_image(), expected[1], "the second")


func test_instances_move_hide_and_go_within_the_frame() -> void:
	look(Vector3(0, 0, 8), Vector3.ZERO)
	var many := StreamedMultiMeshInstance3D.new()
	many.mesh = baked(rock(24, colored(Color.GREEN)))
	many.instance_count = 2
	many.set_instance_transform(1, Transform3D(Basis(), Vector3(4, 0, 0)))
	viewport.add_child(many)
	var shows := func(image: Image) -> Array:
		return [-4, 0, 4].map(func(x): return not is_background(color_at(image, Vector3(x, 0, 0))))
	check_eq(shows.call(await streamed_picture()), [false, true, true])
	many.position.x = -4
	many.force_update_transform()
	check_eq(shows.call(await picture()), [true, true, false], "moved")
	many.set_instance_transform(1, Transform3D(Basis(), Vector3(8, 0, 0)))
	check_eq(shows.call(await picture()), [true, false, true], "one moved")
	many.hide()
	check_eq(shows.call(await picture()), [false, false, false], "hidden")
	many.show()
	many.instance_count = 1
	check_eq(shows.call(await picture()), [true, false, false], "fewer")
	many.free()
	check_eq(shows.call(await picture()), [false, false, false], "freed")
	check_eq(figure("resident_bytes"), 0)


func test_multisampling_sees_through_cracks_between_occluders() -> void:
	viewport.msaa_3d = Viewport.MSAA_4X
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	camera.size = SIZE.y
	look(Vector3(0, 0, 100), Vector3.ZERO)
	var slab := BoxMesh.new()
	slab.size = Vector3(100, 100, 1)
	# The crack lies between two columns of pixel centres.
	for x: float in [-50.4, 50.4]:
		add_streamed(baked(slab), Transform3D(Basis(), Vector3(x, 0, 50)))
	add_streamed(baked(rock(24, colored(Color.GREEN))), Transform3D().scaled(Vector3.ONE * 10))
	var culled := await streamed_picture()
	StreamedMeshServer.occlusion_culling = false
	check_eq(different_pixels(culled, await picture()), 0)


func test_the_frustum_is_the_one_that_is_drawn() -> void:
	viewport.size_2d_override = Vector2i(50, 200)
	viewport.size_2d_override_stretch = true
	look(Vector3(0, 0, 5), Vector3.ZERO)
	var mesh := rock(16, colored(Color.GREEN))
	var row := range(-6, 7, 2).map(func(x): return Transform3D(Basis(), Vector3(x, x / 3.0, 0)))
	await compare(mesh, row, "size_override")
	viewport.size_2d_override = Vector2i.ZERO
	viewport.size = Vector2i(SIZE.y, SIZE.x)
	camera.keep_aspect = Camera3D.KEEP_WIDTH
	camera.set_frustum(0.12, Vector2(0.01, 0), 0.05, 100)
	await compare(mesh, row, "frustum_by_width")


func test_a_stretched_window_gets_the_detail_of_its_pixels() -> void:
	var window := get_tree().root
	var eye := Camera3D.new()
	add_child(eye)
	eye.position.z = 12
	add_streamed(baked(rock(96))).reparent(self)
	var counts := []
	for mode: int in [Window.CONTENT_SCALE_MODE_CANVAS_ITEMS, Window.CONTENT_SCALE_MODE_DISABLED]:
		window.content_scale_size = window.size / 4
		window.content_scale_mode = mode as Window.ContentScaleMode
		await streamed_picture()
		counts.append(figure("visible_triangles"))
	check(counts[0] > 0 and counts[0] == counts[1], str(counts))


func test_a_far_instance_hides_no_near_one() -> void:
	look(Vector3(25, 0, 5), Vector3(25, 0, 0))
	var mesh := baked(rock(16, colored(Color.GREEN)))
	add_streamed(mesh, Transform3D(Basis(), Vector3(25, 0, 0)))
	var far := add_streamed(mesh)
	for distance: float in [-1e9, -1e30, 1e9, 0.0]:
		far.position = Vector3.ONE * distance
		check(not is_background(color_at(await picture(), Vector3(25, 0, 0))), str(distance))


func _add_rocks_behind_a_wall() -> Node3D:
	add_sun(Vector3(-1, -2, -1)).shadow_enabled = false
	var rocks := StreamedMultiMeshInstance3D.new()
	rocks.mesh = baked(rock(24, colored(Color.GREEN)))
	rocks.instance_count = 36
	for index in 36:
		var place := Vector3(index % 6 * 3 - 7.5, 0, -3 - floori(index / 6.0) * 3)
		rocks.set_instance_transform(index, Transform3D(Basis(Vector3.UP, index), place))
	viewport.add_child(rocks)
	var box := BoxMesh.new()
	box.size = Vector3(11, 5, 0.5)
	# Mirrored, so that the occluders' winding is tested too.
	return add_streamed(
		baked(box), Transform3D(Basis.from_scale(Vector3(-1, 1, 1)), Vector3(0, 0, 3))
	)
