extends "res://tests/support/save_case.gd"
## A file that fails gives one error and one signal, and the edits stay in memory.

const ChildGodot := preload("res://tests/support/child_godot.gd")


func test_a_foreign_file_is_left_alone_and_the_edits_can_go_elsewhere() -> void:
	FileAccess.open(path_of(), FileAccess.WRITE).store_string("My shopping list")
	var terrain := await _fails_with(ERR_FILE_UNRECOGNIZED, "is not a Strata save")
	terrain.stream.database_path = path_of("rescue.sqlite")
	check_eq(await save(terrain), OK)
	var stream := terrain.stream
	terrain.free()
	check_eq(FileAccess.get_file_as_string(path_of()), "My shopping list")
	terrain = add_terrain()
	terrain.stream = stream
	check_eq(await voxels(terrain, [THERE]), [GLASS])


func test_a_newer_file_is_left_alone() -> void:
	await _make_save()
	var bytes := FileAccess.get_file_as_bytes(path_of())
	# The low byte of SQLite's user version.
	bytes[63] = 2
	FileAccess.open(path_of(), FileAccess.WRITE).store_buffer(bytes)
	(await _fails_with(ERR_FILE_UNRECOGNIZED, "has format version 2")).free()
	check(FileAccess.get_file_as_bytes(path_of()) == bytes)


func test_a_folder_is_no_file() -> void:
	DirAccess.make_dir_absolute(path_of())
	await _fails_with(ERR_FILE_CANT_OPEN, "cannot be opened")


func test_a_read_only_file_is_read_and_is_written_once_that_is_allowed() -> void:
	await _make_save()
	_set_read_only(true)
	var terrain := await _fails_with(ERR_FILE_NO_PERMISSION, "is read-only")
	check_eq(await voxels(terrain, [HERE]), [LOG])
	_set_read_only(false)
	check_eq(await save(terrain), OK)
	check_eq(await voxels(open_copy(), [HERE, THERE]), [LOG, GLASS])


func test_a_second_terrain_is_locked_out_until_the_first_has_gone() -> void:
	var first := open()
	first.get_voxel_tool().set_voxel(HERE, LOG)
	await save(first)
	var second := await _fails_with(ERR_FILE_ALREADY_IN_USE, "is locked")
	_area = await loaded(second)
	first.free()
	check_eq(await save(second), OK)
	check_eq(await voxels(second, [HERE, THERE]), [LOG, GLASS])


func test_a_second_process_is_locked_out_even_after_a_backup() -> void:
	var terrain := open()
	await save(terrain)
	DirAccess.copy_absolute(path_of(), path_of("backup.sqlite"))
	var godot := ChildGodot.new()
	godot.run("res://", ["-s", "res://tests/support/saving_game.gd", "--", "close", path_of()])
	check(godot.troubles().size() == 1 and godot.output.contains("is locked"), godot.output)
	check_eq(await voxels(terrain, [HERE]), [AIR])


func test_a_damaged_row_is_kept_and_new_edits_are_saved() -> void:
	await _make_save()
	var bytes := FileAccess.get_file_as_bytes(path_of())
	bytes[bytes.hex_encode().find("log".to_utf8_buffer().hex_encode()) >> 1] = ord("f")
	FileAccess.open(path_of(), FileAccess.WRITE).store_buffer(bytes)
	for expected: int in [AIR, GLASS]:
		expect_message("has damaged data for column (0, -1)")
		var terrain := open()
		var failures := record(terrain.stream_failed)
		_area = await loaded(terrain)
		check_eq(await voxels(terrain, [HERE, HERE + Vector3i.UP]), [AIR, expected])
		terrain.get_voxel_tool().set_voxel(HERE + Vector3i.UP, GLASS)
		check_eq(await save(terrain), OK)
		check(failures.size() == 1 and failures[0][0] == ERR_FILE_CORRUPT)
		terrain.free()
	check(FileAccess.get_file_as_bytes(path_of()).hex_encode().contains("03000000666f67"))


func test_a_file_that_cannot_grow_takes_the_edits_once_they_fit() -> void:
	if OS.has_feature("windows"):
		check(true, "Windows has no limit on file sizes; the store's own tests fill the disk")
		return
	var godot := ChildGodot.new()
	godot.launcher = ["sh", "-c", 'trap \'\' XFSZ; ulimit -f 2000; exec "$0" "$@"']
	godot.run("res://", ["-s", "res://tests/support/saving_game.gd", "--", "overfill", path_of()])
	var lines := Array(godot.output.split("\n")).filter(
		func(line: String) -> bool: return line.begins_with("saved") or line.begins_with("failed")
	)
	var failed := ERR_FILE_CANT_WRITE
	check_eq(
		lines,
		["saved 0", "failed %d" % failed, "saved %d" % failed, "saved %d" % failed, "saved 0"]
	)
	check_eq(godot.troubles().size(), 1, godot.output)
	check_eq(await voxels(open(), [HERE, THERE]), [LOG, GLASS])


func test_a_deleted_file_is_an_error_only_when_edits_are_at_stake() -> void:
	for is_edited: bool in [false, true]:
		var terrain := open()
		await voxels(terrain, [HERE])
		# Windows lets nobody delete an open file.
		if DirAccess.remove_absolute(path_of()) == OK and is_edited:
			expect_message("moved, replaced or deleted")
			terrain.get_voxel_tool().set_voxel(HERE, LOG)
		terrain.free()


func test_saving_needs_a_stream_and_a_path() -> void:
	var terrain := add_terrain()
	expect_message("the terrain has no stream")
	check_eq(await save(terrain), ERR_UNCONFIGURED)
	terrain.stream = VoxelStreamSQLite.new()
	var failures := record(terrain.stream_failed)
	await frames(3)
	check_eq(failures, [], "a script may still set the path")
	expect_message("database_path is empty")
	terrain.get_voxel_tool().set_voxel(HERE, LOG)
	await until_any(failures)
	check_eq(await voxels(terrain, [HERE]), [LOG])


func _make_save() -> void:
	var terrain := open()
	_area = await loaded(terrain)
	terrain.get_voxel_tool().set_voxel(HERE, LOG)
	terrain.free()


## Opens the file, edits THERE and saves twice.
func _fails_with(error: Error, text: String) -> VoxelTerrain:
	expect_message(text)
	var terrain := open()
	var failures := record(terrain.stream_failed)
	terrain.get_voxel_tool().set_voxel(THERE, GLASS)
	check_eq([await save(terrain), await save(terrain)], [error, error])
	check_eq(await voxels(terrain, [THERE]), [GLASS])
	if check_eq(failures.size(), 1):
		check(failures[0][0] == error and failures[0][1].contains(path_of()), str(failures))
	return terrain


func _set_read_only(is_read_only: bool) -> void:
	if OS.has_feature("windows"):
		FileAccess.set_read_only_attribute(path_of(), is_read_only)
	else:
		var may_write := 0 if is_read_only else FileAccess.UNIX_WRITE_OWNER
		FileAccess.set_unix_permissions(path_of(), FileAccess.UNIX_READ_OWNER | may_write)
