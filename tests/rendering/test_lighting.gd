extends "res://tests/support/picture_case.gd"
## Ambient occlusion and shadows, on grey ground at y = 0.

const SUNWARDS := Vector3(1, 1, 0)
const OPEN_GROUND := Vector3(0.5, 0, -5)


func test_ambient_occlusion_darkens_the_foot_of_a_block_on_every_side() -> void:
	var terrain := _ground()
	terrain.get_voxel_tool().set_voxel(Vector3i.ZERO, 1)
	look(Vector3(0.5, 4, 0.5), Vector3(0.5, 0, 0.5), Vector3.FORWARD)
	var image := await settled_picture(terrain, "occlusion")
	var open := color_at(image, Vector3(3, 0, 0.5)).g
	var first := color_at(image, Vector3(1.3, 0, 0.5)).g
	check(first < open - 0.03, "%s beside %s" % [first, open])
	check_near(color_at(image, Vector3(0.5, 1, 0.5)).g, open, 0.01, "its top is open")
	for point: Vector3 in [Vector3(-0.3, 0, 0.5), Vector3(0.5, 0, 1.3), Vector3(0.5, 0, -0.3)]:
		check_near(color_at(image, point).g, first, 0.015, "over a border at %s" % point)


func test_faces_take_the_sun_as_a_mesh_does() -> void:
	var terrain := _ground()
	terrain.rotation.y = PI / 2
	add_sun(Vector3(-1, -3, -2)).shadow_enabled = false
	terrain.get_voxel_tool().set_voxel(terrain.world_to_voxel(Vector3(0.5, 3.5, 0.5)), 1)
	var cube := add_cube(Vector3(2.5, 3.5, -1.5), Vector3.ONE, Color.GRAY)
	look(Vector3(5, 7, 3), Vector3(1.5, 3.5, -0.5))
	var image := await settled_picture(terrain, "sunlit")
	for axis in 3:
		var offset := Basis.IDENTITY[axis] / 2
		var expected := color_at(image, cube.position + offset)
		check_near(color_at(image, Vector3(0.5, 3.5, 0.5) + offset), expected, 0.04, str(offset))


func test_terrain_casts_shadows_on_itself_and_on_meshes() -> void:
	var terrain := _sunny_ground()
	# Out of the picture, where careless culling would lose it.
	fill(terrain.get_voxel_tool(), Vector3i(18, 20, -2), Vector3i(22, 20, 6), 1)
	add_cube(Vector3(0, 0, 4), Vector3(2, 0.2, 2), Color.GRAY)
	for casts: bool in [true, false]:
		terrain.cast_shadows = casts
		var image := await settled_picture(terrain, "casts_%s" % casts)
		check_eq(_is_shaded(image, Vector3.ZERO), casts, "on itself")
		check_eq(_is_shaded(image, Vector3(0, 0.1, 4)), casts, "on a mesh")


func test_terrain_receives_the_shadow_of_a_mesh() -> void:
	var terrain := _sunny_ground()
	add_cube(SUNWARDS * 5, Vector3.ONE * 2)
	check(_is_shaded(await settled_picture(terrain, "receives"), Vector3.ZERO))


func test_the_sun_shines_through_the_holes_of_a_cut_out_block() -> void:
	var terrain := _sunny_ground()
	var holes := {"transparency": 1, "texture": texture_of([[Color.TRANSPARENT]])}
	var empty := terrain.library.add_type(block_type("empty", holes))
	var full := terrain.library.add_type(block_type("full", {"transparency": 1}))
	for id: int in [empty, full]:
		fill(terrain.get_voxel_tool(), Vector3i(4, 5, -2), Vector3i(7, 5, 1), id)
		check_eq(_is_shaded(await settled_picture(terrain), Vector3.ZERO), id == full)


func test_the_shadow_of_a_lamp_follows_an_edit() -> void:
	var terrain := _ground()
	var lamp := OmniLight3D.new()
	lamp.position = Vector3(4, 4, -2)
	lamp.omni_range = 30
	lamp.omni_attenuation = 0
	lamp.shadow_enabled = true
	viewport.add_child(lamp)
	environment.ambient_light_energy = 0.1
	look(Vector3(0, 10, 0), Vector3.ZERO, Vector3.FORWARD)
	for id: int in [AIR, 1, AIR]:
		fill(terrain.get_voxel_tool(), Vector3i(2, 2, -2), Vector3i(2, 2, -1), id)
		await settled_picture(terrain)
		check_eq(_is_shaded(await picture("lamp_%d" % id), Vector3(0, 0, 0.5)), id != AIR)


func _ground() -> VoxelTerrain:
	add_viewer(Vector3.ZERO, 32)
	return add_terrain(null, library_of([block_type("rock", {"color": Color.GRAY})]))


func _sunny_ground() -> VoxelTerrain:
	add_sun(-SUNWARDS)
	look(Vector3(0, 10, 0), Vector3.ZERO, Vector3.FORWARD)
	return _ground()


func _is_shaded(image: Image, point: Vector3) -> bool:
	return color_at(image, point).g < color_at(image, OPEN_GROUND).g * 0.75
