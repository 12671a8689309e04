extends "res://tests/support/physics_case.gd"
## The origin follows the camera, and takes nodes and bodies along.

const GROUP := &"follows_voxel_origin"


func test_each_follower_moves_once_and_the_rest_stay() -> void:
	var terrain := add_terrain()
	var other := add_terrain()
	other.scale = Vector3.ONE * 3
	var member := _node(self, true)
	var nested := _node(_node(member, false), true)
	var detached := _node(member, true)
	detached.top_level = true
	var rig := _node(self, false)
	var camera := Camera3D.new()
	rig.add_child(camera)
	var viewer := add_viewer()
	var held := _node(viewer, true)
	var bystander := _node(self, false)
	var moving: Array[Node3D] = [member, nested, detached, rig, camera, viewer, held]
	var before := moving.map(func(node: Node3D) -> Vector3: return node.global_position)
	var shifts := record(terrain.origin_shifted)
	terrain.shift_origin(Vector3i(64, 0, -16))
	for index in moving.size():
		check_eq(moving[index].global_position, before[index] - Vector3(64, 0, -16))
	check_eq([bystander.position, camera.position], [Vector3.ONE, Vector3.ZERO])
	check_eq(shifts, [[Vector3i(64, 0, -16)]])
	check_eq(other.voxel_to_world(Vector3i.ZERO), Vector3(-64, 0, 16))


func test_a_walk_is_the_same_thirty_million_out_with_shifts_as_at_zero_without() -> void:
	var near := await _walk(Vector3i.ZERO, false)
	var far := await _walk(FAR, true)
	check(far.shifts >= 2 and near.shifts == 0, "%s shifts" % far.shifts)
	check_eq([near.stumbles, far.stumbles], [0, 0])
	check_near(far.end, near.end, 0.002)
	check_near(far.end, Vector3(59.7, 0.9, 0.5), 0.02)
	check_near(far.ray, near.ray, 0.002)
	check_near(far.physics_ray, near.physics_ray, 0.002)


func test_bodies_keep_their_rest_and_their_flight() -> void:
	var terrain := add_terrain()
	add_viewer(Vector3.ZERO, 64)
	await settle(terrain)
	var platform := _body(AnimatableBody3D.new(), Vector3(40, 3, 0))
	var rider := _body(RigidBody3D.new(), Vector3(40, 4, 0))
	var sleeper := _body(RigidBody3D.new(), Vector3(-50, 0.5, 8))
	await until(func() -> bool: return sleeper.sleeping and rider.sleeping)
	var flier := _body(RigidBody3D.new(), Vector3(0, 20, 0))
	flier.gravity_scale = 0
	flier.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	flier.linear_velocity = Vector3(6, 0, 0)
	await ticks(3)
	var bodies := [platform, rider, sleeper, flier]
	var before := bodies.map(func(body: Node3D) -> Vector3: return body.position)
	terrain.frame_budget_ms = 0
	terrain.shift_origin(Vector3i(1024, 0, 0))
	for tick in 20:
		await ticks(1)
		before[3].x += 0.1
		for index in bodies.size():
			check_near(bodies[index].position + Vector3(1024, 0, 0), before[index], 0.01)
	check(sleeper.sleeping)


func test_colliders_that_lag_are_never_in_the_way() -> void:
	var terrain := add_terrain(generator_of([hills()]))
	add_viewer(Vector3.ZERO, 64)
	await settle(terrain)
	var heights := _floors(terrain, 60)
	var near := _floors(terrain, 15)
	for delta: Vector3i in [Vector3i(48, 0, 0), Vector3i(0, 16, 0), Vector3i(-2000, 0, 512)]:
		terrain.shift_origin(delta)
		check_eq(_floors(terrain, 15), near, "at once around the viewer")
		var now := _floors(terrain, 60)
		for index in now.size():
			check(now[index] in [heights[index], -INF], "right, or not there yet")
	check(statistic(terrain, "pending_jobs") > 0)
	var corner := terrain.voxel_to_world(Vector3i(-60, 40, 0))
	check(terrain.is_area_meshed(AABB(corner, Vector3.ONE)) and floor_under(corner) > -INF)
	await settle(terrain)
	check_eq(_floors(terrain, 60), heights)


func test_interpolation_does_not_smear_a_shift() -> void:
	get_tree().physics_interpolation = true
	var terrain := add_terrain()
	var child := _node(_node(self, true), false)
	child.get_global_transform_interpolated()
	await ticks(3)
	terrain.shift_origin(Vector3i(1024, 0, 0))
	for frame in 5:
		await frames(1)
		check_near(child.get_global_transform_interpolated().origin, Vector3(-1022, 2, 2), 0.001)
	get_tree().physics_interpolation = false


func _node(parent: Node, is_member: bool) -> Node3D:
	var node := Node3D.new()
	node.position = Vector3.ONE
	parent.add_child(node)
	if is_member:
		node.add_to_group(GROUP)
	return node


func _body(body: PhysicsBody3D, position: Vector3) -> PhysicsBody3D:
	body.add_to_group(GROUP)
	return add_body(body, BoxShape3D.new(), position)


## Absolute heights along x.
func _floors(terrain: VoxelTerrain, reach: int) -> Array:
	var height := func(x: int) -> float:
		var above := terrain.voxel_to_world(Vector3i(x, 40, 3)) + Vector3.ONE / 2
		return floor_under(above) + terrain.origin.y
	return range(-reach, reach, 3).map(height)


## Runs into a wall 60 voxels on. The character is in no group, and only carries the viewer.
func _walk(start: Vector3i, shifts: bool) -> Dictionary:
	var terrain := add_terrain()
	terrain.origin = start
	terrain.auto_shift_origin = shifts
	terrain.origin_shift_distance = 16
	var tool := terrain.get_voxel_tool()
	fill(tool, start + Vector3i(60, 0, -2), start + Vector3i(60, 3, 2), STONE)
	var box := BoxShape3D.new()
	box.size = Vector3(0.6, 1.8, 0.6)
	var body := add_body(CharacterBody3D.new(), box, Vector3(0.5, 0.901, 0.5))
	add_viewer(body.position, 80).reparent(body)
	await settle(terrain)
	var emissions := record(terrain.origin_shifted)
	var result := {"stumbles": 0}
	for tick in 130:
		await ticks(1)
		body.velocity = Vector3(30, -1, 0)
		body.move_and_slide()
		result.stumbles += int(tick > 1 and not body.is_on_floor())
	result.shifts = emissions.size()
	result.end = body.position - terrain.voxel_to_world(start)
	result.ray = tool.raycast(body.position, Vector3.RIGHT).distance
	var hit := cast(body.position + Vector3.UP * 2, body.position + Vector3(2, 2, 0))
	result.physics_ray = hit.position - terrain.voxel_to_world(start)
	body.free()
	terrain.free()
	return result
