extends "res://tests/support/terrain_case.gd"
## The pool is made once, for the first terrain, so this file has its process to itself.

const POOL_BYTES := 1 << 20


func _init() -> void:
	ProjectSettings.set_setting("strata/streaming/terrain_pool_mib", 1)


func test_a_full_pool_shortens_the_view_and_warns_once() -> void:
	expect_message("the pool of pages is full")
	var terrain := _rough_terrain()
	var viewer := _wide_viewer()
	for x: int in [8, 40, 2008]:
		viewer.position.x = x
		await settle(terrain)
		check(statistic(terrain, "page_bytes") <= POOL_BYTES)
		check(statistic(terrain, "page_bytes") > POOL_BYTES * 0.5, "the pool is put to use")
		_check_no_hole(terrain, Vector2i(x >> 4, 0))


func test_an_edit_near_the_viewer_shows_when_the_pool_is_full() -> void:
	expect_message("the pool of pages is full")
	var terrain := _rough_terrain()
	_wide_viewer()
	await settle(terrain)
	var tool := terrain.get_voxel_tool()
	for x in range(-8, 24, 2):
		for z in range(-8, 24, 2):
			for y in range(20, 44, 2):
				tool.set_voxel(Vector3i(x, y, z), LOG)
	await settle(terrain)
	check(statistic(terrain, "page_bytes") <= POOL_BYTES)
	_check_no_hole(terrain, Vector2i.ZERO)


func test_a_second_terrain_gets_a_share_of_a_full_pool() -> void:
	expect_message("the pool of pages is full")
	var first := _rough_terrain()
	_wide_viewer()
	await settle(first)
	expect_message("the pool of pages is full")
	var second := _rough_terrain()
	await settle(second)
	_check_no_hole(second, Vector2i.ZERO)
	_check_no_hole(first, Vector2i.ZERO)
	await settle(first)
	check(statistic(second, "page_bytes") > POOL_BYTES * 0.15, "a fair share")
	first.free()
	await settle(second)
	await until(func() -> bool: return statistic(second, "page_bytes") > POOL_BYTES * 0.5)


func test_the_horizon_keeps_a_share_of_a_full_pool() -> void:
	expect_message("the pool of pages is full")
	var terrain := _rough_terrain()
	var viewer := _wide_viewer()
	await settle(terrain)
	viewer.horizon_distance = 1024
	await settle(terrain)
	check(terrain.is_horizon_covered())
	check(statistic(terrain, "horizon_quads") * 16 > POOL_BYTES * 0.05)
	check(statistic(terrain, "page_bytes") < POOL_BYTES, "no tile was cut short")
	_check_no_hole(terrain, Vector2i.ZERO)


func _rough_terrain() -> VoxelTerrain:
	var ground := hills()
	ground.noise = FastNoiseLite.new()
	ground.noise.frequency = 0.03
	var terrain := add_terrain(generator_of([ground]))
	terrain.generate_collisions = false
	return terrain


func _wide_viewer() -> VoxelViewer:
	return add_viewer(Vector3(8, 46, 8), 160)


## Along each axis, meshed columns come first and unmeshed ones after.
func _check_no_hole(terrain: VoxelTerrain, middle: Vector2i) -> void:
	check(terrain.is_area_meshed(columns(middle - Vector2i(2, 2), 5)), "near %s" % middle)
	for direction: Vector2i in [Vector2i.LEFT, Vector2i.RIGHT, Vector2i.UP, Vector2i.DOWN]:
		var meshed := range(10).map(
			func(step: int) -> bool:
				return terrain.is_area_meshed(columns(middle + direction * step))
		)
		check_eq(meshed.find(false), meshed.count(true), "%s towards %s" % [meshed, direction])
