extends "res://tests/support/test_case.gd"
## Base of the tests that bake meshes, each into a folder of its own.

var folder := DirAccess.create_temp("strata")


## Makes the folder that the file lies in.
func path_of(file: String) -> String:
	var path := folder.get_current_dir().path_join(file)
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	return path


func write_bytes(path: String, bytes: PackedByteArray) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)


func load_afresh(path: String) -> StreamedMesh:
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)


func baked(input: Variant, file := "mesh.smesh") -> StreamedMesh:
	check_eq(StreamedMesh.bake(input, path_of(file)), OK)
	return load_afresh(path_of(file))


## The keys of [param arrays] are [enum Mesh.ArrayType].
func add_surface(
	mesh: ArrayMesh, arrays: Dictionary, primitive := Mesh.PRIMITIVE_TRIANGLES, flags := 0
) -> ArrayMesh:
	var all := []
	all.resize(Mesh.ARRAY_MAX)
	for type: int in arrays:
		all[type] = arrays[type]
	mesh.add_surface_from_arrays(primitive, all, [], {}, flags)
	return mesh


func triangle(offset := Vector3.ZERO) -> PackedVector3Array:
	return PackedVector3Array([offset, offset + Vector3.UP, offset + Vector3.RIGHT])


func ball(segments := 64) -> SphereMesh:
	var mesh := SphereMesh.new()
	mesh.radial_segments = segments
	mesh.rings = segments / 2
	return mesh


func place(parent: Node, mesh: Mesh, transform := Transform3D.IDENTITY) -> MeshInstance3D:
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	instance.transform = transform
	parent.add_child(instance)
	return instance


## Unlike [method Mesh.get_faces], this does not round.
func faces_of(mesh: Mesh) -> PackedVector3Array:
	var faces := PackedVector3Array()
	for surface in mesh.get_surface_count():
		var arrays := mesh.surface_get_arrays(surface)
		var positions: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
		var indices: Variant = arrays[Mesh.ARRAY_INDEX]
		for index: int in indices if indices else range(positions.size()):
			faces.append(positions[index])
	return faces


## Equal for the same triangles with the same winding, in any order. Degenerate ones are left out.
func triangle_set(faces: PackedVector3Array) -> Dictionary:
	var found := {}
	for first in range(0, faces.size(), 3):
		var corners := [faces[first], faces[first + 1], faces[first + 2]]
		if corners[0] != corners[1] and corners[1] != corners[2] and corners[2] != corners[0]:
			var least := corners.find(corners.min())
			found[[corners[least], corners[least - 2], corners[least - 1]]] = true
	return found


func check_faces(mesh: StreamedMesh, faces: PackedVector3Array, message := "") -> void:
	var stored := triangle_set(mesh.create_trimesh_shape().get_faces())
	check(stored == triangle_set(faces), "the triangles are the same " + message)


## Positive for a closed shape whose front faces point outwards.
func volume_of(mesh: StreamedMesh, level := 0) -> float:
	var faces := mesh.create_trimesh_shape(level).get_faces()
	var volume := 0.0
	for first in range(0, faces.size(), 3):
		volume += faces[first].dot(faces[first + 2].cross(faces[first + 1])) / 6.0
	return volume


## The folder of real models beside the repository, or an empty text if it is not there.
func real_models() -> String:
	var path := ProjectSettings.globalize_path("res://").path_join("../../shared/data/meshes")
	if DirAccess.dir_exists_absolute(path):
		return path.simplify_path()
	print("The real models are not in ../shared/data/meshes, so only made-up ones are tested.")
	return ""
