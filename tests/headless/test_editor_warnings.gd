extends "res://tests/support/terrain_case.gd"
## Mistakes appear as configuration warnings, in a real editor on a project of its own.

const ChildGodot := preload("res://tests/support/child_godot.gd")
const SaveCase := preload("res://tests/support/save_case.gd")
const SavedGenerator := preload("res://tests/support/saved_generator.gd")
const PLUGIN := """[plugin]
name="Warning reader"
description=""
author=""
version=""
script="warning_reader.gd"
"""
const PROJECT := """config_version=5
[editor_plugins]
enabled=PackedStringArray("res://addons/reader/plugin.cfg")
"""
## An empty text stands for no warning.
const EXPECTED := {
	"Bare": "",
	"Scripted": "",
	"Mended": "",
	"Broken": "basalt",
	"UnknownBlock": "granite",
	"EmptySlot": "Pass 0 does nothing",
	"Bounds": "bounds_min must be below",
	"Material": "material_override is ignored",
	"Saved": "",
	"Pathless": "database_path is empty",
	"Viewer": "",
	"BlindViewer": "nothing loads",
}

var _folder := DirAccess.create_temp("strata")


func test_the_scene_dock_shows_mistakes() -> void:
	_copy_folder("res://addons/strata", "addons/strata")
	_write("project.godot", PROJECT)
	_write(".godot/extension_list.cfg", "res://addons/strata/strata.gdextension\n")
	_write("addons/reader/plugin.cfg", PLUGIN)
	_copy("res://tests/support/warning_reader.gd", "addons/reader/warning_reader.gd")
	_copy("res://tests/support/saved_generator.gd", "tests/support/saved_generator.gd")
	_save_scene()
	# Keeps the editor away from the developer's own settings.
	for variable: String in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "APPDATA"]:
		OS.set_environment(variable, _path(".godot/home"))
	var editor := ChildGodot.new()
	editor.run(_path(""), ["--editor"])
	check_eq(editor.exit_code, 0)
	check_eq(editor.troubles(), [])
	check(not FileAccess.file_exists(_path("world.sqlite")), "the editor leaves saves alone")
	var line := RegEx.create_from_string("TOOLTIPS (.*)").search(editor.output)
	if not check(line != null, "the plugin ran"):
		return
	var tooltips: Dictionary = JSON.parse_string(line.get_string(1))
	for node_name: String in EXPECTED:
		var tooltip: String = tooltips[node_name]
		if EXPECTED[node_name]:
			check(tooltip.contains(EXPECTED[node_name]), "%s: %s" % [node_name, tooltip])
		else:
			check(not tooltip.contains("warning"), "%s: %s" % [node_name, tooltip])


func _save_scene() -> void:
	var settings := {
		"Scripted": {"generator": SavedGenerator.new()},
		"Mended": {"generator": generator_of([plain("granite")])},
		"Broken": {"generator": generator_of([plain()])},
		"UnknownBlock": {"generator": generator_of([plain("granite")])},
		"EmptySlot": {"generator": VoxelGeneratorMultipass.new()},
		"Bounds": {"bounds_min": Vector3i.ONE, "bounds_max": Vector3i.ZERO},
		"Material": {"material_override": FogMaterial.new()},
		"Saved": {"stream": SaveCase.stream_of(_path("world.sqlite"))},
		"Pathless": {"stream": VoxelStreamSQLite.new()},
		"BlindViewer": {"view_distance": 0},
	}
	var root := Node3D.new()
	root.name = "Mistakes"
	for node_name: String in EXPECTED:
		var node: Node = VoxelViewer.new() if "Viewer" in node_name else VoxelTerrain.new()
		node.name = node_name
		for property: String in settings.get(node_name, {}):
			node.set(property, settings[node_name][property])
		root.add_child(node)
		node.owner = root
	var scene := PackedScene.new()
	scene.pack(root)
	check_eq(ResourceSaver.save(scene, _path("mistakes.tscn")), OK)
	root.free()


## Makes the folder that the file lies in.
func _path(file: String) -> String:
	var path := _folder.get_current_dir().path_join(file)
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	return path


func _write(file: String, text: String) -> void:
	FileAccess.open(_path(file), FileAccess.WRITE).store_string(text)


func _copy(source: String, file: String) -> void:
	FileAccess.open(_path(file), FileAccess.WRITE).store_buffer(
		FileAccess.get_file_as_bytes(source)
	)


func _copy_folder(source: String, folder: String) -> void:
	for file in DirAccess.get_files_at(source):
		_copy(source.path_join(file), folder.path_join(file))
	for inner in DirAccess.get_directories_at(source):
		_copy_folder(source.path_join(inner), folder.path_join(inner))
