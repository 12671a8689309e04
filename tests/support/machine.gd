extends SubViewport
## A terrain with a world and a MultiplayerAPI of its own. As a server, it gives each peer a viewer.

const BOX := AABB(Vector3(-16, -48, -16), Vector3(48, 96, 48))

var terrain := VoxelTerrain.new()
var synchronizer := VoxelTerrainMultiplayerSynchronizer.new()
var transport: ENetMultiplayerPeer
var view_distance := 16
## By peer id.
var viewers: Dictionary[int, VoxelViewer] = {}
var answers := []
var tool: VoxelTool:
	get:
		return terrain.get_voxel_tool()


func _init(generator: VoxelGeneratorMultipass) -> void:
	own_world_3d = true
	terrain.name = "Terrain"
	terrain.generator = generator
	terrain.generate_collisions = false
	synchronizer.name = "Synchronizer"
	synchronizer.edit_accepted.connect(func(_from, _to): answers.append("accepted"))
	synchronizer.edit_refused.connect(func(_from, _to, reason): answers.append(reason))
	terrain.add_child(synchronizer)
	add_child(terrain)


func _enter_tree() -> void:
	get_tree().set_multiplayer(SceneMultiplayer.new(), get_path())


func _exit_tree() -> void:
	if transport:
		transport.close()
	get_tree().set_multiplayer(null, get_path())


func listen() -> void:
	transport = ENetMultiplayerPeer.new()
	transport.set_bind_ip("127.0.0.1")
	transport.create_server(0)
	multiplayer.multiplayer_peer = transport
	multiplayer.peer_connected.connect(add_viewer)


func port() -> int:
	return transport.host.get_local_port()


func join(server_port: int) -> void:
	transport = ENetMultiplayerPeer.new()
	transport.create_client("127.0.0.1", server_port)
	multiplayer.multiplayer_peer = transport
	add_viewer(transport.get_unique_id())


func add_viewer(peer_id: int) -> VoxelViewer:
	var viewer := VoxelViewer.new()
	viewer.position = Vector3(8, 20, 8)
	viewer.view_distance = view_distance
	viewer.horizon_distance = 0
	viewer.set_network_peer_id(peer_id)
	viewers[peer_id] = viewer
	add_child(viewer)
	return viewer


func accept_all() -> void:
	synchronizer.edit_requested.connect(func(request: VoxelEditRequest): request.accept())


func figure(key: String) -> int:
	return synchronizer.get_statistics()[key]


func has_world() -> bool:
	return figure("peers") > 0 and terrain.is_area_meshed(BOX)


## Of the voxels and the metadata around zero.
func digest() -> String:
	var buffer := VoxelBuffer.new()
	buffer.create(48, 96, 48)
	tool.copy(BOX.position, buffer)
	var metadata := []
	tool.for_each_voxel_metadata_in_area(BOX, func(pos, value): metadata.append([pos, value]))
	return (buffer.to_bytes().hex_encode() + var_to_str(metadata)).sha256_text()
