extends RefCounted
## Writes region files as Voxel Tools does.


## Block format 4 with 16-bit types, in a Zstandard container. One id fills it.
static func data_block(ids: Array, metadata := PackedByteArray()) -> PackedByteArray:
	var block := StreamPeerBuffer.new()
	block.put_data([4, 16, 0, 16, 0, 16, 0, 0x11 if ids.size() == 1 else 0x10])
	for id: int in ids:
		block.put_u16(id)
	for channel in 7:
		block.put_data([1, 0])
	if not metadata.is_empty():
		block.put_u32(metadata.size())
		block.put_data(metadata)
	block.put_u32(0x900df00d)
	var container := PackedByteArray([3, 0, 0, 0, 0])
	container.encode_u32(1, block.get_size())
	return container + block.data_array.compress(FileAccess.COMPRESSION_ZSTD)


## A region of [param side] data blocks each way, which are all the same.
static func write_region(folder: String, at: Vector3i, side: int, block: PackedByteArray) -> void:
	DirAccess.make_dir_recursive_absolute(folder.path_join("regions/lod0"))
	FileAccess.open(folder.path_join("meta.vxrm"), FileAccess.WRITE).store_string('{"version": 3}')
	var path := folder.path_join("regions/lod0/r.%d.%d.%d.vxr" % [at.x, at.y, at.z])
	var file := FileAccess.open(path, FileAccess.WRITE)
	file.store_string("VXR_")
	file.store_buffer([3, 4, side, side, side, 1, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0])
	var sectors := ceili((block.size() + 4) / 512.0)
	var padded := block.duplicate()
	padded.resize(sectors * 512 - 4)
	for index in side ** 3:
		file.store_32((index * sectors) << 8 | sectors)
	for index in side ** 3:
		file.store_32(block.size())
		file.store_buffer(padded)
