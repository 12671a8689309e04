extends "res://tests/support/terrain_case.gd"


func test_noise_fills_its_range_smoothly() -> void:
	var values := VoxelNoise.new().get_grid_2d(Vector2i(-5000, 7), Vector2i(10_000, 1))
	var steepest := 0.0
	for index in range(1, values.size()):
		steepest = maxf(steepest, absf(values[index] - values[index - 1]))
	values.sort()
	check(values[0] >= -1 and values[0] < -0.3 and values[-1] > 0.3 and values[-1] <= 1)
	check(steepest < 0.1)


func test_grids_equal_single_samples() -> void:
	var noise := VoxelNoise.new()
	for corner: Vector3i in [Vector3i(-7, -3, -5), FAR]:
		var flat := PackedFloat32Array()
		var deep := PackedFloat32Array()
		for z in range(corner.z, corner.z + 12, 3):
			for x in range(corner.x, corner.x + 15, 3):
				flat.append(noise.get_noise_2d(x, z))
				for y in range(corner.y, corner.y + 6, 3):
					deep.append(noise.get_noise_3d(x, y, z))
		check_eq(noise.get_grid_2d(Vector2i(corner.x, corner.z), Vector2i(5, 4), 3), flat)
		check_eq(noise.get_grid_3d(corner, Vector3i(5, 2, 4), 3), deep)


func test_neighbours_differ_thirty_million_out() -> void:
	var distinct := {}
	for value in VoxelNoise.new().get_grid_2d(Vector2i(FAR.x, FAR.z), Vector2i(8, 8)):
		distinct[value] = true
	check_eq(distinct.size(), 64)


func test_every_setting_counts_and_is_duplicated() -> void:
	var settings := {"seed": 5, "wavelength": 30.0, "octaves": 2, "gain": 0.9}
	for property: String in settings:
		var noise := VoxelNoise.new()
		var before := noise.get_noise_2d(11, 13)
		var changes := record(noise.changed)
		noise.set(property, settings[property])
		check(noise.get_noise_2d(11, 13) != before, property)
		check_eq(changes.size(), 1, property)
		check_eq(noise.duplicate().get_noise_2d(11, 13), noise.get_noise_2d(11, 13), property)


func test_passes_share_a_noise() -> void:
	var noise := VoxelNoise.new()
	var mark := func(tool: VoxelTool) -> void:
		var at := tool.get_main_area_min()
		at.y = int(noise.get_noise_2d(at.x, at.z) * 40)
		tool.set_voxel(at, SAND)
	var terrain := add_terrain(generator_of([mark]))
	await generated(terrain)
	var expected := Vector3i(-16, int(noise.get_noise_2d(-16, 0) * 40), 0)
	check_eq(terrain.get_voxel_tool().get_voxel(expected), SAND)


func test_nonsense_is_refused() -> void:
	var noise := VoxelNoise.new()
	for mistake: Array in [["wavelength", NAN], ["octaves", 0], ["octaves", -1], ["gain", 2.0]]:
		expect_message(mistake[0] + " must be")
		noise.set(mistake[0], mistake[1])
	check_eq(noise.get_noise_2d(3, 4), VoxelNoise.new().get_noise_2d(3, 4))
	expect_message("each side must be")
	check(noise.get_grid_2d(Vector2i.ZERO, Vector2i(-1, 4)).is_empty())
	expect_message("the number of samples must be")
	check(noise.get_grid_3d(Vector3i.ZERO, Vector3i.MAX).is_empty())
	check_eq(noise.get_grid_2d(Vector2i.MAX, Vector2i(2, 2), 1 << 30).size(), 4)
