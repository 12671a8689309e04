extends SceneTree
## Planned structures and scattered instances in the default world.

const SEARCHES := 25


func _initialize() -> void:
	await process_frame
	for has_structures: bool in [false, true]:
		_generate(has_structures)
	_search("village")
	_search("dungeon")
	var rock := PackedScene.new()
	var node := MeshInstance3D.new()
	node.mesh = BoxMesh.new()
	rock.pack(node)
	node.free()
	await _scatter("mesh", BoxMesh.new(), 1.0, 96)
	await _scatter("mesh", BoxMesh.new(), 1.0, 512)
	await _scatter("scene", rock, 0.05, 256)
	quit()


## Its home continent is planned already.
func _add_terrain(has_structures := true) -> VoxelTerrain:
	var terrain := VoxelTerrain.new()
	terrain.generator = VoxelGeneratorMultipass.create_default()
	terrain.generate_collisions = false
	for native: Resource in terrain.generator.passes:
		if "chance" in native and not has_structures:
			native.chance = 0
	terrain.generator.get_land().get_height(0, 0)
	root.add_child(terrain)
	return terrain


func _generate(has_structures: bool) -> void:
	var finder := _add_terrain()
	var village: Vector3i = finder.find_nearest_structure("village", Vector3i.ZERO).position
	finder.free()
	for side: int in [160, 2048]:
		var terrain := _add_terrain(has_structures)
		var start := Time.get_ticks_usec()
		terrain.sample_surface(
			Vector2i(village.x, village.z) - Vector2i.ONE * side / 2, Vector2i.ONE * side
		)
		var each := (Time.get_ticks_usec() - start) / pow(side / 16.0, 2)
		print(
			(
				"%d voxels around a village, structures %s: %.0f us a column"
				% [side, has_structures, each]
			)
		)
		terrain.free()


func _search(kind: String) -> void:
	var terrain := _add_terrain()
	for state: String in ["unplanned", "planned"]:
		var start := Time.get_ticks_usec()
		for index in SEARCHES:
			terrain.find_nearest_structure(kind, Vector3i(index % 5 - 2, 0, index / 5 - 2) * 600)
		var each := (Time.get_ticks_usec() - start) / 1000.0 / SEARCHES
		print("nearest %s, %s: %.2f ms" % [kind, state, each])
	terrain.free()


func _scatter(property: String, source: Resource, density: float, distance: int) -> void:
	var terrain := _add_terrain()
	var viewer := VoxelViewer.new()
	viewer.view_distance = distance
	terrain.add_child(viewer)
	await process_frame
	while terrain.get_statistics().pending_jobs > 0:
		await process_frame
	var item := VoxelInstanceItem.new()
	item.set(property, source)
	item.density = density
	item.distance = distance
	var instancer := VoxelInstancer.new()
	instancer.items = [item]

	# Handlers run in the order of their connection, so these two enclose the instancer's.
	var times := []
	var before := func() -> void: times.append(Time.get_ticks_usec())
	var after := func() -> void: times[-1] = (Time.get_ticks_usec() - times[-1]) / 1000.0
	process_frame.connect(before)
	terrain.add_child(instancer)
	process_frame.connect(after)
	while times.size() < 2 or instancer.get_statistics().pending_jobs > 0:
		await create_timer(0).timeout
	var busy := times.duplicate()
	await create_timer(0.1).timeout
	process_frame.disconnect(before)
	process_frame.disconnect(after)
	var total: float = busy.reduce(func(sum, time): return sum + time)
	var figures := [
		instancer.get_transforms(0).size(),
		property,
		distance,
		total,
		busy.size(),
		busy.max(),
		times[-1]
	]
	print(
		"%d of a %s within %d: %.1f ms over %d frames, longest %.2f ms, at rest %.3f ms" % figures
	)
	terrain.free()
