extends "res://tests/support/terrain_case.gd"

const DOOR_STATES := {"facing": ["north", "east", "south", "west"], "open": [false, true]}


func test_ids_count_up_from_one() -> void:
	var library := VoxelBlockLibrary.new()
	var rock := block_type("rock")
	check_eq([library.add_type(rock), library.add_type(VoxelBlockType.new())], [1, 2])
	check_eq([library.get_id("air"), library.get_id("rock"), library.get_id("type_2")], [0, 1, 2])
	check_eq(library.get_type(0), null)
	check_eq(library.get_type(1), rock)
	check_eq([library.get_states(0), library.get_states(1)], [{}, {}])


func test_the_default_library() -> void:
	var library := VoxelBlockLibrary.create_default()
	var names := ["stone", "dirt", "grass", "sand", "water", "log", "leaves", "glass", "torch"]
	var ids := [STONE, DIRT, GRASS, SAND, WATER, LOG, LEAVES, GLASS, TORCH]
	for index in names.size():
		check_eq(library.get_id(names[index]), ids[index])
		check(library.get_type(ids[index]).texture != null, names[index])
	check(library.get_type(LOG).priority > library.get_type(LEAVES).priority)
	check(library.get_type(library.get_id("torch")).light_emission > 0)
	library.get_type(STONE).name = "rock"
	check_eq(VoxelBlockLibrary.create_default().get_id("stone"), STONE, "each is a new one")


func test_each_combination_of_states_has_an_id() -> void:
	var door := block_type("door", {"states": DOOR_STATES})
	var library := library_of(["rock", door, "last"])
	var ids := []
	for facing: String in DOOR_STATES.facing:
		for open: bool in DOOR_STATES.open:
			ids.append(library.get_id("door", {"open": open, "facing": facing}))
			check_eq(library.get_states(ids[-1]), {"facing": facing, "open": open})
			check_eq(library.get_type(ids[-1]), door)
	ids.sort()
	check_eq(ids, range(2, 10))
	check_eq(library.get_id("last"), 10)
	check_eq(library.get_states(library.get_id("door")), {"facing": "north", "open": false})


func test_states_take_any_kind_of_array_and_key() -> void:
	var levels: Array[int] = [0, 1, 2]
	var states := {&"level": levels, "side": PackedStringArray(["left", "right"])}
	var library := library_of([block_type("pipe", {"states": states})])
	var wanted: Dictionary[StringName, Variant] = {&"level": 2, &"side": &"right"}
	check_eq(library.get_id("pipe", wanted), 6)


func test_a_tool_finds_and_keeps_states() -> void:
	var library := library_of(["rock", block_type("door", {"states": DOOR_STATES})])
	var terrain := add_terrain(null, library)
	var tool := terrain.get_voxel_tool()
	tool.set_voxel(Vector3i.ZERO, tool.get_block_id("door", {"facing": "west"}))
	await generated(terrain)
	check_eq(library.get_states(tool.get_voxel(Vector3i.ZERO)), {"facing": "west", "open": false})


func test_a_type_added_later_can_be_placed_at_once() -> void:
	var library := library_of(["rock"])
	var terrain := add_terrain(null, library)
	var tool := terrain.get_voxel_tool()
	await generated(terrain)
	tool.set_voxel(Vector3i.ZERO, library.add_type(block_type("gold")))
	check_eq((await generated(terrain)).count(2), 1)


func test_a_type_appended_in_place_is_refused_aloud() -> void:
	var library := library_of(["rock"])
	expect_message("read-only")
	library.types.append(block_type("gold"))
	check_eq(library.get_id_count(), 2)


func test_a_changed_handler_reads_the_library() -> void:
	var library := VoxelBlockLibrary.new()
	var counts := []
	var count := func() -> void: counts.append(library.get_id_count())
	library.changed.connect(count)
	library.add_type(block_type("door"))
	library.get_type(1).states = DOOR_STATES
	library.changed.disconnect(count)
	check_eq(counts, [2, 9])


func test_mistakes_change_nothing() -> void:
	var library := library_of([block_type("door", {"states": DOOR_STATES})])
	var many := {"states": {"a": range(256), "b": range(256)}}
	for call: Array in [
		["two types named 'door'", "add_type", block_type("door")],
		["two types named 'air'", "add_type", block_type("air")],
		["the type is null", "add_type", null],
		["needs at least one value", "add_type", block_type("a", {"states": {"x": []}})],
		["each only once", "add_type", block_type("a", {"states": {"x": [1, 1]}})],
		["past its limit", "add_type", block_type("a", many)],
		["no type named 'gate'", "get_id", "gate"],
		["no state 'facing' with the value 'up'", "get_id", "door", {"facing": "up"}],
		["no state 'colour'", "get_id", "door", {"colour": 1}],
	]:
		expect_message(call[0])
		check_eq(library.callv(call[1], call.slice(2)), -1)
	expect_message("no id 9")
	check_eq(library.get_type(9), null)
	expect_message("no id -1")
	check_eq(library.get_states(-1), {})
	check_eq(library.get_id_count(), 9)


func test_renaming_to_a_duplicate_stops_the_terrain_with_one_error() -> void:
	var library := library_of(["rock", "gold"])
	var gold := library.get_type(2)
	var terrain := add_terrain(null, library)
	add_viewer()
	await settle(terrain)
	expect_message("two types named 'rock'")
	gold.name = "rock"
	await settle(terrain)
	gold.name = "gold"
	await settle(terrain)
	check_eq(terrain.get_voxel_tool().get_voxel(Vector3i.DOWN), 1)
