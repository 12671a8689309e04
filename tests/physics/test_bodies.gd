extends "res://tests/support/physics_case.gd"
## Characters and rigid bodies on terrain.

const SPEED := 6.0
const STEP := 1.0 / 60


func test_a_capsule_walks_over_borders_without_snagging() -> void:
	await _check_walks(CapsuleShape3D.new(), 1.0)


func test_a_box_walks_over_borders_without_snagging() -> void:
	var box := BoxShape3D.new()
	box.size = Vector3(0.6, 1.8, 0.6)
	await _check_walks(box, 0.9)


func test_a_character_slides_along_a_wall_and_does_not_pass_it() -> void:
	var terrain := await _ground()
	fill(terrain.get_voxel_tool(), Vector3i(-30, 0, 2), Vector3i(30, 3, 2), LOG)
	await settle(terrain)
	var body := add_body(CharacterBody3D.new(), CapsuleShape3D.new(), Vector3(-6, 1.01, 1))
	for _tick in 120:
		await _step(body, Vector3(SPEED, 0, 3))
	check_near(body.position, Vector3(6, 1, 1.5), 0.25)


func test_rigid_bodies_come_to_rest_on_a_corner_of_four_columns() -> void:
	await _ground()
	for shape: Shape3D in [BoxShape3D.new(), SphereShape3D.new()]:
		var body: RigidBody3D = add_body(RigidBody3D.new(), shape, Vector3(0, 3, 0))
		await until(body.is_sleeping)
		check_near(body.position, Vector3(0, 0.5, 0), 0.1)
		body.free()


func test_a_ball_rolls_over_borders_without_hopping() -> void:
	await _ground()
	var ball: RigidBody3D = add_body(RigidBody3D.new(), SphereShape3D.new(), Vector3(-4, 0.5, 5.3))
	ball.linear_velocity = Vector3(SPEED, 0, 0)
	ball.angular_velocity = Vector3(0, 0, -2 * SPEED)
	var highest := 0.0
	for _tick in 120:
		await ticks(1)
		highest = maxf(highest, ball.position.y)
	check_near(highest, 0.5, 0.05)
	check(ball.position.x > 5, "it reached %s" % ball.position)


func test_a_sleeping_body_falls_when_its_ground_is_dug_away() -> void:
	var terrain := await _ground()
	var body: RigidBody3D = add_body(RigidBody3D.new(), BoxShape3D.new(), Vector3(8, 0.6, 8))
	await until(body.is_sleeping)
	fill(terrain.get_voxel_tool(), Vector3i(5, -3, 5), Vector3i(10, -1, 10), AIR)
	await settle(terrain)
	await ticks(120)
	check_near(body.position.y, -2.5, 0.1)


func test_a_character_keeps_its_footing_during_edits() -> void:
	var terrain := await _ground()
	var tool := terrain.get_voxel_tool()
	var body := add_body(CharacterBody3D.new(), CapsuleShape3D.new(), Vector3(8, 1.01, 8))
	await _step(body, Vector3.ZERO)
	await _step(body, Vector3.ZERO)
	for tick in 60:
		tool.set_voxel(Vector3i(tick % 16, -1 - (tick >> 4), 2), AIR)
		await _step(body, Vector3.ZERO)
		check(body.is_on_floor())
	check_near(body.position, Vector3(8, 1, 8), 0.02)


func test_the_ground_holds_while_a_block_changes_its_colour() -> void:
	var slow := func(_tool: VoxelTool) -> void: OS.delay_msec(20)
	var terrain := add_terrain(generator_of([plain(), slow]), VoxelBlockLibrary.create_default())
	terrain.generator.set_pass_extent_blocks(1, 0)
	add_viewer()
	await settle(terrain)
	terrain.library.get_type(SAND).color = Color.RED
	await frames(2)
	check_eq(floor_under(Vector3(8.5, 5, 8.5)), 0, "a colour is no reason to drop the colliders")


func _ground() -> VoxelTerrain:
	var terrain := add_terrain()
	add_viewer(Vector3.ZERO, 32)
	# Pits beside the paths split the ground into many boxes.
	for x in range(-20, 20, 3):
		terrain.get_voxel_tool().set_voxel(Vector3i(x, -1, 12), AIR)
	await settle(terrain)
	return terrain


func _check_walks(shape: Shape3D, half_height: float) -> void:
	await _ground()
	for path: Array in [
		[Vector3(-6, 0, 10.3), Vector3.RIGHT],
		[Vector3(0, 0, 6), Vector3.FORWARD],
		[Vector3(4, 0, 4), Vector3(-1, 0, -1).normalized()],
	]:
		var start: Vector3 = path[0] + Vector3.UP * half_height
		var body := add_body(CharacterBody3D.new(), shape, start + Vector3.UP * 0.05)
		for _tick in 15:
			await _step(body, Vector3.ZERO)
		var stumbles := []
		for _tick in 120:
			await _step(body, path[1] * SPEED)
			if (
				body.is_on_wall()
				or not body.is_on_floor()
				or absf(body.position.y - start.y) > 0.02
			):
				stumbles.append(body.position)
		check_eq(stumbles, [], "from %s" % start)
		check_near(body.position, start + path[1] * SPEED * 120 * STEP, 0.05)
		body.free()


func _step(body: CharacterBody3D, walk: Vector3) -> void:
	await ticks(1)
	body.velocity = walk + Vector3.UP * (body.velocity.y - 20 * STEP)
	body.move_and_slide()
