extends "res://tests/support/mesh_case.gd"
## A node that there is no room for is refused with one error, and comes in once there is.


func _init() -> void:
	ProjectSettings.set_setting("strata/streaming/mesh_pool_mib", 1)


func test_a_node_waits_for_a_material_to_go() -> void:
	var mesh := baked(ball(8))
	var nodes := range(256).map(func(_index): return _add(mesh, StandardMaterial3D.new()))
	var alone := _resident_bytes()
	expect_message("256 different materials")
	_add(baked(ball(8), "other.smesh"), StandardMaterial3D.new())
	await frames(2)
	check_eq(_resident_bytes(), alone)
	nodes[0].free()
	await frames(2)
	check_eq(_resident_bytes(), 2 * alone)


func test_a_node_waits_for_room_in_the_pool() -> void:
	var first := _add(_with_many_roots("first.smesh"))
	var alone := _resident_bytes()
	var others := []
	while _resident_bytes() + alone <= StreamedMeshServer.get_statistics().pool_bytes:
		others.append(_add(_with_many_roots("%d.smesh" % others.size())))
	var full := _resident_bytes()
	expect_message("mesh_pool_mib")
	_add(_with_many_roots("last.smesh"))
	first.free()
	check_eq(_resident_bytes(), full - alone)
	await frames(2)
	check_eq(_resident_bytes(), full)


func test_more_instances_than_the_draw_lists_can_hold_are_refused() -> void:
	var many := StreamedMultiMeshInstance3D.new()
	many.mesh = _with_many_roots("mesh.smesh")
	add_child(many)
	expect_message("8388608 pages in all")
	many.instance_count = 100_000
	check_eq([many.instance_count, _resident_bytes()], [100_000, 0])
	many.instance_count = 10
	check(_resident_bytes() > 0)


## If each step cost as much as all instances, this would outlast the runner's time limit.
func test_instances_can_be_added_one_at_a_time() -> void:
	var many := StreamedMultiMeshInstance3D.new()
	many.mesh = baked(ball(8))
	add_child(many)
	for count in 200_000:
		many.instance_count = count + 1
	check_eq(many.instance_count, 200_000)


func _add(mesh: StreamedMesh, material: Material = null) -> Node3D:
	var node := StreamedMeshInstance3D.new()
	node.mesh = mesh
	node.material_override = material
	add_child(node)
	return node


## Each surface has a root page of its own.
func _with_many_roots(file: String) -> StreamedMesh:
	var mesh := ArrayMesh.new()
	for index in 200:
		add_surface(mesh, {Mesh.ARRAY_VERTEX: triangle(Vector3.RIGHT * index)})
	return baked(mesh, file)


static func _resident_bytes() -> int:
	return StreamedMeshServer.get_statistics().resident_bytes
