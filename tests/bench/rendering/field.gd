extends Node3D
## Builds the field of boulders from one kind of node, and measures it.

const FOLDER := "user://bench_boulders"
const TASKS := "/proc/self/task"
const MESHES := 256
## Each patch is a square of boulders of one mesh, which is what a MultiMesh can draw.
const PATCHES_A_SIDE := 64
const PATCH_SIDE := 5
const SPACING := 3.0
const MEASURED_SECONDS := 5.0
const MEASURED_FRAMES := Vector2i(3, 200)
## From among the boulders, which hide each other, and from above them.
const VIEWS := {
	"occluded": [Vector3(1.5, 0.6, 460.5), Vector3(-100, 0.6, 0)],
	"open": [Vector3(0, 160, 500), Vector3(0, 0, 140)],
}

var _camera := Camera3D.new()


static func path_of(index: int, extension: String) -> String:
	return FOLDER.path_join("%d.%s" % [index, extension])


func measure(contender: String, is_warm_up: bool) -> Dictionary:
	DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED)
	var sun := DirectionalLight3D.new()
	sun.rotation = Vector3(-0.9, 0.6, 0)
	add_child(sun)
	add_child(_camera)
	await _frames(1)
	_camera.look_at_from_position(VIEWS.occluded[0], VIEWS.occluded[1])
	await _frames(1)

	var random := RandomNumberGenerator.new()
	random.seed = 1
	var side := 2 if is_warm_up else PATCHES_A_SIDE
	var patches := range(side * side).map(_patch_transforms.bind(side, random))
	var empty_mib := _video_mib()
	_let_pipelines_compile()
	var start := Time.get_ticks_usec()
	if ClassDB.class_exists(contender):
		_build(contender, patches)
	var build_ms := (Time.get_ticks_usec() - start) / 1000.0
	await _frames(1)
	var result := {"first_frame_ms": (Time.get_ticks_usec() - start) / 1000.0, "build_ms": build_ms}
	for view: String in [] if is_warm_up else VIEWS:
		_camera.look_at_from_position(VIEWS[view][0], VIEWS[view][1])
		result.merge(await _measure_view(view, contender))
	_let_pipelines_compile()
	result.resident_mib = StreamedMeshServer.get_statistics().resident_bytes / 1048576.0
	result.video_mib = _video_mib() - empty_mib
	return result


func _build(contender: String, patches: Array) -> void:
	var is_streamed := contender.begins_with("Streamed")
	var material := StandardMaterial3D.new()
	var meshes := []
	for index in mini(MESHES, patches.size()):
		meshes.append(load(path_of(index, "smesh" if is_streamed else "res")))
	for patch in patches.size():
		for node: Node3D in _nodes(contender, meshes[patch % MESHES], patches[patch]):
			node.material_override = material
			add_child(node)


func _patch_transforms(patch: int, patches_a_side: int, random: RandomNumberGenerator) -> Array:
	var transforms := []
	var corner := Vector2(patch % patches_a_side, floori(float(patch) / patches_a_side))
	for index in PATCH_SIDE * PATCH_SIDE:
		var cell := Vector2(index % PATCH_SIDE, floori(float(index) / PATCH_SIDE))
		var spot := ((corner - Vector2.ONE * patches_a_side / 2.0) * PATCH_SIDE + cell) * SPACING
		var turn := Basis(Vector3.UP, random.randf() * TAU)
		var size := Vector3(1.2, random.randf_range(1.5, 3.0), 1.2)
		transforms.append(Transform3D(turn.scaled_local(size), Vector3(spot.x, 0, spot.y)))
	return transforms


func _nodes(contender: String, mesh: Resource, transforms: Array) -> Array:
	if not contender.contains("Multi"):
		var single := func(transform: Transform3D) -> Node3D:
			var instance: Node3D = ClassDB.instantiate(contender)
			instance.mesh = mesh
			instance.transform = transform
			return instance
		return transforms.map(single)
	var node: Node3D = ClassDB.instantiate(contender)
	var holder: Object = node
	if node is MultiMeshInstance3D:
		holder = MultiMesh.new()
		holder.transform_format = MultiMesh.TRANSFORM_3D
		node.multimesh = holder
	holder.mesh = mesh
	holder.instance_count = transforms.size()
	for index in transforms.size():
		holder.set_instance_transform(index, transforms[index])
	return [node]


func _measure_view(view: String, contender: String) -> Dictionary:
	var frame_ms := await _frames(1)
	while StreamedMeshServer.get_statistics().pending_pages > 0:
		frame_ms = await _frames(1)
	_let_pipelines_compile()
	var count := clampi(
		int(1000.0 * MEASURED_SECONDS / frame_ms), MEASURED_FRAMES.x, MEASURED_FRAMES.y
	)
	var cpu_ms := cpu_time_ms()
	frame_ms = await _frames(count)
	cpu_ms = (cpu_time_ms() - cpu_ms) / count
	var triangles := Performance.get_monitor(Performance.RENDER_TOTAL_PRIMITIVES_IN_FRAME)
	if contender == "MultiMeshInstance3D":
		# The engine counts one instance of a MultiMesh whose mesh has levels of detail.
		triangles *= PATCH_SIDE * PATCH_SIDE
	if contender.begins_with("Streamed"):
		triangles = StreamedMeshServer.get_statistics().visible_triangles
	if OS.has_environment("STRATA_SCREENSHOTS"):
		var name := "%s_%s.png" % [view, contender]
		get_viewport().get_texture().get_image().save_png(
			OS.get_environment("STRATA_SCREENSHOTS").path_join(name)
		)
	return {
		view + "_frame_ms": frame_ms,
		view + "_cpu_ms": cpu_ms,
		view + "_triangles": triangles,
		view + "_overflows": StreamedMeshServer.get_statistics().list_overflows,
	}


## Returns the mean time of a frame in ms, until the GPU has finished it.
func _frames(count: int) -> float:
	var start := Time.get_ticks_usec()
	for index in count:
		# A swaying camera, so that no contender can reuse a frame's work.
		_camera.rotate_y(0.001 if Engine.get_frames_drawn() % 2 else -0.001)
		await RenderingServer.frame_post_draw
	# Reading a little back waits for the GPU.
	var device := RenderingServer.get_rendering_device()
	var probe := device.storage_buffer_create(16)
	device.buffer_get_data(probe)
	device.free_rid(probe)
	return (Time.get_ticks_usec() - start) / 1000.0 / count


## The engine compiles them in the background, long after it has asked for them.
func _let_pipelines_compile() -> void:
	var earlier := -INF
	while cpu_time_ms() - earlier > 10.0:
		earlier = cpu_time_ms()
		OS.delay_msec(200)


func _video_mib() -> float:
	var textures := Performance.get_monitor(Performance.RENDER_TEXTURE_MEM_USED)
	return (textures + Performance.get_monitor(Performance.RENDER_BUFFER_MEM_USED)) / 1048576.0


## Of the engine's and Strata's threads, and not the driver's. Only Linux tells.
static func cpu_time_ms() -> float:
	# A running thread's time is brought up to date when it sleeps.
	OS.delay_usec(1)
	var total := 0.0
	for task in DirAccess.get_directories_at(TASKS):
		var title := _first_line(TASKS.path_join(task + "/comm"))
		var is_main := int(task) == OS.get_process_id()
		if is_main or title.begins_with("WorkerThread") or title.begins_with("strata"):
			total += (
				_first_line(TASKS.path_join(task + "/schedstat")).get_slice(" ", 0).to_int() / 1e6
			)
	return total


static func _first_line(path: String) -> String:
	return FileAccess.open(path, FileAccess.READ).get_line()
