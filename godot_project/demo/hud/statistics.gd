extends Label
## The frame rate, the player's voxel and the terrain's statistics.

const REFRESH_SECONDS := 0.25

@export var terrain: VoxelTerrain
@export var player: Node3D

var _seconds_to_refresh := 0.0


func _process(delta: float) -> void:
	_seconds_to_refresh -= delta
	if visible and _seconds_to_refresh <= 0.0:
		_seconds_to_refresh = REFRESH_SECONDS
		text = _describe()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"toggle_statistics"):
		visible = not visible


func _describe() -> String:
	var lines: PackedStringArray = [
		"%d fps" % Engine.get_frames_per_second(),
		"Position: %s" % terrain.world_to_voxel(player.global_position),
	]
	var statistics := terrain.get_statistics()
	for key: String in statistics:
		var value: Variant = statistics[key]
		var shown := String.humanize_size(value) if key.ends_with("_bytes") else str(value)
		lines.append("%s: %s" % [key.capitalize(), shown])
	return "\n".join(lines)
