extends "res://tests/support/water_case.gd"

const RED := 0
const GREEN := 1


func test_traced_hits_are_the_voxels_that_a_raycast_finds() -> void:
	await add_pond(64, hills("grey"))
	terrain.water_material_override = _material(preload("res://tests/support/hit_voxels.gdshader"))
	for origin: Vector3i in [Vector3i.ZERO, Vector3i(37, 0, -21), FAR]:
		terrain.origin = origin
		await settle(terrain)
		_dig_basin(origin)
		look(Vector3(0.3, 2.2, 9.4), Vector3(1, -2, 0))
		var image := await settled_picture(terrain, "hit_voxels")
		var hits := 0
		var agreeing := 0
		for pixel: Vector2i in _water_pixels(1):
			var ray := camera.project_ray_normal(Vector2(pixel) + Vector2(0.5, 0.5))
			var found := tool.raycast(on_surface(pixel), ray.bounce(Vector3.UP), 40)
			var color := image.get_pixelv(pixel)
			var traced := Vector3i((7 * Vector3(color.r, color.g, color.b)).round())
			if found or traced.x != 7:
				hits += 1
				agreeing += int(
					found and (found.position + 70_000_000 * Vector3i.ONE) % 7 == traced
				)
		print("%d of %d hits agree" % [agreeing, hits])
		check(hits > 1500 and agreeing >= 0.99 * hits, "at %s" % origin)


func test_the_picture_is_that_of_a_mirrored_camera() -> void:
	await _add_shore()
	var eye := Vector3(0.5, 1.2, 6)
	var target := Vector3(0, -3.2, -8)
	look(eye, target)
	var traced := await settled_picture(terrain, "water_traced")
	var shares := {}
	for pixel: Vector2i in _water_pixels(1):
		shares[pixel] = _fresnel(-camera.project_ray_normal(Vector2(pixel) + Vector2(0.5, 0.5)).y)

	var nothing := Shader.new()
	nothing.code = "shader_type spatial; void fragment() { discard; }"
	terrain.water_material_override = _material(nothing)
	look(mirrored(eye), mirrored(target))
	var mirror := await settled_picture(terrain, "water_mirrored")
	var error := 0.0
	var total := 0.0
	for pixel: Vector2i in shares:
		var light := mirror.get_pixel(pixel.x, SIZE.y - 1 - pixel.y).srgb_to_linear()
		var expected: Color = (light * shares[pixel]).linear_to_srgb()
		for channel in 3:
			error += absf(traced.get_pixelv(pixel)[channel] - expected[channel])
			total += expected[channel]
	print("Over %d pixels, the error is %.1f%% of the mean" % [shares.size(), 100 * error / total])
	check(shares.size() > 20_000 and error < 0.05 * total)


func test_screen_space_reflections_and_probes_leave_it_as_it_is() -> void:
	await _add_shore()
	look(Vector3(0.5, 1.2, 6), Vector3(0, -3.2, -8))
	var alone := await settled_picture(terrain)
	environment.ssr_enabled = RenderingServer.get_current_rendering_method() == "forward_plus"
	var probe := ReflectionProbe.new()
	probe.size = Vector3.ONE * 60
	probe.position = Vector3(0, 1, 0)
	probe.ambient_mode = ReflectionProbe.AMBIENT_DISABLED
	probe.update_mode = ReflectionProbe.UPDATE_ALWAYS
	viewport.find_world_3d().environment = environment
	viewport.add_child(probe)
	if RenderingServer.get_rendering_device():
		# The engine never frees its atlas, even in a scene without Strata.
		expect_message('7 RIDs of type "Texture" were leaked')
	var together := await settled_picture(terrain, "water_with_probe")
	var water := Rect2i(0, SIZE.y / 2, SIZE.x, SIZE.y / 2)
	check(different_pixels(together.get_region(water), alone.get_region(water)) < 100)
	terrain.free()
	check_eq(probe.reflection_mask, 0xfffff)


func test_leaves_and_plants_show_with_their_holes() -> void:
	await add_pond()
	terrain.water_clarity = 0.1
	environment.ambient_light_energy = 6
	build(Vector3i(-9, 0, -9), Vector3i(9, 9, -9), "red")
	build(Vector3i(-2, 1, -4), Vector3i(-2, 1, -4), "leaves")
	build(Vector3i(1, 1, -4), Vector3i(1, 1, -4), "tall_grass")
	look(Vector3(0, 0.5, 0), Vector3(0, -1.75, -3.5))
	camera.fov = 40
	var image := await settled_picture(terrain, "water_cutouts")
	for middle: Vector3 in [Vector3(-1.5, 1.5, -3.2), Vector3(1.5, 1.35, -3.5)]:
		var pixel := Vector2i(camera.unproject_position(mirrored(middle)))
		var part := image.get_region(Rect2i(pixel - Vector2i(18, 18), Vector2i(36, 36)))
		var wall := count_mostly(part, RED)
		check(wall > 10 and wall < 36 * 36 - 100, "the wall fills %d pixels at %s" % [wall, middle])


func test_the_horizon_is_reflected() -> void:
	await add_pond(32)
	terrain.water_clarity = 0.1
	environment.ambient_light_energy = 3
	viewer.horizon_distance = 1024
	await keep_loaded(terrain, AABB(Vector3(-48, 0, -420), Vector3(96, 1, 20)))
	build(Vector3i(-48, 0, -420), Vector3i(47, 100, -401), "red")
	look(Vector3(0, 2, 0), Vector3(0, 0, -8))
	camera.fov = 20
	var image := await settled_picture(terrain, "water_horizon")
	check(not camera.is_position_in_frustum(Vector3(0, 0, -400)))
	check(is_mostly(color_at(image, mirrored(Vector3(0, 85, -400))), RED), "the wall")
	check(not is_mostly(color_at(image, mirrored(Vector3(0, 115, -400))), RED), "the sky over it")
	check(not is_mostly(color_at(image, mirrored(Vector3(62, 85, -400))), RED), "and beside it")


func test_a_streamed_mesh_is_reflected_from_off_the_screen() -> void:
	await add_pond()
	terrain.water_clarity = 0.1
	environment.ambient_light_energy = 6
	var box := BoxMesh.new()
	box.material = StandardMaterial3D.new()
	box.material.albedo_color = Color.GREEN
	check_eq(StreamedMesh.bake(box, "user://test_rays.smesh"), OK)
	var instance := StreamedMeshInstance3D.new()
	instance.mesh = load("user://test_rays.smesh")
	viewport.add_child(instance)
	look(Vector3(0, 2, 0), Vector3(0, 0, -4))
	camera.fov = 30
	var places: Array[Vector3] = [Vector3(-4, 10, -24), Vector3(5, 10, -24), Vector3(0, 200, -420)]
	for place in places:
		instance.transform = Transform3D(Basis.from_scale(Vector3.ONE * place.y * 0.3), place)
		check(not camera.is_position_in_frustum(place - 0.3 * Vector3.UP * place.y))
		var image := await settled_picture(terrain, "water_proxy")
		for other in places:
			check_eq(is_mostly(color_at(image, mirrored(other)), GREEN), other == place)
	instance.free()
	check_eq(count_mostly(await settled_picture(terrain), GREEN), 0)


func test_a_users_mirror_can_trace() -> void:
	var dry := add_void([block_type("red", {"color": Color.RED})])
	var mirror := add_cube(Vector3(0, 0, -4), Vector3(4, 4, 0.1))
	mirror.material_override = _material(preload("res://tests/support/mirror.gdshader"))
	dry.tracing_materials = [mirror.material_override]
	await settle(dry)
	fill(dry.get_voxel_tool(), Vector3i(0, 0, 4), Vector3i(1, 1, 4), 1)
	var image := await settled_picture(dry, "mirror")
	check_near(color_at(image, Vector3(1, 1, -12)), Color(0.95, 0, 0), 0.03)
	check_near(color_at(image, Vector3(-1, 1, -12)), Color(0.95, 0.95, 0.95), 0.05)
	dry.free()
	check_eq(count_mostly(await picture(), RED), 0)


static func _material(shader: Shader) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = shader
	return material


static func _fresnel(cosine: float) -> float:
	var beyond := sqrt(1 - (1 - cosine * cosine) / (INDEX * INDEX))
	var across := (cosine - INDEX * beyond) / (cosine + INDEX * beyond)
	var along := (INDEX * cosine - beyond) / (INDEX * cosine + beyond)
	return (across * across + along * along) / 2


## Open water from -8 to 8, with stairs and slabs on its shore.
func _dig_basin(origin: Vector3i) -> void:
	build(origin + Vector3i(-8, 0, -8), origin + Vector3i(7, 40, 11), "air")
	build(origin + Vector3i(-8, -3, -8), origin + Vector3i(7, -1, 11), "water")
	for index in 14:
		var at := origin + Vector3i(index - 7, 0, -9 - index % 3)
		build(
			at, at + Vector3i.UP * (index % 5), ["log", "planks_stairs", "planks_slab"][index % 3]
		)


## A sunlit shore in haze, with a tree, a lamp, an overhang and plants.
func _add_shore() -> void:
	await add_pond()
	terrain.water_clarity = 0.01
	build(Vector3i(-30, -1, -30), Vector3i(30, -1, -9), "sand")
	build(Vector3i(-30, 0, -30), Vector3i(30, 0, -9), "grass")
	build(Vector3i(-30, 1, -30), Vector3i(6, 9, -16), "stone")
	build(Vector3i(-6, 1, -11), Vector3i(-2, 3, -9), "bricks")
	build(Vector3i(-7, 4, -12), Vector3i(0, 4, -8), "planks")
	build(Vector3i(2, 4, -12), Vector3i(5, 6, -9), "leaves")
	build(Vector3i(3, 1, -9), Vector3i(3, 4, -9), "log")
	build(Vector3i(-1, 1, -10), Vector3i(-1, 1, -10), "lantern")
	build(Vector3i(5, 1, -9), Vector3i(8, 1, -9), "tall_grass")
	add_sun(Vector3(0.6, -0.6, -0.5))
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_SKY
	environment.ambient_light_energy = 1
	add_sky()
	# Past the water, so that only rays meet it.
	environment.fog_enabled = true
	environment.fog_mode = Environment.FOG_MODE_DEPTH
	environment.fog_depth_begin = 14
	environment.fog_depth_end = 36
	environment.fog_sky_affect = 0


## Those that show open water near the camera, clear of the foam.
func _water_pixels(step: int) -> Array[Vector2i]:
	var pixels: Array[Vector2i] = []
	for y in range(0, SIZE.y, step):
		for x in range(0, SIZE.x, step):
			var point: Variant = on_surface(Vector2i(x, y))
			if point != null and absf(point.x) < 7 and point.z > -7:
				pixels.append(Vector2i(x, y))
	return pixels
