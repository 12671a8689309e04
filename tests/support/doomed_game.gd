extends SceneTree
## Edits and saves until it is killed. The argument after -- is the file.
##
## A thread makes a fixed series of edits and counts each in a voxel's metadata, so saves fall
## between any two calls. The viewer wanders, so the edits span loaded and unloaded columns.

const SaveCase := preload("res://tests/support/save_case.gd")
const SIZE := Vector3i(192, 32, 192)
const COUNTER := Vector3i(0, 40, 0)

var _terrain := VoxelTerrain.new()
var _thread := Thread.new()
var _done := 0


static func edit(tool: VoxelTool, number: int) -> void:
	var rng := RandomNumberGenerator.new()
	rng.seed = number
	var corner := func() -> Vector3i:
		return Vector3i(rng.randi() % SIZE.x, rng.randi() % SIZE.y, rng.randi() % SIZE.z)
	# No water, which would flow.
	tool.value = [SaveCase.AIR, SaveCase.STONE, SaveCase.SAND, SaveCase.LOG][number % 4]
	if number % 3 == 0:
		tool.do_sphere(corner.call(), rng.randf_range(1, 30))
	else:
		tool.do_box(corner.call(), corner.call())


func _initialize() -> void:
	printerr("opening")
	_terrain.generator = SaveCase.generator_of([SaveCase.plain()])
	_terrain.stream = SaveCase.stream_of(OS.get_cmdline_user_args()[0])
	_terrain.stream.autosave_interval = 0.01
	var viewer := VoxelViewer.new()
	viewer.view_distance = 24
	root.add_child(_terrain)
	root.add_child(viewer)
	await process_frame
	await _terrain.load_area(AABB(COUNTER, Vector3.ONE)).wait()
	var tool := _terrain.get_voxel_tool()
	var counted: Variant = tool.get_voxel_metadata(COUNTER)
	_done = counted if counted else 0
	_thread.start(_edit_for_ever.bind(tool))
	while true:
		viewer.position = Vector3(randi() % SIZE.x, 50, randi() % SIZE.z)
		await create_timer(randf() * 0.03).timeout
		var done := _done
		_terrain.save_modified_blocks()
		if await _terrain.saved == OK:
			printerr("acknowledged %d." % done)


func _edit_for_ever(tool: VoxelTool) -> void:
	while true:
		edit(tool, _done)
		OS.delay_usec(randi() % 2000)
		tool.set_voxel_metadata(COUNTER, _done + 1)
		_done += 1
