extends "res://tests/support/terrain_case.gd"
## The flat world, heights from images, and floating islands.

## 2 x 1 pixels of 16-bit grey: 0x8000 and 0x80ff, which are equal in their high bytes.
const DEEP_PNG := (
	"iVBORw0KGgoAAAANSUhEUgAAAAIAAAABEAAAAACB2fwVAAAADUlEQVR4"
	+ "nGNoYGj4DwAEBAIAgyQ7+wAAAABJRU5ErkJggg=="
)


func test_a_flat_world_has_its_layers() -> void:
	var flat := VoxelPassFlat.new()
	var terrain := add_terrain(generator_of([flat]))
	var voxels := await generated(terrain)
	check_eq([GRASS, DIRT, STONE].map(voxels.count), [1024, 3 * 1024, 44 * 1024])
	flat.height = 5
	flat.layers = ["water", SAND]
	flat.thicknesses = [4]
	for step: int in [1, 64]:
		var surface := terrain.sample_surface(Vector2i(7, 7), Vector2i.ONE, step)
		check_eq(surface.get_pixel(0, 0), Color(1, 5, 0))


func test_an_image_is_interpolated_and_clamped_or_repeated() -> void:
	var ground := plain(STONE, -8)
	ground.height_range = 32
	ground.image = _image_of([0.0, 1.0])
	ground.image_scale = 8
	var terrain := add_terrain(generator_of([ground]))
	check_eq(_heights(terrain, [-100, -8, -4, 0, 4, 100]), [-8, -8, 8, 24, 24, 24])
	ground.image_repeats = true
	check_eq(_heights(terrain, [-8, 0, 2, 8, 160]), [-8, 24, 16, -8, 24])


func test_a_png_keeps_its_16_bits() -> void:
	var ground := plain(STONE, -4096.5)
	ground.height_range = 8192
	ground.image_file = _write("user://deep.png", Marshalls.base64_to_raw(DEEP_PNG))
	check_eq(_heights(add_terrain(generator_of([ground])), [-1, 0]), [0, 32])
	DirAccess.remove_absolute(ground.image_file)


func test_an_exr_may_hold_heights_past_0_and_1() -> void:
	var ground := plain(STONE, 0)
	ground.height_range = 1
	ground.image_file = _write("user://heights.exr", _image_of([-20.0, 33.0]).save_exr_to_buffer())
	check_eq(_heights(add_terrain(generator_of([ground])), [-1, 0]), [-20, 33])
	DirAccess.remove_absolute(ground.image_file)


func test_a_bad_image_is_named() -> void:
	var cut := _write("user://cut.png", Marshalls.base64_to_raw(DEEP_PNG).slice(0, 45))
	for mistake: Array in [
		[{"image": Image.new()}, "the image is empty"],
		[{"image": _image_of([0.0, NAN])}, "pixel (1, 0) of the image is not a finite number"],
		[{"image_file": "user://none.png"}, "image_file 'user://none.png': there is no such file"],
		[{"image_file": cut}, "it is not a readable PNG"],
		[{"image_file": cut, "noise": FastNoiseLite.new()}, "set only one of"],
	]:
		var ground := plain()
		for property: String in mistake[0]:
			ground.set(property, mistake[0][property])
		expect_message(mistake[1])
		var terrain := add_terrain(generator_of([ground]))
		check_eq(await terrain.load_area(columns(Vector2i.ZERO)).wait(), false)
		terrain.free()
	DirAccess.remove_absolute(cut)


func test_islands_float_over_the_ground() -> void:
	var islands := VoxelPassIslands.new()
	islands.altitude = 30
	islands.thickness = 32
	islands.wavelength = 40
	var terrain := add_terrain(generator_of([plain(SAND, -20), islands]))
	var area := await loaded(terrain, columns(Vector2i(-4, -4), 8))
	var tool := terrain.get_voxel_tool()
	check(area.is_ready())
	check_near(count_in(tool, AABB(Vector3(-64, 0, -64), Vector3(128, 48, 128)), GRASS), 5000, 4000)
	check_eq(count_in(tool, AABB(Vector3(-64, -20, -64), Vector3(128, 20, 128)), STONE), 0)


static func _image_of(values: PackedFloat32Array) -> Image:
	return Image.create_from_data(values.size(), 1, false, Image.FORMAT_RF, values.to_byte_array())


static func _write(path: String, bytes: PackedByteArray) -> String:
	FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)
	return path


static func _heights(terrain: VoxelTerrain, xs: Array) -> Array:
	return xs.map(
		func(x: int) -> int:
			return int(terrain.sample_surface(Vector2i(x, 0), Vector2i.ONE).get_pixel(0, 0).r)
	)
