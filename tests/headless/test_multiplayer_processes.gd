extends "res://tests/support/network_case.gd"
## This process is a dedicated server, and each client is a process of its own.

const ChildGodot := preload("res://tests/support/child_godot.gd")
const Player := preload("res://tests/support/network_player.gd")
const CLIENTS := 16

var _clients: Array[ChildGodot] = []


func _exit_tree() -> void:
	for client in _clients:
		client.kill()


func test_16_clients_that_edit_at_once_and_a_late_one_end_with_identical_worlds() -> void:
	var server := add_server(generator_of([hills()]))
	server.accept_all()
	server.add_child(Camera3D.new())
	# The camera is a viewer too, which the bounds keep small.
	server.terrain.bounds_min = Player.BOUNDS[0]
	server.terrain.bounds_max = Player.BOUNDS[1]
	for _client in CLIENTS:
		_start_client(server)
	if not await _all_print("ready"):
		return
	var untouched := server.digest()
	server.tool.set_voxel_metadata(Player.BOARD, "edit")
	if not await _all_print("accepted %d." % Player.EDITS):
		return
	check_eq(server.figure("accepted_edits"), CLIENTS * Player.EDITS)

	_start_client(server)
	await until(func() -> bool: return statistic(server.terrain, "flowing_voxels") == 0)
	await settle(server.terrain)
	server.terrain.flow_enabled = false
	server.tool.set_voxel_metadata(Player.BOARD, "report")
	await _all_print(" whole ")
	check(server.digest() != untouched)
	for number in _clients.size():
		var report := "world %s whole %s." % [server.digest(), number % 4 == 3]
		check(_clients[number].output.contains(report), _clients[number].output)
	check_eq(statistic(server.terrain, "meshed_sections"), 0)
	check_eq(statistic(server.terrain, "horizon_tiles"), 0)

	server.transport.close()
	await until(func() -> bool: return _running() == 0)
	for client in _clients:
		check_eq([client.exit_code, client.troubles()], [0, []])


func _start_client(server: Machine) -> void:
	var script := "res://tests/support/network_player.gd"
	var client := ChildGodot.new()
	client.start("res://", ["-s", script, "--", str(server.port()), str(_clients.size())])
	_clients.append(client)


func _running() -> int:
	return _clients.filter(func(client: ChildGodot) -> bool: return client.is_running()).size()


func _all_print(text: String) -> bool:
	var silent := func(client: ChildGodot) -> bool: return not client.output.contains(text)
	await until(func() -> bool: return _running() < _clients.size() or not _clients.any(silent), 90)
	var outputs := _clients.filter(silent).map(func(client: ChildGodot): return client.output)
	return check(outputs.is_empty(), "no '%s' in %s" % [text, outputs])
