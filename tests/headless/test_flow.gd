extends "res://tests/support/terrain_case.gd"
## Liquids in a running game. Their rules are tested in Rust.

const EDGE_OF_POOL := Vector3i(7, 0, 0)


func test_water_spreads_and_comes_to_rest() -> void:
	var terrain := _quick_terrain()
	var tool := terrain.get_voxel_tool()
	await keep_loaded(terrain)
	var changes := record(terrain.voxels_changed)
	tool.set_voxel(Vector3i.ZERO, WATER)
	await until(func() -> bool: return tool.get_voxel(EDGE_OF_POOL) != AIR)
	await settle(terrain)
	check_eq(terrain.library.get_states(tool.get_voxel(EDGE_OF_POOL)), {"level": "1"})
	check_eq(statistic(terrain, "flowing_voxels"), 0)
	check(changes.size() > 100, "scripts hear of it")
	check_eq(terrain.sample_surface(Vector2i(7, 0), Vector2i.ONE).get_pixel(0, 0).g, 1.0)


func test_nothing_flows_while_the_game_is_paused_or_flow_is_off() -> void:
	var terrain := _quick_terrain()
	var tool := terrain.get_voxel_tool()
	await keep_loaded(terrain)
	terrain.flow_enabled = false
	tool.set_voxel(Vector3i(-12, 0, -12), WATER)
	await frames(20)
	terrain.flow_enabled = true
	terrain.process_mode = Node.PROCESS_MODE_DISABLED
	tool.set_voxel(Vector3i.ZERO, WATER)
	await frames(20)
	check_eq(tool.get_voxel(Vector3i.RIGHT), AIR)
	terrain.process_mode = Node.PROCESS_MODE_INHERIT
	await until(func() -> bool: return tool.get_voxel(EDGE_OF_POOL) != AIR)
	check_eq(tool.get_voxel(Vector3i(-11, 0, -12)), AIR)


func test_hardening_into_an_unknown_block_is_an_error() -> void:
	var library := VoxelBlockLibrary.create_default()
	library.get_type(WATER).flow_hardens_into = "obsidian_typo"
	expect_message("no type named 'obsidian_typo'")
	await settle(add_terrain(null, library))


func _quick_terrain() -> VoxelTerrain:
	var library := VoxelBlockLibrary.create_default()
	library.get_type(WATER).flow_interval = 0
	return add_terrain(null, library)
