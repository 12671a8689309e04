extends RefCounted
## Makes boulders that all differ, from one sphere.

var _arrays := []
var _sphere := PackedVector3Array()


## A boulder has about [code]segments * segments[/code] triangles.
func _init(segments: int) -> void:
	var ball := SphereMesh.new()
	ball.radius = 1.0
	ball.height = 2.0
	ball.radial_segments = segments
	ball.rings = segments >> 1
	_arrays = ball.get_mesh_arrays()
	_sphere = _arrays[Mesh.ARRAY_VERTEX]
	_arrays[Mesh.ARRAY_NORMAL] = null
	_arrays[Mesh.ARRAY_TANGENT] = null


## The surface arrays of a boulder with a radius of about 1, without normals.
func carve(index: int) -> Array:
	var slabs := FastNoiseLite.new()
	slabs.seed = index
	slabs.noise_type = FastNoiseLite.TYPE_CELLULAR
	slabs.frequency = 0.9
	slabs.fractal_octaves = 5
	slabs.fractal_lacunarity = 2.4
	slabs.fractal_gain = 0.38
	var points := _sphere.duplicate()
	for vertex: int in points.size():
		points[vertex] *= 0.62 - 0.55 * slabs.get_noise_3dv(points[vertex])
	var arrays := _arrays.duplicate()
	arrays[Mesh.ARRAY_VERTEX] = points
	return arrays


func bake(index: int, path: String) -> Error:
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, carve(index))
	return StreamedMesh.bake(mesh, path)
