extends "res://tests/support/streamed_case.gd"
## Detail follows the camera, and running out of room lowers it without leaving a hole.


func _init() -> void:
	super()
	ProjectSettings.set_setting("strata/streaming/mesh_pool_mib", 2)
	ProjectSettings.set_setting("strata/streaming/mesh_draw_pages", 0)


func test_detail_comes_when_near_and_goes_when_far() -> void:
	viewport.mesh_lod_threshold = 1.0
	var mesh := baked(rock(200))
	add_streamed(mesh)
	look(Vector3(0, 0, 300), Vector3.ZERO)
	await streamed_picture()
	var far := figure("resident_bytes")
	check(far < 20_000 and figure("visible_triangles") < 200, "far away")
	look(Vector3(0, 0, 2), Vector3.ZERO)
	await streamed_picture()
	check(figure("resident_bytes") > 10 * far and figure("visible_triangles") > 1000, "near")
	look(Vector3(0, 0, 300), Vector3.ZERO)
	for _frame in 1000:
		if figure("resident_bytes") <= far:
			break
		await picture()
	check_eq(figure("resident_bytes"), far, "far again")


func test_an_overfull_pool_leaves_no_hole_in_any_frame() -> void:
	var inside := colored(Color.GREEN)
	inside.cull_mode = BaseMaterial3D.CULL_FRONT
	add_streamed(baked(rock(400, inside)))
	var crowd := _add_crowd()
	await picture()
	var video_memory := 0
	for frame in 30:
		camera.rotation.y = 0.01 * frame
		var image := await picture("overfull")
		check_eq(background_pixels(image), 0, "frame %d" % frame)
		for corner in [0, 19, 380, 399]:
			check(color_at(image, crowd.get_instance_transform(corner).origin).b > 0.5)
		check(figure("resident_bytes") <= figure("pool_bytes"))
		if frame == 10:
			video_memory = _texture_memory()
	check_eq(_texture_memory(), video_memory)
	check(figure("resident_bytes") > 0.8 * figure("pool_bytes") and figure("pool_bytes") <= 2 << 20)


func test_overfull_lists_lower_full_detail_to_what_the_eye_needs() -> void:
	var crowd := _add_crowd()
	var image := await streamed_picture("overfull_lists")
	for index in crowd.instance_count:
		check(color_at(image, crowd.get_instance_transform(index).origin).r < 0.5)
	if RenderingServer.get_rendering_device():
		var lowered := figure("visible_triangles")
		check_eq(figure("list_overflows"), 1)
		viewport.mesh_lod_threshold = 1.0
		await streamed_picture()
		check_near(lowered, figure("visible_triangles"), 0.1 * lowered)


## At full detail, far more pages than the lists hold.
func _add_crowd() -> StreamedMultiMeshInstance3D:
	var crowd := StreamedMultiMeshInstance3D.new()
	crowd.mesh = baked(rock(96, colored(Color.BLUE)))
	crowd.instance_count = 400
	for index in 400:
		var place := Vector3(index % 20 - 9.5, floori(index / 20.0) - 9.5, -30) * 0.02
		crowd.set_instance_transform(
			index, Transform3D(Basis.from_scale(Vector3.ONE * 0.02), place)
		)
	viewport.add_child(crowd)
	return crowd


static func _texture_memory() -> int:
	return RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TEXTURE_MEM_USED)
