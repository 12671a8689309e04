extends "res://tests/support/mesh_case.gd"
## What [method StreamedMesh.bake] takes, keeps and refuses.

const Tripwire := preload("res://tests/support/mesh_tripwire.gd")


func test_primitives_keep_their_exact_triangles() -> void:
	for mesh: Mesh in [BoxMesh.new(), ball(), TorusMesh.new(), PlaneMesh.new(), PrismMesh.new()]:
		var streamed := baked(mesh)
		check_faces(streamed, faces_of(mesh), mesh.get_class())
		check_eq(streamed.get_surface_count(), 1)
		check_eq(streamed.get_triangle_count(), triangle_set(faces_of(mesh)).size())
		check(streamed.get_aabb().is_equal_approx(mesh.get_aabb()))


func test_strips_are_unrolled_with_one_winding() -> void:
	var points := triangle() + PackedVector3Array([Vector3(1, 1, 0)])
	var expected := triangle() + PackedVector3Array([points[2], points[1], points[3]])
	var strip := Mesh.PRIMITIVE_TRIANGLE_STRIP
	check_faces(baked(add_surface(ArrayMesh.new(), {Mesh.ARRAY_VERTEX: points}, strip)), expected)
	var immediate := ImmediateMesh.new()
	immediate.surface_begin(strip)
	for point in points:
		immediate.surface_add_vertex(point)
	immediate.surface_end()
	check_faces(baked(immediate), expected)


func test_a_flat_mesh_lies_at_zero_depth() -> void:
	var points := PackedVector2Array([Vector2.ZERO, Vector2(0, 1), Vector2(1, 0)])
	check_faces(baked(add_surface(ArrayMesh.new(), {Mesh.ARRAY_VERTEX: points})), triangle())


func test_collision_shapes_get_coarser_and_stay_closed() -> void:
	var mesh := baked(ball(128))
	check(mesh.get_level_count() > 3)
	var corners := mesh.create_trimesh_shape().get_faces().size()
	check_eq(corners, mesh.get_triangle_count() * 3)
	check(mesh.create_trimesh_shape(2).get_faces().size() < corners / 2)
	check_near(volume_of(mesh, 2), PI / 6.0, 0.01)
	var coarsest := mesh.create_trimesh_shape(mesh.get_level_count() - 1)
	check_eq(mesh.create_trimesh_shape(1000).get_faces(), coarsest.get_faces())
	expect_message("level must be 0 or more")
	check_eq(mesh.create_trimesh_shape(-1), null)


func test_a_scene_is_merged_by_material_in_the_space_of_its_root() -> void:
	var root := _new_root()
	root.position = Vector3(100, 0, 0)
	var box := BoxMesh.new()
	box.material = StandardMaterial3D.new()
	var step := Transform3D(Basis.IDENTITY, Vector3(2, 0, 0))
	var inner := place(place(root, box, step), box, step)
	var painted := place(inner, box, step)
	painted.material_override = ORMMaterial3D.new()
	var hidden := place(root, box)
	hidden.visible = false
	place(hidden, box)
	var mesh := baked(root)
	check_eq(mesh.get_triangle_count(), 36)
	check_eq(mesh.get_aabb(), AABB(Vector3(1.5, -0.5, -0.5), Vector3(5, 1, 1)))
	check_eq(mesh.get_surface_count(), 2)
	check(mesh.surface_get_material(1) is ORMMaterial3D)


func test_a_top_level_node_stays_where_it_is_seen() -> void:
	var root := _new_root()
	root.position = Vector3(10, 0, 0)
	var instance := place(root, BoxMesh.new())
	instance.top_level = true
	instance.position = Vector3(13, 0, 0)
	check_eq(baked(root).get_aabb().get_center(), Vector3(3, 0, 0))


func test_a_mirrored_instance_still_faces_outwards() -> void:
	var root := _new_root()
	place(root, BoxMesh.new()).scale = Vector3(-1, 2, 3)
	check_near(volume_of(baked(root)), 6.0, 0.001)


func test_a_packed_scene_is_baked_without_running_its_scripts() -> void:
	var inner := Tripwire.new()
	place(inner, BoxMesh.new()).owner = inner
	check_eq(ResourceSaver.save(_packed(inner), path_of("inner.tscn")), OK)
	var outer := Tripwire.new()
	outer.position = Vector3(0, 5, 0)
	outer.add_child(load(path_of("inner.tscn")).instantiate())
	outer.get_child(0).owner = outer
	var scene := _packed(outer)
	Engine.remove_meta("mesh_tripwire")
	check_eq(baked(scene).get_aabb().get_center(), Vector3(0, 5, 0))
	check(not Engine.has_meta("mesh_tripwire"))
	scene.instantiate().free()
	check(Engine.has_meta("mesh_tripwire"), "the scene itself keeps its scripts")


func test_one_warning_names_all_that_is_lost() -> void:
	var weights := PackedFloat32Array([1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0])
	var arrays := {
		Mesh.ARRAY_VERTEX: triangle(),
		Mesh.ARRAY_COLOR: PackedColorArray([Color.RED, Color.RED, Color.RED]),
		Mesh.ARRAY_TEX_UV2: PackedVector2Array([Vector2.ONE, Vector2.ONE, Vector2.ONE]),
		Mesh.ARRAY_CUSTOM0: PackedByteArray(Array(weights)),
		Mesh.ARRAY_BONES: PackedInt32Array(Array(weights)),
		Mesh.ARRAY_WEIGHTS: weights,
	}
	var points := {Mesh.ARRAY_VERTEX: triangle()}
	var mesh := add_surface(ArrayMesh.new(), points, Mesh.PRIMITIVE_POINTS)
	add_surface(add_surface(mesh, arrays), arrays)
	mesh.surface_set_material(2, ORMMaterial3D.new())
	expect_message("keep: surfaces of points or lines, vertex colors, UV2, bones, custom channels.")
	check(baked(mesh).surface_get_material(2) is ORMMaterial3D, "surfaces keep their indices")


func test_blend_shapes_and_other_geometry_are_named() -> void:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = triangle()
	var mesh := ArrayMesh.new()
	mesh.add_blend_shape("smile")
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [arrays])
	var root := _new_root()
	place(root, mesh)
	root.add_child(MultiMeshInstance3D.new())
	expect_message("does not keep: blend shapes, MultiMeshInstance3D nodes.")
	check_faces(baked(root), triangle())


func test_bad_input_gives_one_error_and_leaves_the_old_file() -> void:
	var path := path_of("mesh.smesh")
	baked(BoxMesh.new())
	var before := FileAccess.get_file_as_bytes(path)
	var broken := add_surface(ArrayMesh.new(), {Mesh.ARRAY_VERTEX: triangle(Vector3.ONE * 1e20)})
	for case: Array in [
		[null, path, ERR_INVALID_PARAMETER, "not null"],
		[7, path, ERR_INVALID_PARAMETER, "not int"],
		[Image.new(), path, ERR_INVALID_PARAMETER, "not Image"],
		[ArrayMesh.new(), path, ERR_INVALID_DATA, "no triangles"],
		[_new_root(), path, ERR_INVALID_DATA, "no triangles"],
		[PackedScene.new(), path, ERR_INVALID_DATA, "the scene is empty"],
		[broken, path, ERR_INVALID_DATA, "beyond 1e9"],
		[BoxMesh.new(), "", ERR_FILE_UNRECOGNIZED, "must end in .smesh"],
		[BoxMesh.new(), path + ".res", ERR_FILE_UNRECOGNIZED, "must end in .smesh"],
		[BoxMesh.new(), path + ".d/mesh.smesh", ERR_FILE_CANT_WRITE, "cannot be written"],
	]:
		expect_message(case[3])
		check_eq(StreamedMesh.bake(case[0], case[1]), case[2], case[3])
	check_eq(FileAccess.get_file_as_bytes(path), before)
	folder.include_hidden = true
	check_eq(folder.get_files(), PackedStringArray(["mesh.smesh"]))


func test_a_new_resource_is_empty() -> void:
	var mesh := StreamedMesh.new()
	check_eq(
		[mesh.get_surface_count(), mesh.get_triangle_count(), mesh.get_level_count()], [0, 0, 0]
	)
	check_eq(mesh.get_aabb(), AABB())
	expect_message("the mesh is empty")
	check_eq(mesh.create_trimesh_shape(), null)


func _new_root() -> Node3D:
	var root := Node3D.new()
	add_child(root)
	return root


## Frees the nodes.
func _packed(root: Node) -> PackedScene:
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return scene
