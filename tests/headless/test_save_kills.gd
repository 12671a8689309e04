extends "res://tests/support/save_case.gd"
## Kills a game at random moments. STRATA_KILLS says how often, and `cargo xtask kills` sets it.

const ChildGodot := preload("res://tests/support/child_godot.gd")
const DoomedGame := preload("res://tests/support/doomed_game.gd")
const KILLS_PER_FILE := 10

var _model: VoxelBuffer
var _modelled := 0


func test_a_kill_loses_no_acknowledged_edit_and_splits_none() -> void:
	var kills := int(OS.get_environment("STRATA_KILLS"))
	var acknowledgements := 0
	for kill in kills if kills > 0 else 5:
		# The first game of each file dies while it is making it.
		var is_new := kill % KILLS_PER_FILE == 0
		if is_new:
			for suffix: String in ["", "-wal", "-journal"]:
				DirAccess.remove_absolute(path_of() + suffix)
			_model = buffer_of(DoomedGame.SIZE)
			_modelled = 0
		var godot := ChildGodot.new()
		godot.kill_cue = "acknowledged" if kill % 2 == 1 else "opening"
		godot.kill_delay_msec = randi_range(0, 60 if is_new else 400)
		godot.run("res://", ["-s", "res://tests/support/doomed_game.gd", "--", path_of()])
		check(godot.output.contains(godot.kill_cue) and godot.troubles().is_empty(), godot.output)
		var answers := RegEx.create_from_string(r"acknowledged (\d+)\.").search_all(godot.output)
		acknowledgements += answers.size()
		if not await _holds_at_least(int(answers[-1].get_string(1)) if answers else 0):
			return
	print("%d saves were acknowledged" % acknowledgements)


## Reads a copy, so that the next game meets the file as the kill left it.
func _holds_at_least(acknowledged: int) -> bool:
	var terrain := open_copy()
	var box := AABB(Vector3.ZERO, DoomedGame.SIZE)
	_area = await loaded(terrain, box)
	var found := bytes_in(terrain.get_voxel_tool(), box)
	var counter: Variant = terrain.get_voxel_tool().get_voxel_metadata(DoomedGame.COUNTER)
	var counted: int = counter if counter else 0
	var copy := terrain.stream.database_path
	terrain.free()
	DirAccess.remove_absolute(copy)
	if not check(counted >= maxi(acknowledged, _modelled), "%d of %d" % [counted, acknowledged]):
		return false
	for number in range(_modelled, counted):
		DoomedGame.edit(_model.get_voxel_tool(), number)
	_modelled = counted
	# The next edit may have been saved without its count.
	var next := buffer_of(DoomedGame.SIZE)
	next.get_voxel_tool().paste(Vector3i.ZERO, _model)
	DoomedGame.edit(next.get_voxel_tool(), counted)
	return check(found in [_model.to_bytes(), next.to_bytes()], "after %d edits" % counted)
