extends SceneTree
## Retakes the manual's pictures, in the demo's light.
##
## The arguments after [code]--[/code] are the folder to save in, and a part of a picture's name.

const DayCycle := preload("res://demo/world/day_cycle.gd")
const RealMaps := preload("res://tests/support/real_maps.gd")
const SCREEN_SPACE := preload("screen_space_water.gdshader")
const ENVIRONMENT := preload("res://demo/world/environment.tres")

const LAKE := [Vector3(-1776, 9, -240), Vector3(-1736, 2, -240), 15.0, 4096]
## The eye, what it looks at, the hour, the horizon's distance, and a map in place of seed 0.
const VIEWS := {
	"river-valley.webp": [Vector3(64, 37, -224), Vector3(-25, 39, -178), 10.0, 4096],
	"waterfall.webp": [Vector3(87, 30, -280), Vector3(79, 26, -256), 14.5, 4096],
	"village.webp": [Vector3(-55, 35, -97), Vector3(-96, 36, -135), 10.0, 4096],
	"horizon.jpg": [Vector3(-3190, 335, 2724), Vector3(-3095, 309, 2707), 10.0, 16_384],
	"lake-traced.webp": LAKE,
	"lake-ssr.webp": LAKE,
	"paris.webp": [Vector3(70, 100, 170), Vector3(-30, 20, -90), 15.0, 4096, "Paris"],
	"bad-schandau.webp":
	[Vector3(-150, 225, 230), Vector3(-130, 170, 0), 13.0, 4096, "Bad Schandau"],
}
## The sky's light reaches the scene a few frames after 3D drawing starts.
const SETTLING_FRAMES := 4
const QUALITY := 0.85

var terrain := VoxelTerrain.new()
var camera := Camera3D.new()
var viewer := VoxelViewer.new()
var sun := DayCycle.new()


func _initialize() -> void:
	await process_frame
	set_scene()
	var arguments := OS.get_cmdline_user_args()
	for name: String in VIEWS:
		if arguments.size() < 2 or arguments[1] in name:
			var path := arguments[0].path_join(name)
			use_screen_space_water(name.ends_with("-ssr.webp"))
			var picture: Image = await callv("take", VIEWS[name])
			if picture == null:
				continue
			if name.ends_with(".jpg"):
				picture.save_jpg(path, QUALITY)
			else:
				picture.save_webp(path, true, QUALITY)
			print("Took ", path)
	quit()


func set_scene() -> void:
	terrain.generate_collisions = false
	camera.environment = ENVIRONMENT
	camera.fov = 60
	terrain.horizon_cell_pixels = 3
	viewer.view_distance = 384
	sun.environment = ENVIRONMENT
	sun.shadow_enabled = true
	sun.directional_shadow_max_distance = 240
	sun.process_mode = Node.PROCESS_MODE_DISABLED
	root.msaa_3d = Viewport.MSAA_4X
	camera.add_child(viewer)
	for node: Node in [terrain, camera, sun]:
		root.add_child(node)


func use_screen_space_water(is_used: bool) -> void:
	var material := ShaderMaterial.new()
	material.shader = SCREEN_SPACE
	terrain.water_material_override = material if is_used else null
	camera.environment.ssr_enabled = is_used
	# By default, the reflection of a distant shore fades away.
	camera.environment.ssr_fade_in = 0
	camera.environment.ssr_fade_out = 0


## Null if the map's tiles are missing.
func take(eye: Vector3, target: Vector3, hour: float, horizon: int, place := "") -> Image:
	if place:
		var map := RealMaps.open(place)
		if map == null:
			return null
		terrain.origin = map.get_start()
		terrain.generator = map.create_generator()
	viewer.horizon_distance = horizon
	camera.far = 1.5 * horizon
	camera.environment.fog_depth_end = horizon
	camera.look_at_from_position(eye, target)
	sun.hour = hour
	sun.update_light()
	# A software adapter would take the cores from the workers.
	root.disable_3d = true
	await create_timer(0.2).timeout
	while terrain.get_statistics().pending_jobs > 0:
		await process_frame
	root.disable_3d = false
	for frame in SETTLING_FRAMES:
		await RenderingServer.frame_post_draw
	return root.get_texture().get_image()
