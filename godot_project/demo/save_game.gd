extends Timer
## Gives the terrain its save file, and keeps the player and the time of day in another beside it.

const DayCycle := preload("world/day_cycle.gd")
const Player := preload("player/player.gd")

@export var terrain: VoxelTerrain
@export var player: Player
@export var day_cycle: DayCycle

var _path := ""
var _is_playing := false


func _ready() -> void:
	timeout.connect(save)


func _exit_tree() -> void:
	save()


## Returns whether there was a game to resume.
func resume(folder: String) -> bool:
	var stream := VoxelStreamSQLite.new()
	stream.database_path = folder.path_join("world.sqlite")
	terrain.stream = stream
	_path = folder.path_join("game.cfg")
	var file := ConfigFile.new()
	if not FileAccess.file_exists(_path) or file.load(_path) != OK:
		return false
	day_cycle.hour = file.get_value("world", "hour", day_cycle.hour)
	player.restore(file.get_value("player", "state", {}))
	return true


## Until this is called, the player has no place that is worth saving.
func start_autosave() -> void:
	_is_playing = true
	start()


## The terrain saves its voxels and their metadata by itself.
func save() -> void:
	if not _is_playing:
		return
	var file := ConfigFile.new()
	file.set_value("world", "hour", day_cycle.hour)
	file.set_value("player", "state", player.describe())
	# A kill in the middle of writing then leaves the last file whole.
	var error := file.save(_path + ".new")
	if error == OK:
		error = DirAccess.rename_absolute(_path + ".new", _path)
	if error != OK:
		push_error("Cannot save %s: %s" % [_path, error_string(error)])
