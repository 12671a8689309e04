extends "res://tests/support/save_case.gd"
## Base of the tests of maps, which show a town of four tiles. Its middle is the terrain's origin.

const MapTiles := preload("res://tests/support/map_tiles.gd")
const TileServer := preload("res://tests/support/tile_server.gd")

const MIDDLE := Vector3i(MapTiles.PARIS.x, 0, MapTiles.PARIS.y)
const TOWN_BOX := AABB(Vector3(-48, -8, -48), Vector3(96, 48, 96))
## From the middle.
const ROAD := Vector3i(-20, -1, 32)
const LAKE := Vector3i(32, -1, -32)
const FIELD := Vector3i(-40, -1, -40)


func map_of(source: String, middle := MapTiles.PARIS) -> VoxelPassMap:
	var map := VoxelPassMap.new()
	map.tile_source = source
	map.latitude = VoxelPassMap.voxel_to_geo(middle)[0]
	map.longitude = VoxelPassMap.voxel_to_geo(middle)[1]
	return map


func town_map(middle := MapTiles.PARIS) -> VoxelPassMap:
	return map_of(MapTiles.write(path_of("town"), MapTiles.town(middle)), middle)


func add_server() -> TileServer:
	var server := TileServer.new(MapTiles.town())
	add_child(server)
	return server


## The y just above the ground, or above what is built on it.
func ground_at(terrain: VoxelTerrain, voxel: Vector3i) -> float:
	return terrain.sample_surface(Vector2i(voxel.x, voxel.z), Vector2i.ONE).get_pixel(0, 0).r


func tags_at(terrain: VoxelTerrain, voxel: Vector3i) -> Array:
	var id := terrain.get_voxel_tool().get_voxel(voxel)
	return Array(VoxelBlockLibrary.create_default().get_type(id).tags) if id > 0 else []


func town_bytes(terrain: VoxelTerrain, middle := MIDDLE) -> PackedByteArray:
	var buffer := buffer_of(TOWN_BOX.size)
	terrain.get_voxel_tool().copy(middle + Vector3i(TOWN_BOX.position), buffer)
	return buffer.to_bytes()
