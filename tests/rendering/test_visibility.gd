extends "res://tests/support/picture_case.gd"
## Leaving hidden sections out never changes a pixel.

const CHAMBER := Vector3i(8, -26, -8)
const SEALED := Vector3i(-24, -38, 24)
const ISLAND := Vector3i(0, 36, -16)


static func _sculpt(tool: VoxelTool) -> void:
	tool.value = AIR
	tool.do_path([Vector3i(8, 20, 8), Vector3i(8, -26, 8), CHAMBER], [4, 4, 5])
	tool.do_path([SEALED, SEALED + Vector3i(30, 2, 3), SEALED + Vector3i(44, 0, -6)], [5, 3, 4])
	fill(tool, Vector3i(4, -31, 4), Vector3i(12, -29, 12), 2)
	tool.do_sphere(ISLAND, 6)


func test_a_floating_island_is_drawn_from_above_and_below() -> void:
	var terrain := _world()
	for eye: Vector3 in [Vector3(8, 22, 8), Vector3(8, 70, 8)]:
		look(eye, ISLAND)
		var image := await settled_picture(terrain, "island_%d" % eye.y)
		check_near(color_at(image, ISLAND), Color.GREEN, 0.35)


func test_the_floor_of_a_cave_shows_through_its_mouth() -> void:
	var terrain := _world()
	look(Vector3(8.5, 26, 8.5), Vector3(8.5, 0, 8.5), Vector3.FORWARD)
	var image := await settled_picture(terrain, "cave_mouth")
	check_near(color_at(image, Vector3(8.5, -28, 8.5)), Color.GREEN, 0.1)


func test_pixels_equal_those_of_meshing_everything() -> void:
	var views := {
		"above": [Vector3(14, 30, 22), Vector3(8, 0, 8)],
		"open_cave": [Vector3(CHAMBER), Vector3(8, -24, 8)],
		"sealed_cave": [Vector3(SEALED), Vector3(SEALED) + Vector3(30, 2, 3)],
	}
	for title: String in views:
		var terrain := _world()
		# One draw call: between two, the engine's order decides where faces tie on a shared edge.
		terrain.bounds_min = Vector3i(-64, -999, -64)
		terrain.bounds_max = Vector3i(64, 999, 64)
		add_sun(Vector3(-1, -2, -0.5))
		look(views[title][0], views[title][1])
		var image := await settled_picture(terrain, title)
		var sections := statistic(terrain, "meshed_sections")
		terrain.surface_only = false
		var expected := await settled_picture(terrain, title + "_everything")
		check_eq(different_pixels(image, expected), 0, title)
		if title == "above":
			check(sections < statistic(terrain, "meshed_sections"), "something was left out")
		else:
			check_eq(background_pixels(image), 0, title)
		for child in viewport.get_children() + camera.get_children():
			if child != camera:
				child.free()


func test_the_picture_is_the_same_thirty_million_out() -> void:
	var images: Array[Image] = []
	add_viewer(Vector3.ZERO, 32)
	look(Vector3(7, 6, 9), Vector3.ZERO)
	# Whole columns away, so that quads merge alike.
	for origin: Vector3i in [Vector3i(1, 0, -3), FAR]:
		var terrain := add_terrain(generator_of([plain(GRASS)]))
		terrain.origin = origin
		terrain.bounds_min = origin - Vector3i.ONE * 20
		terrain.bounds_max = origin + Vector3i.ONE * 20
		terrain.get_voxel_tool().do_sphere(origin, 3)
		fill(
			terrain.get_voxel_tool(), origin + Vector3i(-3, 0, 3), origin + Vector3i(-3, 3, 3), LOG
		)
		images.append(await settled_picture(terrain, "origin_%d" % origin.x))
		terrain.free()
	check(background_pixels(images[0]) < SIZE.x * SIZE.y * 0.5)
	check_eq(different_pixels(images[0], images[1]), 0)


func test_shifting_the_origin_and_the_camera_changes_no_frame() -> void:
	var terrain := _world()
	look(Vector3(14, 30, 22), Vector3(8, 0, 8))
	var before := await settled_picture(terrain)
	await frames(1)
	terrain.origin = Vector3i(64, 0, -32)
	camera.position -= Vector3(terrain.origin)
	check(different_pixels(await picture(), before) < 20, "only edges may round differently")


func test_the_terrain_hides_with_its_node() -> void:
	var terrain := _world()
	look(Vector3(14, 30, 22), Vector3(8, 0, 8))
	var shown := await settled_picture(terrain)
	var everything := SIZE.x * SIZE.y
	terrain.hide()
	check_eq(background_pixels(await picture()), everything, "hidden")
	terrain.show()
	check_eq(different_pixels(await picture(), shown), 0, "shown")
	terrain.render_layers = 2
	camera.cull_mask = 1
	check_eq(background_pixels(await picture()), everything, "on another layer")
	terrain.render_layers = 1
	viewport.remove_child(terrain)
	check_eq(background_pixels(await picture()), everything, "removed")
	viewport.add_child(terrain)
	check_eq(different_pixels(await settled_picture(terrain), shown), 0, "added")
	terrain.free()
	check_eq(background_pixels(await picture()), everything, "freed")


func test_the_default_world_is_drawn() -> void:
	var terrain := VoxelTerrain.new()
	viewport.add_child(terrain)
	add_viewer(Vector3.ZERO, 96)
	add_sun(Vector3(-1, -2, -0.5))
	var surface := terrain.sample_surface(Vector2i.ZERO, Vector2i.ONE).get_pixel(0, 0).g
	look(Vector3(0, surface + 30, 0), Vector3(20, surface, 20))
	var image := await settled_picture(terrain, "default_world")
	check_eq(background_pixels(image.get_region(Rect2i(0, 90, 320, 90))), 0)


func _world() -> VoxelTerrain:
	var generator := generator_of([hills(), _sculpt])
	generator.set_pass_extent_blocks(1, 0)
	var rock := block_type("rock", {"texture": texture_of([[Color.GRAY, Color.DIM_GRAY]])})
	add_viewer(Vector3.ZERO, 64).reparent(camera, false)
	return add_terrain(generator, library_of([rock, block_type("moss", {"color": Color.GREEN})]))
