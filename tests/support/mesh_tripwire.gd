extends Node3D
## Tells whether it was ever run.


func _init() -> void:
	Engine.set_meta("mesh_tripwire", true)
