extends "res://tests/support/terrain_case.gd"
## Base of the tests of save files, which lie in a folder that goes with the test.

const HERE := Vector3i(3, 5, -4)
const THERE := Vector3i(5000, 5, 5000)

var _folder := DirAccess.create_temp("strata")
var _area: VoxelArea


static func stream_of(path: String) -> VoxelStreamSQLite:
	var stream := VoxelStreamSQLite.new()
	stream.database_path = path
	return stream


func path_of(file := "world.sqlite") -> String:
	return _folder.get_current_dir().path_join(file)


func open(
	generator: VoxelGeneratorMultipass = null, library: VoxelBlockLibrary = null
) -> VoxelTerrain:
	var terrain := add_terrain(generator, library)
	terrain.stream = stream_of(path_of())
	return terrain


func save(terrain: VoxelTerrain) -> Error:
	var answers := record(terrain.saved)
	terrain.save_modified_blocks()
	return answers[0][0] if await until_any(answers) else FAILED


## Loads each voxel's column, and returns the ids.
func voxels(terrain: VoxelTerrain, positions: Array) -> Array:
	var ids := []
	for position: Vector3i in positions:
		var area := await loaded(terrain, AABB(position, Vector3.ONE))
		ids.append(terrain.get_voxel_tool().get_voxel(position) if area.is_ready() else -1)
	return ids


## What a kill at this moment would leave, in another terrain.
func open_copy() -> VoxelTerrain:
	var copy := path_of("copy %d.sqlite" % randi())
	for suffix: String in ["", "-wal", "-journal"]:
		if FileAccess.file_exists(path_of() + suffix):
			DirAccess.copy_absolute(path_of() + suffix, copy + suffix)
	var terrain := add_terrain()
	terrain.stream = stream_of(copy)
	return terrain
