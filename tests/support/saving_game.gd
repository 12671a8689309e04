extends SceneTree
## Edits a saved world and ends. The arguments after -- are the way of ending and the file.

const SaveCase := preload("res://tests/support/save_case.gd")

var _terrain := VoxelTerrain.new()


func _initialize() -> void:
	var way := OS.get_cmdline_user_args()[0]
	_terrain.generator = SaveCase.generator_of([SaveCase.plain()])
	_terrain.stream = SaveCase.stream_of(OS.get_cmdline_user_args()[1])
	_terrain.stream.autosave_interval = 0
	root.add_child(_terrain)
	await process_frame
	var tool := _terrain.get_voxel_tool()
	tool.set_voxel(SaveCase.HERE, SaveCase.LOG)
	match way:
		"quit":
			_terrain.tree_exited.connect(func(): tool.set_voxel(SaveCase.THERE, SaveCase.GLASS))
		"close":
			tool.set_voxel(SaveCase.THERE, SaveCase.GLASS)
			root.close_requested.emit()
			return
		"never_freed":
			root.remove_child(_terrain)
			tool.set_voxel(SaveCase.THERE, SaveCase.GLASS)
		"overfill":
			await _overfill(tool)
	quit()


## Under a limit on the size of files, which the last save is small enough for again.
func _overfill(tool: VoxelTool) -> void:
	_terrain.stream_failed.connect(func(error: Error, _message: String): print("failed ", error))
	for bytes: int in [1, 4_000_000, 4_000_000, 1]:
		tool.set_voxel_metadata(SaveCase.HERE, Crypto.new().generate_random_bytes(bytes))
		if bytes > 1:
			tool.set_voxel(SaveCase.THERE, SaveCase.GLASS)
		_terrain.save_modified_blocks()
		print("saved ", await _terrain.saved)
