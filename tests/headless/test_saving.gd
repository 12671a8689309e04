extends "res://tests/support/terrain_case.gd"
## Resources and scenes survive being saved, loaded and duplicated.

const SavedGenerator := preload("res://tests/support/saved_generator.gd")

var _folder := DirAccess.create_temp("strata")


func test_a_generator_gives_the_same_world_after_loading() -> void:
	var generator := _generator()
	var expected := await generated(add_terrain(generator))
	check(expected.has(LOG) and expected.has(LEAVES))
	for extension: String in ["tres", "res"]:
		var copy: VoxelGeneratorMultipass = _reloaded(generator, extension)
		check_eq([copy.version, copy.pass_count, copy.get_pass_extent_blocks(2)], [4, 3, 2])
		check(await generated(add_terrain(copy)) == expected, extension)
		var changes := record(copy.changed)
		copy.get_pass(0).noise.seed += 1
		check_eq(changes.size(), 1, "it follows its passes")


func test_a_deep_duplicate_of_a_generator_is_equal_and_apart() -> void:
	var generator := _generator()
	var copy: VoxelGeneratorMultipass = generator.duplicate(true)
	var terrain := add_terrain(generator)
	var expected := await generated(terrain)
	check(await generated(add_terrain(copy)) == expected)
	copy.get_pass(0).noise.seed += 1
	copy.passes.pop_back()
	terrain.regenerate()
	check(await generated(terrain) == expected)


func test_a_shallow_duplicate_has_its_own_list_of_passes() -> void:
	var generator := _generator()
	generator.duplicate().pass_count = 1
	check_eq(generator.pass_count, 3)


func test_a_library_keeps_its_types() -> void:
	var library := VoxelBlockLibrary.create_default()
	var states := {"facing": ["north", "east"], "level": [0, 1, 2]}
	library.add_type(block_type("pipe", {"states": states, "color": Color.RED, "priority": 3}))
	var id := library.get_id("pipe", {"facing": "east", "level": 2})
	for copy: VoxelBlockLibrary in [
		_reloaded(library, "tres"), _reloaded(library, "res"), library.duplicate(true)
	]:
		check_eq(copy.get_id_count(), library.get_id_count())
		check_eq(copy.get_states(id), {"facing": "east", "level": 2})
		check_eq([copy.get_type(id).color, copy.get_type(id).priority], [Color.RED, 3])
		check_eq(copy.get_type(WATER).tags, PackedStringArray(["water"]))
		check_eq(copy.get_type(WATER).collision_enabled, false)
		var pixels := library.get_type(GRASS).texture_top.get_image().get_data()
		check(copy.get_type(GRASS).texture_top.get_image().get_data() == pixels)
		copy.get_type(id).name = "tube"
		check_eq(copy.get_id("tube"), library.get_id("pipe"), "the copy is apart")


func test_ids_of_states_hold_after_loading() -> void:
	# Not in alphabetical order, which is how Godot writes a dictionary as text.
	var states := {"open": [false, true], "facing": ["north", "east", "south"]}
	var library := library_of([block_type("door", {"states": states})])
	var copy: VoxelBlockLibrary = _reloaded(library, "tres")
	check_eq(copy.get_id("door", {"open": true}), library.get_id("door", {"open": true}))


func test_a_scene_round_trips() -> void:
	var settings := {
		"bounds_min": Vector3i(-500, -40, -500),
		"bounds_max": Vector3i(500, 60, 500),
		"origin": Vector3i(3, 0, -3),
		"generate_collisions": false,
		"collision_layer": 4,
		"cast_shadows": false,
	}
	var terrain := add_terrain(_generator(), VoxelBlockLibrary.create_default())
	for property: String in settings:
		terrain.set(property, settings[property])
	var viewer := add_viewer(Vector3(0, 30, 0), 32)
	viewer.collision_distance = 8
	viewer.reparent(terrain)
	viewer.owner = terrain
	await settle(terrain)
	var expected := await generated(terrain)
	var child_count := terrain.get_child_count(true)
	var scene := PackedScene.new()
	check_eq(scene.pack(terrain), OK)
	remove_child(terrain)
	var copies := [_reloaded(scene, "tscn").instantiate(), terrain.duplicate()]
	terrain.free()
	for copy: VoxelTerrain in copies:
		add_child(copy)
		for property: String in settings:
			check_eq(copy.get(property), settings[property], property)
		check_eq(copy.get_child_count(), 1, "only the viewer")
		check_eq(copy.get_child_count(true), child_count, "no internal node is doubled")
		check_eq([copy.get_child(0).view_distance, copy.get_child(0).collision_distance], [32, 8])
		await settle(copy)
		check(statistic(copy, "quads") > 0)
		check(await generated(copy) == expected)
		copy.free()


func _generator() -> VoxelGeneratorMultipass:
	var ground := hills("grass")
	ground.noise = FastNoiseLite.new()
	var trees := VoxelPassScatter.new()
	trees.forest_size = 0
	var generator := SavedGenerator.new()
	generator.seed = -(1 << 50)
	generator.version = 4
	generator.pillar_height = 9
	generator.passes = [ground, trees, null]
	generator.set_pass_extent_blocks(2, 2)
	return generator


func _reloaded(resource: Resource, extension: String) -> Resource:
	var path := _folder.get_current_dir().path_join("saved." + extension)
	check_eq(ResourceSaver.save(resource, path), OK)
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
