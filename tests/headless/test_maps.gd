extends "res://tests/support/map_case.gd"
## A map as a pass like any other.


func test_a_source_and_a_place_make_a_world() -> void:
	var terrain := add_terrain(town_map().create_generator())
	check_eq(terrain.origin, MIDDLE)
	await keep_loaded(terrain, TOWN_BOX)
	var roof := int(ground_at(terrain, MIDDLE))
	check_near(roof, 16 / VoxelPassMap.get_voxel_size(48.9), 2.0)
	check("building" in tags_at(terrain, MIDDLE + Vector3i.UP * (roof - 1)))
	check("road" in tags_at(terrain, MIDDLE + ROAD))
	check("water" in tags_at(terrain, MIDDLE + LAKE + Vector3i.DOWN))
	check_eq(ground_at(terrain, MIDDLE + FIELD), 0.0)
	var spot := terrain.find_spawn(MIDDLE + ROAD)
	check_eq(await spot.wait(), true)
	check_eq(spot.get_position(), Vector3(ROAD) + Vector3(0.5, 1, 0.5))


func test_trees_are_vegetation() -> void:
	var terrain := add_terrain(town_map().create_generator())
	var wood := Vector3i(-690, 0, 610)
	await keep_loaded(terrain, AABB(wood, Vector3.ONE * 40))
	var blocks := {}
	for index in 40 * 40:
		for y: int in [1, 9]:
			var voxel := MIDDLE + wood + Vector3i(index % 40, y, floori(index / 40.0))
			blocks[terrain.get_voxel_tool().get_voxel(voxel)] = voxel
	blocks.erase(AIR)
	check(blocks.size() >= 2, "trunks and leaves")
	for voxel: Vector3i in blocks.values():
		check("vegetation" in tags_at(terrain, voxel))


func test_a_place_that_is_set_late_moves_the_terrain_once() -> void:
	var town := town_map()
	var map := VoxelPassMap.new()
	map.tile_source = town.tile_source
	var terrain := add_terrain(generator_of([map]))
	map.latitude = town.latitude
	map.longitude = town.longitude
	await frames(2)
	check_eq(terrain.origin, MIDDLE)
	terrain.origin = Vector3i.ZERO
	await frames(2)
	check_eq(terrain.origin, Vector3i.ZERO)


func test_places_and_voxels_convert_exactly() -> void:
	var side := MapTiles.WORLD
	check_eq(VoxelPassMap.geo_to_voxel(0, 0), Vector2i.ONE * (side >> 1))
	check_eq(VoxelPassMap.geo_to_voxel(90, -180), Vector2i.ZERO)
	check_eq(VoxelPassMap.geo_to_voxel(-90, 540), Vector2i(0, side - 1))
	check_eq(VoxelPassMap.geo_to_voxel(48.87065, 2.33232) / 2048, Vector2i(8298, 5635))
	check_near(VoxelPassMap.get_voxel_size(60), 1.1943 / 2, 0.0001)
	for spot: Vector2i in [Vector2i.ZERO, Vector2i(side - 1, side - 1), Vector2i(30_000_001, 7)]:
		for voxel: Variant in [spot, Vector3i(spot.x + side, 5, spot.y), spot - Vector2i(side, 0)]:
			var place := VoxelPassMap.voxel_to_geo(voxel)
			check_eq(VoxelPassMap.geo_to_voxel(place[0], place[1]), spot)


func test_features_are_named_and_the_data_is_credited() -> void:
	var map := town_map()
	var hall := map.get_feature(MIDDLE)
	check_eq([hall.kind, hall.name, hall.height], ["building", "Town hall", 16.0])
	var road := map.get_feature(MapTiles.PARIS + Vector2i(ROAD.x, ROAD.z))
	check_eq([road.kind, road.class, road.name], ["road", "primary", "High Street"])
	check_eq(map.get_feature(MIDDLE + LAKE).kind, "water")
	check_eq(map.get_feature(MIDDLE + FIELD), {})
	check_eq(map.get_attribution(), "© OpenStreetMap contributors")
	var credit := '{"attribution": "<b>&copy; Surveyors</b>"}'.to_utf8_buffer()
	MapTiles.write(path_of("hills"), {"metadata.json": credit})
	map.elevation_source = MapTiles.write(path_of("hills"), MapTiles.plateau(100))
	check_eq(map.get_attribution(), "© OpenStreetMap contributors · © Surveyors")


func test_a_script_decorates_it() -> void:
	var map := town_map()
	var add_lamps := func(tool: VoxelTool) -> void:
		var corner := tool.get_main_area_min() * Vector3i(1, 0, 1)
		if map.get_feature(corner).get("kind") == "road":
			fill(tool, corner + Vector3i(-1, 4, 0), corner + Vector3i(0, 4, 0), GLASS)
	var generator := generator_of([map, add_lamps])
	check(map.fit_columns(generator))
	var terrain := add_terrain(generator)
	await keep_loaded(terrain, TOWN_BOX)
	var tool := terrain.get_voxel_tool()
	check_eq(tool.get_voxel(MIDDLE + Vector3i(-17, 4, 32)), GLASS, "across a column's border")
	check_eq(tool.get_voxel(MIDDLE + Vector3i(-32, 4, -32)), AIR)
	check("road" in tags_at(terrain, MIDDLE + ROAD))


func test_a_style_chooses_the_blocks() -> void:
	var map := town_map()
	var terrain := add_terrain(map.create_generator())
	await keep_loaded(terrain, TOWN_BOX)
	map.style = VoxelMapStyle.new()
	for block: String in ["sand", "glass"]:
		map.style.blocks = {"road": block}
		await settle(terrain)
		var tool := terrain.get_voxel_tool()
		check_eq(tool.get_voxel(MIDDLE + ROAD), tool.get_block_id(block))
	expect_message("blocks has no role 'raod'")
	map.style.blocks = {"raod": "sand"}
	check_eq(await terrain.load_area(TOWN_BOX).wait(), false)


func test_edits_are_saved_wherever_the_next_run_starts() -> void:
	var map := town_map()
	var terrain := open(map.create_generator())
	await keep_loaded(terrain, TOWN_BOX)
	var untouched := town_bytes(terrain)
	fill(terrain.get_voxel_tool(), MIDDLE - Vector3i(12, 2, 12), MIDDLE + Vector3i(1, 9, 1), AIR)
	var edited := town_bytes(terrain)
	check(edited != untouched)
	check_eq(await save(terrain), OK)
	terrain.free()

	map.latitude = 10
	expect_message("the tiles show nothing at latitude 10.0000")
	terrain = open(map.create_generator())
	var mismatches := record(terrain.generator_mismatch)
	terrain.origin = MIDDLE
	await keep_loaded(terrain, TOWN_BOX)
	check_eq(town_bytes(terrain), edited)
	check_eq([await save(terrain), mismatches], [OK, []])
	expect_message("saved with another generator")
	map.elevation_source = MapTiles.write(path_of("hills"), MapTiles.plateau(100))
	await until_any(mismatches)


func test_it_is_exact_across_the_date_line() -> void:
	var east := Vector3i(MapTiles.WORLD, 0, MapTiles.WORLD - 2048)
	var west := east - Vector3i(MapTiles.WORLD, 0, 0)
	var terrain := add_terrain(town_map(Vector2i(0, east.z)).create_generator())
	check_eq(terrain.origin, west)
	await keep_loaded(terrain, TOWN_BOX)
	var from_the_west := town_bytes(terrain, west)
	check(ground_at(terrain, west + Vector3i.LEFT) > 100, "a voxel is a tenth of a metre here")

	terrain.origin = east - Vector3i(48, 0, 0)
	terrain.auto_shift_origin = true
	terrain.origin_shift_distance = 16
	var shifts := record(terrain.origin_shifted)
	var viewer := add_viewer(Vector3(0.25, 3, 30.5), 32)
	for step in 96:
		check_eq(terrain.world_to_voxel(viewer.position), east + Vector3i(step - 48, 3, 30))
		viewer.position.x += 1
		await get_tree().physics_frame
	check(shifts.size() >= 3)
	await keep_loaded(terrain, AABB(terrain.voxel_to_world(east), Vector3.ZERO).grow(48))
	check_eq(town_bytes(terrain, east), from_the_west)
	for x in [-1, 0, 1]:
		var above := terrain.voxel_to_world(east + Vector3i(x, 3, 30)) + Vector3(0.99, 0, 0.01)
		var hit := terrain.get_voxel_tool().raycast(above, Vector3.DOWN, 8)
		check_eq(hit.position, east + Vector3i(x, -1, 30))


func test_edits_wrap_with_the_map() -> void:
	var map := town_map(Vector2i(0, MIDDLE.z))
	var terrain := open(map.create_generator())
	var lap := Vector3i(MapTiles.WORLD, 0, 0)
	var tower := map.get_start() + Vector3i(-40, 60, -40)
	var unseen := tower + Vector3i(800, 0, 0)
	await keep_loaded(terrain, TOWN_BOX)
	terrain.get_voxel_tool().set_voxel(tower, STONE)
	terrain.get_voxel_tool().set_voxel_metadata(tower, "flag")
	terrain.get_voxel_tool().set_voxel(unseen + lap, STONE)
	for run in 2:
		terrain.origin = map.get_start() + lap * (run + 1)
		var corner := tower + lap * (run + 1)
		for step: int in [1, 800]:
			var tops := terrain.sample_surface(Vector2i(corner.x, corner.z), Vector2i(2, 1), step)
			check_eq(tops.get_pixel(0, 0).r, 61.0)
			check_eq(tops.get_pixel(1, 0).r, 61.0 if step == 800 else 0.0)
		await keep_loaded(terrain, TOWN_BOX)
		check_eq(terrain.get_voxel_tool().get_voxel(corner), STONE)
		check_eq(terrain.get_voxel_tool().get_voxel_metadata(corner), "flag")
		terrain.free()
		terrain = open(map.create_generator())


func test_columns_fit_the_place_or_say_that_they_do_not() -> void:
	var map := town_map()
	map.elevation_source = MapTiles.write(path_of("alps"), MapTiles.plateau(4000, "webp"))
	var terrain := add_terrain(map.create_generator())
	check_near(ground_at(terrain, MIDDLE + FIELD), 4000 / map.get_voxel_size(map.latitude), 1.0)
	terrain.free()
	expect_message("cut off")
	await loaded(add_terrain(generator_of([map])), TOWN_BOX)


func test_columns_grow_before_a_save_could_keep_what_they_cut_off() -> void:
	var map := town_map()
	for metres: int in [2000, 5000]:
		var alps := path_of("alps%d" % metres)
		var tiles := MapTiles.plateau(metres)
		map.elevation_source = MapTiles.write(alps, {tiles.keys()[0]: "cut".to_utf8_buffer()})
		var generator := map.create_generator()
		check("cut short" in map.get_error(), map.get_error())
		MapTiles.write(alps, tiles)
		await get_tree().create_timer(0.3).timeout
		var terrain := add_terrain(generator)
		var loads := record(terrain.column_loaded)
		var unloads := record(terrain.column_unloaded)
		await keep_loaded(terrain, AABB(FIELD, Vector3.ONE))
		await until_any(loads)
		check_eq(unloads, [], "no column came that was cut off")
		var expected := metres / map.get_voxel_size(map.latitude)
		check_near(ground_at(terrain, MIDDLE + FIELD), expected, 1.0)
		terrain.free()


func test_the_horizon_shows_the_town() -> void:
	var terrain := add_terrain(town_map().create_generator())
	var corner := MapTiles.PARIS - Vector2i(40, 0)
	var far := terrain.sample_surface(corner, Vector2i(6, 1), 8)
	check_eq(far.get_pixel(0, 0).r, 0.0)
	check_near(far.get_pixel(5, 0).r, ground_at(terrain, MIDDLE), 4.0)
	add_viewer(Vector3(0, 60, 200)).horizon_distance = 512
	await until(terrain.is_horizon_covered)
	check(statistic(terrain, "horizon_quads") > 0)


func test_mistakes_are_named() -> void:
	var map := town_map()
	for mistake: Array in [
		["a latitude must be -90 to 90, not 151.2", map.set.bind("latitude", 151.2)],
		["a longitude cannot be NaN", map.set.bind("longitude", NAN)],
		["a latitude must be", map.geo_to_voxel.bind(INF, 0)],
		["a position is a Vector2i", map.voxel_to_geo.bind("here")],
		["a position is a Vector2i", map.get_feature.bind(Vector2.ZERO)],
	]:
		expect_message(mistake[0])
		mistake[1].call()
	check_eq(map.get_start(), MIDDLE)
	for mistake: Array in [["", "no file, folder or URL"], ["nowhere.pmtiles", "no such file"]]:
		map.tile_source = mistake[0]
		check_eq([await map.wait(), mistake[1] in map.get_error()], [false, true])
		expect_message("pass 0 (VoxelPassMap): tile_source")
		var terrain := add_terrain(map.create_generator())
		check_eq(await terrain.load_area(TOWN_BOX).wait(), false)
		terrain.free()
