extends Node3D
## Digs, builds, opens chests and throws bombs where this node points.

const Bomb := preload("../world/bomb.gd")
const BOMB := preload("../world/bomb.tscn")
const ChestPanel := preload("../hud/chest_panel.gd")
const Hotbar := preload("../hud/hotbar.gd")
const Placing := preload("placing.gd")
const Player := preload("player.gd")

const AIR := 0
const REACH := 8.0
## Liquids have another collision mask, so the player aims through them.
const AIMED_AT := 1
const THROW_SPEED := 14.0
## Lets a block go right beside or beneath the player, whose box may overlap it by a hair.
const TOUCH_TOLERANCE := 0.01

@export var terrain: VoxelTerrain
@export var player: Player
@export var hotbar: Hotbar
@export var chest_panel: ChestPanel

@onready var _tool := terrain.get_voxel_tool()
@onready var _library := terrain.library
@onready var _outline: Node3D = $Outline


func _process(_delta: float) -> void:
	var hit := _aim()
	_outline.visible = hit != null
	if hit != null:
		var box := _bounds_of(_tool.get_voxel(hit.position), hit.position)
		_outline.global_transform = Transform3D(Basis.from_scale(box.size), box.position)


func _unhandled_input(event: InputEvent) -> void:
	if Input.mouse_mode != Input.MOUSE_MODE_CAPTURED:
		return
	if event.is_action_pressed(&"dig"):
		dig()
	elif event.is_action_pressed(&"build"):
		use()
	elif event.is_action_pressed(&"throw_bomb"):
		throw_bomb()


func dig() -> void:
	var hit := _aim()
	if hit == null:
		return
	_tool.set_voxel(hit.position, AIR)
	for way: Vector3i in Placing.FACINGS.keys() + [Vector3i.UP]:
		var id := _tool.get_voxel(hit.position + way)
		if _needs_support(id) and Placing.support_of(_library.get_states(id)) == -way:
			_tool.set_voxel(hit.position + way, AIR)


## Opens a chest, or else builds. Holding the key to descend builds against a chest too.
func use() -> void:
	var hit := _aim()
	if hit == null:
		return
	var type := _library.get_type(_tool.get_voxel(hit.position))
	if type.name == "chest" and not Input.is_action_pressed(&"descend"):
		chest_panel.open(hit.position)
	elif type.shape == VoxelBlockType.SHAPE_PLANT:
		_build(hit.position, Vector3i.UP, 0.0)
	else:
		var point := global_position - global_basis.z * hit.distance
		var height := point.y - terrain.voxel_to_world(hit.position).y
		_build(hit.previous_position, Vector3i(hit.normal), height)


func throw_bomb() -> void:
	var bomb: Bomb = BOMB.instantiate()
	bomb.terrain = terrain
	bomb.position = global_position
	bomb.linear_velocity = player.velocity - global_basis.z * THROW_SPEED
	player.add_sibling(bomb)


func _aim() -> VoxelRaycastResult:
	return _tool.raycast(global_position, -global_basis.z, REACH, AIMED_AT)


func _build(voxel: Vector3i, normal: Vector3i, height: float) -> void:
	var block := hotbar.get_chosen_block()
	var states := Placing.states_for(block, -global_basis.z, normal, height)
	var id := _library.get_id(block, states)
	var box := _bounds_of(id, voxel).grow(-TOUCH_TOLERANCE)
	if _is_solid(_tool.get_voxel(voxel)) or _is_solid(id) and box.intersects(player.get_box()):
		return
	if not _needs_support(id) or _is_solid(_tool.get_voxel(voxel + Placing.support_of(states))):
		_tool.set_voxel(voxel, id)


func _is_solid(id: int) -> bool:
	return id > AIR and _library.get_type(id).collision_enabled


func _needs_support(id: int) -> bool:
	return id > AIR and "washable" in _library.get_type(id).tags


## In the scene.
func _bounds_of(id: int, voxel: Vector3i) -> AABB:
	var boxes := _library.get_boxes(id)
	var bounds := boxes[0] if boxes else AABB(Vector3.ZERO, Vector3.ONE)
	for box: AABB in boxes:
		bounds = bounds.merge(box)
	return AABB(terrain.voxel_to_world(voxel) + bounds.position, bounds.size)
