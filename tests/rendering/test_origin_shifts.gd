extends "res://tests/support/picture_case.gd"
## The picture does not depend on where the origin is.


func test_a_shift_thirty_million_out_gives_the_picture_at_zero() -> void:
	var pictures: Array[Image] = []
	var viewer := add_viewer(Vector3.ZERO, 32)
	for start: Vector3i in [Vector3i.ZERO, FAR]:
		var terrain := add_terrain()
		var away := Vector3i(2000, 0, -3000) if start == FAR else Vector3i.ZERO
		terrain.origin = start - away
		terrain.auto_shift_origin = true
		var tool := terrain.get_voxel_tool()
		fill(tool, start + Vector3i(-9, -1, -9), start + Vector3i(9, -1, 9), GRASS)
		tool.set_voxel(start, tool.get_block_id("planks_stairs"))
		tool.set_voxel(start + Vector3i(2, 0, 0), TORCH)
		look(Vector3(1, 6, 2), Vector3.ZERO)
		camera.position += Vector3(away)
		viewer.position = away
		await until(func() -> bool: return camera.position.length() < 32)
		pictures.append(await settled_picture(terrain, "shifted_%d" % pictures.size()))
		terrain.free()
	check_eq(background_pixels(pictures[0]), 0)
	var different := different_pixels(pictures[0], pictures[1])
	check(different < 30, "%d pixels differ" % different)
