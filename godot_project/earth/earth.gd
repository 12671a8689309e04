extends Node3D
## Walks and flies over the real Earth, from tiles that the player names.
##
## After [code]--[/code], the options [code]--tiles=[/code], [code]--elevation=[/code] and
## [code]--place=[/code] fill in the form. [code]--screenshot=PATH[/code] saves a picture and quits.

## After a journey or a landing. False if the map could not be read.
signal arrived(is_there: bool)

const Aircraft := preload("aircraft.gd")
const Controls := preload("../demo/player/controls.gd")
const Form := preload("form.gd")
const Instruments := preload("instruments.gd")
const Player := preload("../demo/player/player.gd")
const Screenshot := preload("../demo/screenshot.gd")

## How far from the place open ground is looked for, in voxels, and how closely.
const SEARCH_RADIUS := 96
const SEARCH_STEP := 6
const TAKE_OFF_HEIGHT := 120.0

@export var view_distance := 256
@export var horizon_distance := 8192

var map: VoxelPassMap

# Members, since the engine leaks the locals of a function that is still waiting at exit.
var _next: VoxelPassMap
var _area: VoxelArea
var _spot: VoxelSpot
## Counts the journeys, so that one that was overtaken ends.
var _journey := 0
var _has_arrived := false

@onready var _terrain: VoxelTerrain = $VoxelTerrain
@onready var _viewer: VoxelViewer = $VoxelViewer
@onready var _player: Player = $Player
@onready var _head: Node3D = $Player/Head
@onready var _aircraft: Aircraft = $Aircraft
@onready var _form: Form = %Form
@onready var _instruments: Instruments = %Instruments


func _ready() -> void:
	Controls.register()
	$DayCycle.set_process(false)
	($WorldEnvironment as WorldEnvironment).environment.fog_depth_end = horizon_distance
	_form.submitted.connect(travel)
	_aircraft.touched_down.connect(land)
	_terrain.generation_failed.connect(_instruments.show_notice)
	_terrain.generation_failed.connect(_form.show_status)
	_set_playing(false)
	if Screenshot.requested_path():
		_photograph()
	elif _form.fill_in(OS.get_cmdline_user_args()):
		_form.submit()


func _process(_delta: float) -> void:
	_viewer.position = get_viewport().get_camera_3d().global_position


func _unhandled_key_input(event: InputEvent) -> void:
	if not _has_arrived or not event.is_pressed() or event.is_echo():
		return
	match (event as InputEventKey).physical_keycode:
		KEY_M:
			_set_playing(_form.visible)
		KEY_ESCAPE when _form.visible:
			_set_playing(true)
		KEY_P when not _form.visible and _aircraft.visible:
			land()
		KEY_P when not _form.visible:
			take_off()
		KEY_N when not _form.visible:
			Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
			OS.shell_open(_instruments.get_note_url())


func travel(tiles: String, elevation: String, latitude: float, longitude: float) -> void:
	_journey += 1
	var journey := _journey
	_next = VoxelPassMap.new()
	_next.tile_source = tiles
	_next.elevation_source = elevation
	_next.latitude = latitude
	_next.longitude = longitude
	_form.show_status("Reading the map…")
	var is_ready: bool = await _next.wait()
	if journey != _journey:
		return
	if not is_ready:
		_form.show_status(_next.get_error() + ".")
		arrived.emit(false)
		return
	map = _next
	_terrain.generator = map.create_generator()
	_player.teleport(map.get_start())
	_instruments.map = map
	_halt()
	var surroundings := AABB(_player.position, Vector3.ONE).grow(SEARCH_RADIUS)
	_area = _terrain.load_area(surroundings)
	await _area.wait()
	if journey == _journey:
		_area = null
		_stand_on(_terrain.find_spawn(_find_open_ground()))


func take_off() -> void:
	_aircraft.start(_player.position + Vector3.UP * TAKE_OFF_HEIGHT, _head.rotation.y)
	_set_playing(true)


func land() -> void:
	_player.position = _aircraft.position
	_head.rotation = Vector3(0.0, _aircraft.rotation.y, 0.0)
	_stand_on(_terrain.find_ground(_terrain.world_to_voxel(_aircraft.position)))


func _halt() -> void:
	_spot = null
	_has_arrived = false
	_aircraft.hide()
	_player.process_mode = PROCESS_MODE_DISABLED
	_aircraft.process_mode = PROCESS_MODE_DISABLED
	($Player/Head/Camera as Camera3D).make_current()


func _stand_on(spot: VoxelSpot) -> void:
	_halt()
	_spot = spot
	spot.finished.connect(_arrive.bind(spot.get_instance_id()))


func _arrive(has_ground: bool, spot_id: int) -> void:
	if _spot == null or _spot.get_instance_id() != spot_id:
		return
	if has_ground:
		_player.teleport(_spot.get_voxel())
		_player.position = _spot.get_position()
	_player.flying = not has_ground
	_spot = null
	# Not before, or the workers would load a view of the default world.
	_viewer.view_distance = view_distance
	_viewer.horizon_distance = horizon_distance
	_has_arrived = true
	_form.show_status("")
	_set_playing(true)
	arrived.emit(true)


## The nearest safe place would often be a roof.
func _find_open_ground() -> Vector3i:
	var voxels: Array[Vector3i] = []
	var kinds: Array[String] = []
	for radius: int in range(0, SEARCH_RADIUS, SEARCH_STEP):
		for eighth: int in 8:
			var direction := Vector3.FORWARD.rotated(Vector3.UP, eighth * TAU / 8)
			voxels.append(map.get_start() + Vector3i(direction * radius))
			kinds.append(map.get_feature(voxels[-1]).get("kind", ""))
	var is_blank := kinds.count("") == kinds.size()
	_instruments.show_notice("The tiles show nothing here. Do they cover it?" if is_blank else "")
	return voxels[maxi(kinds.find_custom(_is_open), 0)]


func _is_open(kind: String) -> bool:
	return kind not in ["building", "water"]


func _set_playing(is_playing: bool) -> void:
	_form.visible = not is_playing
	_instruments.visible = _has_arrived
	_instruments.traveller = _aircraft if _aircraft.visible else _head
	for body: Node3D in [_player, _aircraft]:
		var is_steered := is_playing and _aircraft.visible == (body == _aircraft)
		body.process_mode = PROCESS_MODE_INHERIT if is_steered else PROCESS_MODE_DISABLED
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED if is_playing else Input.MOUSE_MODE_VISIBLE


func _photograph() -> void:
	if _form.fill_in(OS.get_cmdline_user_args()):
		_form.submit.call_deferred()
		# Drawing would only take time from loading.
		get_viewport().disable_3d = true
		await arrived
	if _has_arrived:
		take_off()
		_aircraft.set_process(false)
		await get_tree().create_timer(0.1).timeout
		while _terrain.get_statistics().pending_jobs > 0:
			await get_tree().process_frame
	get_viewport().disable_3d = false
	var error: Error = await Screenshot.save(get_viewport(), Screenshot.requested_path())
	get_tree().quit(0 if error == OK else 1)
