extends "res://tests/support/network_case.gd"
## The synchronizer as scripts see it. The protocol is tested in Rust.


func test_an_edit_is_refused_unless_the_script_accepts_it() -> void:
	var server := add_server()
	var client := await add_client(server)
	client.tool.set_voxel(HERE, LOG)
	check_eq(await answers(client), ["declined"])
	check_eq([server.tool.get_voxel(HERE), client.tool.get_voxel(HERE)], [AIR, AIR])

	var requests := record(server.synchronizer.edit_requested)
	server.synchronizer.edit_requested.connect(
		func(request: VoxelEditRequest) -> void:
			if request.get_voxel(HERE) == GLASS:
				request.accept()
	)
	var changes := record(client.terrain.voxels_changed)
	client.tool.set_voxel(HERE, LOG)
	fill(client.tool, HERE, HERE + Vector3i(1, 2, 0), GLASS)
	check_eq(client.tool.get_voxel(HERE), AIR, "nothing is written before the answer")
	check_eq(await answers(client, 2), ["declined", "accepted"])
	check_eq([server.tool.get_voxel(HERE), client.tool.get_voxel(HERE)], [GLASS, GLASS])
	await settle(client.terrain)
	check_eq(changes, [[HERE, HERE + Vector3i(1, 2, 0)]])

	var request: VoxelEditRequest = requests[1][0]
	check_eq(request.peer_id, client.transport.get_unique_id())
	check_eq([request.from, request.to, request.voxel_count], [HERE, HERE + Vector3i(1, 2, 0), 6])
	check_eq(request.get_block_ids(), PackedInt32Array([GLASS]))
	check_eq([request.get_voxel(THERE), request.get_metadata()], [-1, {}])
	expect_message("the request has been answered")
	requests[0][0].accept()
	check_eq(server.tool.get_voxel(HERE), GLASS)


func test_the_manuals_example_accepts_single_voxels_near_the_player() -> void:
	var manual := ProjectSettings.globalize_path("res://").path_join("../docs/multiplayer.md")
	var example := GDScript.new()
	example.source_code = FileAccess.get_file_as_string(manual).get_slice("```", 1)
	example.source_code = example.source_code.trim_prefix("gdscript")
	check_eq(example.reload(), OK)
	var machines: Array[Machine] = []
	for _side in 2:
		var machine := Machine.new(null)
		machine.terrain.free()
		var game: Node3D = example.new()
		game.name = "Game"
		machine.terrain = game.terrain
		machine.terrain.generator = generator_of([plain()])
		machine.terrain.bounds_min = Vector3i.ONE * -32
		machine.terrain.bounds_max = Vector3i.ONE * 32
		add_child(machine)
		machine.add_child(game)
		machines.append(machine)
	machines[0].listen()
	machines[0].multiplayer.peer_connected.disconnect(machines[0].add_viewer)
	machines[1].join(machines[0].port())
	var tool := machines[1].tool
	await until(func() -> bool: return machines[1].terrain.is_area_meshed(Machine.BOX))
	var refusals := record(machines[1].terrain.get_node("Synchronizer").edit_refused)
	tool.set_voxel(Vector3i(9, 0, 0), LOG)
	fill(tool, Vector3i.ZERO, Vector3i.ONE, LOG)
	tool.set_voxel(HERE, LOG)
	await until(func() -> bool: return tool.get_voxel(HERE) == LOG)
	check_eq(refusals.map(func(refusal: Array): return refusal[2]), ["declined", "declined"])


func test_limits_refuse_with_their_reason() -> void:
	var server := add_server()
	server.accept_all()
	server.synchronizer.max_request_voxels = 8
	expect_message("max_requests_per_second must be 1 to 1000, not 0")
	server.synchronizer.max_requests_per_second = 0
	var client := await add_client(server)
	fill(client.tool, HERE, HERE + Vector3i(2, 2, 0), LOG)
	client.tool.set_voxel(THERE, LOG)
	check_eq(await answers(client, 2), ["too_large", "out_of_reach"])


func test_metadata_of_every_plain_type_goes_both_ways() -> void:
	var server := add_server()
	server.accept_all()
	var client := await add_client(server)
	var typed: Dictionary[String, int] = {"gold": 1 << 40}
	var no_nodes: Array[Node] = [null]
	var points: Array[Vector3] = [Vector3.UP]
	var values := [typed, no_nodes, points, 0.1, "grüße", &"name", ^"/root/a:b:c", {[1]: null}]
	for type in TYPE_MAX:
		if type not in [TYPE_OBJECT, TYPE_CALLABLE, TYPE_SIGNAL, TYPE_RID]:
			values.append(type_convert([1, 2, 3] if type >= TYPE_ARRAY else null, type))
	client.tool.set_voxel_metadata(HERE, values)
	check_eq(await answers(client), ["accepted"])
	for machine: Machine in [server, client]:
		var arrived: Variant = machine.tool.get_voxel_metadata(HERE)
		check_eq(var_to_bytes(arrived), var_to_bytes(bytes_to_var(var_to_bytes(values))))


func test_a_paste_with_metadata_is_one_request() -> void:
	var server := add_server()
	server.accept_all()
	var requests := record(server.synchronizer.edit_requested)
	var client := await add_client(server)
	var chest := buffer_of(Vector3i(20, 1, 1), LOG)
	chest.set_voxel_metadata(Vector3i.ZERO, "gold")
	client.tool.paste(HERE, chest)
	check_eq(await answers(client), ["accepted"])
	check_eq([requests.size(), requests[0][0].get_metadata()], [1, {HERE: "gold"}])
	check_eq(client.tool.get_voxel_metadata(HERE), "gold")
	check_eq(client.digest(), server.digest())


func test_malformed_packets_and_other_clients_harm_nobody() -> void:
	var server := add_server()
	var offences := record(server.synchronizer.peer_misbehaved)
	var honest := await add_client(server)
	var other := await add_client(server)
	var joins := record(honest.synchronizer.joined)
	var too_long := PackedByteArray([3])
	too_long.resize(100_000)
	for packet: Variant in [null, 5, "text", [1], PackedByteArray([2, 255, 255]), too_long]:
		other.synchronizer.rpc_id(1, "_receive", packet)
		other.synchronizer.rpc_id(honest.transport.get_unique_id(), "_receive", packet)
	other.tool.set_voxel(HERE, LOG)
	check_eq(await answers(other), ["declined"])
	check_eq(offences[0], [other.transport.get_unique_id(), "malformed"])
	server.tool.set_voxel(HERE, GLASS)
	await until(func() -> bool: return honest.tool.get_voxel(HERE) == GLASS)
	check_eq(joins, [])


func test_a_client_ignores_the_viewers_of_others_and_is_sent_nothing_without_its_own() -> void:
	var server := add_server()
	var client := await add_client(server)
	await settle(client.terrain)
	var columns_before := statistic(client.terrain, "loaded_columns")
	client.add_viewer(7).position = THERE
	await settle(client.terrain)
	check_eq(statistic(client.terrain, "loaded_columns"), columns_before)
	server.viewers[client.transport.get_unique_id()].free()
	await until(func() -> bool: return statistic(client.terrain, "loaded_columns") == 0)


func test_a_client_keeps_its_own_save_apart() -> void:
	var server := add_server()
	server.tool.set_voxel(HERE, GLASS)
	var client := Machine.new(generator_of([plain()]))
	client.terrain.stream = stream_of(path_of())
	add_child(client)
	client.tool.set_voxel(Vector3i.UP, LOG)
	var loads := record(client.terrain.column_loaded)
	client.join(server.port())
	await until(client.has_world)
	check_eq(await voxels(client.terrain, [Vector3i.UP, HERE]), [AIR, GLASS])
	check(loads.all(func(arguments: Array) -> bool: return not arguments[1]), "no first_time")
	expect_message("a client's world is the server's to save")
	check_eq(await save(client.terrain), ERR_UNCONFIGURED)

	server.transport.close()
	await until(func() -> bool: return client.figure("peers") == 0)
	client.tool.set_voxel(HERE, LOG)
	check_eq(await answers(client), ["not_connected"])
	check_eq(client.tool.get_voxel(HERE), GLASS, "the world stays after the connection is lost")

	client.multiplayer.multiplayer_peer = null
	await frames(2)
	check_eq(await voxels(client.terrain, [Vector3i.UP, HERE]), [LOG, AIR])
	check_eq(await save(client.terrain), OK)


func test_either_node_may_leave_the_tree_and_come_back() -> void:
	var server := add_server()
	var client := await add_client(server)
	for machine: Machine in [server, client]:
		var joins := record(client.synchronizer.joined)
		machine.terrain.remove_child(machine.synchronizer)
		machine.terrain.add_child(machine.synchronizer)
		var block := LOG if machine == server else GLASS
		server.tool.set_voxel(HERE, block)
		await until(func() -> bool: return client.tool.get_voxel(HERE) == block)
		check_eq(joins, [[true]])


func test_requests_of_a_client_that_has_left_are_dropped() -> void:
	var server := add_server()
	server.synchronizer.max_requests_per_second = 100
	var client := await add_client(server)
	var connected := []
	server.synchronizer.edit_requested.connect(
		func(request: VoxelEditRequest) -> void:
			connected.append(request.peer_id in server.multiplayer.get_peers())
			# Slower than the rate, so that a request has its turn in every frame.
			OS.delay_msec(10)
	)
	for _edit in 200:
		client.tool.set_voxel(HERE, LOG)
	await until_any(connected)
	client.transport.close()
	await until(func() -> bool: return server.figure("peers") == 0)
	check(false not in connected)


func test_a_handler_may_regenerate_or_free_the_terrain() -> void:
	var server := add_server()
	var client := await add_client(server)
	var change_library := func(request: VoxelEditRequest) -> void:
		server.terrain.library = library_of(["stone"])
		server.terrain.get_voxel_tool()
		request.accept()
	server.synchronizer.edit_requested.connect(change_library, CONNECT_ONE_SHOT)
	expect_message("the terrain has been regenerated since the request came")
	client.tool.set_voxel(HERE, LOG)
	check_eq(await answers(client), ["declined"])

	await until(client.has_world)
	server.synchronizer.edit_requested.connect(func(_request): server.terrain.queue_free())
	client.tool.set_voxel(HERE, STONE)
	check_eq(await answers(client), ["declined"])
	client.free()


func test_offline_it_changes_nothing_and_outside_a_terrain_it_says_so() -> void:
	var terrain := add_terrain()
	terrain.add_child(VoxelTerrainMultiplayerSynchronizer.new())
	add_viewer()
	terrain.get_voxel_tool().set_voxel(HERE, LOG)
	await settle(terrain)
	check_eq(terrain.get_voxel_tool().get_voxel(HERE), LOG)
	check(statistic(terrain, "meshed_sections") > 0)
	expect_message("must be a child of a VoxelTerrain")
	add_child(VoxelTerrainMultiplayerSynchronizer.new())
