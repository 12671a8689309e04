extends SceneTree
## Bytes and main-thread time for each column and edit of the default world, over ENet on loopback.

const Machine := preload("res://tests/support/machine.gd")
const EDITS := 600
const EDITS_PER_FRAME := 10

var _server: Machine
var _client: Machine
## By side: the time of the frames in which its synchronizer had traffic, and its bytes so far.
var _usec: Dictionary[Machine, int] = {}
var _bytes: Dictionary[Machine, int] = {}
var _reported_bytes := 0
var _start := 0


func _initialize() -> void:
	await process_frame
	for is_same: bool in [true, false]:
		_server = _add_machine(0)
		_server.listen()
		_server.accept_all()
		_server.synchronizer.max_requests_per_second = 1000
		_server.synchronizer.max_bytes_per_second = 1 << 27
		# The server has the columns before the client asks.
		_server.add_viewer(1).view_distance += 32
		await _until(func() -> bool: return _is_idle(_server))
		_client = _add_machine(0 if is_same else 1)
		_client.join(_server.port())
		_reported_bytes = 0
		await _until(func() -> bool: return _client.has_world() and _is_idle(_client))
		var columns := _client.figure("generated_columns") + _client.figure("whole_columns")
		_report("a column, generated" if is_same else "a column, whole", columns)
		if is_same:
			await _edit("a voxel", 0.0)
			await _edit("a sphere of radius 4", 4.0)
		_client.free()
		_server.free()
	quit()


## Its synchronizer's frame is timed by the handlers that are connected before and after its own.
func _add_machine(version: int) -> Machine:
	var generator := VoxelGeneratorMultipass.create_default()
	generator.version += version
	var machine := Machine.new(generator)
	machine.view_distance = 256
	machine.terrain.flow_enabled = false
	var handlers: Array[Callable] = [
		func() -> void: _start = Time.get_ticks_usec(), func() -> void: _count_frame(machine)
	]
	process_frame.connect(handlers[0])
	root.add_child(machine)
	process_frame.connect(handlers[1])
	for handler in handlers:
		machine.tree_exiting.connect(func() -> void: process_frame.disconnect(handler))
	return machine


func _count_frame(machine: Machine) -> void:
	var usec := Time.get_ticks_usec() - _start
	var bytes := machine.figure("bytes_sent") + machine.figure("bytes_received")
	if bytes != _bytes.get(machine, 0):
		_usec[machine] = _usec.get(machine, 0) + usec
	_bytes[machine] = bytes


func _edit(label: String, radius: float) -> void:
	var tool := _client.tool
	tool.value = tool.get_block_id("bricks")
	_client.answers.clear()
	for index in EDITS:
		# Those of one frame lie in different columns, so that none merge.
		tool.do_sphere(
			Vector3i(index % 20 * 16 - 152, index / 20 - 40, index / 20 % 2 * 16 + 8), radius
		)
		if index % EDITS_PER_FRAME == EDITS_PER_FRAME - 1:
			await _until(func() -> bool: return _client.answers.size() > index)
	_report(label, _client.answers.count("accepted"))


func _report(label: String, count: int) -> void:
	var bytes := _client.figure("bytes_received")
	var figures := [bytes - _reported_bytes, _usec[_server], _usec[_client]]
	var each := figures.map(func(figure: int) -> float: return float(figure) / count)
	print(
		(
			"%-22s %4d: %5.0f bytes, %5.1f us on the server, %5.1f on the client"
			% ([label, count] + each)
		)
	)
	_reported_bytes = bytes
	_usec.clear()


func _is_idle(machine: Machine) -> bool:
	return machine.terrain.get_statistics().pending_jobs == 0


func _until(condition: Callable) -> void:
	await process_frame
	while not condition.call():
		await process_frame
