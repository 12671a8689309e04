extends SceneTree
## Quits while a world is being generated. The argument after -- says how it is generated.

const TerrainCase := preload("res://tests/support/terrain_case.gd")

# A member, since Godot leaks the locals of any function that is still waiting at exit.
var _area: VoxelArea


func _initialize() -> void:
	var kind := OS.get_cmdline_user_args()[0]
	var terrain := VoxelTerrain.new()
	var started := Semaphore.new()
	var pause_msec := 600 if kind == "slow_script" else 1
	var step := func(tool: VoxelTool) -> void:
		started.post()
		OS.delay_msec(pause_msec)
		tool.set_voxel(tool.get_main_area_min(), tool.get_rng().randi_range(1, 4))
	if kind == "native":
		terrain.column_loaded.connect(started.post.unbind(2))
	else:
		terrain.generator = TerrainCase.generator_of([TerrainCase.hills(), step])
	root.add_child(terrain)
	root.add_child(VoxelViewer.new())
	await process_frame
	_area = terrain.load_area(AABB(Vector3.ONE * 5000, Vector3.ONE * 2000))
	_wait_for_ever()
	while not started.try_wait():
		await process_frame
	print("quitting")
	quit()


func _wait_for_ever() -> void:
	await _area.wait()
