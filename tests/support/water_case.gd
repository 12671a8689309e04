extends "res://tests/support/picture_case.gd"
## Base of the tests of water: a still pond 8 deep that covers the whole world, under a white sky.

## Held, so that it is not compiled again for each test.
const SHADER := preload("res://addons/strata/shaders/water.gdshader")
const SURFACE := -0.125
const BED := -8
const INDEX := 1.333
const COLORS := {"red": Color.RED, "green": Color.GREEN, "grey": Color(0.5, 0.5, 0.5)}

var terrain: VoxelTerrain
var tool: VoxelTool
var viewer: VoxelViewer


func _init() -> void:
	super()
	environment.background_color = Color.WHITE
	environment.reflected_light_source = Environment.REFLECTION_SOURCE_BG


static func is_mostly(color: Color, channel: int) -> bool:
	return color[channel] > 0.1 + 1.3 * maxf(color[(channel + 1) % 3], color[(channel + 2) % 3])


static func count_mostly(image: Image, channel: int) -> int:
	return count_where(image, func(color: Color) -> bool: return is_mostly(color, channel))


static func count_where(image: Image, holds: Callable) -> int:
	var count := 0
	for y in image.get_height():
		for x in image.get_width():
			count += int(holds.call(image.get_pixel(x, y)))
	return count


static func mirrored(point: Vector3) -> Vector3:
	return Vector3(point.x, 2 * SURFACE - point.y, point.z)


## The default library with the [constant COLORS], and water that adds no colour of its own.
func add_pond(view_distance := 64, ground: VoxelPassHeightmap = plain("grey", BED)) -> void:
	var library := VoxelBlockLibrary.create_default()
	for title: String in COLORS:
		library.add_type(block_type(title, {"color": COLORS[title]}))
	library.get_type(WATER).color = Color.BLACK
	library.get_type(WATER).collision_mask = 0
	ground.water_block = WATER
	ground.water_level = 0
	viewer = add_viewer(Vector3.ZERO, view_distance)
	terrain = add_terrain(generator_of([ground]), library)
	terrain.water_waves = 0
	terrain.water_clarity = 1000
	terrain.generate_collisions = false
	terrain.flow_enabled = false
	tool = terrain.get_voxel_tool()
	await settle(terrain)


func add_sky() -> void:
	environment.sky = Sky.new()
	environment.sky.sky_material = ProceduralSkyMaterial.new()
	environment.sky.radiance_size = Sky.RADIANCE_SIZE_64
	environment.background_mode = Environment.BG_SKY


func build(begin: Vector3i, end: Vector3i, block: String) -> void:
	fill(tool, begin, end, tool.get_block_id(block))


## Where the pixel's ray meets the water, or null.
func on_surface(pixel: Vector2i) -> Variant:
	var middle := Vector2(pixel) + Vector2(0.5, 0.5)
	var surface := Plane(Vector3.UP, SURFACE)
	return surface.intersects_ray(camera.global_position, camera.project_ray_normal(middle))


## The point of the surface through which the camera sees a point on the other side.
func refraction_point(point: Vector3) -> Vector3:
	var eye := camera.global_position
	var indices := Vector2(1, INDEX) if eye.y > SURFACE else Vector2(INDEX, 1)
	var bounds := Vector2(0, 1)
	var crossing := eye
	for step in 30:
		var share := (bounds.x + bounds.y) / 2
		crossing = eye.lerp(point, share)
		crossing.y = SURFACE
		var sines := Vector2(_sine(crossing - eye), _sine(point - crossing)) * indices
		bounds[int(sines.x > sines.y)] = share
	return crossing


static func _sine(ray: Vector3) -> float:
	return Vector2(ray.x, ray.z).length() / ray.length()
