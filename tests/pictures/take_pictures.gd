extends SceneTree
## Retakes the manual's pictures of the default world, in the demo's light.
##
## The arguments after [code]--[/code] are the folder to save in, and a part of a picture's name.

const DayCycle := preload("res://demo/world/day_cycle.gd")
const ENVIRONMENT := preload("res://demo/world/environment.tres")

## Of seed 0: the eye, what it looks at, the hour, and the horizon's distance.
const VIEWS := {
	"river-valley.webp": [Vector3(64, 37, -224), Vector3(-25, 39, -178), 10.0, 4096],
	"waterfall.webp": [Vector3(87, 30, -280), Vector3(79, 26, -256), 14.5, 4096],
	"village.webp": [Vector3(-55, 35, -97), Vector3(-96, 36, -135), 10.0, 4096],
	"horizon.jpg": [Vector3(-3190, 335, 2724), Vector3(-3095, 309, 2707), 10.0, 16_384],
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
			var picture: Image = await callv("take", VIEWS[name])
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


func take(eye: Vector3, target: Vector3, hour: float, horizon: int) -> Image:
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
