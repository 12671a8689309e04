extends SceneTree
## Prints what the structures named after [code]--[/code] hold, as the main loop of another Godot.


func _initialize() -> void:
	var report := {}
	for path in OS.get_cmdline_user_args():
		var structure: VoxelStructure = load(path)
		report[path] = [Array(structure.get_block_names()), str(structure.anchor)]
	print("REPORT ", JSON.stringify(report))
	quit()
