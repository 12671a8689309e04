extends "res://tests/support/picture_case.gd"
## Textures, colours and transparency. The block under test spans (0, 0, 0) to (1, 1, 1).

const CENTRE := Vector3.ONE / 2
const QUARTERS := [[Color.RED, Color.GREEN], [Color.BLUE, Color.YELLOW]]
const FRONT := Vector3(0.5, 0.5, 3)


func test_textures_are_upright_and_not_mirrored_on_every_face() -> void:
	var terrain := _block({"texture": texture_of(QUARTERS)})
	for axis in 3:
		for side: int in [-1, 1]:
			var normal := Basis.IDENTITY[axis] * side
			# The top reads like a map, with -z up, and the bottom as if tipped towards +z.
			look(CENTRE + normal * 2, CENTRE, Vector3.FORWARD * side if axis == 1 else Vector3.UP)
			var image := await settled_picture(terrain, "face_%d_%d" % [axis, side])
			for row in 2:
				for column in 2:
					var offset := camera.basis * Vector3(column - 0.5, 0.5 - row, 1) / 2
					check_near(
						color_at(image, CENTRE + offset), QUARTERS[row][column], 0.1, str(normal)
					)


func test_a_texture_repeats_on_each_voxel_of_a_merged_face() -> void:
	var terrain := _block({"texture": texture_of(QUARTERS)})
	fill(terrain.get_voxel_tool(), Vector3i(-3, -2, 0), Vector3i(2, 1, 0), 1)
	look(Vector3(0, 0, 5), Vector3.ZERO)
	var image := await settled_picture(terrain, "repeats")
	for x in range(-3, 3):
		for y in range(-2, 2):
			check_near(color_at(image, Vector3(x + 0.25, y + 0.75, 1)), Color.RED, 0.1)


func test_top_and_bottom_have_textures_of_their_own() -> void:
	var terrain := _block(
		{
			"texture": texture_of([[Color.RED]]),
			"texture_top": texture_of([[Color.GREEN, Color.GREEN, Color.GREEN]]),
			"texture_bottom": texture_of([[Color.BLUE]]),
		}
	)
	for face: Array in [[1, Color.GREEN], [-1, Color.BLUE]]:
		look(CENTRE + Vector3(0, face[0] * 2, 2), CENTRE)
		var image := await settled_picture(terrain)
		check_near(color_at(image, CENTRE + Vector3.UP * face[0] / 2), face[1], 0.1)
		check_near(color_at(image, CENTRE + Vector3.BACK / 2), Color.RED, 0.1)


func test_colours_equal_those_of_a_standard_material() -> void:
	var terrain := _block({})
	var cube := add_cube(CENTRE + Vector3.RIGHT * 2, Vector3.ONE)
	var tint := Color(0.8, 0.5, 0.2)
	var texture := texture_of([[Color(0.4, 0.6, 0.9)]])
	look(Vector3(1.5, 0.5, 4), Vector3(1.5, 0.5, 0))
	for looks: Array in [[tint, null], [Color.WHITE, texture], [tint, texture]]:
		terrain.library.get_type(1).color = looks[0]
		terrain.library.get_type(1).texture = looks[1]
		cube.material_override.albedo_color = looks[0]
		cube.material_override.albedo_texture = looks[1]
		var image := await settled_picture(terrain, "tint")
		var expected := color_at(image, Vector3(2.5, 0.5, 1))
		check_near(color_at(image, Vector3(0.5, 0.5, 1)), expected, 0.02, str(looks))


func test_high_ids_have_their_own_looks() -> void:
	var filler := block_type("filler", {"states": {"a": range(250), "b": range(200)}})
	var terrain := add_void([filler, block_type("last", {"color": Color.GREEN})])
	terrain.get_voxel_tool().set_voxel(Vector3i.ZERO, terrain.library.get_id("last"))
	look(FRONT, CENTRE)
	check_near(color_at(await settled_picture(terrain), CENTRE), Color.GREEN, 0.05)


func test_a_cut_out_block_shows_what_is_behind_its_holes() -> void:
	var texture := texture_of([[Color.GREEN, Color.GREEN], [Color.TRANSPARENT, Color.TRANSPARENT]])
	var terrain := _block({"texture": texture, "transparency": VoxelBlockType.TRANSPARENCY_CUTOUT})
	terrain.get_voxel_tool().set_voxel(Vector3i.FORWARD, 2)
	look(FRONT, CENTRE)
	var image := await settled_picture(terrain, "cutout")
	check_near(color_at(image, Vector3(0.5, 0.75, 1)), Color.GREEN, 0.1)
	check_near(color_at(image, Vector3(0.5, 0.3, 1)), Color.RED, 0.1)


func test_a_translucent_block_tints_what_is_behind_it() -> void:
	var blue := Color(0, 0, 1, 0.5)
	var terrain := _block({"color": blue, "transparency": VoxelBlockType.TRANSPARENCY_TRANSLUCENT})
	var tool := terrain.get_voxel_tool()
	tool.set_voxel(Vector3i.FORWARD, 2)
	look(FRONT, CENTRE)
	var thin := color_at(await settled_picture(terrain, "translucent"), CENTRE)
	check(thin.r > 0.3 and thin.r < 0.9 and thin.b > 0.3 and thin.g < 0.1, str(thin))
	tool.set_voxel(Vector3i.BACK, 1)
	var thick := color_at(await settled_picture(terrain), CENTRE)
	check_near(thick, thin, 0.02, "no face lies between two of a kind")


func test_the_nearer_of_two_translucent_blocks_is_on_top() -> void:
	var see_through := VoxelBlockType.TRANSPARENCY_TRANSLUCENT
	var terrain := add_void(
		[
			block_type("green", {"color": Color(0, 1, 0, 0.9), "transparency": see_through}),
			block_type("blue", {"color": Color(0, 0, 1, 0.9), "transparency": see_through}),
		]
	)
	terrain.get_voxel_tool().set_voxel(Vector3i(0, 0, 6), 1)
	terrain.get_voxel_tool().set_voxel(Vector3i(0, 0, 22), 2)
	for view: Array in [[3, Color.GREEN], [26, Color.BLUE]]:
		look(Vector3(0.5, 0.5, view[0]), Vector3(0.5, 0.5, 14))
		var image := await settled_picture(terrain, "order_%d" % view[0])
		check_near(image.get_pixelv(SIZE / 2), view[1], 0.4)


func test_a_glowing_block_shows_in_the_dark() -> void:
	var terrain := _block({"color": Color.GREEN, "light_emission": 15})
	terrain.get_voxel_tool().set_voxel(Vector3i.RIGHT, 2)
	environment.ambient_light_energy = 0
	look(FRONT, CENTRE)
	var image := await settled_picture(terrain)
	check_near(color_at(image, CENTRE), Color.GREEN, 0.1)
	check(color_at(image, Vector3(1.5, 0.5, 1)).r > 0.5, "it lights its neighbour")
	terrain.block_light_energy = 0
	image = await settled_picture(terrain)
	check_near(color_at(image, CENTRE), Color.GREEN, 0.1)
	check_near(color_at(image, Vector3(1.5, 0.5, 1)), Color.BLACK, 0.1)


func _block(properties: Dictionary) -> VoxelTerrain:
	var red := block_type("red", {"color": Color.RED})
	var terrain := add_void([block_type("tested", properties), red])
	terrain.get_voxel_tool().set_voxel(Vector3i.ZERO, 1)
	return terrain
