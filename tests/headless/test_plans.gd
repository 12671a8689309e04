extends "res://tests/support/terrain_case.gd"

const PLOT := AABB(Vector3(0, -48, 0), Vector3(128, 96, 128))


class Planning:
	extends VoxelPassPlan

	## Takes the plan.
	var step: Callable

	func _plan(plan: VoxelPlan) -> void:
		step.call(plan)


static func planning(step: Callable, plot_size := 128) -> VoxelPassPlan:
	var planned := Planning.new()
	planned.step = step
	planned.structure_name = "fort"
	planned.spacing = plot_size
	planned.radius = plot_size / 2 - 8
	return planned


func test_a_script_plans_boxes_buffers_and_stamps_across_many_columns() -> void:
	var terrain := add_terrain(generator_of([plain(STONE, 5), planning(_fort)]))
	var fort := terrain.find_nearest_structure("fort", Vector3i(64, 0, 64))
	check_eq(statistic(terrain, "loaded_columns"), 0, "the search generates nothing")
	var site: Vector3i = fort.position
	check_eq(site.y, 5)
	check_eq([fort.min, fort.max], [site + Vector3i(-50, 0, -50), site + Vector3i(51, 4, 51)])
	check_eq(fort.landmarks, {"gate": [site + Vector3i(0, 0, 50)]})
	await keep_loaded(terrain, PLOT)
	var tool := terrain.get_voxel_tool()
	check_eq(count_in(tool, PLOT, SAND), 101 * 101 - 1, "a later piece wins")
	check_eq(count_in(tool, PLOT, DIRT), 41 * 3, "a stamp is clipped to its box")
	check_eq(count_in(tool, PLOT, GLASS), 30)
	check_eq(tool.get_voxel(site + Vector3i(0, 2, 29)), GLASS, "the buffer is turned")


func test_a_plan_sees_the_ground_and_the_earlier_plans() -> void:
	var generator := generator_of([hills(DIRT), planning(_pillar), planning(_survey)])
	generator.get_pass(2).structure_name = "survey"
	var terrain := add_terrain(generator)
	var found := terrain.find_nearest_structure("survey", FAR)
	var at: Vector3i = found.position
	var surface := terrain.sample_surface(Vector2i(at.x + 20, at.z), Vector2i.ONE).get_pixel(0, 0)
	check_eq(found.landmarks.ground[0].y, int(surface.r))
	check_eq(found.landmarks.answers, [Vector3i(DIRT, 1, 0)])


func test_a_structure_needs_no_script() -> void:
	var planned := VoxelPassPlan.new()
	planned.structure = VoxelStructure.from_buffer(buffer_of(Vector3i(90, 2, 3), GLASS))
	planned.spacing = 128
	planned.radius = 45
	var terrain := add_terrain(generator_of([plain(), planned]))
	check_eq((await generated(terrain, PLOT)).count(GLASS), 540)
	planned.chance = 0
	check_eq(terrain.find_nearest_structure("structure", Vector3.ZERO), {})
	check_eq((await generated(terrain, PLOT)).count(GLASS), 0)
	planned.radius = 44
	await _check_stops(terrain, "the structure reaches 45 voxels from its anchor")


func test_a_mistake_stops_generation_with_one_error() -> void:
	var zero := Vector3i.ZERO
	var mistakes := {
		"leaves its plot": func(plan): plan.add_box(plan.get_site(), plan.get_plot_max(), SAND),
		"add_box: block: the block library has no": func(plan): plan.add_box(zero, zero, "tin"),
		"a position is a Vector3i": func(plan): plan.add_landmark("door", "here"),
		"lies past 2^30": func(plan): plan.add_box(zero, Vector3i.MAX, SAND),
		"the buffer is null": func(plan): plan.add_structure(zero, null),
		"must take a VoxelTool": func(plan): plan.add_stamp(zero, zero, Callable()),
		"lies outside of the plot": func(plan): plan.set_position(FAR),
		"x must be": func(plan): plan.get_surface(1 << 40, 0),
		"at most 65536 pieces": _endless,
		"VoxelTool.do_box": _stamping.bind(func(tool): fill(tool, zero, zero, 60_000)),
	}
	for message: String in mistakes:
		await _check_stops(
			add_terrain(generator_of([plain(), planning(mistakes[message])])), message
		)


func test_a_script_error_is_logged_once_and_stops_generation() -> void:
	var broken := func(argument): argument.call("no_such_method")
	for step: Callable in [broken, _stamping.bind(broken)]:
		expect_message("no_such_method")
		await _check_stops(add_terrain(generator_of([plain(), planning(step)])), "script error at")


func test_bad_settings_are_named() -> void:
	for mistake: Array in [
		[planning(_pillar), "spacing", 100, "spacing must be a multiple of 16"],
		[planning(_pillar), "radius", 64, "radius must be 0 to 63"],
		[planning(_pillar), "chance", NAN, "chance must be 0 to 1"],
		[VoxelPassPlan.new(), "chance", 1, "it needs a structure, or a script"],
		[VoxelPassVillages.new(), "radius", 1 << 40, "radius must be 48 to 256"],
		[VoxelPassVillages.new(), "blocks", {"moat": "water"}, "blocks has no role 'moat'"],
		[VoxelPassVillages.new(), "blocks", {"roof": []}, 'blocks["roof"] is empty'],
		[VoxelPassDungeons.new(), "blocks", {"wall": "tin"}, "has no type named 'tin'"],
		[VoxelPassDungeons.new(), "rooms", 0, "rooms must be 2 to 512"],
	]:
		mistake[0].set(mistake[1], mistake[2])
		await _check_stops(add_terrain(generator_of([plain(), mistake[0]])), mistake[3])


func test_bad_searches_and_kept_plans_are_errors() -> void:
	var kept := []
	var terrain := add_terrain(generator_of([plain(), planning(kept.append)]))
	expect_message("no pass plans structures named 'mill'")
	check_eq(terrain.find_nearest_structure("mill", Vector3i.ZERO), {})
	expect_message("max_distance must be 0 to 16384")
	check_eq(terrain.find_nearest_structure("fort", Vector3i.ZERO, 1 << 40), {})
	check_eq(terrain.find_nearest_structure("fort", Vector3i.ZERO, 100), {}, "nothing was planned")
	expect_message("kept past its call")
	check_eq(kept[0].get_site(), Vector3i.ZERO)


func test_a_plan_that_differs_each_time_is_named() -> void:
	var fickle := func(plan):
		plan.add_box(plan.get_site(), plan.get_site() + Vector3i.UP * (randi() % 9999), SAND)
	expect_message("'fort' got different pieces")
	var terrain := add_terrain(generator_of([plain(), planning(fickle)]))
	check(terrain.find_nearest_structure("fort", Vector3i.ZERO).has("position"))


func test_the_default_world_has_lit_villages_and_dungeons_with_chests() -> void:
	var library := VoxelBlockLibrary.create_default()
	var terrain := add_terrain(VoxelGeneratorMultipass.create_default(), library)
	for kind: String in ["village", "dungeon"]:
		var chest: Vector3i = terrain.find_nearest_structure(kind, Vector3i.ZERO).landmarks.chest[0]
		await keep_loaded(terrain, AABB(chest, Vector3.ONE).grow(32))
		check_eq(library.get_type(terrain.get_voxel_tool().get_voxel(chest)).name, "chest")
		check(terrain.get_light(chest + Vector3i.UP).y > 2, kind)


func test_a_village_takes_its_blocks_from_the_pass() -> void:
	var villages := VoxelPassVillages.new()
	villages.blocks = {"site": SAND, "paving": "glass"}
	var terrain := add_terrain(generator_of([plain(SAND, -20), villages]))
	var square: Vector3i = terrain.find_nearest_structure("village", FAR).position
	terrain.origin = square
	await keep_loaded(terrain, AABB(Vector3.ZERO, Vector3.ONE))
	check_eq(terrain.get_voxel_tool().get_voxel(square + Vector3i.DOWN), GLASS)


func _check_stops(terrain: VoxelTerrain, message: String) -> void:
	expect_message(message)
	check_eq(await terrain.load_area(columns(Vector2i.ZERO, 8)).wait(), false, message)
	await frames(2)
	terrain.free()


static func _fort(plan: VoxelPlan) -> void:
	var site := plan.get_site()
	plan.add_box(site - Vector3i(50, 0, 50), site + Vector3i(50, 0, 50), "sand")
	plan.add_box(site, site, AIR)
	plan.add_structure(site + Vector3i(0, 2, 0), buffer_of(Vector3i(30, 1, 1), GLASS), 1)
	var flood := func(tool):
		fill(tool, site - Vector3i(99, 9, 99), site + Vector3i(99, 9, 99), DIRT)
	plan.add_stamp(site + Vector3i(-20, 1, -5), site + Vector3i(20, 3, -5), flood)
	plan.add_landmark("gate", site + Vector3i(0, 0, 50))


static func _pillar(plan: VoxelPlan) -> void:
	plan.add_box(plan.get_site(), plan.get_site() + Vector3i(0, 9, 0), GLASS)


static func _survey(plan: VoxelPlan) -> void:
	var at := plan.get_site() + Vector3i(20, 0, 0)
	var whole := plan.is_claimed(plan.get_plot_min(), plan.get_plot_max() - Vector3i.ONE)
	var corner := plan.is_claimed(plan.get_plot_min(), plan.get_plot_min())
	plan.add_landmark("ground", Vector3i(0, plan.get_surface(at.x, at.z).x, 0))
	plan.add_landmark(
		"answers", Vector3i(plan.get_ground_block(at.x, at.z), int(whole), int(corner))
	)
	_pillar(plan)


static func _stamping(plan: VoxelPlan, callback: Callable) -> void:
	plan.add_stamp(plan.get_plot_min(), plan.get_plot_max() - Vector3i.ONE, callback)


static func _endless(plan: VoxelPlan) -> void:
	var site := plan.get_site()
	for count in 66_000:
		plan.add_box(site, site, SAND)
