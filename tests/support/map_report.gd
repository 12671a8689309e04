extends SceneTree
## Prints the height that each map gives at a voxel, as the main loop of another Godot.
##
## The arguments are the voxel's x and z, and then pairs of sources with a comma between them.


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var spot := Vector2i(int(arguments[0]), int(arguments[1]))
	var report := {}
	for sources in arguments.slice(2):
		var map := VoxelPassMap.new()
		map.tile_source = sources.get_slice(",", 0)
		map.elevation_source = sources.get_slice(",", 1)
		map.latitude = map.voxel_to_geo(spot)[0]
		map.longitude = map.voxel_to_geo(spot)[1]
		var terrain := VoxelTerrain.new()
		terrain.generator = map.create_generator()
		report[sources] = {"error": map.get_error(), "credit": map.get_attribution()}
		if map.get_error().is_empty():
			report[sources].height = terrain.sample_surface(spot, Vector2i.ONE).get_pixel(0, 0).r
		terrain.free()
	print("REPORT ", JSON.stringify(report))
	quit()
