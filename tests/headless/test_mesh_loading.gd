extends "res://tests/support/mesh_case.gd"
## Loading [code].smesh[/code] files: whole, damaged, replaced and by the thousand.

## More than there are idle file handles.
const CROWD := 40


func test_load_gives_one_cached_mesh() -> void:
	var path := "user://test_mesh_loading_%d.smesh" % OS.get_process_id()
	check_eq(StreamedMesh.bake(BoxMesh.new(), path), OK)
	var mesh := load(path)
	check(mesh is StreamedMesh and mesh == load(path))
	check_eq(mesh.resource_path, path)
	check(ResourceLoader.exists(path, "StreamedMesh"))
	check("smesh" not in ResourceLoader.get_recognized_extensions_for_type("Texture2D"))
	DirAccess.remove_absolute(path)


func test_meshes_bake_and_load_on_threads() -> void:
	var mesh := ball()
	mesh.material = ORMMaterial3D.new()
	var count: int = baked(mesh).get_triangle_count()
	var paths := range(8).map(func(index: int) -> String: return path_of("%d.smesh" % index))
	var bake := func(index: int) -> void: StreamedMesh.bake(mesh, paths[index])
	var task := WorkerThreadPool.add_group_task(bake, paths.size())
	# Godot hands a mesh's arrays to other threads between frames, so the main one must not block.
	if not await until(WorkerThreadPool.is_group_task_completed.bind(task)):
		return
	WorkerThreadPool.wait_for_group_task_completion(task)
	for path: String in paths:
		check_eq(ResourceLoader.load_threaded_request(path, "", true), OK)
	for path: String in paths:
		var loaded: StreamedMesh = ResourceLoader.load_threaded_get(path)
		check_eq(loaded.get_triangle_count(), count)
		check(loaded.surface_get_material(0) is ORMMaterial3D)


func test_scripts_preload_a_mesh_and_scenes_refer_to_it() -> void:
	baked(BoxMesh.new())
	var script := GDScript.new()
	script.source_code = 'const MESH := preload("%s")' % path_of("mesh.smesh")
	check_eq(script.reload(), OK)
	var node := Node.new()
	node.set_meta("mesh", script.get_script_constant_map().MESH)
	var scene := PackedScene.new()
	scene.pack(node)
	node.free()
	check_eq(ResourceSaver.save(scene, path_of("scene.tscn")), OK)
	check("mesh.smesh" in ResourceLoader.get_dependencies(path_of("scene.tscn"))[0])
	node = (
		ResourceLoader
		. load(path_of("scene.tscn"), "", ResourceLoader.CACHE_MODE_IGNORE_DEEP)
		. instantiate()
	)
	add_child(node)
	check_eq(node.get_meta("mesh").get_triangle_count(), 12)


func test_reloading_in_place_takes_the_new_file_and_says_so() -> void:
	baked(BoxMesh.new())
	var mesh: StreamedMesh = load(path_of("mesh.smesh"))
	var changes := []
	mesh.changed.connect(changes.append.bind(true))
	var plane := PlaneMesh.new()
	plane.material = ORMMaterial3D.new()
	baked(plane)
	check_eq(
		ResourceLoader.load(path_of("mesh.smesh"), "", ResourceLoader.CACHE_MODE_REPLACE), mesh
	)
	check_faces(mesh, faces_of(plane))
	check(mesh.surface_get_material(0) is ORMMaterial3D)
	await until(func() -> bool: return not changes.is_empty())


func test_a_duplicate_has_materials_of_its_own_and_can_be_saved() -> void:
	var mesh := baked(BoxMesh.new())
	var copy: StreamedMesh = mesh.duplicate()
	copy.surface_set_material(0, ORMMaterial3D.new())
	check_eq(mesh.surface_get_material(0), null)
	check_eq(ResourceSaver.save(copy, path_of("copy.tres")), OK)
	var loaded := load_afresh(path_of("copy.tres"))
	check_faces(loaded, faces_of(BoxMesh.new()))
	check(loaded.surface_get_material(0) is ORMMaterial3D)


func test_a_loaded_mesh_survives_a_bake_over_its_file() -> void:
	# A small file and a large one are kept in different ways.
	for segments: int in [32, 256]:
		var old := baked(ball(segments))
		var faces := old.create_trimesh_shape().get_faces()
		check_eq(baked(BoxMesh.new()).get_triangle_count(), 12)
		var crowd := _load_many(CROWD)
		check(old.create_trimesh_shape().get_faces() == faces, "beside %d others" % crowd.size())


func test_a_file_that_another_program_replaced_is_noticed() -> void:
	var old := baked(ball())
	baked(ball(48), "other.smesh")
	var crowd := _load_many(CROWD)
	write_bytes(path_of("mesh.smesh"), FileAccess.get_file_as_bytes(path_of("other.smesh")))
	expect_message("it has changed since it was loaded")
	check_eq(old.create_trimesh_shape(), null, "beside %d others" % crowd.size())


func test_thousands_of_meshes_hold_few_files_open() -> void:
	var meshes := _load_many(3000)
	check(meshes.all(func(mesh: StreamedMesh) -> bool: return mesh.create_trimesh_shape() != null))
	if OS.get_name() == "Linux":
		check(DirAccess.get_files_at("/proc/self/fd").size() < 100)


func test_bad_files_are_refused_with_their_cause() -> void:
	var mesh := ball()
	mesh.material = StandardMaterial3D.new()
	baked(mesh)
	var whole := FileAccess.get_file_as_bytes(path_of("mesh.smesh"))
	for case: Array in [
		[PackedByteArray(), "not a streamed mesh file"],
		["v 0 0 0\n".repeat(100).to_utf8_buffer(), "not a streamed mesh file"],
		[_flipped(whole, 9), "update Strata"],
		[whole.slice(0, 60), "cut short"],
		[whole.slice(0, -1), "cut short"],
		[_flipped(whole, 50), "the header fails its checksum"],
		[_flipped(whole, 130), "the attachment fails its checksum"],
		[_flipped(whole, 130 + whole.decode_u32(88)), "damaged"],
	]:
		write_bytes(path_of("bad.smesh"), case[0])
		check_eq(ResourceLoader.get_dependencies(path_of("bad.smesh")).size(), 0)
		_expect_failed_load(case[1])
		check_eq(load_afresh(path_of("bad.smesh")), null, case[1])


func test_loading_does_not_read_the_fine_levels() -> void:
	baked(ball())
	var whole := FileAccess.get_file_as_bytes(path_of("mesh.smesh"))
	write_bytes(path_of("bad.smesh"), _flipped(whole, whole.size() - 10))
	var mesh := load_afresh(path_of("bad.smesh"))
	check(mesh.create_trimesh_shape(mesh.get_level_count()) != null)
	expect_message("the file is damaged")
	check_eq(mesh.create_trimesh_shape(), null)


func _load_many(count: int) -> Array:
	baked(ball(8), "many.smesh")
	return range(count).map(
		func(_index: int) -> StreamedMesh: return load_afresh(path_of("many.smesh"))
	)


func _flipped(bytes: PackedByteArray, offset: int) -> PackedByteArray:
	var copy := bytes.duplicate()
	copy[offset] ^= 0xff
	return copy


## The other two messages are Godot's own.
func _expect_failed_load(cause: String) -> void:
	expect_message(cause)
	expect_message("Failed loading resource")
	expect_message("Error loading resource")
