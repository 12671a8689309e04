extends "res://tests/support/mesh_case.gd"
## Base of the tests that run a real editor on a project of their own.

const ChildGodot := preload("res://tests/support/child_godot.gd")
const PRESET := """[preset.0]
name="Pack"
platform="Linux"
runnable=false
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
binary_format/architecture="%s"
"""


func _ready() -> void:
	var addon := "addons/strata"
	for inner: String in [addon, addon + "/bin", addon + "/shaders"]:
		for file in DirAccess.get_files_at("res://" + inner):
			copy_in("res://%s/%s" % [inner, file], inner.path_join(file))
	write_text("project.godot", "config_version=5\n")
	write_text(".godot/extension_list.cfg", "res://addons/strata/strata.gdextension\n")
	write_text("export_presets.cfg", PRESET % Engine.get_architecture_name())
	# Keeps the editor away from the developer's own settings.
	for variable: String in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "APPDATA"]:
		OS.set_environment(variable, path_of("home"))


## Imports and exports the project, and runs the pack in a folder that holds only the library.
## [param script] is given the paths, and prints "REPORT" and a line of JSON.
func report_from_pack(script: String, paths: Array) -> Dictionary:
	copy_in(script, "report.gd")
	_run("project", ["--import"])
	_run("project", ["--export-pack", "Pack", path_of("game/game.pck")])
	DirAccess.rename_absolute(in_project("addons"), path_of("game/addons"))
	var arguments := ["--main-pack", path_of("game/game.pck"), "-s", "res://report.gd", "--"]
	var line := RegEx.create_from_string("REPORT (.*)").search(_run("game", arguments + paths))
	return JSON.parse_string(line.get_string(1)) if line else {}


func _run(project: String, arguments: Array) -> String:
	var godot := ChildGodot.new()
	godot.run(path_of(project), arguments)
	check_eq(godot.exit_code, 0, arguments[0])
	check_eq(godot.troubles(), [], arguments[0])
	return godot.output


func in_project(file: String) -> String:
	return path_of("project".path_join(file))


func write_text(file: String, text: String) -> void:
	write_bytes(in_project(file), text.to_utf8_buffer())


func copy_in(source: String, file: String) -> void:
	write_bytes(in_project(file), FileAccess.get_file_as_bytes(source))
