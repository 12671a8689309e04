extends Node3D
## A plane that flies where its nose points, and turns by banking.

signal touched_down

## In voxels a second.
const SLOWEST := 25.0
const CRUISE := 70.0
const FASTEST := 300.0
const ACCELERATION := 50.0
const MAX_PITCH := deg_to_rad(50.0)
const MAX_BANK := deg_to_rad(50.0)
const PITCH_RATE := deg_to_rad(35.0)
## Radians a second for each radian of bank.
const TURN_RATE := 0.8
const RESPONSIVENESS := 3.0
const LONGEST_FRAME := 0.1
const NOSE := 4.0
const CAMERA_OFFSET := Vector3(0.0, 7.0, 17.0)
const CAMERA_PITCH := deg_to_rad(-14.0)
const WHITE := Color(0.93, 0.93, 0.9)
const RED := Color(0.8, 0.14, 0.1)
## The size, the middle and the colour of each box.
const PARTS: Array[Array] = [
	[Vector3(1.2, 1.2, 4.0), Vector3(0.0, 0.0, -1.2), WHITE],
	[Vector3(0.6, 0.7, 3.6), Vector3(0.0, 0.1, 2.4), WHITE],
	[Vector3(1.0, 0.5, 1.6), Vector3(0.0, 0.8, -0.8), Color(0.15, 0.25, 0.35)],
	[Vector3(11.0, 0.2, 1.7), Vector3(0.0, -0.2, -1.0), RED],
	[Vector3(3.8, 0.15, 1.0), Vector3(0.0, 0.3, 3.7), RED],
	[Vector3(0.15, 1.5, 1.0), Vector3(0.0, 1.1, 3.7), RED],
]

@export var terrain: VoxelTerrain

var speed := CRUISE

@onready var _tool := terrain.get_voxel_tool()
@onready var _model: Node3D = $Model
@onready var _camera: Camera3D = $Camera


func _ready() -> void:
	_camera.position = CAMERA_OFFSET
	_camera.rotation.x = CAMERA_PITCH
	for part: Array in PARTS:
		var box := BoxMesh.new()
		var material := StandardMaterial3D.new()
		var instance := MeshInstance3D.new()
		material.albedo_color = part[2]
		box.size = part[0]
		box.material = material
		instance.mesh = box
		instance.position = part[1]
		_model.add_child(instance)


func _process(delta: float) -> void:
	var seconds := minf(delta, LONGEST_FRAME)
	var bank := Input.get_axis(&"move_right", &"move_left") * MAX_BANK
	var pitch := rotation.x + Input.get_axis(&"move_forward", &"move_back") * PITCH_RATE * seconds
	speed += Input.get_axis(&"descend", &"sprint") * ACCELERATION * seconds
	speed = clampf(speed, SLOWEST, FASTEST)
	# Only the model banks, which keeps the camera's horizon level.
	_model.rotation.z = lerpf(_model.rotation.z, bank, 1.0 - exp(-RESPONSIVENESS * seconds))
	rotation.x = clampf(pitch, -MAX_PITCH, MAX_PITCH)
	rotation.y = wrapf(rotation.y + _model.rotation.z * TURN_RATE * seconds, -PI, PI)
	if _tool.raycast(position, -basis.z, NOSE + speed * seconds):
		touched_down.emit()
	else:
		position -= basis.z * speed * seconds


func start(at: Vector3, yaw: float) -> void:
	position = at
	rotation = Vector3(0.0, yaw, 0.0)
	speed = CRUISE
	_model.rotation.z = 0.0
	_camera.make_current()
	show()
