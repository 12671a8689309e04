extends "res://tests/support/terrain_case.gd"


func test_create_gives_air_of_that_size() -> void:
	var buffer := VoxelBuffer.new()
	check_eq([buffer.get_size(), buffer.to_bytes()], [Vector3i.ZERO, PackedByteArray()])
	buffer.create(3, 17, 5)
	buffer.fill(9)
	buffer.create(4, 18, 6)
	check_eq(buffer.get_size(), Vector3i(4, 18, 6))
	check_eq(buffer.to_bytes().count(0), 4 * 18 * 6 * 2)
	check_eq([buffer.get_voxel(4, 0, 0), buffer.get_voxel(0, -1, 0)], [-1, -1])


func test_fill_area_excludes_its_end_and_is_clipped() -> void:
	var buffer := buffer_of(Vector3i.ONE * 20)
	buffer.fill_area(7, Vector3i(-5, 15, 18), Vector3i(2, 18, 99))
	check_eq(buffer.to_bytes().count(7), 2 * 3 * 2)
	check_eq([buffer.get_voxel(1, 17, 19), buffer.get_voxel(2, 17, 19)], [7, 0])


func test_bytes_are_little_endian_with_y_fastest_then_x() -> void:
	var buffer := buffer_of(Vector3i(2, 2, 2))
	buffer.set_voxel(0x0102, 0, 1, 0)
	buffer.set_voxel(3, 1, 0, 0)
	buffer.set_voxel(65534, 0, 0, 1)
	check_eq(buffer.to_bytes().hex_encode(), "0000020103000000feff000000000000")


func test_every_voxel_may_differ() -> void:
	var buffer := buffer_of(Vector3i(17, 18, 19))
	var bytes := buffer.to_bytes()
	for index in 17 * 18 * 19:
		bytes.encode_u16(index * 2, index * 11)
	buffer.set_bytes(bytes)
	check(buffer.to_bytes() == bytes)
	check_eq(buffer.get_voxel(16, 17, 18), (17 * 18 * 19 - 1) * 11)


func test_a_tool_edits_the_buffer_and_outlives_it() -> void:
	var buffer := buffer_of(Vector3i.ONE * 8)
	var tool := buffer.get_voxel_tool()
	tool.value = 200
	tool.do_sphere(Vector3i.ZERO, 1)
	check_eq(buffer.to_bytes().count(200), 4, "clipped")
	check_eq(tool.raycast(Vector3(0.5, 7, 0.5), Vector3.DOWN).position, Vector3i.UP)
	check_eq(tool.get_editable_area_max(), Vector3i.ONE * 8)
	buffer = null
	check_eq(tool.get_voxel(Vector3i.ZERO), 200)


func test_a_buffer_is_pasted_and_copied_into_itself() -> void:
	var buffer := buffer_of(Vector3i(4, 1, 1))
	buffer.set_bytes(PackedByteArray([1, 0, 2, 0, 3, 0, 4, 0]))
	buffer.get_voxel_tool().paste(Vector3i.RIGHT, buffer)
	check_eq(buffer.to_bytes().hex_encode(), "0100010002000300")
	buffer.get_voxel_tool().copy(Vector3i.RIGHT * 2, buffer)
	check_eq(buffer.to_bytes().hex_encode(), "0200030000000000")


func test_short_lived_buffers_are_not_confused() -> void:
	for id in 50:
		var buffer := VoxelBuffer.new()
		check_eq(buffer.get_size(), Vector3i.ZERO)
		buffer.create(1, 1, 1)
		buffer.fill(id)
		check_eq(buffer.get_voxel_tool().get_voxel(Vector3i.ZERO), id)


func test_mistakes_change_nothing() -> void:
	var buffer := buffer_of(Vector3i.ONE * 2, 5)
	for call: Array in [
		["is refused", "create", -1, 1, 1],
		["is refused", "create", 4096, 4096, 4096],
		["lies outside a buffer", "set_voxel", 1, 2, 0, 0],
		["65535 is not a block id", "set_voxel", 65535, 0, 0, 0],
		["-1 is not a block id", "fill", -1],
		["takes 16 bytes, not 3", "set_bytes", PackedByteArray([1, 2, 3])],
		["65535 is not a block id", "set_bytes", "ff".repeat(16).hex_decode()],
	]:
		expect_message(call[0])
		buffer.callv(call[1], call.slice(2))
	expect_message("a buffer has no block library")
	check_eq(buffer.get_voxel_tool().get_block_id("stone"), -1)
	check_eq(buffer.to_bytes().count(5), 8)
