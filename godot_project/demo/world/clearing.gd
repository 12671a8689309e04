extends RefCounted
## Finds room to stand among the trees, which [method VoxelTerrain.sample_surface] does not see.

const RADIUS := 8
const CLEAR_VIEW := 24.0
## Keeps the feet from starting inside the ground's collider.
const FOOTING := Vector3(0.5, 0.05, 0.5)


## The dry place near [param view] from which one sees furthest ahead. The area must be loaded.
static func find_near(terrain: VoxelTerrain, view: Transform3D, eye_height: float) -> Vector3:
	var tool := terrain.get_voxel_tool()
	var center := terrain.world_to_voxel(view.origin)
	var corner := Vector2i(center.x - RADIUS, center.z - RADIUS)
	var surface := terrain.sample_surface(corner, Vector2i.ONE * (2 * RADIUS + 1))
	var best := view.origin
	var best_score := -INF
	for z: int in surface.get_height():
		for x: int in surface.get_width():
			var heights := surface.get_pixel(x, z)
			var feet := Vector3i(corner.x + x, roundi(heights.r), corner.y + z)
			if tool.get_voxel(feet) != 0 or tool.get_voxel(feet + Vector3i.UP) != 0:
				continue
			var place := terrain.voxel_to_world(feet) + FOOTING
			var sight := _measure_sight(tool, place + Vector3.UP * eye_height, -view.basis.z)
			var score := sight - 0.5 * feet.distance_to(center)
			if score > best_score:
				best_score = score
				best = place
	return best


## The distance to the nearest block in a fan of rays around [param forward].
static func _measure_sight(tool: VoxelTool, eye: Vector3, forward: Vector3) -> float:
	var sight := CLEAR_VIEW
	for angle: float in [-0.4, 0.0, 0.4]:
		var hit := tool.raycast(eye, forward.rotated(Vector3.UP, angle), CLEAR_VIEW)
		if hit != null:
			sight = minf(sight, hit.distance)
	return sight
