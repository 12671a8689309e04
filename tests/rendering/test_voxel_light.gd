extends "res://tests/support/picture_case.gd"
## Sky light and block light, in a room of the default stone under ground at y = 0.

const FLOOR := Vector3(0.5, -10, 0.5)


func test_a_cave_is_dark_in_spite_of_a_sun_without_shadows_and_a_lamp_still_lights_it() -> void:
	var terrain := _room()
	add_sun(Vector3(0.2, -1, 0.3)).shadow_enabled = false
	environment.ambient_light_energy = 1
	check(_brightness(await settled_picture(terrain, "cave"), FLOOR) < 0.08)
	var lamp := OmniLight3D.new()
	lamp.position = FLOOR + Vector3.UP * 2
	viewport.add_child(lamp)
	check(_brightness(await settled_picture(terrain, "cave_lamp"), FLOOR) > 0.25)
	lamp.visible = false
	terrain.minimum_light = 1
	check(_brightness(await settled_picture(terrain), FLOOR) > 0.5)


func test_a_torch_lights_the_floor_in_the_same_frame_and_smoothly_over_borders() -> void:
	var terrain := _room()
	await settled_picture(terrain)
	terrain.get_voxel_tool().set_voxel(Vector3i(-4, -10, 0), TORCH)
	await frames(1)
	var image := await picture("torch")
	var previous := _brightness(image, FLOOR + Vector3(-3, 0, 0))
	check(previous > 0.4, "beside it: %s" % previous)
	for step in range(-11, 20):
		var next := _brightness(image, FLOOR + Vector3(step / 4.0, 0, 0))
		check(next <= previous + 0.005 and next > previous - 0.04, "%s to %s" % [previous, next])
		previous = next
	check(previous < 0.3, "far from it: %s" % previous)
	var lit := color_at(image, FLOOR)
	check(lit.r > lit.b + 0.03, "its light is warm")


func test_daylight_follows_the_scene_and_block_light_does_not() -> void:
	var terrain := _room()
	var tool := terrain.get_voxel_tool()
	fill(tool, Vector3i(6, -10, 0), Vector3i(6, 0, 0), AIR)
	tool.set_voxel(Vector3i(-7, -10, 0), TORCH)
	var by_shaft := FLOOR + Vector3(6, 0, 0)
	var by_torch := FLOOR + Vector3(-6, 0, 0)
	var day := await settled_picture(terrain, "shaft_by_day")
	environment.ambient_light_energy = 0.02
	var night := await picture("shaft_by_night")
	check(_brightness(night, by_shaft) < 0.5 * _brightness(day, by_shaft))
	check_near(_brightness(night, by_torch), _brightness(day, by_torch), 0.04)
	check_eq(statistic(terrain, "pending_jobs"), 0)


func _room() -> VoxelTerrain:
	var library := VoxelBlockLibrary.create_default()
	library.get_type(STONE).texture = null
	library.get_type(STONE).color = Color.GRAY
	var terrain := add_terrain(null, library)
	fill(terrain.get_voxel_tool(), Vector3i(-12, -10, -8), Vector3i(12, -2, 8), AIR)
	add_viewer(FLOOR + Vector3.UP * 3, 32)
	look(FLOOR + Vector3.UP * 7, FLOOR, Vector3.FORWARD)
	return terrain


func _brightness(image: Image, point: Vector3) -> float:
	return color_at(image, point).g
