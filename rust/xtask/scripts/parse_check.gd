extends SceneTree
## Compiles the scripts named after [code]--[/code], so that Godot prints what is wrong with them.
## Godot's own [code]--check-only[/code] takes one script a process and knows no autoloads.


func _initialize() -> void:
	var paths := OS.get_cmdline_user_args()
	var failed := 0
	for path in paths:
		var script := load(path) as GDScript
		if script == null or not (script.can_instantiate() or script.is_abstract()):
			print("FAIL ", path)
			failed += 1
	print("%d passed, %d failed" % [paths.size() - failed, failed])
	quit(0 if failed == 0 else 1)
