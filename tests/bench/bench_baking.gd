extends SceneTree
## Times StreamedMesh.bake, from a mesh in the engine to the finished file.

const Models := preload("res://tests/support/models.gd")
const Quarry := preload("res://streaming/quarry.gd")

const PATH := "user://bench_baking.smesh"
const RUNS := 5


func _initialize() -> void:
	var models := Models.all()
	models.boulder = ArrayMesh.new()
	models.boulder.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, Quarry.new(800).carve(0))
	for title: String in models:
		var seconds := range(RUNS).map(func(_run): return _bake(models[title]))
		seconds.sort()
		var mesh: StreamedMesh = ResourceLoader.load(PATH, "", ResourceLoader.CACHE_MODE_IGNORE)
		var triangles := mesh.get_triangle_count()
		print(
			"%-14s %8d triangles %9d a second" % [title, triangles, triangles / seconds[RUNS >> 1]]
		)
	DirAccess.remove_absolute(PATH)
	quit()


func _bake(mesh: ArrayMesh) -> float:
	# Embedding textures is not what is measured.
	for surface in mesh.get_surface_count():
		mesh.surface_set_material(surface, null)
	var start := Time.get_ticks_usec()
	StreamedMesh.bake(mesh, PATH)
	return (Time.get_ticks_usec() - start) / 1e6
