extends Node3D
## Resumes the saved game, or starts a new one, once the ground there has loaded.
##
## With [code]-- --screenshot=PATH[/code] it saves a view of a new world and quits instead.

signal started

const Controls := preload("player/controls.gd")
const LoadingScreen := preload("hud/loading_screen.gd")
const Player := preload("player/player.gd")
const SaveGame := preload("save_game.gd")
const Scout := preload("world/scout.gd")
const Screenshot := preload("screenshot.gd")

const LOADED_REACH := 32.0
const VANTAGE_HEIGHT := 25.0
const VANTAGE_PITCH := deg_to_rad(-13.0)

@export var save_folder := "user://demo"
@export var view_distance := 256
@export var horizon_distance := 4096

# Members, since the engine leaks the locals of a function that is still waiting at exit.
var _spot: VoxelSpot
var _area: VoxelArea

@onready var _terrain: VoxelTerrain = $VoxelTerrain
@onready var _player: Player = $Player
@onready var _viewer: VoxelViewer = $Player/Head/VoxelViewer
@onready var _day_cycle: DirectionalLight3D = $DayCycle
@onready var _save_game: SaveGame = $SaveGame
@onready var _loading_screen: LoadingScreen = %LoadingScreen


func _ready() -> void:
	Controls.register()
	_loading_screen.open()
	var screenshot_path := Screenshot.requested_path()
	if screenshot_path.is_empty():
		_play()
	else:
		_photograph(screenshot_path)


func _play() -> void:
	if not _save_game.resume(save_folder):
		_spot = _terrain.find_spawn(Vector3i.ZERO)
		await _spot.wait()
		_move_player_to_spot()
		_face_best_view(Player.EYE_HEIGHT)
	_load_around_player()
	await _area.wait()
	_area = null
	# Only saved columns stay as they were when the generator changes.
	if _player.is_buried():
		_spot = _terrain.find_ground(_terrain.world_to_voxel(_player.position))
		await _spot.wait()
		_move_player_to_spot()
	_loading_screen.close()
	_player.process_mode = Node.PROCESS_MODE_INHERIT
	_save_game.start_autosave()
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	started.emit()


func _photograph(path: String) -> void:
	_day_cycle.set_process(false)
	_spot = _terrain.find_spawn(Vector3i.ZERO)
	await _spot.wait()
	_move_player_to_spot()
	_face_best_view(VANTAGE_HEIGHT)
	_player.position.y += VANTAGE_HEIGHT
	_player.turn_head(0.0, VANTAGE_PITCH)
	_load_around_player()
	await _area.wait()
	_area = null
	while _terrain.get_statistics().pending_jobs > 0:
		await get_tree().process_frame
	_loading_screen.close()
	var error: Error = await Screenshot.save(get_viewport(), path)
	get_tree().quit(0 if error == OK else 1)


func _face_best_view(eye_height: float) -> void:
	var feet := _terrain.world_to_voxel(_player.position)
	var yaw := Scout.find_best_yaw(_terrain, feet, eye_height, -_day_cycle.basis.z)
	_player.turn_head(yaw, 0.0)


func _move_player_to_spot() -> void:
	if _spot.is_ready():
		_player.teleport(_spot.get_voxel())
		_player.position = _spot.get_position()
	else:
		_player.flying = true
	_spot = null


func _load_around_player() -> void:
	# Not before, or the workers would first load a view of the wrong place.
	_viewer.view_distance = view_distance
	_viewer.horizon_distance = horizon_distance
	_area = _terrain.load_area(_player.get_box().grow(LOADED_REACH))
	_loading_screen.area = _area
