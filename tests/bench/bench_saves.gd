extends SceneTree
## Saving and reopening edited columns, at 60 frames a second.

var _folder := DirAccess.create_temp("strata")
var _terrain: VoxelTerrain
var _area: VoxelArea
var _generator: VoxelGeneratorMultipass


## Rock with caves and single voxels of ore, 128 deep, which compresses badly.
class Speckled:
	extends VoxelGeneratorMultipass
	var rock := VoxelBuffer.new()

	func _init() -> void:
		var caves := FastNoiseLite.new()
		caves.frequency = 0.05
		seed(1)
		rock.create(16, 128, 16)
		for index in 16 * 128 * 16:
			var at := Vector3i(index & 15, index >> 8, (index >> 4) & 15)
			var solid := randi_range(2, 4) if randf() < 0.02 else 1
			rock.set_voxel(0 if caves.get_noise_3dv(at) > 0.25 else solid, at.x, at.y, at.z)

	func _generate_pass(tool: VoxelTool, _pass_index: int) -> void:
		tool.paste(tool.get_main_area_min(), rock)


func _initialize() -> void:
	Engine.max_fps = 60
	await process_frame
	for world: Array in [["default", 1], ["default", 100], ["speckled", 100]]:
		var side: int = world[1]
		var path := _folder.get_current_dir().path_join("%s %d.sqlite" % world)
		print("%d columns of the %s world" % [side * side, world[0]])
		_generator = Speckled.new() if world[0] == "speckled" else null
		await _load("generating", path, side)
		_edit(side, 0)
		await _save("first save, with their terrain", path)
		_edit(side, 1)
		await _save("second save", path)
		_edit(side, 2, 50_000)
		await _save("as many that are not loaded", path)
		await _load("reopening one column", path, 1)
		await _load("reopening all", path, side)
	_terrain.free()
	quit()


func _load(title: String, path: String, side: int) -> void:
	if _terrain:
		_terrain.free()
	var start := Time.get_ticks_usec()
	_terrain = VoxelTerrain.new()
	_terrain.generator = _generator
	_terrain.generate_collisions = false
	_terrain.stream = VoxelStreamSQLite.new()
	_terrain.stream.database_path = path
	_terrain.stream.autosave_interval = 0
	root.add_child(_terrain)
	_area = _terrain.load_area(AABB(Vector3.ZERO, Vector3(side * 16, 1, side * 16)))
	await _area.wait()
	print("  %-32s %6.1f ms" % [title, (Time.get_ticks_usec() - start) / 1000.0])


func _edit(side: int, turn: int, offset := 0) -> void:
	var tool := _terrain.get_voxel_tool()
	tool.value = 1 + turn
	for index in side * side:
		@warning_ignore("integer_division")
		tool.do_sphere(
			Vector3i(offset + index % side * 16 + 8, 10 + turn, index / side * 16 + 8), 3
		)


## Runs the terrain by hand, to time it apart from the rest of the frame.
func _save(title: String, path: String) -> void:
	var ticker := _terrain.get_child(0, true)
	# Edits of unloaded columns start a save by themselves, so those are timed from their first frame.
	while not title.ends_with("not loaded") and _terrain.get_statistics().pending_jobs > 0:
		await process_frame
	ticker.set_process(false)
	var answers := []
	_terrain.saved.connect(answers.append, CONNECT_ONE_SHOT)
	var start := Time.get_ticks_usec()
	_terrain.save_modified_blocks()
	var longest := Time.get_ticks_usec() - start
	while answers.is_empty():
		await process_frame
		var frame_start := Time.get_ticks_usec()
		ticker.notification(Node.NOTIFICATION_PROCESS)
		longest = maxi(longest, Time.get_ticks_usec() - frame_start)
	var ms := (Time.get_ticks_usec() - start) / 1000.0
	ticker.set_process(true)
	assert(answers == [OK])
	var row := [title, ms, longest / 1000.0, FileAccess.get_size(path) / 1048576.0]
	print("  %-32s %6.1f ms, longest frame %.2f ms, file %.1f MiB" % row)
