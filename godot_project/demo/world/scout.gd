extends RefCounted
## Reads a coarse map of the surface to find a view over water and hills.

## Voxels between samples.
const STEP := 8
## In samples.
const SIGHT := 26
const HEADINGS := 16
## Ground this far above the viewer's counts fully as a hill.
const HILL_HEIGHT := 30.0


## The turn about y that faces the best view from [param eye_height] above [param feet].
static func find_best_yaw(
	terrain: VoxelTerrain, feet: Vector3i, eye_height: float, sunlight: Vector3
) -> float:
	var corner := Vector2i(feet.x, feet.z) - Vector2i.ONE * SIGHT * STEP
	var map := terrain.sample_surface(corner, Vector2i.ONE * (2 * SIGHT + 1), STEP)
	var sights: Array[Vector2] = []
	for heading: int in HEADINGS:
		sights.append(_look(map, feet.y, eye_height, TAU * heading / HEADINGS))
	var scores: Array[float] = []
	for heading: int in HEADINGS:
		var seen := sights[heading - 1] + 2.0 * sights[heading] + sights[(heading + 1) % HEADINGS]
		var ahead := Vector3.FORWARD.rotated(Vector3.UP, TAU * heading / HEADINGS)
		# The product favours a view that has both. Hills against the light would be dark.
		scores.append((seen.x + 1.0) * (seen.y + 1.0) * (1.0 + ahead.dot(sunlight)))
	return TAU * scores.find(scores.max()) / HEADINGS


## How much water (x) and how much hillside (y) nearer ground leaves in sight along one line.
static func _look(map: Image, ground: int, eye_height: float, yaw: float) -> Vector2:
	var stride := Vector2.UP.rotated(-yaw)
	var seen := Vector2.ZERO
	var skyline := -INF
	for distance: int in range(1, SIGHT + 1):
		# Red is the top of the ground, and green the top of any water on it.
		var heights := map.get_pixelv(Vector2i.ONE * SIGHT + Vector2i((stride * distance).round()))
		var slope := (heights.g - ground - eye_height) / distance
		if slope < skyline:
			continue
		skyline = slope
		if heights.g > heights.r:
			seen.x += 1.0
		else:
			# A hill close by is a wall, not a view.
			seen.y += clampf((heights.r - ground) / HILL_HEIGHT, 0.1, 1.0) * distance / SIGHT
	return seen
