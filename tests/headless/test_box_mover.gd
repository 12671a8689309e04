extends "res://tests/support/terrain_case.gd"
## VoxelBoxMover, as a script uses it.

const BODY := AABB(Vector3(-0.3, 0, -0.3), Vector3(0.6, 1.8, 0.6))
const START := Vector3(0.5, 0, 0.5)

var mover := VoxelBoxMover.new()
var terrain: VoxelTerrain
var tool: VoxelTool
var area: VoxelArea


func test_it_has_the_defaults_of_voxel_tools() -> void:
	check_eq(mover.get_collision_mask(), 0xFFFFFFFF)
	check_eq(mover.is_step_climbing_enabled(), false)
	check_eq(mover.get_max_step_height(), 0.5)


func test_it_lands_and_slides_the_same_at_zero_and_far_out() -> void:
	for origin: Vector3i in [Vector3i.ZERO, FAR]:
		await _ground(origin)
		fill(tool, origin + Vector3i(2, 0, -9), origin + Vector3i(2, 3, 9), STONE)
		check_eq(_motion(Vector3(0.1, 0.2, 0.3)), Vector3(0.1, 0.2, 0.3))
		check_eq(_motion(Vector3(0, -1e6, 0), START + Vector3.UP * 30.25), Vector3(0, -30.25, 0))
		check_near(_motion(Vector3(5, -1, 2)), Vector3(1.2, 0, 2), 1e-6)
		check_near(_motion(Vector3(1e6, 0, 0)), Vector3(1.2, 0, 0), 1e-6)


func test_it_climbs_slabs_and_stairs_but_no_wall() -> void:
	await _ground()
	tool.set_voxel(Vector3i(1, 0, 0), tool.get_block_id("planks_slab"))
	var stairs := tool.get_block_id("planks_stairs", {"facing": "west"})
	for step in 3:
		tool.set_voxel(Vector3i(-1 - step, step, 0), stairs)
	tool.set_voxel(Vector3i(0, 0, 1), STONE)
	check_near(_motion(Vector3(0.5, -0.1, 0)), Vector3(0.2, 0, 0), 1e-6)
	check(not mover.has_stepped_up())
	mover.set_step_climbing_enabled(true)
	check_eq(_motion(Vector3(0.5, -0.1, 0)), Vector3(0.5, 0.5, 0))
	check(mover.has_stepped_up())
	check_eq(_motion(Vector3(-3, -0.1, 0)), Vector3(-3, 3, 0))
	check_near(_motion(Vector3(0, -0.1, 1)), Vector3(0, 0, 0.2), 1e-6)
	check(not mover.has_stepped_up())
	mover.set_max_step_height(1.0)
	check_eq(_motion(Vector3(0, -0.1, 1)), Vector3(0, 1, 1))
	tool.set_voxel(Vector3i(0, 2, 1), STONE)
	check_near(_motion(Vector3(0, -0.1, 1)), Vector3(0, 0, 0.2), 1e-6, "no head room")


func test_only_blocks_with_a_collider_and_a_bit_of_the_mask_stop_it() -> void:
	await _ground()
	tool.set_voxel(Vector3i(1, 0, 0), WATER)
	tool.set_voxel(Vector3i(2, 0, 0), TORCH)
	check_eq(_motion(Vector3(4, -1, 0)), Vector3(4, 0, 0))
	check(not mover.intersects(AABB(Vector3(1, 0, 0), Vector3(2, 1, 1)), terrain))
	check(mover.intersects(AABB(Vector3(1, -0.1, 0), Vector3.ONE), terrain))
	mover.set_collision_mask(2)
	check_eq(_motion(Vector3(0, -5, 0)), Vector3(0, -5, 0))


func test_unloaded_columns_are_walls_and_hold_what_is_in_them() -> void:
	await _ground()
	check_near(_motion(Vector3(100, 0, 0)), Vector3(15.2, 0, 0), 1e-5)
	check_eq(_motion(Vector3(1, -5, 0), Vector3(500, 20.5, 0)), Vector3.ZERO)


func test_outside_the_bounds_there_is_air() -> void:
	await _ground()
	terrain.bounds_max = Vector3i(8, 100, 8)
	await until(area.is_ready)
	check_eq(_motion(Vector3(100, 0, 0)), Vector3(100, 0, 0))
	check_eq(_motion(Vector3(0, -5, 0), Vector3(9, 0, 0)), Vector3(0, -5, 0))


func test_it_works_in_the_scene_space_of_a_moved_and_scaled_terrain() -> void:
	await _ground()
	tool.set_voxel(Vector3i(2, 0, 0), STONE)
	terrain.transform = Transform3D(Basis.from_scale(Vector3.ONE * 0.5), Vector3(0, 10, 0))
	mover.set_step_climbing_enabled(true)
	check_eq(_motion(Vector3(0, -9, 0), Vector3(0.25, 12, 0.25)), Vector3(0, -2, 0))
	check_eq(_motion(Vector3(1, -0.1, 0), Vector3(0.25, 10, 0.25)), Vector3(1, 0.5, 0))


func test_many_movers_keep_their_own_settings() -> void:
	var movers := range(100).map(func(_index: int) -> VoxelBoxMover: return VoxelBoxMover.new())
	for turn in 3:
		for index in movers.size():
			if turn > 0 and index % 3 == 0:
				movers[index] = null
				movers[index] = VoxelBoxMover.new()
				check_eq(movers[index].get_collision_mask(), 0xFFFFFFFF)
			elif turn > 0:
				check_eq(movers[index].get_collision_mask(), index)
			movers[index].set_collision_mask(index)


func test_bad_arguments_give_one_error_and_no_motion() -> void:
	await _ground()
	expect_message("the terrain is null")
	check_eq(mover.get_motion(START, Vector3.ONE, BODY, null), Vector3.ZERO)
	expect_message("is no VoxelTerrain")
	check_eq(mover.get_motion(START, Vector3.ONE, BODY, self), Vector3.ZERO)
	expect_message("not finite")
	check_eq(_motion(Vector3(NAN, 0, 0)), Vector3.ZERO)
	expect_message("not finite")
	check_eq(_motion(Vector3.ONE, Vector3.INF), Vector3.ZERO)
	expect_message("longest side")
	check_eq(mover.get_motion(START, Vector3.ONE, BODY.grow(1e6), terrain), Vector3.ZERO)
	expect_message("the height must be")
	mover.set_max_step_height(-1)
	check_eq(mover.get_max_step_height(), 0.5)


func _ground(origin := Vector3i.ZERO) -> void:
	terrain = add_terrain()
	terrain.origin = origin
	tool = terrain.get_voxel_tool()
	area = await loaded(terrain)


func _motion(motion: Vector3, from := START) -> Vector3:
	return mover.get_motion(from, motion, BODY, terrain)
