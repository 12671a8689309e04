extends SceneTree
## Prints what the scenes named after [code]--[/code] hold, as the main loop of another Godot.


func _initialize() -> void:
	var report := {}
	for path in OS.get_cmdline_user_args():
		var resource := load(path)
		if resource is PackedScene:
			var scene: Node = resource.instantiate()
			report[path] = {}
			for node in scene.find_children("*"):
				report[path][node.name] = _describe_node(node)
			scene.free()
		else:
			report[path] = _describe_mesh(resource)
			report[path].streamed_triangles = await _stream(resource)
	print("REPORT ", JSON.stringify(report))
	quit()


## How many triangles a camera gets that sees all of the mesh at full detail.
func _stream(mesh: StreamedMesh) -> int:
	await process_frame
	var node := StreamedMeshInstance3D.new()
	var camera := Camera3D.new()
	node.mesh = mesh
	camera.set_orthogonal(100, -100, 100)
	root.mesh_lod_threshold = 0.0
	root.add_child(node)
	root.add_child(camera)
	while StreamedMeshServer.get_statistics().pending_pages > 0:
		await process_frame
	var triangles: int = StreamedMeshServer.get_statistics().visible_triangles
	node.free()
	camera.free()
	return triangles


func _describe_node(node: Node) -> Dictionary:
	var facts := {"class": node.get_class()}
	if node is Node3D:
		facts.x = node.position.x
	if node.get("mesh") is StreamedMesh:
		facts.merge(_describe_mesh(node.mesh))
	return facts


func _describe_mesh(mesh: StreamedMesh) -> Dictionary:
	var material: BaseMaterial3D = mesh.surface_get_material(0)
	var texture := material.albedo_texture if material else null
	return {
		"mesh": str(mesh),
		"triangles": mesh.create_trimesh_shape().get_faces().size() / 3,
		"surfaces": mesh.get_surface_count(),
		"width": mesh.get_aabb().size.x,
		"material": str(material),
		"texture_width": texture.get_width() if texture else 0,
	}
