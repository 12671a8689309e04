extends "res://tests/support/save_case.gd"
## Going from one save to another while the game runs.


func test_a_file_can_be_deleted_as_soon_as_the_stream_is_unset() -> void:
	var terrain := open()
	terrain.get_voxel_tool().set_voxel(HERE, SAND)
	await voxels(terrain, [HERE])
	terrain.stream = null
	check_eq(DirAccess.remove_absolute(path_of()), OK)
	terrain.stream = stream_of(path_of())
	terrain.get_voxel_tool().set_voxel(THERE, DIRT)
	check_eq(await save(terrain), OK)
	check_eq(await voxels(open_copy(), [HERE, THERE]), [AIR, DIRT])


func test_a_save_fails_once_its_file_has_been_replaced() -> void:
	var terrain := open()
	terrain.get_voxel_tool().set_voxel(HERE, SAND)
	await save(terrain)
	DirAccess.copy_absolute(path_of(), path_of("backup"))
	DirAccess.rename_absolute(path_of("backup"), path_of())
	terrain.get_voxel_tool().set_voxel(THERE, DIRT)
	expect_message("replaced")
	check(await save(terrain) != OK)
	terrain.stream = stream_of(path_of("rescue.sqlite"))
	check_eq(await save(terrain), OK)


func test_a_new_save_is_not_visited_by_the_world_before_it() -> void:
	var terrain := add_terrain()
	await keep_loaded(terrain)
	await settle(terrain)
	var loads := record(terrain.column_loaded)
	terrain.stream = stream_of(path_of())
	await settle(terrain)
	check_eq(
		loads.map(func(arguments: Array) -> bool: return arguments[1]), [true, true, true, true]
	)
