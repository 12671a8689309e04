extends SceneTree
## A user's first scene, in a project that holds only the addon: a terrain and a camera.

const TIME_LIMIT_MSEC := 60_000
const AROUND_CAMERA := AABB(Vector3(-32, -64, -32), Vector3(64, 256, 64))


func _initialize() -> void:
	await process_frame
	var failure: Variant = await _find_failure()
	if failure is bool:
		print("1 passed, 0 failed")
	else:
		print("FAIL first_world.gd: ", failure)
		print("0 passed, 1 failed")
	quit(0 if failure is bool else 1)


## False if all is well. A script error gives null, and so counts as a failure.
func _find_failure() -> Variant:
	if not ClassDB.class_exists("VoxelTerrain"):
		return "the extension did not load"
	# Naming the class would make a missing extension a parse error.
	var terrain: Node3D = ClassDB.instantiate("VoxelTerrain")
	var camera := Camera3D.new()
	camera.position.y = 100
	root.add_child(terrain)
	root.add_child(camera)
	while not terrain.is_area_meshed(AROUND_CAMERA):
		if Time.get_ticks_msec() > TIME_LIMIT_MSEC:
			return "the world did not load"
		await process_frame
	var tool: RefCounted = terrain.get_voxel_tool()
	var ground := int(terrain.sample_surface(Vector2i.ZERO, Vector2i.ONE).get_pixel(0, 0).r)
	if tool.get_voxel(Vector3i(0, ground - 1, 0)) <= 0:
		return "there is no ground under the surface at y = %d" % ground
	if tool.raycast(Vector3(0.5, 190, 0.5), Vector3.DOWN, 300) == null:
		return "a ray from the sky hit nothing"
	if terrain.get_statistics().quads == 0:
		return "nothing is drawn"
	return false
