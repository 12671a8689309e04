extends "res://tests/support/instancer_case.gd"


func test_meshes_are_drawn_where_they_are_said_to_be() -> void:
	add_viewer(Vector3.ZERO, 32)
	var terrain := add_terrain()
	terrain.origin = FAR
	var material := StandardMaterial3D.new()
	material.albedo_color = Color.RED
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	var item := item_of(BoxMesh.new(), {"material_override": material, "vertical_offset": 0.5})
	var instancer := await add_instancer(terrain, [item])
	camera.look_at_from_position(Vector3(0, 12, 0), Vector3.ZERO, Vector3.FORWARD)
	check_eq(await _share_drawn(instancer), 1.0)
	terrain.origin += Vector3i(3, 0, 2)
	check_eq(await _share_drawn(instancer), 1.0, "right after the origin has shifted")
	terrain.hide()
	check_eq(await _share_drawn(instancer), 0.0)


## Of the instances under the camera.
func _share_drawn(instancer: VoxelInstancer) -> float:
	viewport.render_target_update_mode = SubViewport.UPDATE_ONCE
	await RenderingServer.frame_post_draw
	var image := viewport.get_texture().get_image()
	var near := instancer.get_transforms(0).filter(func(pose): return pose.origin.length() < 7)
	var is_drawn := func(pose):
		return image.get_pixelv(camera.unproject_position(pose.origin)).is_equal_approx(Color.RED)
	return near.filter(is_drawn).size() / float(near.size())
