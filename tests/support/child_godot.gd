extends RefCounted
## Runs another headless Godot, for what ends a process or needs a fresh one.

const TIME_LIMIT_MSEC := 90_000
const TROUBLE := "(?m)^.*(ERROR:|WARNING:|[Ll]eaked|still in use|panic|crashed).*$"

## -1 if it had to be killed.
var exit_code := -1
var output := ""
## A command that is given Godot and its arguments, and runs them.
var launcher := []
## If set, Godot is killed [member kill_delay_msec] after it has printed this.
var kill_cue := ""
var kill_delay_msec := 0

var _child: Dictionary


func run(project: String, arguments: Array) -> void:
	start(project, arguments)
	var deadline := Time.get_ticks_msec() + TIME_LIMIT_MSEC
	while is_running():
		if Time.get_ticks_msec() > deadline:
			kill()
			return
		if kill_cue and output.contains(kill_cue):
			deadline = mini(deadline, Time.get_ticks_msec() + kill_delay_msec)
		OS.delay_msec(1 if kill_cue else 10)


## Does not wait. Call [method is_running] until it is false, or [method kill].
func start(project: String, arguments: Array) -> void:
	var common := ["--headless", "--path", ProjectSettings.globalize_path(project)]
	var command := launcher + [OS.get_executable_path()] + common + arguments
	_child = OS.execute_with_pipe(command[0], command.slice(1), false)


## Also brings [member output] and [member exit_code] up to date.
func is_running() -> bool:
	if _child.is_empty():
		return false
	var is_alive := OS.is_process_running(_child.pid)
	_drain()
	if not is_alive:
		exit_code = OS.get_process_exit_code(_child.pid)
		_child = {}
	return is_alive


func kill() -> void:
	if not _child.is_empty():
		OS.kill(_child.pid)
		_drain()
		_child = {}


## The lines that are errors, warnings or leaks.
func troubles() -> Array:
	var matches := RegEx.create_from_string(TROUBLE).search_all(output)
	return matches.map(func(found: RegExMatch) -> String: return found.get_string())


func _drain() -> void:
	for pipe: FileAccess in [_child.stdio, _child.stderr]:
		output += pipe.get_buffer(1 << 16).get_string_from_utf8()
