extends SceneTree
## Quits while it waits for the server named after [code]--[/code], which may take ten minutes.


func _initialize() -> void:
	ProjectSettings.set_setting("strata/maps/timeout_seconds", 600)
	var map := VoxelPassMap.new()
	map.tile_source = OS.get_cmdline_user_args()[0]
	var terrain := VoxelTerrain.new()
	terrain.generator = VoxelGeneratorMultipass.new()
	terrain.generator.set_pass(0, map)
	root.add_child(terrain)
	root.add_child(VoxelViewer.new())
	map.wait()
	create_timer(0.5).timeout.connect(quit)
