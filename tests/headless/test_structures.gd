extends "res://tests/support/vox_case.gd"
## VoxelStructure: from buffers and .vox files, pasted, saved and scattered.

const SAVED := "user://test_structure.tres"

var _library := VoxelBlockLibrary.create_default()
var _area: VoxelArea


func test_colours_become_the_nearest_plain_cubes() -> void:
	var few := library_of(_library.types.slice(0, 14))
	var colors := ["2f7a28", "ffffff", "dccf94", "9c4a38"]
	var nearest := VoxelStructure.from_vox_bytes(vox_of(colors), few)
	check_eq(_row(nearest), ["leaves", "snow", "sand", "bricks"])
	var rainbow := range(255).map(
		func(index: int) -> Color:
			return Color.from_hsv(index / 255.0, index % 3 / 2.0, 1 - index % 5 / 5.0)
	)
	for type_name in VoxelStructure.from_vox_bytes(vox_of(rainbow)).get_block_names():
		var type := _library.get_type(_library.get_id(type_name))
		check_eq([type.shape, type.light_emission], [VoxelBlockType.SHAPE_CUBE, 0], type_name)
		check(type_name != "glass")
	_library = library_of([block_type("ruby", {"color": Color.RED}), "chalk"])
	var own := VoxelStructure.from_vox_bytes(vox_of(["eeeeff", "aa1111"]), _library)
	check_eq(_row(own), ["chalk", "ruby"])


func test_a_table_overrides_and_exact_colours_get_their_own_types() -> void:
	var bytes := vox_of(["ff0000", "00ff00", "0000ff", "123456", "ff0000", "abcdef"])
	var blocks := {Color.RED: "lava", "#00ff00": TORCH, 3: null, 5: "glass", "abcdef": "air"}
	var structure := VoxelStructure.from_vox_bytes(bytes, _library, blocks, true)
	check_eq(_row(structure), ["lava", "torch", "stone", "color_123456", "glass", "air"])
	check_eq(_library.types[-1].color, Color("123456"))

	_library = VoxelBlockLibrary.create_default()
	expect_message("no type named 'color_123456'")
	check_eq(_row(structure).count("stone"), 6, "nothing is written")
	var count := _library.get_id_count()
	structure.add_color_types(_library)
	structure.add_color_types(_library)
	check_eq([_row(structure)[3], _library.get_id_count()], ["color_123456", count + 1])


func test_a_copy_of_the_world_survives_saving_and_another_library() -> void:
	var buffer := buffer_of(Vector3i(20, 3, 3))
	buffer.set_voxel(_library.get_id("chest", {"facing": "east"}), 19, 1, 1)
	buffer.set_voxel_metadata(Vector3i(19, 1, 1), {"gold": 5})
	buffer.set_voxel(SAND, 10, 1, 1)
	var original := VoxelStructure.from_buffer(buffer, _library)
	check_eq(original.anchor, Vector3i(10, 1, 1))
	check_eq(original.to_buffer(_library).to_bytes(), buffer.to_bytes())
	check_eq(ResourceSaver.save(original, SAVED), OK)
	var structure: VoxelStructure = ResourceLoader.load(SAVED, "", ResourceLoader.CACHE_MODE_IGNORE)
	DirAccess.remove_absolute(SAVED)
	check_eq(Array(structure.get_block_names()), ["chest", "sand"])

	var types := _library.types.duplicate()
	types.reverse()
	var other := library_of(types)
	var terrain := add_terrain(generator_of([plain("stone")]), other)
	var tool := terrain.get_voxel_tool()
	tool.paste_rotated(Vector3i(0, -5, 0), structure, 1)
	_area = await loaded(terrain)
	check_eq(tool.get_voxel(Vector3i(0, -5, 0)), other.get_id("sand"))
	check_eq(tool.get_voxel(Vector3i(0, -5, -1)), other.get_id("stone"), "air was left out")
	check_eq(tool.get_voxel(Vector3i(0, -5, -9)), other.get_id("chest", {"facing": "north"}))
	check_eq(tool.get_voxel_metadata(Vector3i(0, -5, -9)), {"gold": 5})
	tool.paste(Vector3i(0, -5, 0), VoxelStructure.from_buffer(buffer, _library, -1))
	check_eq(tool.get_voxel(Vector3i(0, -5, -1)), AIR)


func test_scattered_structures_are_whole_turned_and_apart() -> void:
	var buffer := buffer_of(Vector3i(21, 2, 3))
	buffer.fill_area(SAND, Vector3i.ZERO, Vector3i(21, 1, 3))
	buffer.set_voxel(_library.get_id("chest"), 10, 1, 1)
	var scatter := VoxelPassScatter.new()
	scatter.structures = [VoxelStructure.from_buffer(buffer)]
	scatter.forest_size = 0
	var terrain := add_terrain(generator_of([plain(GRASS), scatter]))
	_area = await loaded(terrain, columns(Vector2i(-1, -1), 12))
	var tool := terrain.get_voxel_tool()
	var taken := {}
	var facings := {}
	var layer := tool.get_voxels(Vector3i.UP, Vector3i(160, 1, 160))
	for index: int in range(layer.size()).filter(func(at: int) -> bool: return layer[at] != AIR):
		var facing: String = _library.get_states(layer[index]).facing
		var size := Vector3i(21, 1, 3) if facing in ["north", "south"] else Vector3i(3, 1, 21)
		var corner := Vector3i(index % 160, 0, index / 160) - size / 2
		check_eq(tool.get_voxels(corner, size).count(SAND), 63)
		check(not taken.keys().any(AABB(corner, size).intersects))
		taken[AABB(corner, size)] = true
		facings[facing] = true
	check(taken.size() > 30 and facings.size() == 4, str(taken.size(), facings))


func test_mistakes_are_named() -> void:
	var bytes := vox_of(["ff0000"])
	for entry: Array in [
		["ends in the middle", bytes.slice(0, 70), null, {}],
		["not a MagicaVoxel file", PackedByteArray(), null, {}],
		["no type named 'cheese'", bytes, null, {1: "cheese"}],
		["palette number must be", bytes, null, {256: "sand"}],
		["palette number or a colour", bytes, null, {"sand": 1}],
		["no plain cube", bytes, VoxelBlockLibrary.new(), {}],
	]:
		expect_message(entry[0])
		check_eq(VoxelStructure.from_vox_bytes(entry[1], entry[2], entry[3]), null)
	expect_message("cannot read res://none.vox: File not found")
	check_eq(VoxelStructure.from_vox_file("res://none.vox"), null)
	expect_message("no id 999")
	check_eq(VoxelStructure.from_buffer(buffer_of(Vector3i.ONE, 999)), null)

	var structure := VoxelStructure.from_vox_bytes(bytes)
	expect_message("each part must be")
	structure.anchor = Vector3i.MIN
	var data: PackedByteArray = structure.data
	data[2] += 1
	expect_message("data is damaged")
	structure.data = data
	expect_message("data is damaged")
	check_eq([structure.to_buffer(), structure.data], [null, data])


## The names that a paste leaves in a row of stone.
func _row(structure: VoxelStructure) -> Array:
	var size := Vector3i(structure.get_size().x, 1, 1)
	var tool := buffer_of(size, STONE).get_voxel_tool(_library)
	tool.paste(size / 2, structure)
	return Array(tool.get_voxels(Vector3i.ZERO, size)).map(
		func(id: int) -> String: return _library.get_type(id).name if id else "air"
	)
