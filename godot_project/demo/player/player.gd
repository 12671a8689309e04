extends CharacterBody3D
## A first-person body that walks, jumps and flies. Its origin is at its feet.

const EYE_HEIGHT := 1.62
const WALK_SPEED := 4.8
const FLY_SPEED := 14.0
const SPRINT_FACTOR := 1.8
const JUMP_HEIGHT := 1.25
const GRAVITY := 28.0
const TERMINAL_SPEED := 55.0
## How quickly the velocity follows the keys, per second.
const RESPONSIVENESS := 14.0
const RADIANS_PER_PIXEL := 0.0025
const MAX_PITCH := deg_to_rad(89.0)

@export var terrain: VoxelTerrain

var flying := false

@onready var _head: Node3D = $Head
@onready var _collider: CollisionShape3D = $Collider


func _ready() -> void:
	_head.position.y = EYE_HEIGHT


func _physics_process(delta: float) -> void:
	# Ground that has not loaded has no collider, so wait for it instead of falling through.
	if not terrain.is_area_meshed(get_box().grow(0.5 + velocity.length() * delta)):
		return
	var response := 1.0 - exp(-RESPONSIVENESS * delta)
	var steered := velocity.lerp(_wanted_velocity(), response)
	if not flying:
		steered.y = _next_vertical_speed(delta)
	velocity = steered
	move_and_slide()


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
	var size := (_collider.shape as BoxShape3D).size
	return AABB(_collider.global_position - size / 2.0, size)


## Only the head turns, so the body stays square to the blocks and fits any gap of one.
func turn_head(yaw: float, pitch: float) -> void:
	_head.rotation.y = wrapf(_head.rotation.y + yaw, -PI, PI)
	_head.rotation.x = clampf(_head.rotation.x + pitch, -MAX_PITCH, MAX_PITCH)


func _wanted_velocity() -> Vector3:
	var keys := Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back")
	var direction := Vector3(keys.x, 0.0, keys.y).rotated(Vector3.UP, _head.rotation.y)
	if flying:
		direction.y = Input.get_axis(&"descend", &"jump")
	var speed := FLY_SPEED if flying else WALK_SPEED
	if Input.is_action_pressed(&"sprint"):
		speed *= SPRINT_FACTOR
	return direction.limit_length() * speed


func _next_vertical_speed(delta: float) -> float:
	if is_on_floor() and Input.is_action_pressed(&"jump"):
		return sqrt(2.0 * GRAVITY * JUMP_HEIGHT)
	return maxf(velocity.y - GRAVITY * delta, -TERMINAL_SPEED)
