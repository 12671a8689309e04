extends SceneTree
## Importing a save of Voxel Tools in which no data block is uniform.

const OldSave := preload("res://tests/support/voxel_tools_save.gd")
const REGIONS := 25


func _initialize() -> void:
	var folder := DirAccess.create_temp("strata")
	var source := folder.get_current_dir().path_join("old")
	var destination := folder.get_current_dir().path_join("new.sqlite")
	var ids := []
	seed(1)
	for index in 4096:
		var solid := randi_range(2, 4) if randf() < 0.02 else 1
		ids.append(solid if (index & 15) < 4 + (index >> 9) else 0)
	for x in REGIONS:
		OldSave.write_region(source, Vector3i(x, 0, 0), 16, OldSave.data_block(ids))
	var start := Time.get_ticks_msec()
	var table := {1: "stone", 2: "coal_ore", 3: "iron_ore", 4: "gold_ore"}
	var error := VoxelToolsImporter.new().import_save(source, destination, table)
	var figures := [
		REGIONS * 4096, Time.get_ticks_msec() - start, FileAccess.get_size(destination) >> 20
	]
	print("%d data blocks: %d ms, %d MiB" % figures)
	quit(error)
