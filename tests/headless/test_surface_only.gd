extends "res://tests/support/terrain_case.gd"
## Only what can be seen is meshed. The cave lies two sections under the ground.

const CAVE := Vector3i(8, -40, 8)

var _terrain: VoxelTerrain
var _viewer: VoxelViewer
var _surface_sections: int


func test_a_sealed_cave_is_not_meshed_but_can_be_read_and_edited() -> void:
	await _load_cave()
	check_eq(_hidden_meshes(), 0)
	check(_terrain.is_area_meshed(columns(Vector2i.ZERO)), "it is known to be hidden")
	var tool := _terrain.get_voxel_tool()
	check_eq(tool.get_voxel(CAVE), AIR)
	tool.set_voxel(CAVE, LOG)
	await settle(_terrain)
	check_eq(tool.get_voxel(CAVE), LOG)
	check_eq(_hidden_meshes(), 0)


func test_digging_into_a_cave_meshes_it_within_two_frames() -> void:
	await _load_cave()
	var tool := _terrain.get_voxel_tool()
	fill(tool, Vector3i(8, -1, 8), Vector3i(8, -20, 8), AIR)
	await settle(_terrain)
	check_eq(_hidden_meshes(), 1, "the shaft")
	fill(tool, Vector3i(8, -20, 8), CAVE, AIR)
	await frames(2)
	check_eq(_hidden_meshes(), 2, "the shaft and the cave")


func test_sight_passes_through_glass_and_water() -> void:
	await _load_cave()
	fill(_terrain.get_voxel_tool(), Vector3i(8, -1, 8), Vector3i(8, -20, 8), GLASS)
	fill(_terrain.get_voxel_tool(), Vector3i(8, -21, 8), CAVE, WATER)
	await settle(_terrain)
	check_eq(_hidden_meshes(), 2)


func test_entering_a_cave_meshes_it_within_two_frames() -> void:
	await _load_cave()
	_viewer.position = CAVE
	await frames(2)
	check_eq(_hidden_meshes(), 1)


func test_a_viewer_that_starts_in_a_cave_sees_it() -> void:
	await _load_cave(CAVE)
	check_eq(_hidden_meshes(), 1)


func test_turning_it_off_meshes_the_cave() -> void:
	await _load_cave()
	_terrain.surface_only = false
	await settle(_terrain)
	check(_hidden_meshes() >= 1)


func _load_cave(eye := Vector3(8, 20, 8)) -> void:
	_viewer = add_viewer(Vector3(8, 20, 8))
	var solid := add_terrain()
	await settle(solid)
	_surface_sections = statistic(solid, "meshed_sections")
	solid.free()
	_viewer.position = eye
	var carve := func(tool: VoxelTool) -> void: tool.do_sphere(CAVE, 4)
	_terrain = add_terrain(generator_of([plain(), carve]))
	await settle(_terrain)


func _hidden_meshes() -> int:
	return statistic(_terrain, "meshed_sections") - _surface_sections
