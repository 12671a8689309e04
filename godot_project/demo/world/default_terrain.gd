extends VoxelTerrain
## The default world. Its library is set here only so that other scripts can look blocks up in it.


func _init() -> void:
	library = VoxelBlockLibrary.create_default()
