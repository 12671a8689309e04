extends SceneTree
## Real towns from local tiles at view distance 512, each from a cold start.

const RealMaps := preload("res://tests/support/real_maps.gd")
const NEAR := AABB(Vector3(-64, -64, -64), Vector3(128, 448, 128))


func _initialize() -> void:
	Engine.max_fps = 60
	await process_frame
	for title: String in RealMaps.PLACES:
		var start := Time.get_ticks_msec()
		var map := RealMaps.open(title)
		if map:
			await _load(title, map, start)
	quit()


func _load(title: String, map: VoxelPassMap, start: int) -> void:
	var terrain := VoxelTerrain.new()
	terrain.generator = map.create_generator()
	var viewer := VoxelViewer.new()
	viewer.view_distance = 512
	viewer.collision_distance = 64
	viewer.horizon_distance = 0
	root.add_child(terrain)
	var corner := Vector2i(map.get_start().x, map.get_start().z)
	viewer.position.y = terrain.sample_surface(corner, Vector2i.ONE).get_pixel(0, 0).r + 2
	root.add_child(viewer)
	while not terrain.is_area_meshed(NEAR):
		await process_frame
	var playable := Time.get_ticks_msec() - start
	while terrain.get_statistics().pending_jobs > 0:
		await process_frame
	var figures := terrain.get_statistics()
	var row := [
		title, playable, Time.get_ticks_msec() - start, figures.loaded_columns, figures.quads
	]
	print("%s: meshed within 64 voxels in %d ms, and all in %d ms; %d columns, %d quads" % row)
	terrain.free()
	viewer.free()
