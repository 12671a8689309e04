extends SceneTree
## Loading, flying and editing through the scripting interface, at 60 frames a second.
##
## Each time is also given as a multiple of a fixed GDScript loop, which compares across machines.

const FLIGHT_FRAMES := 300
const FLIGHT_SPEED := 60.0

var _yardstick_ms := 0.0
var _terrain: VoxelTerrain
var _viewer: VoxelViewer


## Ground from one bulk noise call, then a wall that crosses borders.
class Scripted:
	extends VoxelGeneratorMultipass
	var noise := VoxelNoise.new()

	func _init() -> void:
		pass_count = 2

	func _generate_pass(tool: VoxelTool, pass_index: int) -> void:
		var low := tool.get_main_area_min()
		tool.value = 1 + pass_index
		if pass_index == 1:
			var foot := Vector3i(low.x, 20, low.z + tool.get_rng().randi_range(0, 15))
			tool.do_box(foot, foot + Vector3i(20, 3, 0))
			return
		var heights := noise.get_grid_2d(Vector2i(low.x, low.z), Vector2i(16, 16))
		for index in 256:
			var foot := low + Vector3i(index & 15, 0, index >> 4)
			tool.do_box(foot, Vector3i(foot.x, int(30.0 * heights[index]), foot.z))


func _initialize() -> void:
	Engine.max_fps = 60
	var noise := FastNoiseLite.new()
	noise.fractal_octaves = 4
	_yardstick_ms = _ns_each(1_000_000, func(index): noise.get_noise_2d(index % 1000, index >> 10))
	print("yardstick: %d ms" % _yardstick_ms)
	await process_frame

	var tall := VoxelGeneratorMultipass.create_default()
	tall.column_base_y_blocks = -64
	tall.column_height_blocks = 128
	for view in [128, 512, 1024]:
		await _load("default world", null, view, 0)
	await _load("default world, 2,048 high", tall, 512, 0)
	await _load("two script passes", Scripted.new(), 512, 0)
	await _load("default world with colliders", null, 256, 256)
	await _fly()
	_viewer.position.x += 10_000
	await _settle("teleport")
	await _place_torches()
	await _edit()
	_terrain.free()
	quit()


func _load(title: String, generator: VoxelGeneratorMultipass, view: int, collision: int) -> void:
	if _terrain:
		_terrain.free()
	_terrain = VoxelTerrain.new()
	_terrain.generator = generator
	_viewer = VoxelViewer.new()
	_viewer.view_distance = view
	_viewer.horizon_distance = 0
	_viewer.collision_distance = collision
	_viewer.position.y = 100
	_terrain.add_child(_viewer)
	root.add_child(_terrain)
	await _settle("%s, view %d" % [title, view])


func _settle(title: String) -> void:
	var start := Time.get_ticks_usec()
	while _terrain.get_statistics().pending_jobs > 0:
		await process_frame
	var ms := (Time.get_ticks_usec() - start) / 1000.0
	var figures := _terrain.get_statistics()
	var mib: float = (figures.voxel_bytes + figures.page_bytes + figures.cache_bytes) / 1048576.0
	var row := [title, ms, ms / _yardstick_ms, figures.quads, mib]
	print("%-42s %6d ms (%5.2f yardsticks) %9d quads %6.1f MiB" % row)


## Runs the terrain by hand, to time it apart from the rest of the frame.
func _fly() -> void:
	var frames_ms := []
	var ticker := _terrain.get_child(0, true)
	ticker.set_process(false)
	for _frame in FLIGHT_FRAMES:
		_viewer.position.x += FLIGHT_SPEED / 60.0
		var start := Time.get_ticks_usec()
		ticker.notification(Node.NOTIFICATION_PROCESS)
		frames_ms.append((Time.get_ticks_usec() - start) / 1000.0)
		await process_frame
	ticker.set_process(true)
	frames_ms.sort()
	var row := [frames_ms[FLIGHT_FRAMES >> 1], frames_ms[int(FLIGHT_FRAMES * 0.99)]]
	print("flight: the terrain takes %.2f ms of a frame (median), %.2f ms (99th percentile)" % row)


## All the work from the call until the new pages are with the renderer is on the main thread.
func _place_torches() -> void:
	var tool := _terrain.get_voxel_tool()
	var ticker := _terrain.get_child(0, true)
	var corner := Vector2i(int(_viewer.position.x) - 100, -100)
	var surface := _terrain.sample_surface(corner, Vector2i(200, 200))
	ticker.set_process(false)
	for block: String in ["torch", "stone"]:
		var times_ms := []
		for index in 200:
			var spot := Vector2i(index * 37 % 199, index * 53 % 197)
			var at := Vector3i(corner.x + spot.x, surface.get_pixelv(spot).g, corner.y + spot.y)
			var start := Time.get_ticks_usec()
			tool.set_voxel(at, tool.get_block_id(block))
			ticker.notification(Node.NOTIFICATION_PROCESS)
			times_ms.append((Time.get_ticks_usec() - start) / 1000.0)
			tool.set_voxel(at, 0)
			for _step in 8:
				ticker.notification(Node.NOTIFICATION_PROCESS)
		times_ms.sort()
		var row := [block, times_ms[100], times_ms[197]]
		print("placing a %s: %.2f ms (median), %.2f ms (99th percentile)" % row)
	ticker.set_process(true)


func _edit() -> void:
	var tool := _terrain.get_voxel_tool()
	var buffer := VoxelBuffer.new()
	buffer.create(32, 32, 32)
	var middle := Vector3i(_viewer.position.x, 0, 0)
	var at := func(i: int): return middle + Vector3i(i * 37 % 191, i % 61 - 20, i * 53 % 181)
	var path := func(i: int): tool.do_path([at.call(i), at.call(i) + Vector3i(30, 5, 20)], [3, 5])
	var calls := [
		["the loop alone", 100_000, func(i): at.call(i)],
		["get_voxel", 100_000, func(i): tool.get_voxel(at.call(i))],
		[
			"raycast",
			100_000,
			func(i): tool.raycast(at.call(i) + Vector3i.UP * 90, Vector3.DOWN, 200)
		],
		["set_voxel", 100_000, func(i): tool.set_voxel(at.call(i), 1)],
		["do_sphere, radius 3", 2000, func(i): tool.do_sphere(at.call(i), 3)],
		["do_sphere, radius 16", 200, func(i): tool.do_sphere(at.call(i), 16)],
		[
			"do_box, 32 a side",
			200,
			func(i): tool.do_box(at.call(i), at.call(i) + Vector3i.ONE * 31)
		],
		["do_path, 36 long", 200, path],
		["copy, 32 a side", 200, func(i): tool.copy(at.call(i) - Vector3i(190, 0, 190), buffer)],
		["paste, 32 a side", 200, func(i): tool.paste(at.call(i), buffer)],
	]
	for entry in calls:
		print("%-42s %6d ns" % [entry[0], _ns_each(entry[1], entry[2])])
	await _settle("rebuilding after those edits")


func _ns_each(count: int, action: Callable) -> float:
	var start := Time.get_ticks_usec()
	for index in count:
		action.call(index)
	return (Time.get_ticks_usec() - start) * 1000.0 / count
