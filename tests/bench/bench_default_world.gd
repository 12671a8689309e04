extends SceneTree
## The default world from a cold start, with its plan, and what a script pays to ask the land.

const NEAR := AABB(Vector3(-64, -64, -64), Vector3(128, 448, 128))
const QUESTIONS := 100_000


func _initialize() -> void:
	Engine.max_fps = 60
	await process_frame
	var start := Time.get_ticks_msec()
	var terrain := VoxelTerrain.new()
	terrain.generator = VoxelGeneratorMultipass.create_default()
	var viewer := VoxelViewer.new()
	viewer.position.y = 60
	viewer.view_distance = 512
	viewer.collision_distance = 64
	viewer.horizon_distance = 0
	root.add_child(terrain)
	root.add_child(viewer)
	while not terrain.is_area_meshed(NEAR):
		await process_frame
	print("meshed within 64 voxels: %d ms" % (Time.get_ticks_msec() - start))
	while terrain.get_statistics().pending_jobs > 0:
		await process_frame
	print("all of view 512: %d ms, %s" % [Time.get_ticks_msec() - start, terrain.get_statistics()])

	var land: VoxelLand = terrain.generator.get_land()
	start = Time.get_ticks_usec()
	for index in QUESTIONS:
		land.get_height(-2000 + index % 317 * 3, index % 331 * 3)
	print("get_height: %.1f us" % (float(Time.get_ticks_usec() - start) / QUESTIONS))
	terrain.free()
	quit()
