extends "res://tests/support/terrain_case.gd"
## Changing a setting regenerates the world and keeps the edits.

const EDIT := Vector3i(1, 40, 1)
const DEEP := Vector3i(1, -40, 1)

var _ground := hills()
var _generator := generator_of([_ground])
var _terrain: VoxelTerrain


func test_a_new_seed() -> void:
	await _check_regenerates(func() -> void: _generator.seed = 7)


func test_a_change_inside_the_noise() -> void:
	_ground.noise = FastNoiseLite.new()
	await _check_regenerates(func() -> void: _ground.noise.frequency = 0.1)


func test_a_change_inside_a_pass() -> void:
	await _check_regenerates(func() -> void: _ground.height_start += 3)


func test_another_pass() -> void:
	await _check_regenerates(func() -> void: _generator.set_pass(0, plain()))


func test_a_pass_replaced_in_place() -> void:
	await _check_regenerates(func() -> void: _generator.passes[0] = plain())


func test_a_pass_appended_in_place() -> void:
	await _check_regenerates(func() -> void: _generator.passes.append(plain(SAND, -30)))


func test_another_generator() -> void:
	await _check_regenerates(func() -> void: _terrain.generator = generator_of([plain()]))


func test_a_change_of_height() -> void:
	await _check_regenerates(
		func() -> void:
			_generator.column_base_y_blocks = -2
			_generator.column_height_blocks = 5
	)


func test_a_replaced_pass_is_no_longer_followed() -> void:
	_generator.set_pass(0, plain())
	var changes := record(_generator.changed)
	_ground.height_start = 5
	check_eq(changes, [])


func test_edits_follow_their_names_into_a_reordered_library() -> void:
	var door := block_type("door", {"states": {"open": [false, true]}})
	var library := library_of(["rock", "gold", door])
	_terrain = add_terrain(generator_of([plain("rock")]), library)
	add_viewer()
	var tool := _terrain.get_voxel_tool()
	tool.set_voxel(EDIT, library.get_id("gold"))
	tool.set_voxel(EDIT + Vector3i.UP, library.get_id("door", {"open": true}))
	await settle(_terrain)
	var reordered := library.types.duplicate()
	reordered.reverse()
	library.types = reordered
	await settle(_terrain)
	check_eq(tool.get_voxel(DEEP), 4, "rock")
	check_eq(tool.get_voxel(EDIT), 3, "gold")
	check_eq(library.get_states(tool.get_voxel(EDIT + Vector3i.UP)), {"open": true})

	_terrain.library = library_of(["rock"])
	await settle(_terrain)
	check_eq(tool.get_voxel(EDIT), AIR, "while the library lacks the block")
	_terrain.library = library_of(["gold", "rock"])
	await settle(_terrain)
	check_eq([tool.get_voxel(EDIT), tool.get_voxel(DEEP)], [1, 2], "once it is back")


func test_a_change_inside_a_block_type() -> void:
	var library := library_of(["rock"])
	_terrain = add_terrain(null, library)
	add_viewer()
	await settle(_terrain)
	library.get_type(1).collision_enabled = false
	await settle(_terrain)
	check_eq(statistic(_terrain, "collision_bodies"), 0)
	check(statistic(_terrain, "quads") > 0)


func test_assigning_the_same_values_regenerates_nothing() -> void:
	_terrain = add_terrain(_generator)
	add_viewer()
	await settle(_terrain)
	var unloads := record(_terrain.column_unloaded)
	for setting: Array in [
		[_terrain, "generator"],
		[_terrain, "library"],
		[_terrain, "bounds_min"],
		[_terrain, "surface_only"],
		[_generator, "seed"],
		[_ground, "height_start"],
	]:
		setting[0].set(setting[1], setting[0].get(setting[1]))
		await settle(_terrain)
		check_eq(unloads.size(), 0, setting[1])
		unloads.clear()


func test_changes_in_mid_generation_leave_only_the_last_world() -> void:
	_terrain = add_terrain(_generator)
	add_viewer(Vector3(0, 40, 0), 64)
	for seed_value in 20:
		_generator.seed = seed_value
		await frames(1)
	await settle(_terrain)
	var fresh := add_terrain(_generator)
	await settle(fresh)
	var box := columns(Vector2i(-2, -2), 4)
	check(await generated(_terrain, box) == await generated(fresh, box))
	check_eq(statistic(_terrain, "quads"), statistic(fresh, "quads"))


func _check_regenerates(change: Callable) -> void:
	_terrain = add_terrain(_generator)
	add_viewer()
	var tool := _terrain.get_voxel_tool()
	await settle(_terrain)
	tool.set_voxel(EDIT, LOG)
	var before := await generated(_terrain)
	change.call()
	var after := await generated(_terrain)
	check(after != before, "the world changed")
	check_eq(tool.get_voxel(EDIT), LOG, "the edit stayed")
	var fresh := add_terrain(_terrain.generator)
	fresh.get_voxel_tool().set_voxel(EDIT, LOG)
	check(await generated(fresh) == after, "nothing else stayed")
