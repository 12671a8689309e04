extends "res://tests/support/terrain_case.gd"
## Base of the rendering tests. The light is white and ambient, so a block shows its own colour.
##
## Every picture is also saved in the folder that [code]STRATA_SCREENSHOTS[/code] names, if any.

const SIZE := Vector2i(320, 180)
## No block comes near it, so it gives away every hole.
const BACKGROUND := Color.MAGENTA

var viewport := SubViewport.new()
var camera := Camera3D.new()
var environment := Environment.new()


func _init() -> void:
	viewport.size = SIZE
	viewport.own_world_3d = true
	# Software rendering is slow, so only the frames that a test looks at are drawn.
	viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	environment.background_mode = Environment.BG_COLOR
	environment.background_color = BACKGROUND
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color.WHITE
	environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	camera.environment = environment
	viewport.add_child(camera)
	add_child(viewport)


static func is_background(color: Color) -> bool:
	return minf(color.r, color.b) > 0.8 and color.g < 0.2


static func background_pixels(image: Image) -> int:
	var count := 0
	for y in image.get_height():
		for x in image.get_width():
			count += int(is_background(image.get_pixel(x, y)))
	return count


## Leaves room for rounding, which differs while the engine still compiles its pipelines.
static func different_pixels(first: Image, second: Image) -> int:
	var count := 0
	for y in first.get_height():
		for x in first.get_width():
			var gap := first.get_pixel(x, y) - second.get_pixel(x, y)
			count += int(maxf(absf(gap.r), maxf(absf(gap.g), absf(gap.b))) > 0.02)
	return count


## Rows run from the top.
static func texture_of(rows: Array) -> ImageTexture:
	var image := Image.create(rows[0].size() * 8, rows.size() * 8, false, Image.FORMAT_RGBA8)
	for y in rows.size():
		for x: int in rows[y].size():
			image.fill_rect(Rect2i(x * 8, y * 8, 8, 8), rows[y][x])
	return ImageTexture.create_from_image(image)


func stage() -> Node:
	return viewport


## A terrain of nothing but air, with a viewer.
func add_void(types: Array) -> VoxelTerrain:
	add_viewer(Vector3.ZERO)
	return add_terrain(generator_of([plain(1, -99)]), library_of(types))


func add_sun(direction: Vector3) -> DirectionalLight3D:
	var sun := DirectionalLight3D.new()
	sun.basis = Basis.looking_at(direction)
	sun.shadow_enabled = true
	sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	sun.directional_shadow_max_distance = 60
	viewport.add_child(sun)
	environment.ambient_light_energy = 0.2
	return sun


func add_cube(centre: Vector3, size: Vector3, color := Color.WHITE) -> MeshInstance3D:
	var cube := MeshInstance3D.new()
	cube.mesh = BoxMesh.new()
	cube.mesh.size = size
	cube.material_override = StandardMaterial3D.new()
	cube.material_override.albedo_color = color
	# As for a rough block.
	cube.material_override.metallic_specular = 0.1
	cube.position = centre
	viewport.add_child(cube)
	return cube


func look(eye: Vector3, target: Vector3, up := Vector3.UP) -> void:
	camera.look_at_from_position(eye, target, up)


## The next frame that is drawn.
func picture(title := "") -> Image:
	camera.force_update_transform()
	viewport.render_target_update_mode = SubViewport.UPDATE_ONCE
	await RenderingServer.frame_post_draw
	var image := viewport.get_texture().get_image()
	var folder := OS.get_environment("STRATA_SCREENSHOTS")
	if folder and title:
		var renderer := RenderingServer.get_current_rendering_method()
		image.save_png(folder.path_join("%s.%s.png" % [title, renderer]))
	return image


func settled_picture(terrain: VoxelTerrain, title := "") -> Image:
	await settle(terrain)
	# The Mobile renderer draws no shadows in a new light's first frame.
	await picture()
	return await picture(title)


## The pixel that shows a point of the scene.
func color_at(image: Image, point: Vector3) -> Color:
	return image.get_pixelv(camera.unproject_position(point))
