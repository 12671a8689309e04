extends "res://tests/support/water_case.gd"

const RED := 0
const GREEN := 1


func test_what_stands_behind_the_camera_is_reflected() -> void:
	await add_pond()
	terrain.water_clarity = 0.1
	look(Vector3(0.5, 2, 0.5), Vector3(0.5, 0, 0.3))
	var before := await settled_picture(terrain)
	# The lower half of the picture mirrors what lies behind the camera's back.
	build(Vector3i(-2, 12, 3), Vector3i(2, 12, 6), "red")
	environment.ambient_light_energy = 16
	var block := Vector3(0.5, 12, 5)
	check(camera.is_position_behind(block))
	var image := await settled_picture(terrain, "water_behind")
	check(is_mostly(color_at(image, mirrored(block)), RED))
	check_eq(count_mostly(before, RED), 0)


func test_a_submerged_marker_is_displaced_as_snells_law_says() -> void:
	await add_pond()
	build(Vector3i(0, BED - 1, -14), Vector3i(0, BED - 1, -14), "red")
	var marker := Vector3(0.5, BED, -13.5)
	for eye: Vector3 in [Vector3(0.5, 6, 0), Vector3(5, 9, -6), Vector3(-3, 3, -3)]:
		look(eye, refraction_point(marker) if eye.x > 1 else marker)
		var expected := camera.unproject_position(refraction_point(marker))
		var image := await settled_picture(terrain, "water_snell")
		check_near(_middle_of(image, RED), expected, 0.6, "from %s" % eye)
		check(expected.distance_to(camera.unproject_position(marker)) > 5)


func test_an_edit_shows_in_the_reflection_in_its_own_frame() -> void:
	await add_pond()
	terrain.water_clarity = 0.1
	look(Vector3(0, 2, 0), Vector3(0, -6, -20))
	await settled_picture(terrain)
	# Above the picture, where only a ray can see it.
	var block := Vector3(0.5, 10.5, -29)
	check(not camera.is_position_in_frustum(block))
	environment.ambient_light_energy = 4
	for title: String in ["red", "green", "air"]:
		await frames(1)
		build(Vector3i(-1, 9, -30), Vector3i(1, 11, -30), title)
		var color := color_at(await picture(), mirrored(block))
		check_eq(
			[is_mostly(color, RED), is_mostly(color, GREEN)], [title == "red", title == "green"]
		)


func test_from_below_there_is_a_window_and_total_reflection_around_it() -> void:
	await add_pond()
	build(Vector3i(-40, BED - 1, -40), Vector3i(40, BED - 1, 40), "green")
	build(Vector3i(-1, 4, -8), Vector3i(0, 5, -7), "red")
	environment.ambient_light_energy = 4
	look(Vector3(0, -4, 0), Vector3(0, 0, -4))
	var image := await settled_picture(terrain, "water_from_below")
	var edge := (4 + SURFACE) * tan(asin(1 / INDEX))
	check(color_at(image, Vector3(0.8, SURFACE, -0.6 * edge)).b > 0.8, "the sky")
	check(is_mostly(color_at(image, Vector3(0, SURFACE, -1.05 * edge)), GREEN), "the bed")
	check(is_mostly(color_at(image, refraction_point(Vector3(0, 4, -7))), RED), "a block above")


func test_nodes_show_in_the_water_and_are_not_painted_over() -> void:
	await add_pond()
	add_cube(Vector3(-3, -1, -9), Vector3(1, 7, 1), Color.RED)
	add_cube(Vector3(2, -2, -6), Vector3(0.8, 0.4, 0.4), Color.GREEN)
	var bubble := add_cube(Vector3(0, -2, -7), Vector3.ONE, Color(0, 0, 1, 0.9))
	bubble.material_override.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	look(Vector3(0, 3, 0), Vector3(0, -1, -9))
	var image := await settled_picture(terrain, "water_nodes")
	check(is_mostly(color_at(image, Vector3(-3, 0.2, -8.5)), RED), "the pole above the water")
	check(is_mostly(color_at(image, refraction_point(Vector3(-3, -2, -8.5))), RED), "and below it")
	check(is_mostly(color_at(image, refraction_point(Vector3(2, -2, -5.8))), GREEN), "the fish")
	check(is_mostly(color_at(image, bubble.position), 2), "something see-through")

	terrain.water_clarity = 0.1
	bubble.hide()
	image = await settled_picture(terrain, "water_node_mirrored")
	for height: float in [0.3, 1.2, 2.3]:
		var color := color_at(image, mirrored(Vector3(-3, height, -8.5)))
		check(is_mostly(color, RED), "its reflection at %s" % height)
	check(not is_mostly(color_at(image, mirrored(Vector3(-3, 2.9, -8.5))), RED), "which ends")


func test_a_coin_on_the_bed_is_not_painted_over() -> void:
	await add_pond()
	add_cube(Vector3(0, BED + 0.03, -6), Vector3(1.5, 0.06, 1.5), Color.RED)
	look(Vector3(0, 4, 0), Vector3(0, BED, -6))
	var image := await settled_picture(terrain, "water_coin")
	check(is_mostly(color_at(image, refraction_point(Vector3(0, BED, -6))), RED))


func test_deeper_water_absorbs_more() -> void:
	await add_pond()
	terrain.water_clarity = 20
	for step in 3:
		build(Vector3i(4 * step - 6, BED, -2), Vector3i(4 * step - 3, -2 - 2 * step, 2), "red")
	look(Vector3(0, 30, 0), Vector3.ZERO, Vector3.FORWARD)
	var image := await settled_picture(terrain, "water_depths")
	var reds := [-4, 0, 4].map(func(x: int) -> float: return color_at(image, Vector3(x, 0, 0)).r)
	check(reds[0] > reds[1] + 0.05 and reds[1] > reds[2] + 0.05, str(reds))


func test_waves_bend_a_reflection_and_foam_lines_a_bank() -> void:
	await add_pond()
	terrain.water_clarity = 0.1
	build(Vector3i(-20, -1, -6), Vector3i(20, 3, -6), "red")
	look(Vector3(0, 2, 0), Vector3(0, 0, -5))
	var still := await settled_picture(terrain, "water_still")
	var foam := count_where(still, func(color: Color) -> bool: return color.g > 0.5)
	check(foam > 5 and foam < 1500, "%d pixels foam" % foam)
	check(different_pixels(still, await picture()) < 1500, "only the foam moves")
	terrain.water_waves = 4
	check(different_pixels(still, await settled_picture(terrain, "water_waves")) > 3000)


func test_the_reflected_sky_has_the_fog_of_the_sky() -> void:
	await add_pond()
	terrain.water_clarity = 0.1
	add_sky()
	environment.fog_enabled = true
	environment.fog_density = 0
	environment.fog_light_color = Color.RED
	look(Vector3(0, 1, 0), Vector3(0, 0, -6))
	var image := await settled_picture(terrain, "water_fogged_sky")
	check(is_mostly(color_at(image, Vector3(0, SURFACE, -6)), RED))


func test_a_far_wall_shows_through_falling_water() -> void:
	await add_pond()
	terrain.water_clarity = 5
	terrain.library.get_type(WATER).color = Color.WHITE
	var falling := terrain.library.get_id("water", {"level": "falling"})
	await settle(terrain)
	fill(tool, Vector3i(-4, 0, -4), Vector3i(4, 9, -4), falling)
	look(Vector3(0, 4, 0), Vector3(0, 4, -4))
	camera.fov = 20
	var before := await settled_picture(terrain)
	build(Vector3i(-30, 0, -40), Vector3i(30, 20, -40), "red")
	var after := await settled_picture(terrain, "water_fall")
	var is_reddish := func(color: Color) -> bool: return color.r > color.g + 0.08
	check_eq(count_where(before, is_reddish), 0)
	check(count_where(after, is_reddish) > 100)
	check(count_mostly(after, RED) < 3000, "the pond behind it is not drawn over it")


func test_no_ray_ends_black() -> void:
	var ground := hills("sand")
	await add_pond(48, ground)
	terrain.library.get_type(WATER).color = Color.WHITE
	terrain.water_waves = 4
	terrain.water_clarity = 12
	add_sky()
	var pond := _deepest_spot()
	for setting: Array in [
		["background_mode", Environment.BG_COLOR, Vector3(0, 0.1, 0), Vector3(9, 0, 2)],
		["background_mode", Environment.BG_CLEAR_COLOR, Vector3(0, 40, 0), Vector3(1, 0, 0)],
		["background_mode", Environment.BG_SKY, Vector3(0, 1.5, 0), Vector3(-9, 0, 4)],
		["fog_enabled", true, Vector3(0, -1.5, 0), Vector3(3, 0, 0)],
		["reflected_light_source", 1, Vector3(90, 9, 0), Vector3.ZERO],
	]:
		environment.set(setting[0], setting[1])
		look(pond + setting[2], pond + setting[3])
		var image := await settled_picture(terrain, "water_not_black_%s" % setting[0])
		var darkest := 1.0
		for index in SIZE.x * SIZE.y:
			darkest = minf(darkest, image.get_pixel(index % SIZE.x, index / SIZE.x).v)
		check(darkest > 0.04, "%s: the darkest pixel has %s" % [setting[0], darkest])


func test_only_traced_water_keeps_a_volume() -> void:
	await add_pond()
	terrain.water_clarity = 0.1
	build(Vector3i(-3, 0, -30), Vector3i(3, 6, -30), "red")
	look(Vector3(0, 2, 0), Vector3(0, 0, -20))
	for quality: int in [VoxelTerrain.WATER_PLAIN, VoxelTerrain.WATER_REFLECTING]:
		terrain.water_quality = quality
		var image := await settled_picture(terrain, "water_quality_%d" % quality)
		var traces := quality != VoxelTerrain.WATER_PLAIN
		check_eq(is_mostly(color_at(image, mirrored(Vector3(0, 3, -29))), RED), traces)
		check_eq(statistic(terrain, "ray_bytes"), 28 << 20 if traces else 0)
	expect_message("the quality must be 0 to 2")
	terrain.water_quality = 3
	check_eq(terrain.water_quality, VoxelTerrain.WATER_REFLECTING)


func _deepest_spot() -> Vector3:
	var heights := terrain.sample_surface(Vector2i(-16, -16), Vector2i(32, 32))
	var deepest := Vector3.ZERO
	for index in 1024:
		var spot := Vector3(index & 31, heights.get_pixel(index & 31, index >> 5).r, index >> 5)
		deepest = spot if spot.y < deepest.y else deepest
	check(deepest.y < -2)
	return Vector3(deepest.x - 15.5, 0, deepest.z - 15.5)


func _middle_of(image: Image, channel: int) -> Vector2:
	var sum := Vector3.ZERO
	for y in image.get_height():
		for x in image.get_width():
			if is_mostly(image.get_pixel(x, y), channel):
				sum += Vector3(x + 0.5, y + 0.5, 1)
	return Vector2(sum.x, sum.y) / sum.z
