extends RefCounted
## Writes small vector and elevation tiles around the point where four tiles of zoom 15 meet.

enum Geometry { LINE = 2, POLYGON }

const TILE := 1024
const BUFFER := 16
const WORLD := 1 << 25
## Past 2^24 along x, where a 32-bit float skips integers.
const PARIS := Vector2i(16_596, 11_270) * TILE
## Each is a layer, a geometry, two corners counted from the meeting point, and tags.
const TOWN := [
	["building", Geometry.POLYGON, Rect2i(-10, -10, 20, 20), {"height": 16, "name": "Town hall"}],
	["road", Geometry.LINE, Rect2i(-200, 30, 400, 0), {"class": "primary", "name": "High Street"}],
	["water", Geometry.POLYGON, Rect2i(20, -44, 24, 24), {"class": "lake"}],
	["landuse", Geometry.POLYGON, Rect2i(-700, 600, 64, 64), {"class": "wood"}],
]


## The bytes of each tile, by its z/x/y.
static func town(middle := PARIS) -> Dictionary[String, PackedByteArray]:
	var tiles: Dictionary[String, PackedByteArray] = {}
	for offset: Vector2i in [Vector2i(-1, -1), Vector2i(-1, 0), Vector2i(0, -1), Vector2i.ZERO]:
		var bytes := PackedByteArray()
		for feature: Array in TOWN:
			bytes += _field(3, _layer(feature, offset * TILE))
		tiles[_name_of(middle + offset * TILE, 15) + ".pbf"] = bytes
	return tiles


## One Terrarium tile, which holds the whole town.
static func plateau(metres: int, ending := "png") -> Dictionary[String, PackedByteArray]:
	var image := Image.create_empty(16, 16, false, Image.FORMAT_RGB8)
	image.fill(Color8(128 + (metres >> 8), metres & 255, 0))
	var bytes := image.save_png_to_buffer() if ending == "png" else image.save_webp_to_buffer()
	return {"%s.%s" % [_name_of(PARIS, 8), ending]: bytes}


## Returns the folder.
static func write(folder: String, tiles: Dictionary[String, PackedByteArray]) -> String:
	for file in tiles:
		DirAccess.make_dir_recursive_absolute(folder.path_join(file).get_base_dir())
		FileAccess.open(folder.path_join(file), FileAccess.WRITE).store_buffer(tiles[file])
	return folder


static func _name_of(spot: Vector2i, zoom: int) -> String:
	return "%d/%d/%d" % [zoom, posmod(spot.x, WORLD) >> (25 - zoom), spot.y >> (25 - zoom)]


## Empty if the feature lies outside the tile.
static func _layer(feature: Array, corner: Vector2i) -> PackedByteArray:
	var layer := _field(1, feature[0].to_utf8_buffer()) + _numbers([5 << 3, TILE, 15 << 3, 2])
	var low: Vector2i = (feature[2].position - corner).maxi(-BUFFER)
	var size: Vector2i = (feature[2].end - corner).mini(TILE + BUFFER) - low
	if size.x < 0 or size.y < 0:
		return layer
	var tags := []
	for key: String in feature[3]:
		var value: Variant = feature[3][key]
		var is_text := value is String
		layer += _field(3, key.to_utf8_buffer())
		layer += _field(4, _field(1, value.to_utf8_buffer()) if is_text else _numbers([32, value]))
		tags += [tags.size() >> 1, tags.size() >> 1]
	var path := [9] + _zigzag([low.x, low.y])
	if feature[1] == Geometry.LINE:
		path += [10] + _zigzag([size.x, size.y])
	else:
		path += [26] + _zigzag([size.x, 0, 0, size.y, -size.x, 0]) + [15]
	var kind := _numbers([3 << 3, feature[1]])
	return layer + _field(2, _field(2, _numbers(tags)) + kind + _field(4, _numbers(path)))


static func _zigzag(steps: Array) -> Array:
	return steps.map(func(step: int) -> int: return 2 * step if step >= 0 else -2 * step - 1)


static func _field(number: int, bytes: PackedByteArray) -> PackedByteArray:
	return _numbers([number << 3 | 2, bytes.size()]) + bytes


static func _numbers(numbers: Array) -> PackedByteArray:
	var bytes := PackedByteArray()
	for number: int in numbers:
		while number > 127:
			bytes.append(number & 127 | 128)
			number >>= 7
		bytes.append(number)
	return bytes
