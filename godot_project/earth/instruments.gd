extends Control
## Shows where the traveller is, what lies under the cursor, and whose data it is.

const Aircraft := preload("aircraft.gd")

const NOTE_PAGE := "https://www.openstreetmap.org/note/new?lat=%.6f&lon=%.6f#map=19/%.6f/%.6f"
const POINTS: Array[String] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"]
const REACH := 1024.0
const NOTICE_SECONDS := 12.0
const WALKING_HELP := "WASD walk  ·  Space jump  ·  Shift run  ·  F hover  ·  P take off"
const FLYING_HELP := "W dive  ·  S climb  ·  A and D bank  ·  Shift faster  ·  C slower  ·  P land"
const COMMON_HELP := "  ·  M other place  ·  N report a map error  ·  Esc free mouse"

@export var terrain: VoxelTerrain

var map: VoxelPassMap
var traveller: Node3D

var _notice_time_left := 0.0

@onready var _tool := terrain.get_voxel_tool()
@onready var _readings: Label = $Readings
@onready var _feature: Label = $Feature
@onready var _notice: Label = $Notice
@onready var _help: Label = $Footer/Help
@onready var _attribution: Label = $Footer/Attribution


func _process(delta: float) -> void:
	_notice_time_left -= delta
	_notice.visible = _notice_time_left > 0.0
	if visible:
		refresh()


func refresh() -> void:
	var voxel := terrain.world_to_voxel(traveller.global_position)
	var place := VoxelPassMap.voxel_to_geo(voxel)
	var metres := VoxelPassMap.get_voxel_size(place[0])
	var heading := fposmod(-rad_to_deg(traveller.global_rotation.y), 360.0)
	var lines: Array[String] = [
		"%.5f, %.5f" % [place[0], place[1]],
		"Altitude %d m" % roundi(voxel.y * metres),
		"Heading %03d° %s" % [roundi(heading) % 360, POINTS[roundi(heading / 45.0) % 8]],
	]
	if traveller is Aircraft:
		lines.append("Speed %d km/h" % roundi((traveller as Aircraft).speed * metres * 3.6))
	_readings.text = "\n".join(lines)
	var hit := _aim()
	_feature.text = _describe(map.get_feature(hit.position)) if hit else ""
	_help.text = (FLYING_HELP if traveller is Aircraft else WALKING_HELP) + COMMON_HELP
	_attribution.text = map.get_attribution()


func show_notice(text: String) -> void:
	_notice.text = text
	_notice_time_left = NOTICE_SECONDS


## For the spot under the cursor, or else the traveller's.
func get_note_url() -> String:
	var hit := _aim()
	var voxel := hit.position if hit else terrain.world_to_voxel(traveller.global_position)
	var place := VoxelPassMap.voxel_to_geo(voxel)
	return NOTE_PAGE % [place[0], place[1], place[0], place[1]]


func _aim() -> VoxelRaycastResult:
	var camera := get_viewport().get_camera_3d()
	var has_mouse := DisplayServer.has_feature(DisplayServer.FEATURE_MOUSE)
	if Input.mouse_mode == Input.MOUSE_MODE_CAPTURED or not has_mouse:
		return _tool.raycast(camera.global_position, -camera.global_basis.z, REACH)
	var direction := camera.project_ray_normal(get_viewport().get_mouse_position())
	return _tool.raycast(camera.global_position, direction, REACH)


static func _describe(feature: Dictionary) -> String:
	if feature.is_empty():
		return ""
	var kind: String = feature.class if feature.class else feature.kind
	var text := kind.replace("_", " ")
	if feature.kind == "road" and feature.class:
		text = "road, " + text
	if feature.height > 0.0:
		text += ", %d m" % roundi(feature.height)
	return "%s\n%s" % [feature.name, text] if feature.name else text
