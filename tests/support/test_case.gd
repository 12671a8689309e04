extends Node
## Base of every test script.
##
## The runner adds a new instance to the root for each [code]test_*[/code] method and frees it
## afterwards, so children need no cleaning up. Checks return whether they held, which lets a test
## stop where going on makes no sense.

## How many checks this test has made.
var check_count := 0
## One [code]file:line: reason[/code] entry for each check that did not hold.
var failures: Array[String] = []


func check(condition: bool, message := "") -> bool:
	return _record(condition, "the condition is false", message)


## Values of different types are unequal, except int with float and String with StringName.
func check_eq(actual: Variant, expected: Variant, message := "") -> bool:
	if _are_comparable(actual, expected) and actual == expected:
		return _record(true, "", message)
	return _record(false, "expected %s, got %s" % [_show(expected), _show(actual)], message)


## Compares numbers, vectors (by distance) or colours (by their most different channel).
func check_near(actual: Variant, expected: Variant, tolerance: float, message := "") -> bool:
	if _distance(actual, expected) <= tolerance:
		return _record(true, "", message)
	var reason := "expected %s within %s, got %s" % [_show(expected), tolerance, _show(actual)]
	return _record(false, reason, message)


## Announces one later error or warning whose first line contains [param substring].
## It counts as a check, because [code]cargo xtask test[/code] fails if the message never comes.
func expect_message(substring: String) -> void:
	check_count += 1
	# Errors go to stderr too, so no buffering can put the announcement after them.
	printerr("EXPECT: ", substring)


func frames(count: int) -> void:
	for _frame in count:
		await get_tree().process_frame


## Asks [param condition] once a frame until it holds, and fails the test after [param seconds].
func until(condition: Callable, seconds := 30.0) -> bool:
	# The caller is no longer on the stack after the first await.
	var location := _caller_location()
	var deadline := Time.get_ticks_msec() + int(seconds * 1000.0)
	check_count += 1
	while not condition.call():
		if Time.get_ticks_msec() >= deadline:
			failures.append("%s: still waiting after %s s" % [location, seconds])
			return false
		await get_tree().process_frame
	return true


func _record(held: bool, reason: String, message: String) -> bool:
	check_count += 1
	if not held:
		var explanation := reason if message.is_empty() else "%s: %s" % [message, reason]
		failures.append("%s: %s" % [_caller_location(), explanation])
	return held


## The innermost line outside this file, then the test's own line if a helper made the check.
func _caller_location() -> String:
	var stack := get_stack()
	var lines := PackedStringArray()
	for frame: Dictionary in stack:
		if frame.source != stack[0].source:
			lines.append("%s:%d" % [frame.source, frame.line])
			if frame.function.begins_with("test_"):
				break
	return " from ".join(lines)


static func _is_number(value: Variant) -> bool:
	return value is int or value is float


static func _is_text(value: Variant) -> bool:
	return value is String or value is StringName


## GDScript's [code]==[/code] is a script error for most pairs of different types.
static func _are_comparable(a: Variant, b: Variant) -> bool:
	if typeof(a) == typeof(b) or typeof(a) == TYPE_NIL or typeof(b) == TYPE_NIL:
		return true
	return (_is_number(a) and _is_number(b)) or (_is_text(a) and _is_text(b))


## NAN, which is within no tolerance, for values that have no distance.
static func _distance(a: Variant, b: Variant) -> float:
	if _is_number(a) and _is_number(b):
		return abs(a - b)
	if typeof(a) != typeof(b):
		return NAN
	match typeof(a):
		TYPE_VECTOR2, TYPE_VECTOR2I, TYPE_VECTOR3, TYPE_VECTOR3I, TYPE_VECTOR4, TYPE_VECTOR4I:
			return a.distance_to(b)
		TYPE_COLOR:
			return max(absf(a.r - b.r), absf(a.g - b.g), absf(a.b - b.b), absf(a.a - b.a))
	return NAN


## Cut short, since tests compare whole voxel buffers.
static func _show(value: Variant) -> String:
	var text := str(value) if value is Object else var_to_str(value).replace("\n", " ")
	return text if text.length() <= 200 else text.left(200) + "..."
