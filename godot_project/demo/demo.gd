extends Node3D
## Puts the player somewhere scenic in the default world, once the ground there has loaded.
##
## With [code]-- --screenshot=PATH[/code] it saves a view from the air and quits instead.

const Clearing := preload("world/clearing.gd")
const Controls := preload("player/controls.gd")
const LoadingScreen := preload("hud/loading_screen.gd")
const Player := preload("player/player.gd")
const Scout := preload("world/scout.gd")
const Screenshot := preload("screenshot.gd")

const SPAWN_AREA_REACH := Vector3(32, 40, 32)
const VANTAGE_HEIGHT := 25.0
const VANTAGE_PITCH := deg_to_rad(-13.0)

var _spawn_area: VoxelArea

@onready var _terrain: VoxelTerrain = $VoxelTerrain
@onready var _sun: DirectionalLight3D = $Sun
@onready var _player: Player = $Player
@onready var _loading_screen: LoadingScreen = %LoadingScreen
@onready var _statistics: Label = %Statistics


func _ready() -> void:
	Controls.register()
	var scout := Scout.new(_terrain, -_sun.global_basis.z)
	var screenshot_path := Screenshot.requested_path()
	if screenshot_path.is_empty():
		_play(scout.find_view(Player.EYE_HEIGHT))
	else:
		_photograph(scout.find_view(VANTAGE_HEIGHT), screenshot_path)


func _play(view: Transform3D) -> void:
	_player.global_position = view.origin
	_player.turn_head(view.basis.get_euler().y, 0.0)
	await _load_around_player()
	_player.global_position = Clearing.find_near(_terrain, view, Player.EYE_HEIGHT)
	_player.process_mode = Node.PROCESS_MODE_INHERIT
	_loading_screen.close()
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _photograph(view: Transform3D, path: String) -> void:
	_player.global_position = view.origin + Vector3.UP * VANTAGE_HEIGHT
	_player.turn_head(view.basis.get_euler().y, VANTAGE_PITCH)
	_player.flying = true
	await _load_around_player()
	while _terrain.get_statistics().pending_jobs > 0:
		await get_tree().process_frame
	_statistics.hide()
	_loading_screen.close()
	var error: Error = await Screenshot.save(get_viewport(), path)
	get_tree().quit(0 if error == OK else 1)


func _load_around_player() -> void:
	var box := AABB(_player.global_position - SPAWN_AREA_REACH, SPAWN_AREA_REACH * 2.0)
	_spawn_area = _terrain.load_area(box)
	_loading_screen.open(_spawn_area)
	await _spawn_area.wait()
	_spawn_area = null
