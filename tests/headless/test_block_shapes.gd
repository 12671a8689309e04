extends "res://tests/support/terrain_case.gd"
## Shapes, rotations and variants, as scripts see them.

const LOW_BOX := AABB(Vector3.ZERO, Vector3(1, 0.25, 1))


func test_shapes_bring_their_states_and_ids_turn() -> void:
	var library := library_of([block_type("stairs", {"shape": VoxelBlockType.SHAPE_STAIRS})])
	check_eq(library.get_id_count(), 9)
	var top := library.get_id("stairs", {"half": "top"})
	check_eq(library.get_states(library.rotate_id(top, 1)), {"facing": "west", "half": "top"})
	check_eq(library.get_states(library.rotate_id(top, -5)), {"facing": "east", "half": "top"})
	check_eq([library.rotate_id(top, 4), library.rotate_id(AIR, 1)], [top, AIR])
	check_eq(library.get_boxes(AIR), [])
	expect_message("no id 9")
	check_eq(library.rotate_id(9, 1), -1)


func test_a_ray_hits_the_boxes_of_each_variant() -> void:
	var upright := AABB(Vector3.ZERO, Vector3(1, 1, 0.25))
	var trapdoor := {
		"shape": VoxelBlockType.SHAPE_BOXES,
		"boxes": [LOW_BOX],
		"states": {"open": [false, true], "facing": ["north", "south"]},
		"variants":
		{"open=true, facing=south": {"collision_mask": 4}, "open=true": {"boxes": [upright]}},
	}
	var terrain := add_terrain(null, library_of(["rock", block_type("trapdoor", trapdoor)]))
	var tool := terrain.get_voxel_tool()
	await keep_loaded(terrain)
	for case: Array in [
		[{}, 0.9, 1, 2.75],
		[{"open": true}, 0.1, 1, 2.0],
		[{"open": true}, 0.9, 1, 3.0],
		[{"open": true, "facing": "south"}, 0.9, 1, 3.0],
		[{"open": true, "facing": "south"}, 0.9, 4, 2.0],
	]:
		tool.set_voxel(Vector3i.ZERO, tool.get_block_id("trapdoor", case[0]))
		var hit := tool.raycast(Vector3(0.5, 3, case[1]), Vector3.DOWN, 9, case[2])
		check_near(hit.distance, case[3], 0.0001, str(case))


func test_a_variant_gives_light_also_after_the_library_is_saved() -> void:
	var lamp := {"states": {"lit": [false, true]}, "variants": {"lit=true": {"light_emission": 9}}}
	var folder := DirAccess.create_temp("strata")
	var path := folder.get_current_dir().path_join("library.tres")
	ResourceSaver.save(library_of(["rock", block_type("lamp", lamp)]), path)
	var terrain := add_terrain(null, load(path))
	var tool := terrain.get_voxel_tool()
	await keep_loaded(terrain)
	for lit: bool in [true, false]:
		tool.set_voxel(Vector3i.ZERO, tool.get_block_id("lamp", {"lit": lit}))
		check_eq(terrain.get_light(Vector3i.UP).y, 8 if lit else 0)


func test_a_texture_in_a_variant_passes_its_changes_on() -> void:
	var texture := GradientTexture2D.new()
	var changes := {"texture": texture, "roughness": 0, "tags": ["road"]}
	var library := library_of(
		[block_type("lamp", {"states": {"lit": [0, 1]}, "variants": {"lit=1": changes}})]
	)
	var signals := record(library.changed)
	texture.emit_changed()
	check_eq([signals.size(), library.get_id_count()], [1, 3])


func test_a_buffer_becomes_a_mesh_of_its_size() -> void:
	var library := VoxelBlockLibrary.create_default()
	var slabs := buffer_of(Vector3i(20, 1, 2), library.get_id("planks_slab"))
	check_eq(slabs.build_mesh(library).get_aabb(), AABB(Vector3.ZERO, Vector3(20, 0.5, 2)))
	check_eq(buffer_of(Vector3i.ONE, GRASS).build_mesh(null).get_surface_count(), 3)
	check_eq(buffer_of(Vector3i.ONE).build_mesh(library).get_surface_count(), 0)
	expect_message("no id 5000")
	check_eq(buffer_of(Vector3i.ONE, 5000).build_mesh(library), null)


func test_a_mistake_names_the_block_and_adds_nothing() -> void:
	var library := VoxelBlockLibrary.new()
	var huge := BoxMesh.new()
	huge.size *= 8
	var fine := SphereMesh.new()
	fine.rings = 200
	var lit := {"lit": [false, true]}
	for case: Array in [
		["the shape must be", {"shape": 99}],
		["the number of boxes", {"shape": VoxelBlockType.SHAPE_BOXES}],
		["a box has a volume", {"boxes": [LOW_BOX.grow(1)]}],
		["a box has a volume", {"boxes": [AABB(Vector3.ZERO, Vector3(NAN, 1, 1))]}],
		["3 is not a box", {"boxes": [3]}],
		["the shape needs a mesh", {"shape": VoxelBlockType.SHAPE_MESH}],
		["the shape reaches", {"shape": VoxelBlockType.SHAPE_MESH, "mesh": huge}],
		["the number of the mesh's triangles", {"shape": VoxelBlockType.SHAPE_MESH, "mesh": fine}],
		["light_emission must be", {"light_emission": 16}],
		["flow_interval", {"shape": VoxelBlockType.SHAPE_LIQUID, "flow_interval": NAN}],
		["the variant 'lit=on'", {"states": lit, "variants": {"lit=on": {}}}],
		["the variant 'lit=true' needs", {"states": lit, "variants": {"lit=true": 3}}],
		["'colour' is no property", {"states": lit, "variants": {"lit=true": {"colour": 3}}}],
		["a variant gives 'texture'", {"states": lit, "variants": {"lit=true": {"texture": huge}}}],
		["a variant gives 'boxes'", {"states": lit, "variants": {"lit=true": {"boxes": LOW_BOX}}}],
	]:
		expect_message("in block 'odd', " + case[0])
		check_eq(library.add_type(block_type("odd", case[1])), -1)
	var levels := {"shape": VoxelBlockType.SHAPE_LIQUID, "states": {"level": [0, 1]}}
	expect_message("'odd' is a liquid")
	check_eq(library.add_type(block_type("odd", levels)), -1)
	check_eq(library.get_id_count(), 1)
