extends Node3D
## Digs and builds where this node points.

const BlockBar := preload("../hud/block_bar.gd")
const Player := preload("player.gd")

const AIR := 0
const REACH := 8.0
## Lets a block go right beside or beneath the player, whose box may overlap it by a hair.
const TOUCH_TOLERANCE := 0.01

@export var terrain: VoxelTerrain
@export var player: Player
@export var block_bar: BlockBar

@onready var _tool := terrain.get_voxel_tool()
@onready var _outline: Node3D = $Outline


func _process(_delta: float) -> void:
	var hit := _aim()
	_outline.visible = hit != null
	if hit != null:
		_outline.global_position = terrain.voxel_to_world(hit.position)


func _unhandled_input(event: InputEvent) -> void:
	if Input.mouse_mode != Input.MOUSE_MODE_CAPTURED:
		return
	if event.is_action_pressed(&"dig"):
		_dig()
	elif event.is_action_pressed(&"build"):
		_build()


func _aim() -> VoxelRaycastResult:
	return _tool.raycast(global_position, -global_basis.z, REACH)


func _dig() -> void:
	var hit := _aim()
	if hit != null:
		_tool.set_voxel(hit.position, AIR)


func _build() -> void:
	var hit := _aim()
	if hit == null:
		return
	var block := AABB(terrain.voxel_to_world(hit.previous_position), Vector3.ONE)
	if not block.grow(-TOUCH_TOLERANCE).intersects(player.get_box()):
		_tool.set_voxel(hit.previous_position, _tool.get_block_id(block_bar.get_chosen_block()))
