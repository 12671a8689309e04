extends "res://tests/support/test_case.gd"
## Base of the tests that need a terrain. Its worlds are small, so that they load quickly.

## Ids of the default library.
enum { AIR, STONE, DIRT, GRASS, SAND, WATER, LOG = 14, LEAVES = 17, GLASS, TORCH }

## Past 2^24, where a 32-bit float skips integers, and on no column border.
const FAR := Vector3i(30_000_001, 0, -30_000_003)
const EVERYWHERE := 1 << 30


class Scripted:
	extends VoxelGeneratorMultipass

	## Each takes the tool. They run on workers, so they must not use the test's node.
	var steps: Array

	func _generate_pass(tool: VoxelTool, pass_index: int) -> void:
		steps[pass_index].call(tool)


## Spans y = -48 to 48. Each step is a native pass or a callable that takes the tool.
static func generator_of(steps: Array) -> VoxelGeneratorMultipass:
	var is_scripted := steps.any(func(step: Variant) -> bool: return step is Callable)
	var generator := Scripted.new() if is_scripted else VoxelGeneratorMultipass.new()
	generator.set("steps", steps)
	generator.column_base_y_blocks = -3
	generator.column_height_blocks = 6
	generator.pass_count = steps.size()
	for index in steps.size():
		if steps[index] is Resource:
			generator.set_pass(index, steps[index])
	return generator


## Solid below [param height].
static func plain(block: Variant = STONE, height := 0.0) -> VoxelPassHeightmap:
	var ground := VoxelPassHeightmap.new()
	ground.block = block
	ground.height_start = height
	ground.height_range = 0
	return ground


## Solid below somewhere from -16 to 16.
static func hills(block: Variant = STONE) -> VoxelPassHeightmap:
	var ground := plain(block, -16)
	ground.height_range = 32
	ground.wavelength = 40
	return ground


static func block_type(type_name: String, properties := {}) -> VoxelBlockType:
	var type := VoxelBlockType.new()
	type.name = type_name
	for property: String in properties:
		type.set(property, properties[property])
	return type


static func library_of(types: Array) -> VoxelBlockLibrary:
	var library := VoxelBlockLibrary.new()
	for type: Variant in types:
		library.add_type(block_type(type) if type is String else type)
	return library


static func buffer_of(size: Vector3i, id := 0) -> VoxelBuffer:
	var buffer := VoxelBuffer.new()
	buffer.create(size.x, size.y, size.z)
	buffer.fill(id)
	return buffer


## The scene's box for a square of columns.
static func columns(first: Vector2i, count := 1) -> AABB:
	return AABB(Vector3(first.x * 16, -48, first.y * 16), Vector3(count * 16, 96, count * 16))


static func fill(tool: VoxelTool, begin: Vector3i, end: Vector3i, id: int) -> void:
	tool.value = id
	tool.do_box(begin, end)


static func bytes_in(tool: VoxelTool, box: AABB) -> PackedByteArray:
	var buffer := buffer_of(box.size)
	tool.copy(box.position, buffer)
	return buffer.to_bytes()


## Holds for ids of 1 to 255, which no high byte equals.
static func count_in(tool: VoxelTool, box: AABB, id: int) -> int:
	return bytes_in(tool, box).count(id)


## Where terrains and viewers go.
func stage() -> Node:
	return self


## Without a generator, it is stone below y = 0.
func add_terrain(
	generator: VoxelGeneratorMultipass = null, library: VoxelBlockLibrary = null
) -> VoxelTerrain:
	var terrain := VoxelTerrain.new()
	terrain.generator = generator if generator else generator_of([plain()])
	terrain.library = library
	stage().add_child(terrain)
	return terrain


func add_viewer(position := Vector3(8, 20, 8), view_distance := 16) -> VoxelViewer:
	var viewer := VoxelViewer.new()
	viewer.position = position
	viewer.view_distance = view_distance
	viewer.horizon_distance = 0
	stage().add_child(viewer)
	return viewer


## Waits until the terrain has nothing left to do, and its signals have come.
func settle(terrain: VoxelTerrain) -> void:
	await frames(2)
	await until(func() -> bool: return statistic(terrain, "pending_jobs") == 0)
	await frames(1)


## The box stays loaded while the caller keeps the result.
func loaded(terrain: VoxelTerrain, box := columns(Vector2i(-1, -1), 2)) -> VoxelArea:
	var area := terrain.load_area(box)
	await until(area.is_ready)
	return area


## The box stays loaded until the test ends.
func keep_loaded(terrain: VoxelTerrain, box := columns(Vector2i(-1, -1), 2)) -> void:
	terrain.set_meta("kept_area", await loaded(terrain, box))


## Loads the box, and returns its voxels.
func generated(terrain: VoxelTerrain, box := columns(Vector2i(-1, -1), 2)) -> PackedByteArray:
	var area := await loaded(terrain, box)
	return bytes_in(terrain.get_voxel_tool(), box) if area.is_ready() else PackedByteArray()


func statistic(terrain: VoxelTerrain, key: String) -> int:
	return terrain.get_statistics()[key]


## Returns an array that gains the arguments of each emission.
func record(source: Signal) -> Array[Array]:
	var emissions: Array[Array] = []
	source.connect(func(...arguments: Array) -> void: emissions.append(arguments))
	return emissions


## Returns an array that gains the result of [code]await area.wait()[/code], so a test cannot hang.
func start_waiting(area: VoxelArea) -> Array:
	var outcome := []
	_wait_into(area, outcome)
	return outcome


func until_any(items: Array) -> bool:
	return await until(func() -> bool: return not items.is_empty())


func _wait_into(area: VoxelArea, outcome: Array) -> void:
	outcome.append(await area.wait())
