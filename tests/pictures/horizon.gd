extends SceneTree
## Takes the README's picture from a mountain top of the default world, under the demo's sky.

const DayCycle := preload("res://demo/world/day_cycle.gd")
const HORIZON := 16_384
const EYE := Vector3(-3190, 335, 2724)
const DEGREES := Vector3(-15, 280, 0)


func _initialize() -> void:
	await process_frame
	var terrain := VoxelTerrain.new()
	terrain.generate_collisions = false
	terrain.horizon_cell_pixels = 4
	var viewer := VoxelViewer.new()
	viewer.horizon_distance = HORIZON
	var camera := Camera3D.new()
	camera.position = EYE
	camera.rotation_degrees = DEGREES
	camera.environment = load("res://demo/world/environment.tres")
	camera.environment.fog_depth_end = HORIZON
	camera.add_child(viewer)
	var sun := DayCycle.new()
	sun.environment = camera.environment
	sun.shadow_enabled = true
	sun.process_mode = Node.PROCESS_MODE_DISABLED
	for node: Node in [camera, sun, terrain]:
		root.add_child(node)

	# A software renderer would take the cores from the workers.
	root.disable_3d = true
	while not terrain.is_horizon_covered() or terrain.get_statistics().pending_jobs > 0:
		await process_frame
	root.disable_3d = false
	for frame in 2:
		await RenderingServer.frame_post_draw
	quit(root.get_texture().get_image().save_jpg(OS.get_cmdline_user_args()[0], 0.85))
