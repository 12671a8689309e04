extends SceneTree
## The horizon of the default world from a cold start, a fast flight, and the error of far heights.
##
## Each distance runs in a process of its own, so that its memory and its continents are its own.

const DISTANCES := [0, 4096, 8192, 16_384, 32_768, 65_536]
const FLOWN_DISTANCE := 16_384
const FLIGHT_FRAMES := 600
const FLIGHT_SPEED := 200.0
const COMPARED_CELLS := 200


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	if arguments.is_empty():
		DISTANCES.map(_run_alone)
		await process_frame
		_compare_heights()
	else:
		await _measure(int(arguments[0]))
	quit()


func _run_alone(distance: int) -> void:
	var project := ProjectSettings.globalize_path("res://")
	var script: String = get_script().resource_path
	var arguments := ["--headless", "--no-header", "--path", project, "-s", script, "--", distance]
	var output := []
	OS.execute(OS.get_executable_path(), arguments, output, true)
	print(output[0].substr(output[0].find("horizon ")).strip_edges())


func _measure(distance: int) -> void:
	Engine.max_fps = 60
	await process_frame
	root.size = Vector2i(1920, 1080)
	var camera := Camera3D.new()
	var viewer := VoxelViewer.new()
	viewer.horizon_distance = distance
	camera.position.y = 150
	camera.add_child(viewer)
	root.add_child(camera)
	var memory := _resident_mib()
	var processor_ms := _process_ms()
	var start := Time.get_ticks_msec()
	var terrain := VoxelTerrain.new()
	root.add_child(terrain)
	while not terrain.is_horizon_covered():
		await process_frame
	var covered := Time.get_ticks_msec() - start
	while terrain.get_statistics().pending_jobs > 0:
		await process_frame
	var figures := terrain.get_statistics()
	var times := [distance, covered, Time.get_ticks_msec() - start, _process_ms() - processor_ms]
	var sizes := [_resident_mib() - memory, figures.horizon_tiles, figures.horizon_quads]
	printraw("horizon %5d: covered %5d ms, final %5d ms, processor %5d ms, " % times)
	print("%4d MiB, %4d tiles, %7d quads" % sizes)
	if distance == FLOWN_DISTANCE:
		await _fly(camera, terrain)
	terrain.free()


func _fly(camera: Camera3D, terrain: VoxelTerrain) -> void:
	var frames_ms := []
	var most_pending := 0
	for frame in FLIGHT_FRAMES:
		var busy := _main_thread_ms()
		camera.position.x += FLIGHT_SPEED / 60.0
		await process_frame
		frames_ms.append(_main_thread_ms() - busy)
		if frame % 30 == 0:
			most_pending = maxi(most_pending, terrain.get_statistics().pending_jobs)
	frames_ms.sort()
	var row := [frames_ms[FLIGHT_FRAMES >> 1], frames_ms[int(FLIGHT_FRAMES * 0.99)], most_pending]
	print("  flight: main thread %.2f ms (median), %.2f ms (99th percentile); %d jobs behind" % row)


## Far samples beside real columns, at random cells around the spawn.
func _compare_heights() -> void:
	var terrain := VoxelTerrain.new()
	root.add_child(terrain)
	var random := RandomNumberGenerator.new()
	random.seed = 0
	for step: int in [2, 4, 8, 16, 32, 64, 128, 256, 512]:
		var errors := []
		for index in COMPARED_CELLS:
			var cell := Vector2i(random.randi_range(-3000, 3000), random.randi_range(-3000, 3000))
			var spot := cell.snappedi(step) + Vector2i.ONE * (step >> 1)
			var far := terrain.sample_surface(spot, Vector2i.ONE, step).get_pixel(0, 0)
			var real := terrain.sample_surface(spot, Vector2i.ONE).get_pixel(0, 0)
			errors.append(absf(far.g - real.g))
		var within := errors.filter(func(error: float) -> bool: return error <= step).size()
		var row := [step, within, COMPARED_CELLS, errors.max()]
		print("cells of %3d: %d of %d heights within a cell, the worst off by %d" % row)
	terrain.free()


func _main_thread_ms() -> float:
	var line := FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line()
	return line.get_slice(" ", 0).to_int() / 1e6


## Of all threads.
func _process_ms() -> int:
	var fields := FileAccess.open("/proc/self/stat", FileAccess.READ).get_line().split(" ")
	return 10 * (fields[13].to_int() + fields[14].to_int())


func _resident_mib() -> int:
	var line := FileAccess.open("/proc/self/statm", FileAccess.READ).get_line()
	return line.get_slice(" ", 1).to_int() >> 8
