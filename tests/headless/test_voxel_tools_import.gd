extends "res://tests/support/save_case.gd"
## Saves of Voxel Tools, which the engine's own encoders write here, show in a terrain.

const OldSave := preload("res://tests/support/voxel_tools_save.gd")
const IDS := {1: "glass", 2: ["log", {"axis": "x"}], 300: DIRT}
const CORNER := Vector3i(0, -16, 0)
const BOX := AABB(CORNER, Vector3(16, 32, 16))


func test_every_voxel_shows_over_the_generator_and_lasts() -> void:
	var log_x := VoxelBlockLibrary.create_default().get_id("log", {"axis": "x"})
	var blocks := {0: AIR, 1: GLASS, 2: log_x, 300: DIRT}
	var theirs := []
	for index in 4096:
		theirs.append(blocks.keys()[index % 7 % 4])
	_write_regions(
		{-1: OldSave.data_block(theirs), -3: OldSave.data_block([0]), 9: OldSave.data_block([1])}
	)
	check_eq(_import(), OK)
	var expected := PackedInt32Array(theirs.map(func(id: int) -> int: return blocks[id]))
	for run in 2:
		var terrain := open(generator_of([plain(SAND, 40)]))
		_area = await loaded(terrain, BOX)
		check_eq(terrain.get_voxel_tool().get_voxels(CORNER, Vector3i.ONE * 16), expected)
		var heights := [-48, -33, -32, 0, 143, 144, 159]
		var spots := heights.map(func(y: int) -> Vector3i: return Vector3i(2, y, 3))
		check_eq(await voxels(terrain, spots), [AIR, AIR, SAND, SAND, AIR, GLASS, GLASS])
		check_eq(await voxels(terrain, [Vector3i(16, -40, 0)]), [SAND])
		check_eq(await save(terrain), OK)
		terrain.free()


func test_the_manual_imports_into_a_terrain() -> void:
	_write_regions({0: OldSave.data_block([2])})
	var manual := ProjectSettings.globalize_path("res://").path_join("../docs/from-voxel-tools.md")
	var sample := FileAccess.get_file_as_string(manual).get_slice("```gdscript", 1)
	sample = sample.get_slice("```", 0).replace("user://old_world", path_of("old"))
	var script := GDScript.new()
	script.source_code = "static func run(terrain: VoxelTerrain) -> void:"
	script.source_code += sample.replace("user://world.sqlite", path_of()).indent("\t")
	check_eq(script.reload(), OK)
	var terrain := add_terrain()
	script.call("run", terrain)
	check_eq(await voxels(terrain, [Vector3i.ONE]), [GRASS])


func test_metadata_of_every_type_is_carried() -> void:
	var values := _values_of_every_type()
	var metadata := StreamPeerBuffer.new()
	metadata.put_u8(0)
	for index in values.size():
		_put_value(metadata, _spot(index), values[index])
	_write_regions({0: OldSave.data_block([1], metadata.data_array)})
	check_eq(_import(), OK)
	var terrain := open()
	_area = await loaded(terrain, BOX)
	for index in values.size():
		var found: Variant = terrain.get_voxel_tool().get_voxel_metadata(_spot(index))
		check_eq(var_to_str(found), var_to_str(values[index]))


func test_generated_metadata_and_objects_are_left_out() -> void:
	var metadata := StreamPeerBuffer.new()
	metadata.put_u8(0)
	var nodes: Array[Node] = [self]
	var values := [self, {"id": RID()}, _import, ready, nodes, "kept"]
	for index in values.size():
		_put_value(metadata, _spot(index), values[index])
	_write_regions({0: OldSave.data_block([1], metadata.data_array)})
	expect_message("left out metadata that Strata cannot hold, in 1 of 1")
	check_eq(_import(), OK)
	var marked_glass := func(tool: VoxelTool) -> void:
		var spot := tool.get_main_area_min() * Vector3i(1, 0, 1)
		tool.set_voxel(spot, GLASS)
		tool.set_voxel_metadata(spot, "generated")
	var terrain := open(generator_of([marked_glass]))
	_area = await loaded(terrain, columns(Vector2i.ZERO, 2))
	var tool := terrain.get_voxel_tool()
	check_eq(tool.get_voxel_metadata(Vector3i(16, 0, 0)), "generated")
	var found := range(6).map(func(at: int) -> Variant: return tool.get_voxel_metadata(_spot(at)))
	check_eq(found, [null, null, null, null, null, "kept"])


func test_a_thread_imports_into_another_library_while_the_game_watches() -> void:
	_write_regions({0: OldSave.data_block([5])})
	var importer := VoxelToolsImporter.new()
	importer.library = library_of(["stone", "marble"])
	check_eq(importer.get_progress(), 0.0)
	var thread := Thread.new()
	thread.start(importer.import_save.bind(path_of("old"), path_of(), {5: &"marble"}))
	await until(func() -> bool: return importer.get_progress() == 1.0)
	check_eq(thread.wait_to_finish(), OK)
	check_eq(await voxels(open(null, importer.library), [Vector3i.ONE]), [2])
	importer.cancel()
	check_eq(importer.import_save(path_of("old"), path_of("second"), {5: "marble"}), ERR_SKIP)
	check(not FileAccess.file_exists(path_of("second")))


func test_a_failure_names_its_cause_and_writes_nothing() -> void:
	_write_regions({0: OldSave.data_block([8]), 1: OldSave.data_block([4])})
	for case: Array in [
		[IDS, ERR_INVALID_DATA, "the table of block ids lacks 4, 8"],
		[{4: "marble"}, ERR_INVALID_PARAMETER, "block_ids[4]"],
		[{4: ["log", {"axis": "w"}]}, ERR_INVALID_PARAMETER, "block_ids[4]"],
		[{4: 70_000}, ERR_INVALID_PARAMETER, "block_ids[4]"],
		[{4: ["log", 1]}, ERR_INVALID_PARAMETER, "a block is a name"],
		[{"4": "log"}, ERR_INVALID_PARAMETER, "is no integer"],
		[{-1: "log"}, ERR_INVALID_PARAMETER, "must be 0 to 65535"],
	]:
		expect_message(case[2])
		check_eq(_import(case[0]), case[1])
	var importer := VoxelToolsImporter.new()
	expect_message("the source must be a user://")
	check_eq(importer.import_save("", path_of(), IDS), ERR_INVALID_PARAMETER)
	expect_message("is neither a SQLite save")
	check_eq(importer.import_save(path_of("old/meta.vxrm"), path_of(), IDS), ERR_FILE_UNRECOGNIZED)
	expect_message("the destination exists")
	check_eq(importer.import_save(path_of("old"), path_of("old"), IDS), ERR_ALREADY_EXISTS)
	_folder.include_hidden = true
	check_eq(_folder.get_files() + _folder.get_directories(), PackedStringArray(["old"]))


func _import(ids: Dictionary = IDS) -> Error:
	return VoxelToolsImporter.new().import_save(path_of("old"), path_of(), ids)


func _spot(index: int) -> Vector3i:
	return Vector3i(index & 15, index >> 4, 0)


func _values_of_every_type() -> Array:
	var typed_array: Array[Vector2i] = [Vector2i.ONE]
	var typed_dictionary: Dictionary[String, int] = {"gold": 5}
	var values := [1 << 40, 0.1, "mármol", &"a", ^"/a/bc:d:e", typed_array, typed_dictionary]
	values.append({"items": [1, "two", [null, {3: 4.5}]]})
	values.append(PackedStringArray(["", "abc", "abcd"]))
	for type in range(TYPE_BOOL, TYPE_MAX):
		if type >= TYPE_PACKED_BYTE_ARRAY:
			var array: Variant = type_convert([], type)
			array.resize(3)
			values.append(array)
		elif type not in [TYPE_RID, TYPE_OBJECT, TYPE_CALLABLE, TYPE_SIGNAL]:
			values.append(type_convert(null, type))
	return values + ["the end"]


func _put_value(out: StreamPeerBuffer, at: Vector3i, value: Variant) -> void:
	for axis in 3:
		out.put_u16(at[axis])
	out.put_u8(32)
	out.put_data(var_to_bytes(value))


## Each data block lies at its height in the column at zero.
func _write_regions(blocks: Dictionary) -> void:
	for height: int in blocks:
		OldSave.write_region(path_of("old"), Vector3i(0, height, 0), 1, blocks[height])
