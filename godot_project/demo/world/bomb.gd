extends RigidBody3D
## Bounces on the terrain's colliders until its fuse runs out, then blows a crater.

const AIR := 0
const RADIUS := 4.5
const FLASH_ENERGY := 12.0

var terrain: VoxelTerrain

@onready var _debris: CPUParticles3D = $Debris
@onready var _flash: OmniLight3D = $Flash


func explode() -> void:
	var tool := terrain.get_voxel_tool()
	tool.value = AIR
	tool.do_sphere(terrain.world_to_voxel(global_position), RADIUS)
	freeze = true
	global_basis = Basis.IDENTITY
	($Shell as Node3D).hide()
	_debris.emitting = true
	_flash.show()
	var fading := create_tween()
	fading.tween_property(_flash, "light_energy", 0.0, 0.5).from(FLASH_ENERGY)
	fading.tween_callback(queue_free).set_delay(_debris.lifetime)
