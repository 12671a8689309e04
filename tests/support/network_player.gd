extends SceneTree
## A client that edits when the server says so. The arguments after -- are the port and its number.

const TerrainCase := preload("res://tests/support/terrain_case.gd")
const Machine := preload("res://tests/support/machine.gd")
## The server writes its commands in this voxel's metadata.
const BOARD := Vector3i(0, 40, 0)
const EDITS := 40
const BOUNDS: Array[Vector3i] = [Vector3i(-48, -48, -48), Vector3i(64, 48, 64)]

var _machine: Machine


func _initialize() -> void:
	Engine.max_fps = 30
	var number := int(OS.get_cmdline_user_args()[1])
	# Every fourth has another generator, and is sent whole columns.
	var ground := TerrainCase.plain() if number % 4 == 3 else TerrainCase.hills()
	_machine = Machine.new(TerrainCase.generator_of([ground]))
	_machine.terrain.bounds_min = BOUNDS[0]
	_machine.terrain.bounds_max = BOUNDS[1]
	await process_frame
	root.add_child(_machine)
	_machine.join(int(OS.get_cmdline_user_args()[0]))
	_machine.multiplayer.server_disconnected.connect(quit)
	_machine.multiplayer.connection_failed.connect(quit.bind(1))
	while not _machine.has_world():
		await process_frame
	print("ready")

	if await _command(["edit", "report"]) == "edit":
		seed(number)
		for _edit in EDITS:
			_edit_at_random(_machine.tool, number)
			await process_frame
		while _machine.answers.size() < EDITS:
			await process_frame
		print("accepted %d." % _machine.answers.count("accepted"))
	await _command(["report"])
	print("world ", _machine.digest(), " whole ", _machine.figure("whole_columns") > 0, ".")


func _command(awaited: Array) -> String:
	while _machine.tool.get_voxel_metadata(BOARD) not in awaited:
		await process_frame
	return _machine.tool.get_voxel_metadata(BOARD)


## All players edit the same few voxels, across the borders of four columns.
func _edit_at_random(tool: VoxelTool, number: int) -> void:
	var pos := Vector3i(randi_range(-5, 5), randi_range(-5, 5), randi_range(-5, 5))
	tool.value = (
		[TerrainCase.AIR, TerrainCase.DIRT, TerrainCase.GLASS, TerrainCase.LOG].pick_random()
	)
	match randi() % 8:
		0:
			tool.do_sphere(pos, 2.5)
		1:
			tool.do_box(pos, pos + Vector3i(3, 1, 2))
		2:
			tool.set_voxel(pos, TerrainCase.WATER)
		3, 4:
			tool.set_voxel_metadata(pos, {"owner": number})
		_:
			tool.do_point(pos)
