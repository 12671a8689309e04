extends ColorRect
## Tints the view and draws the fog in while the camera is under water.

## Where the fog begins and ends.
const MURK := Vector2(0.0, 40.0)

@export var terrain: VoxelTerrain
@export var environment: Environment

@onready var _tool := terrain.get_voxel_tool()
@onready var _haze := Vector2(environment.fog_depth_begin, environment.fog_depth_end)
@onready var _haze_curve := environment.fog_depth_curve


func _process(_delta: float) -> void:
	var eye := get_viewport().get_camera_3d().global_position
	var id := _tool.get_voxel(terrain.world_to_voxel(eye))
	var is_under_water := id > 0 and "water" in terrain.library.get_type(id).tags
	if is_under_water != visible:
		_show_water(is_under_water)


func _exit_tree() -> void:
	_show_water(false)


func _show_water(is_shown: bool) -> void:
	visible = is_shown
	environment.fog_depth_begin = MURK.x if is_shown else _haze.x
	environment.fog_depth_end = MURK.y if is_shown else _haze.y
	environment.fog_depth_curve = 0.6 if is_shown else _haze_curve
	# In the air, fog takes the colour of the sky. In water, it has its own and hides the sky.
	environment.fog_aerial_perspective = 0.0 if is_shown else 1.0
	environment.fog_sky_affect = 1.0 if is_shown else 0.0
