extends "res://tests/support/terrain_case.gd"
## Base of the tests of structures.


## A row of voxels along x, in palette colours 1, 2 and so on, one above the floor of its model.
static func vox_of(colors: Array) -> PackedByteArray:
	var voxels := PackedInt32Array([colors.size()])
	var palette := PackedInt32Array()
	palette.resize(256)
	for x in colors.size():
		voxels.append(x | 1 << 16 | (x + 1) << 24)
		palette[x] = Color(colors[x]).to_abgr32()
	var chunks := _chunk("SIZE", [colors.size(), 1, 2]) + _chunk("XYZI", voxels)
	chunks += _chunk("RGBA", palette)
	var main := "MAIN".to_ascii_buffer() + PackedInt32Array([0, chunks.size()]).to_byte_array()
	return "VOX ".to_ascii_buffer() + PackedInt32Array([150]).to_byte_array() + main + chunks


static func _chunk(id: String, words: PackedInt32Array) -> PackedByteArray:
	return id.to_ascii_buffer() + (PackedInt32Array([4 * words.size(), 0]) + words).to_byte_array()
