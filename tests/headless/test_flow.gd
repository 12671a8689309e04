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
	check_eq(tool.get_voxel(Vector3i(-11, 0, -12)), AIR)
	terrain.flow_enabled = true
	terrain.process_mode = Node.PROCESS_MODE_DISABLED
	tool.set_voxel(Vector3i.ZERO, WATER)
	await frames(20)
	check_eq(tool.get_voxel(Vector3i.RIGHT), AIR)
	terrain.process_mode = Node.PROCESS_MODE_INHERIT
	await until(func() -> bool: return tool.get_voxel(EDGE_OF_POOL) != AIR)
	check(tool.get_voxel(Vector3i(-11, 0, -12)) != AIR, "it goes on where it was")


func test_water_falls_from_a_platform_below_the_generator() -> void:
	var terrain := _quick_terrain()
	var tool := terrain.get_voxel_tool()
	await keep_loaded(terrain)
	tool.set_voxel(Vector3i(0, -100, 5), STONE)
	tool.set_voxel(Vector3i(0, -99, 5), WATER)
	await until(func() -> bool: return tool.get_voxel(Vector3i(-1, -112, 5)) != AIR)
	await settle(terrain)
	tool.set_voxel(Vector3i(-1, -140, 5), STONE)
	await until(func() -> bool: return tool.get_voxel(Vector3i(-1, -139, 5)) != AIR)


func test_water_spares_a_block_that_the_library_lacks() -> void:
	var terrain := _quick_terrain()
	var whole := terrain.library
	var tool := terrain.get_voxel_tool()
	var modded: VoxelBlockLibrary = whole.duplicate()
	modded.types = whole.types + [block_type("safe")]
	terrain.library = modded
	await keep_loaded(terrain)
	tool.set_voxel(Vector3i.RIGHT, modded.get_id("safe"))
	tool.set_voxel_metadata(Vector3i.RIGHT, 5)
	terrain.library = whole
	tool.set_voxel(Vector3i.ZERO, WATER)
	await until(func() -> bool: return tool.get_voxel(-EDGE_OF_POOL) > AIR)
	terrain.library = modded
	await keep_loaded(terrain)
	check_eq(tool.get_voxel(Vector3i.RIGHT), modded.get_id("safe"))
	check_eq(tool.get_voxel_metadata(Vector3i.RIGHT), 5)


func test_hardening_into_an_unknown_or_a_soft_block_is_an_error() -> void:
	for block: String in ["obsidian_typo", "air", "torch"]:
		var library := VoxelBlockLibrary.create_default()
		library.get_type(WATER).flow_hardens_into = block
		expect_message("'%s'" % block)
		await settle(add_terrain(null, library))


func _quick_terrain() -> VoxelTerrain:
	var library := VoxelBlockLibrary.create_default()
	library.get_type(WATER).flow_interval = 0
	return add_terrain(null, library)
