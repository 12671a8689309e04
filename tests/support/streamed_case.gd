extends "res://tests/support/picture_case.gd"
## Base of the tests that draw streamed meshes.

static var _baked_count := 0


func _init() -> void:
	super()
	# Full detail.
	viewport.mesh_lod_threshold = 0.0


static func baked(source: Variant) -> StreamedMesh:
	_baked_count += 1
	var path := "user://drawn_%d.smesh" % _baked_count
	StreamedMesh.bake(source, path)
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)


## A lumpy ball of radius 1 or so, with UVs and tangents.
static func rock(segments := 96, material: Material = null) -> ArrayMesh:
	var ball := SphereMesh.new()
	ball.radial_segments = segments
	ball.rings = segments >> 1
	var arrays := ball.get_mesh_arrays()
	var noise := FastNoiseLite.new()
	noise.frequency = 1.5
	var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	for index in points.size():
		var direction := points[index].snappedf(0.0001)
		points[index] = direction * (2.0 + 0.5 * noise.get_noise_3dv(direction))
	arrays[Mesh.ARRAY_VERTEX] = points
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	mesh.surface_set_material(0, material)
	return mesh


static func colored(color: Color) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	return material


static func shaded(code: String) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = "shader_type spatial;\n" + code
	return material


static func figure(name: String) -> int:
	return StreamedMeshServer.get_statistics()[name]


func add_streamed(mesh: StreamedMesh, transform := Transform3D()) -> StreamedMeshInstance3D:
	var node := StreamedMeshInstance3D.new()
	node.mesh = mesh
	node.transform = transform
	viewport.add_child(node)
	return node


func add_plain(mesh: Mesh, transform := Transform3D()) -> MeshInstance3D:
	var node := MeshInstance3D.new()
	node.mesh = mesh
	node.transform = transform
	viewport.add_child(node)
	return node


## Draws frames until all detail has come.
func streamed_picture(title := "") -> Image:
	await picture()
	for _frame in 600:
		await picture()
		if figure("pending_pages") == 0:
			return await picture(title)
	check(false, "the detail never settled")
	return await picture(title)


## At most 0.1% of the pixels may differ.
func check_alike(image: Image, expected: Image, title: String) -> void:
	check_near(different_pixels(image, expected), 0, SIZE.x * SIZE.y * 0.001, title)


## Draws the mesh at each transform, streamed and then plain.
func compare(mesh: Mesh, transforms: Array, title: String) -> void:
	var streamed := baked(mesh)
	var nodes := transforms.map(func(transform): return add_streamed(streamed, transform))
	var image := await streamed_picture(title)
	nodes.map(func(node): node.free())
	var nothing := await picture()
	nodes = transforms.map(func(transform): return add_plain(mesh, transform))
	await picture()
	var expected := await picture(title + "_plain")
	nodes.map(func(node): node.free())
	check(different_pixels(expected, nothing) > 2000, title + " fills some of the picture")
	check_alike(image, expected, title)
