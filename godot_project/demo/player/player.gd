extends Node3D
## A first-person body that walks, jumps, swims and flies. Its origin is at its feet.
##
## Columns that have not loaded are walls to a [VoxelBoxMover], so it cannot fall through them.

const BODY := AABB(Vector3(-0.3, 0.0, -0.3), Vector3(0.6, 1.8, 0.6))
const EYE_HEIGHT := 1.62
const WALK_SPEED := 4.8
const SWIM_SPEED := 3.0
const FLY_SPEED := 14.0
const SPRINT_FACTOR := 1.8
const JUMP_HEIGHT := 1.25
const GRAVITY := 28.0
const TERMINAL_SPEED := 55.0
const SINKING := 0.4
## How quickly the velocity follows the keys, and the head a step, per second.
const RESPONSIVENESS := 14.0
const LONGEST_FRAME := 0.1
const RADIANS_PER_PIXEL := 0.0025
const MAX_PITCH := deg_to_rad(89.0)
## The collision mask of the default library's liquids.
const LIQUIDS := 2

@export var terrain: VoxelTerrain

var flying := false
var velocity := Vector3.ZERO

var _mover := VoxelBoxMover.new()
var _is_on_floor := false
var _is_at_wall := false

@onready var _tool := terrain.get_voxel_tool()
@onready var _head: Node3D = $Head


func _ready() -> void:
	_head.position.y = EYE_HEIGHT
	_mover.set_step_climbing_enabled(true)


func _process(delta: float) -> void:
	var seconds := minf(delta, LONGEST_FRAME)
	var response := 1.0 - exp(-RESPONSIVENESS * seconds)
	var before := velocity
	velocity = _next_velocity(response, seconds)
	# With the mean of the two, a jump is as high at any frame rate.
	var wanted := (before + velocity) / 2.0 * seconds
	var motion := _mover.get_motion(position, wanted, BODY, terrain)
	position += motion
	_is_on_floor = wanted.y < 0.0 and motion.y > wanted.y
	_is_at_wall = motion.x != wanted.x or motion.z != wanted.z
	for axis: int in 3:
		if motion[axis] != wanted[axis]:
			velocity[axis] = 0.0
	if _mover.has_stepped_up():
		_head.position.y -= motion.y
	_head.position.y = lerpf(_head.position.y, EYE_HEIGHT, response)


func _unhandled_input(event: InputEvent) -> void:
	var is_captured := Input.mouse_mode == Input.MOUSE_MODE_CAPTURED
	if event is InputEventMouseMotion and is_captured:
		var turn := (event as InputEventMouseMotion).screen_relative * -RADIANS_PER_PIXEL
		turn_head(turn.x, turn.y)
	elif event.is_action_pressed(&"toggle_flying"):
		flying = not flying
	elif event.is_action_pressed(&"free_mouse"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif event.is_action_pressed(&"dig") and not is_captured:
		# Children get input first, so the builder has already ignored this click.
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func get_box() -> AABB:
	return AABB(position + BODY.position, BODY.size)


func is_buried() -> bool:
	return _mover.intersects(get_box(), terrain)


## Only the head turns, so the body stays square to the blocks and fits any gap of one.
func turn_head(yaw: float, pitch: float) -> void:
	_head.rotation.y = wrapf(_head.rotation.y + yaw, -PI, PI)
	_head.rotation.x = clampf(_head.rotation.x + pitch, -MAX_PITCH, MAX_PITCH)


## The origin goes first, or a far position would be rounded.
func teleport(voxel: Vector3i, within := Vector3(0.5, 0.0, 0.5)) -> void:
	terrain.shift_origin(Vector3i(voxel.x, 0, voxel.z) - terrain.origin)
	position = terrain.voxel_to_world(voxel) + within
	velocity = Vector3.ZERO


## A position in the scene means nothing once the origin has shifted, so this names the voxel.
func describe() -> Dictionary:
	var voxel := terrain.world_to_voxel(position)
	var within := position - terrain.voxel_to_world(voxel)
	return {"voxel": voxel, "within": within, "head": _head.rotation, "flying": flying}


func restore(state: Dictionary) -> void:
	teleport(state.get("voxel", Vector3i.ZERO), state.get("within", Vector3.ZERO))
	_head.rotation = state.get("head", Vector3.ZERO)
	flying = state.get("flying", false)


func _next_velocity(response: float, seconds: float) -> Vector3:
	var keys := Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back")
	var direction := Vector3(keys.x, 0.0, keys.y).rotated(Vector3.UP, _head.rotation.y)
	var rise := Vector3.UP * Input.get_axis(&"descend", &"jump")
	var haste := SPRINT_FACTOR if Input.is_action_pressed(&"sprint") else 1.0
	if flying:
		return velocity.lerp((direction + rise).limit_length() * FLY_SPEED * haste, response)
	var is_swimming := _is_in_liquid()
	var next := velocity.lerp(direction * WALK_SPEED * haste, response)
	if rise.y > 0.0 and (_is_on_floor or is_swimming and _is_at_wall):
		next.y = sqrt(2.0 * GRAVITY * JUMP_HEIGHT)
	elif is_swimming:
		var stroke := direction * haste + rise + Vector3.DOWN * SINKING
		next = velocity.lerp(stroke * SWIM_SPEED, response)
	else:
		next.y = maxf(velocity.y - GRAVITY * seconds, -TERMINAL_SPEED)
	return next


func _is_in_liquid() -> bool:
	return _tool.raycast(position + Vector3.UP * 0.4, Vector3.UP, 0.1, LIQUIDS) != null
