extends "res://tests/support/terrain_case.gd"
## Where the horizon's tiles come from, and what it does to the camera.

const CACHE := "user://strata/horizon"


class Counted:
	extends VoxelGeneratorMultipass

	var height := 0
	var calls := [0]
	var counting := Mutex.new()

	func _generate_pass(tool: VoxelTool, _pass_index: int) -> void:
		counting.lock()
		calls[0] += 1
		counting.unlock()
		tool.value = 1
		tool.do_box(tool.get_main_area_min(), Vector3i(EVERYWHERE, height, EVERYWHERE))


class Sampled:
	extends Counted

	var far_step: Callable

	func _sample_far(samples: VoxelFarSamples, _pass_index: int) -> void:
		far_step.call(samples)


func test_the_horizon_is_covered_and_goes_again_with_its_viewer() -> void:
	var terrain := add_terrain(generator_of([hills()]))
	var viewer := _far_viewer(65_536)
	check(not terrain.is_horizon_covered())
	await settle(terrain)
	check(terrain.is_horizon_covered() and statistic(terrain, "horizon_quads") > 0)
	viewer.requires_visuals = false
	await settle(terrain)
	check_eq([statistic(terrain, "horizon_tiles"), statistic(terrain, "page_bytes")], [0, 0])
	check_eq(ClassDB.class_get_property_default_value("VoxelViewer", "horizon_distance"), 4096)


func test_a_viewer_far_above_the_land_has_a_horizon() -> void:
	var terrain := add_terrain()
	_far_viewer(1024).position.y = 30_000
	await settle(terrain)
	check(statistic(terrain, "horizon_quads") > 0)


func test_settings_out_of_range_are_refused() -> void:
	var terrain := add_terrain()
	var viewer := add_viewer()
	for pixels: float in [0.0, NAN, INF]:
		expect_message("horizon_cell_pixels must be 1 to 1000")
		terrain.horizon_cell_pixels = pixels
	for distance: int in [-1, 65_537]:
		expect_message("horizon_distance must be 0 to 65536")
		viewer.horizon_distance = distance
	check_eq([terrain.horizon_cell_pixels, viewer.horizon_distance], [6.0, 0])


func test_a_script_with_a_far_sampler_makes_no_far_columns() -> void:
	var generator := Sampled.new()
	generator.far_step = func(samples: VoxelFarSamples) -> void:
		for index in samples.get_count():
			samples.set_ground(index, 1, samples.get_block_id("stone"))
	var terrain := add_terrain(generator)
	_far_viewer(2048)
	await settle(terrain)
	check(statistic(terrain, "horizon_quads") > 0)
	check(generator.calls[0] < 2 * statistic(terrain, "loaded_columns"))
	check_eq(terrain.sample_surface(Vector2i(9000, 0), Vector2i.ONE, 64).get_pixel(0, 0).r, 1.0)


func test_a_failing_far_sampler_gives_one_error_and_leaves_near_terrain() -> void:
	var generator := Sampled.new()
	generator.far_step = func(samples: VoxelFarSamples) -> void: samples.set_ground(-1, 0, 1)
	var terrain := add_terrain(generator)
	var viewer := _far_viewer(2048)
	expect_message("set_ground: the index must be")
	await settle(terrain)
	viewer.position.x += 500
	await settle(terrain)
	check(terrain.is_area_meshed(AABB(viewer.position, Vector3.ONE)))
	check(not terrain.is_horizon_covered())


func test_real_columns_stand_in_for_a_sampler_and_are_cached_until_the_script_changes() -> void:
	var version := randi()
	var calls := []
	for height: int in [0, 0, 9]:
		var generator := Counted.new()
		generator.version = version
		generator.height = height
		var terrain := add_terrain(generator)
		var viewer := _far_viewer(512)
		await settle(terrain)
		check(terrain.is_horizon_covered() and statistic(terrain, "horizon_quads") > 0)
		check(statistic(terrain, "loaded_columns") < 100, "they are dropped")
		calls.append(generator.calls[0])
		terrain.free()
		viewer.free()
	check(calls[1] * 5 < calls[0] and calls[2] * 5 > calls[0] * 4, str(calls))
	check(DirAccess.get_files_at(CACHE).size() > 0)


func test_far_heights_of_the_default_world_are_within_a_cell_of_real_ones() -> void:
	var terrain := add_terrain(VoxelGeneratorMultipass.create_default())
	for step: int in [4, 16, 64, 256]:
		var corner := Vector2i(-7, -8) * mini(step, 64) * 9 + Vector2i.ONE * (step >> 1)
		var far := terrain.sample_surface(corner, Vector2i(8, 8), step)
		for index in 64:
			var place := Vector2i(index & 7, index >> 3)
			var real := terrain.sample_surface(corner + place * step, Vector2i.ONE)
			check_near(far.get_pixelv(place).g, real.get_pixel(0, 0).g, step, str(place, step))


func test_the_camera_and_untouched_fog_are_fitted() -> void:
	var camera := Camera3D.new()
	camera.environment = Environment.new()
	camera.environment.fog_enabled = true
	add_child(camera)
	var terrain := add_terrain()
	var viewer := _far_viewer(16_384)
	await frames(2)
	check(camera.far > 16_384 and exp(-camera.environment.fog_density * 16_384) > 0.2)
	viewer.horizon_distance = 1000
	await frames(2)
	check_near(camera.environment.fog_density, 0.0014, 0.00001)
	camera.environment.fog_density = 0.2
	terrain.horizon_fits_camera = false
	viewer.horizon_distance = 65_536
	await frames(2)
	check(camera.far < 65_536)
	terrain.horizon_fits_camera = true
	await frames(2)
	check_near(camera.environment.fog_density, 0.2, 0.00001, "fog that was set stays")


func _far_viewer(distance: int) -> VoxelViewer:
	var viewer := add_viewer()
	viewer.horizon_distance = distance
	return viewer
