extends RefCounted
## Searches a coarse map of the surface near (0, 0) for a view over water and hills.

## Voxels between samples. The radii below are in samples.
const STEP := 8
const SEARCH_RADIUS := 12
const SIGHT_RADIUS := 22
const MAP_RADIUS := SEARCH_RADIUS + SIGHT_RADIUS
const HEADINGS := 16
## Ground this far above the water counts fully as a hill.
const HILL_HEIGHT := 40.0

var _terrain: VoxelTerrain
var _sunlight: Vector3
var _surface: Image


## [param sunlight] is the direction in which the light travels.
func _init(terrain: VoxelTerrain, sunlight: Vector3) -> void:
	_terrain = terrain
	_sunlight = sunlight
	_surface = terrain.sample_surface(
		Vector2i.ONE * -MAP_RADIUS * STEP, Vector2i.ONE * (2 * MAP_RADIUS + 1), STEP
	)


## A place on dry ground, facing the best view for an eye that is [param eye_height] above it.
## Where all is water, it is on the water at (0, 0).
func find_view(eye_height: float) -> Transform3D:
	var best := Transform3D(Basis.IDENTITY, _position_of(Vector2i.ZERO))
	var best_score := -INF
	for z: int in range(-SEARCH_RADIUS, SEARCH_RADIUS + 1, 2):
		for x: int in range(-SEARCH_RADIUS, SEARCH_RADIUS + 1, 2):
			var spot := Vector2i(x, z)
			var heights := _heights_at(spot)
			if heights.g > heights.r:
				continue
			var sights: Array[Vector2] = []
			for heading: int in HEADINGS:
				sights.append(_look(spot, heights.r + eye_height, heading))
			for heading: int in HEADINGS:
				var score := _rate(sights, heading) - 0.1 * spot.length()
				if score > best_score:
					best_score = score
					best = Transform3D(Basis.looking_at(_direction_of(heading)), _position_of(spot))
	return best


## How much water (x) and how much hillside (y) nearer ground leaves in sight along one line.
func _look(spot: Vector2i, eye_y: float, heading: int) -> Vector2:
	var direction := _direction_of(heading)
	var stride := Vector2(direction.x, direction.z)
	var seen := Vector2.ZERO
	var skyline := -INF
	for distance: int in range(1, SIGHT_RADIUS + 1):
		var heights := _heights_at(spot + Vector2i((stride * distance).round()))
		var slope := (heights.g - eye_y) / distance
		if slope < skyline:
			continue
		skyline = slope
		if heights.g > heights.r:
			seen.x += 1.0
		else:
			# A hill close by is a wall, not a view.
			seen.y += clampf(heights.r / HILL_HEIGHT, 0.1, 1.0) * distance / SIGHT_RADIUS
	return seen


func _rate(sights: Array[Vector2], heading: int) -> float:
	var seen := sights[heading - 1] + 2.0 * sights[heading] + sights[(heading + 1) % HEADINGS]
	# The product favours a view that has both.
	var variety := sqrt((seen.x + 1.0) * (seen.y + 1.0))
	# Light from over one shoulder shows relief; from straight behind it looks flat.
	return variety * (1.0 - 0.4 * absf(_direction_of(heading).dot(_sunlight) - 0.25))


func _direction_of(heading: int) -> Vector3:
	return Vector3.FORWARD.rotated(Vector3.UP, TAU * heading / HEADINGS)


## Red is the top of the ground, and green the top of any water on it.
func _heights_at(spot: Vector2i) -> Color:
	return _surface.get_pixel(spot.x + MAP_RADIUS, spot.y + MAP_RADIUS)


func _position_of(spot: Vector2i) -> Vector3:
	var voxel := Vector3i(spot.x * STEP, roundi(_heights_at(spot).g), spot.y * STEP)
	return _terrain.voxel_to_world(voxel) + Vector3(0.5, 0.0, 0.5)
