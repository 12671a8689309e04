extends "res://tests/support/terrain_case.gd"


func test_the_land_says_what_the_voxels_hold() -> void:
	var generator := VoxelGeneratorMultipass.create_default()
	var land := generator.get_land()
	var river := _find_river(land)
	var corner := river - Vector2i(24, 24)
	var surface := add_terrain(generator).sample_surface(corner, Vector2i(48, 48))
	var wrong := []
	for z in 48:
		for x in 48:
			var at := corner + Vector2i(x, z)
			var said := Color(land.get_height(at.x, at.y), land.get_water_level(at.x, at.y), 0)
			if surface.get_pixel(x, z) != said:
				wrong.append(at)
	check_eq(wrong, [])
	check(land.get_water_level(river.x, river.y) > land.get_height(river.x, river.y))
	check_near(land.get_flow(river.x, river.y).length(), 1.0, 0.001)
	check_eq(land.get_river_distance(river.x, river.y), 0.0)


## The Rust tests build the same world without Godot, and pin more of it.
func test_the_voxels_have_their_golden_hashes() -> void:
	var library := VoxelBlockLibrary.create_default()
	var codes := PackedInt64Array(["air".hash()])
	for id in range(1, library.get_id_count()):
		var states := "".join(library.get_states(id).values())
		codes.append((library.get_type(id).name + states).hash())
	var lines := FileAccess.get_file_as_string("res://tests/support/golden_world.txt").split("\n")
	for line: String in [lines[1], lines[4], lines[6]]:
		var fields := line.split_floats(" ")
		var generator := VoxelGeneratorMultipass.create_default()
		generator.seed = int(fields[0])
		var terrain := add_terrain(generator, library)
		terrain.origin = Vector3i(int(fields[1]) * 16 - 16, 0, int(fields[2]) * 16 - 16)
		var area := await loaded(terrain, AABB(Vector3(0, -64, 0), Vector3(48, 448, 48)))
		var buffer := buffer_of(Vector3i(48, 448, 48))
		terrain.get_voxel_tool().copy(terrain.origin + Vector3i(0, -64, 0), buffer)
		var bytes := buffer.to_bytes()
		var digest := 0
		for offset in range(0, bytes.size(), 2):
			digest = (digest * 31 + codes[bytes.decode_u16(offset)]) & 0xffffffff
		check(area.is_ready())
		check_eq(digest, int(fields[3]), line)
		check_eq("version %d" % generator.version, lines[0].get_slice(";", 0))


func test_the_origin_is_mild_dry_land() -> void:
	var generator := VoxelGeneratorMultipass.create_default()
	generator.get_pass(0).continent_size = 1024
	for world_seed in 8:
		generator.seed = world_seed
		var land := generator.get_land()
		check_eq(land.get_water_level(0, 0), land.get_height(0, 0))
		check_eq(land.get_flow(0, 0), Vector2.ZERO)
		check(land.get_biome(0, 0) in ["meadow", "forest"], land.get_biome(0, 0))
		check_near(land.get_temperature(0, 0), 0.52, 0.1)


func test_a_waterfall_is_made_of_falling_water() -> void:
	var generator := VoxelGeneratorMultipass.create_default()
	var land := generator.get_land()
	var at := _find_river(land)
	var place := Vector2(at)
	for step in 4000:
		var ahead := place + 0.5 * land.get_flow(at.x, at.y)
		var next := Vector2i(ahead.round())
		if land.get_water_level(at.x, at.y) - land.get_water_level(next.x, next.y) >= 3:
			break
		place = ahead
		at = next
	var library := VoxelBlockLibrary.create_default()
	var terrain := add_terrain(generator, library)
	var brink := Vector3i(at.x, land.get_water_level(at.x, at.y) - 1, at.y)
	var area := await loaded(terrain, AABB(brink, Vector3.ONE))
	var tool := terrain.get_voxel_tool()
	check(area.is_ready())
	check_eq(tool.get_voxel(brink), library.get_id("water", {"level": "7"}))
	check_eq(tool.get_voxel(brink + Vector3i.DOWN), library.get_id("water", {"level": "falling"}))


func test_a_script_pass_can_ask_the_land() -> void:
	var continents := VoxelPassContinents.new()
	continents.continent_size = 512
	var generator := generator_of([continents, _mark_the_ground])
	generator.steps[1] = _mark_the_ground.bind(generator.get_land())
	var terrain := add_terrain(generator)
	var voxels := await generated(terrain)
	check_eq(voxels.count(GLASS), 4)
	var ground := int(terrain.sample_surface(Vector2i.ZERO, Vector2i.ONE).get_pixel(0, 0).r)
	check_eq(terrain.get_voxel_tool().get_voxel(Vector3i(0, ground, 0)), GLASS)


func test_editing_a_plant_in_a_biome_regenerates_the_world() -> void:
	var plant := VoxelPlant.new()
	plant.shape = VoxelPlant.SHAPE_STALK
	plant.block = "glass"
	plant.min_height = 2
	plant.max_height = 2
	plant.density = 256
	var biome := VoxelBiome.new()
	biome.surface_block = "sand"
	biome.soil_depth = 3
	biome.plants = [plant]
	var biomes := VoxelPassBiomes.new()
	biomes.biomes = [biome]
	var terrain := add_terrain(generator_of([plain(STONE, 10), biomes, VoxelPassVegetation.new()]))
	var voxels := await generated(terrain)
	check_eq([voxels.count(DIRT), voxels.count(SAND), voxels.count(GLASS)], [2048, 1024, 2048])
	plant.density = 0
	check_eq((await generated(terrain)).count(GLASS), 0)


func test_the_default_generator_survives_saving_and_loading() -> void:
	var path := "user://default_generator.tres"
	var generator := VoxelGeneratorMultipass.create_default()
	generator.get_pass(0).continent_size = 512
	check_eq(ResourceSaver.save(generator, path), OK)
	var copy: VoxelGeneratorMultipass = ResourceLoader.load(
		path, "", ResourceLoader.CACHE_MODE_IGNORE
	)
	DirAccess.remove_absolute(path)
	check_eq(copy.version, generator.version)
	check(await generated(add_terrain(copy)) == await generated(add_terrain(generator)))


func test_bad_settings_name_the_pass_and_the_property() -> void:
	for mistake: Array in [
		[0, "", "continent_size", 5, "pass 0 (VoxelPassContinents): continent_size must be 256"],
		[0, "", "sea_level", 380, "sea_level is 380, but needs 16 voxels below it and 32 above"],
		[0, "", "water_block", "wine", "water_block: the block library has no type named 'wine'"],
		[1, "", "biomes", [null], "pass 1 (VoxelPassBiomes): biome 0 is empty"],
		[1, "biomes", "moisture", Vector2(1, 0), "biome 0 ('snowfield'): the greatest moisture"],
		[1, "biomes", "strata", [1.5], "biome 0: an element of strata is a block's id or name"],
		[2, "", "size", NAN, "pass 2 (VoxelPassCaves): size must be"],
		[3, "ores", "length", 1 << 40, "pass 3 (VoxelPassOres): ore 0: length must be 1 to 14"],
		[6, "", "density", -1, "pass 6 (VoxelPassVegetation): density must be"],
	]:
		var generator := VoxelGeneratorMultipass.create_default()
		var owner_of_setting := generator.get_pass(mistake[0])
		if mistake[1]:
			owner_of_setting = owner_of_setting.get(mistake[1])[0]
		owner_of_setting.set(mistake[2], mistake[3])
		await _check_refused(generator, mistake[4])
	await _check_refused(
		generator_of([plain(), VoxelPassVegetation.new()]), "the generator has no VoxelPassBiomes"
	)
	await _check_refused(
		generator_of([VoxelPassContinents.new(), VoxelPassContinents.new()]), "takes only one"
	)
	expect_message("get_land: the generator has no VoxelPassContinents")
	check_eq(generator_of([plain()]).get_land(), null)


func _check_refused(generator: VoxelGeneratorMultipass, message: String) -> void:
	expect_message(message)
	var terrain := add_terrain(generator)
	check_eq(await terrain.load_area(columns(Vector2i.ZERO)).wait(), false)
	terrain.free()


static func _mark_the_ground(tool: VoxelTool, land: VoxelLand) -> void:
	var at := tool.get_main_area_min()
	tool.set_voxel(Vector3i(at.x, land.get_height(at.x, at.z), at.z), GLASS)


## The middle of a river high above the sea.
static func _find_river(land: VoxelLand) -> Vector2i:
	for x in range(-2000, 2000, 101):
		for z in range(-2000, 2000, 3):
			var level := land.get_water_level(x, z)
			if level > 60 and level > land.get_height(x, z) + 1 and land.get_flow(x, z):
				return Vector2i(x, z)
	return Vector2i.ZERO
