extends SceneTree
## Runs the [code]test_*[/code] methods of one script and ends with "N passed, N failed".
## [codeblock]
## godot --path godot_project -s res://tests/runner.gd -- SCRIPT [METHOD_FILTER]
## [/codeblock]

const TestCase := preload("res://tests/support/test_case.gd")

var _passed := 0
var _failed := 0
var _script_errors := ScriptErrorLog.new()


## A script error aborts the test method without telling its caller, so the log is the only witness.
class ScriptErrorLog:
	extends Logger

	var _mutex := Mutex.new()
	var _announced: Array[String] = []
	var _unannounced: Array[String] = []

	func take_unannounced() -> Array[String]:
		_mutex.lock()
		var errors := _unannounced
		_unannounced = []
		_mutex.unlock()
		return errors

	func _log_message(message: String, _is_error: bool) -> void:
		if message.begins_with("EXPECT: "):
			_mutex.lock()
			_announced.append(message.trim_prefix("EXPECT: ").strip_edges())
			_mutex.unlock()

	func _log_error(
		_function: String,
		file: String,
		line: int,
		code: String,
		rationale: String,
		_notifies_editor: bool,
		error_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		var text := code if rationale.is_empty() else rationale
		var is_script_error := error_type == ERROR_TYPE_SCRIPT
		var first_line := "SCRIPT ERROR: " + text if is_script_error else text
		_mutex.lock()
		var index := _announced.find_custom(first_line.contains)
		if index >= 0:
			_announced.remove_at(index)
		elif is_script_error:
			_unannounced.append("%s:%d: %s" % [file, line, text])
		_mutex.unlock()


func _initialize() -> void:
	# The root is not in the tree yet.
	await process_frame
	# Godot's banner names the renderer, but nothing names the physics engine that really runs.
	print("Physics: ", root.world_3d.direct_space_state.get_class())
	var arguments := OS.get_cmdline_user_args()
	if arguments.size() in [1, 2]:
		OS.add_logger(_script_errors)
		await _run_script(arguments[0], arguments[1] if arguments.size() == 2 else "")
		OS.remove_logger(_script_errors)
	else:
		_report("runner.gd", ["give a test script and at most one method filter after --"])
	print("%d passed, %d failed" % [_passed, _failed])
	quit(0 if _failed == 0 else 1)


func _run_script(path: String, filter: String) -> void:
	var script := load(path) as GDScript
	if script == null or not script.can_instantiate() or not _is_test_case(script):
		_report(path, ["not a valid script that extends tests/support/test_case.gd"])
		return
	var methods := _test_methods(script, filter)
	if methods.is_empty():
		_report(path, ["no test method to run"])
	for method in methods:
		_report("%s %s" % [path.get_file(), method], await _run_test(script, method))


func _run_test(script: GDScript, method: String) -> Array[String]:
	var test: TestCase = script.new()
	root.add_child(test)
	await test.call(method)
	var failures := test.failures
	var made_checks := test.check_count > 0
	test.queue_free()
	while is_instance_valid(test):
		await process_frame
	failures.append_array(_script_errors.take_unannounced())
	if failures.is_empty() and not made_checks:
		failures.append("%s: the test made no check" % script.resource_path)
	return failures


func _report(title: String, failures: Array[String]) -> void:
	if failures.is_empty():
		_passed += 1
		print("ok   ", title)
		return
	_failed += 1
	print("FAIL ", title)
	for failure in failures:
		print("     ", failure)


static func _is_test_case(script: Script) -> bool:
	while script != null and script != TestCase:
		script = script.get_base_script()
	return script != null


static func _test_methods(script: GDScript, filter: String) -> Array[String]:
	var names: Array[String] = []
	for method in script.get_script_method_list():
		var name: String = method.name
		# An overridden method is listed once for each script that defines it.
		if name.begins_with("test_") and name not in names:
			if filter.is_empty() or filter in name:
				names.append(name)
	return names
