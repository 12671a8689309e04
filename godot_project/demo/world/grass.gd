extends Timer
## Spreads grass onto lit dirt near the player, and lets covered grass die.

const AIR := 0
const REACH := Vector3(32, 16, 32)
## Of the 131,072 voxels in reach, so with ten ticks a second each has a turn every 9 seconds.
const VOXELS_PER_TICK := 1500
const TRIES := 4
const LEAST_LIGHT := 9

@export var terrain: VoxelTerrain
@export var player: Node3D

@onready var _tool := terrain.get_voxel_tool()
@onready var _grass := terrain.library.get_id("grass")
@onready var _dirt := terrain.library.get_id("dirt")


func _ready() -> void:
	timeout.connect(tick)


func tick() -> void:
	var area := AABB(player.position - REACH, REACH * 2.0)
	_tool.run_blocky_random_tick(area, VOXELS_PER_TICK, _on_random_tick)


func _on_random_tick(voxel: Vector3i, id: int) -> void:
	if id != _grass:
		return
	if _is_covered(voxel):
		_tool.set_voxel(voxel, _dirt)
		return
	for attempt: int in TRIES:
		var near := voxel + Vector3i(randi_range(-1, 1), randi_range(-1, 1), randi_range(-1, 1))
		if _tool.get_voxel(near) == _dirt and not _is_covered(near) and _is_lit(near):
			_tool.set_voxel(near, _grass)


func _is_covered(voxel: Vector3i) -> bool:
	var id := _tool.get_voxel(voxel + Vector3i.UP)
	if id <= AIR:
		return false
	var type := terrain.library.get_type(id)
	var is_opaque := type.transparency == VoxelBlockType.TRANSPARENCY_OPAQUE
	return is_opaque and type.shape == VoxelBlockType.SHAPE_CUBE or "water" in type.tags


func _is_lit(voxel: Vector3i) -> bool:
	var light := terrain.get_light(voxel + Vector3i.UP)
	return maxi(light.x, light.y) >= LEAST_LIGHT
