extends RefCounted
## The real models that may lie beside the repository.

const FOLDER := "res://../../shared/data/meshes/"
const FILES := ["flight-helmet/FlightHelmet.gltf", "shader-ball.glb", "koala.obj", "hammer.obj"]


## Meshes by name. Empty if they are not there.
static func all() -> Dictionary:
	var folder := ProjectSettings.globalize_path(FOLDER).simplify_path()
	if not DirAccess.dir_exists_absolute(folder):
		print("The real models are not in %s, so only generated ones are used." % folder)
		return {}
	var models := {}
	for file: String in FILES:
		var path := folder.path_join(file)
		var mesh := _read_obj(path) if file.ends_with("obj") else _read_gltf(path)
		models[file.get_file().get_basename()] = mesh
	return models


## All surfaces in one mesh, without what a streamed mesh cannot keep.
static func _read_gltf(path: String) -> ArrayMesh:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_file(path, state)
	var scene := document.generate_scene(state)
	var mesh := ArrayMesh.new()
	for node: MeshInstance3D in scene.find_children("*", "MeshInstance3D"):
		for surface in node.mesh.get_surface_count():
			var arrays := node.mesh.surface_get_arrays(surface)
			arrays[Mesh.ARRAY_COLOR] = null
			arrays[Mesh.ARRAY_TEX_UV2] = null
			mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
			mesh.surface_set_material(
				mesh.get_surface_count() - 1, node.get_active_material(surface)
			)
	scene.free()
	return mesh


## These files hold only positions and triangles.
static func _read_obj(path: String) -> ArrayMesh:
	var tool := SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	for line in FileAccess.get_file_as_string(path).split("\n"):
		var words := line.split(" ", false)
		if line.begins_with("v "):
			tool.add_vertex(Vector3(float(words[1]), float(words[2]), float(words[3])))
		elif line.begins_with("f "):
			[1, 3, 2].map(func(word): tool.add_index(int(words[word]) - 1))
	tool.generate_normals()
	return tool.commit()
