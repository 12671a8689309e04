extends "res://tests/support/instancer_case.gd"

## Every test looks at the instances in this square, which is well within their distance.
const NEAR := Rect2(-8, -8, 32, 32)


## Sorted.
static func places(instancer: VoxelInstancer, item := 0, within := NEAR) -> Array:
	var all := instancer.get_transforms(item).map(func(pose): return pose.origin)
	var near := all.filter(func(at): return within.has_point(Vector2(at.x, at.z)))
	near.sort()
	return near


func test_instances_stand_on_the_ground_with_their_density_turn_and_scale() -> void:
	add_viewer(Vector3(8, 20, 8), 48)
	var terrain := add_terrain(generator_of([hills()]))
	var item := item_of(BoxMesh.new(), {"density": 0.5, "min_scale": 2, "max_scale": 3})
	var instancer := await add_instancer(terrain, [item])
	var surface := terrain.sample_surface(Vector2i(-8, -8), Vector2i(32, 32))
	var is_off := func(at): return surface.get_pixel(floori(at.x) + 8, floori(at.z) + 8).r != at.y
	check_eq(places(instancer).filter(is_off), [])
	check_near(places(instancer).size(), 512, 60)
	var scales := instancer.get_transforms(0).map(func(pose): return pose.basis.y.y)
	check_near(Vector2(scales.min(), scales.max()), Vector2(2, 3), 0.05)
	check(instancer.get_transforms(0).any(func(pose): return pose.basis.x.x < -1))
	check_eq(instancer.get_child_count(), 0, "meshes have no nodes")


func test_ground_height_slope_and_water_are_obeyed() -> void:
	add_viewer(Vector3(8, 20, 8), 48)
	var terrain := add_terrain(generator_of([_terraces]))
	var rules := [
		{"ground_blocks": ["sand"]},
		{"min_height": 3, "max_height": 4},
		{"min_slope_degrees": 45},
		{"max_slope_degrees": 0, "ground_blocks": [STONE]},
		{"under_water": true},
	]
	var items := rules.map(func(rule): return item_of(BoxMesh.new(), rule.merged({"density": 2})))
	var instancer := await add_instancer(terrain, items)
	var expected := [[0], [10, 11], [9, 10, 11, 12, 13, 14, 15], [1, 2, 4, 5], [3]]
	for index in items.size():
		var rows := {}
		for at: Vector3 in places(instancer, index, Rect2(0, 0, 16, 16)):
			rows[floori(at.x)] = true
		check_eq(rows.keys(), expected[index], str(rules[index]))


func test_they_go_with_the_viewer_and_come_back_the_same_also_far_from_zero() -> void:
	var viewer := add_viewer(Vector3(8, 20, 8), 48)
	var terrain := add_terrain(generator_of([hills()]))
	terrain.origin = FAR
	var instancer := await add_instancer(terrain, _mesh_and_scene())
	var first := [places(instancer, 0), places(instancer, 1)]
	var counts := instancer.get_statistics()
	viewer.position.x += 1000
	await scattered(instancer)
	check_eq([places(instancer, 0), places(instancer, 1)], [[], []])
	viewer.position.x -= 1000
	await scattered(instancer)
	check(first[0].size() > 50 and first[0] != first[1])
	check_eq([places(instancer, 0), places(instancer, 1)], first)
	check_eq(instancer.get_statistics(), counts)
	check_eq(instancer.get_child_count(), counts.scene_instances)
	check(first[0].any(func(at): return absf(fposmod(at.x, 1) - 0.3) < 0.05), "fractions are kept")
	viewer.free()
	add_viewer(Vector3(1000, 0, 0), 0)
	await scattered(instancer)
	check_eq(instancer.get_statistics().values(), [0, 0, 0, 0])
	check_eq(instancer.get_child_count(), 0)


func test_they_follow_the_origin_at_once() -> void:
	add_viewer(Vector3(8, 20, 8), 48)
	var terrain := add_terrain()
	var instancer := await add_instancer(terrain, _mesh_and_scene())
	var before := [instancer.get_transforms(0)[0], instancer.get_transforms(1)[0]]
	instancer.propagate_call("add_to_group", ["follows_voxel_origin"])
	terrain.origin = Vector3i(1, -3, 7)
	terrain.shift_origin(Vector3i(4, 0, 0))
	for index in 2:
		var moved: Vector3 = instancer.get_transforms(index)[0].origin - before[index].origin
		check_near(moved, Vector3(-5, 3, -7), 0.001)


func test_digging_and_building_take_away_only_what_stood_there() -> void:
	var viewer := add_viewer(Vector3(8, 20, 8), 48)
	var terrain := add_terrain()
	var instancer := await add_instancer(terrain, _mesh_and_scene())
	var spared := [0, 1].map(func(item): return places(instancer, item).filter(_is_spared))
	var nodes := instancer.get_children().filter(func(node): return _is_spared(node.position))
	var tool := terrain.get_voxel_tool()
	fill(tool, Vector3i(0, -2, -99), Vector3i(3, -1, 99), AIR)
	fill(tool, Vector3i(4, 0, -99), Vector3i(7, 0, 99), SAND)
	fill(tool, Vector3i(8, 5, -99), Vector3i(15, 5, 99), STONE)
	for journey in [0, 1000, -1000]:
		viewer.position.x += journey
		await scattered(instancer)
		if journey == 0:
			check_eq(instancer.get_children(), nodes, "the other nodes are not made again")
		if journey <= 0:
			check_eq([places(instancer, 0), places(instancer, 1)], spared)


func test_the_game_may_free_or_take_a_scene() -> void:
	add_viewer(Vector3(8, 20, 8), 48)
	var terrain := add_terrain()
	var instancer := await add_instancer(terrain, _mesh_and_scene())
	var count := instancer.get_child_count()
	instancer.get_child(0).free()
	var taken := instancer.get_child(0)
	taken.reparent(self)
	fill(terrain.get_voxel_tool(), Vector3i(-64, -20, -64), Vector3i(64, -20, 64), AIR)
	await scattered(instancer)
	check_eq(instancer.get_child_count(), count - 2)
	terrain.remove_child(instancer)
	await frames(2)
	check_eq(instancer.get_child_count(), 0)
	check(is_instance_valid(taken))
	terrain.add_child(instancer)
	await scattered(instancer)
	check_eq(instancer.get_child_count(), count)


func test_changed_settings_scatter_again_even_from_a_new_scene() -> void:
	add_viewer(Vector3(8, 20, 8), 48)
	var terrain := add_terrain()
	var instancer := await add_instancer(terrain, _mesh_and_scene())
	var first := places(instancer)
	terrain.generator.seed = 5
	await scattered(instancer)
	check(places(instancer) != first and places(instancer).size() > 50)
	instancer.child_entered_tree.connect(func(_child): instancer.items = [], CONNECT_ONE_SHOT)
	instancer.items[1].density = 0.2
	await scattered(instancer)
	check_eq(instancer.get_statistics().values(), [0, 0, 0, 0])


func test_a_wrong_item_is_one_error_and_leaves_the_others() -> void:
	add_viewer(Vector3(8, 20, 8), 32)
	var mesh := BoxMesh.new()
	var mistakes := {
		"item 1: it is empty": null,
		"either a mesh or a scene": VoxelInstanceItem.new(),
		"its scene is empty": item_of(PackedScene.new()),
		"density must be": item_of(mesh, {"density": NAN}),
		"ask for": item_of(mesh, {"density": 16, "distance": 2048}),
		"max_scale must be": item_of(mesh, {"min_scale": 2}),
		"no type named 'tin'": item_of(mesh, {"ground_blocks": ["tin"]}),
		"not a Node3D": item_of(scene_of(Node2D.new())),
	}
	mistakes.keys().map(expect_message)
	var instancer := await add_instancer(add_terrain(), [item_of(mesh)] + mistakes.values())
	check(places(instancer).size() > 50)
	expect_message("item_index must be 0 to 8")
	check_eq(instancer.get_transforms(9), [])
	expect_message("must be a child of a VoxelTerrain")
	add_child(VoxelInstancer.new())


static func _mesh_and_scene() -> Array:
	return [item_of(BoxMesh.new()), item_of(scene_of(Node3D.new()))]


static func _is_spared(at: Vector3) -> bool:
	return at.x < 0 or at.x >= 8


## Along x in each column: sand, then level stone with a puddle at 3, and stairs from 8 on.
static func _terraces(tool: VoxelTool) -> void:
	var corner := tool.get_main_area_min() * Vector3i(1, 0, 1)
	for x in 16:
		var top := corner + Vector3i(x, maxi(x - 8, -1), 15)
		fill(tool, corner + Vector3i(x, -9, 0), top, STONE if x else SAND)
	fill(tool, corner + Vector3i(3, 0, 0), corner + Vector3i(3, 0, 15), WATER)
