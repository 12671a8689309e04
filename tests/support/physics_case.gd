extends "res://tests/support/terrain_case.gd"
## Base of the physics tests.

## Steps keep their usual length, and only come sooner.
const SPEED_UP := 8


func _enter_tree() -> void:
	Engine.physics_ticks_per_second = 60 * SPEED_UP
	Engine.time_scale = SPEED_UP


func ticks(count: int) -> void:
	for _tick in count:
		await get_tree().physics_frame


func cast(from: Vector3, to: Vector3, mask := 0xFFFFFFFF) -> Dictionary:
	var query := PhysicsRayQueryParameters3D.create(from, to, mask)
	return get_viewport().world_3d.direct_space_state.intersect_ray(query)


## The y of the first surface below the point, or -INF.
func floor_under(point: Vector3, mask := 0xFFFFFFFF) -> float:
	var hit := cast(point, point + Vector3.DOWN * 200, mask)
	return snappedf(hit.position.y, 1.0 / 64) if hit else -INF


func add_body(body: PhysicsBody3D, shape: Shape3D, position: Vector3) -> PhysicsBody3D:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	body.add_child(collider)
	body.position = position
	add_child(body)
	return body
