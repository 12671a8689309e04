extends RefCounted
## Finds a place from which to look across the default world's widest lake, at its highest shore.

const STEP := 48
const REACH := 40

var eye: Vector3
var target: Vector3
var level: float


func _init(land: VoxelLand) -> void:
	var best := 0.0
	for index in 4 * REACH * REACH:
		var spot := (
			Vector2(index % (2 * REACH) - REACH, floori(index / (2.0 * REACH)) - REACH) * STEP
		)
		if not _is_lake(land, spot):
			continue
		var water := land.get_water_level(int(spot.x), int(spot.y))
		for turn in 8:
			var way := Vector2.from_angle(turn * TAU / 8)
			var width := 0
			while width < 160 and _is_lake(land, spot + way * width):
				width += 16
			var beyond := spot + way * (width + 200)
			var score := width * (land.get_height(int(beyond.x), int(beyond.y)) - water)
			if score > best:
				best = score
				level = water - 0.125
				eye = Vector3(spot.x, water + 4, spot.y)
				target = eye + Vector3(way.x, -0.05, way.y)


static func _is_lake(land: VoxelLand, spot: Vector2) -> bool:
	var at := Vector2i(spot)
	var water := land.get_water_level(at.x, at.y)
	return (
		water > maxi(land.get_height(at.x, at.y), 0) and land.get_flow(at.x, at.y) == Vector2.ZERO
	)
