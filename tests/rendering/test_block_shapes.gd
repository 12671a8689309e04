extends "res://tests/support/picture_case.gd"
## Turned cubes, models, liquids and the materials of single blocks.

const SIDES := {
	"north": Vector3.FORWARD,
	"east": Vector3.RIGHT,
	"south": Vector3.BACK,
	"west": Vector3.LEFT,
	"up": Vector3.UP,
	"down": Vector3.DOWN,
}
const MIDDLE := Vector3(0.5, 0.5, 0.5)


func test_the_front_of_a_cube_or_a_model_points_where_it_faces() -> void:
	var looks := {
		"texture": texture_of([[Color.BLUE]]),
		"texture_front": texture_of([[Color.RED]]),
		"states": {"facing": SIDES.keys()},
	}
	var boxes := {"shape": VoxelBlockType.SHAPE_BOXES, "boxes": [AABB(MIDDLE / 2, MIDDLE)]}
	var terrain := add_void([block_type("cube", looks), block_type("box", looks.merged(boxes))])
	var tool := terrain.get_voxel_tool()
	for facing: String in SIDES:
		var aside: Vector3 = SIDES[facing].cross(
			Vector3.UP if SIDES[facing].y == 0 else Vector3.RIGHT
		)
		fill(tool, Vector3i(-2, -2, -2), Vector3i(2, 2, 2), AIR)
		tool.set_voxel(aside, tool.get_block_id("cube", {"facing": facing}))
		tool.set_voxel(-aside, tool.get_block_id("box", {"facing": facing}))
		look(MIDDLE + SIDES[facing] * 4, MIDDLE, aside.cross(SIDES[facing]))
		var image := await settled_picture(terrain)
		for place: Vector3 in [aside, -aside]:
			var color := color_at(image, MIDDLE + place + SIDES[facing] / 4)
			check(color.r > 0.7 and color.b < 0.2, "%s: %s" % [facing, color])


func test_the_grain_of_a_log_runs_along_its_axis() -> void:
	var bark := texture_of([[Color.RED], [Color.GREEN]])
	var states := {"axis": ["y", "x"]}
	var terrain := add_void([block_type("log", {"texture": bark, "states": states})])
	terrain.get_voxel_tool().set_voxel(Vector3i.ZERO, 2)
	look(Vector3(0.5, 0.5, 3), MIDDLE)
	var image := await settled_picture(terrain, "log")
	for y: float in [0.2, 0.8]:
		check(color_at(image, Vector3(0.8, y, 1)).r > 0.7)
		check(color_at(image, Vector3(0.2, y, 1)).g > 0.7)


func test_a_mesh_block_looks_like_its_mesh() -> void:
	var mesh := PrismMesh.new()
	mesh.material = StandardMaterial3D.new()
	mesh.material.albedo_texture = texture_of([[Color.RED, Color.WHITE], [Color.GREEN, Color.BLUE]])
	mesh.material.albedo_color = Color.LIGHT_GRAY
	mesh.material.metallic_specular = 0.1
	var placed := Transform3D(Basis.from_scale(Vector3(-0.8, 0.8, 0.8)), MIDDLE)
	var shape := {"shape": VoxelBlockType.SHAPE_MESH, "mesh": mesh, "shape_transform": placed}
	var terrain := add_void([block_type("prism", shape)])
	terrain.get_voxel_tool().set_voxel(Vector3i.ZERO, 1)
	add_sun(Vector3(-1, -2, -3)).shadow_enabled = false
	look(Vector3(1.6, 1.4, 2), MIDDLE)
	var as_block := await settled_picture(terrain, "mesh_block")
	terrain.visible = false
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	instance.transform = placed
	viewport.add_child(instance)
	var as_mesh := await picture("mesh_node")
	check_near(background_pixels(as_block), background_pixels(as_mesh), 10)
	for point: Vector3 in [Vector3(0.5, 0.2, 0.9), Vector3(0.5, 0.7, 0.9), Vector3(0.8, 0.3, 0.5)]:
		check_near(color_at(as_block, point), color_at(as_mesh, point), 0.06, str(point))


func test_the_mesh_of_a_buffer_looks_like_the_same_blocks_in_a_terrain() -> void:
	var terrain := add_terrain(generator_of([plain(1, -99)]), VoxelBlockLibrary.create_default())
	var buffer := buffer_of(Vector3i(19, 1, 1))
	for entry: Array in [
		[12, "grass", {}],
		[14, "log", {"axis": "x"}],
		[16, "planks_stairs", {"facing": "east"}],
		[18, "chest", {"facing": "south"}],
	]:
		buffer.set_voxel(terrain.library.get_id(entry[1], entry[2]), entry[0], 0, 0)
	terrain.get_voxel_tool().paste(Vector3i.ZERO, buffer)
	add_viewer(Vector3(16, 0, 0))
	look(Vector3(16, 2, 3.5), Vector3(15.5, 0.5, 0))
	var as_terrain := await settled_picture(terrain, "buffer_as_terrain")
	terrain.visible = false
	var instance := MeshInstance3D.new()
	instance.mesh = buffer.build_mesh(terrain.library)
	viewport.add_child(instance)
	var as_mesh := await picture("buffer_as_mesh")
	check_near(background_pixels(as_mesh), background_pixels(as_terrain), 10)
	# The two filter their textures differently.
	for image: Image in [as_terrain, as_mesh]:
		image.resize(80, 45, Image.INTERPOLATE_LANCZOS)
	var difference: float = as_mesh.compute_image_metrics(as_terrain, false).max
	check(difference < 32, "by %s of 255" % difference)


func test_plain_water_shows_from_above_and_from_below() -> void:
	var terrain := add_terrain(generator_of([plain(WATER)]))
	terrain.water_quality = VoxelTerrain.WATER_PLAIN
	terrain.flow_enabled = false
	add_viewer(Vector3.ZERO)
	for height: float in [3.0, -3.0]:
		look(Vector3(0, height, 0), Vector3.ZERO, Vector3.FORWARD)
		var color := color_at(await settled_picture(terrain, "water_%d" % height), Vector3.ZERO)
		check(color.b > color.r + 0.1 and color.g > 0.25, str(color))


func test_a_block_and_its_variants_have_their_own_materials_and_colours() -> void:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = """
		shader_type spatial;
		#include "res://addons/strata/shaders/terrain.gdshaderinc"
		uniform vec3 paint = vec3(0.0, 1.0, 0.0);
		void vertex() { STRATA_VERTEX; }
		void fragment() { STRATA_FRAGMENT; ALBEDO = paint; }
	"""
	var variants := {"kind=1": {"color": Color.RED}, "kind=2": {"material": material}}
	var looks := {"color": Color.BLUE, "states": {"kind": [0, 1, 2]}, "variants": variants}
	var terrain := add_void([block_type("paint", looks)])
	for kind in 3:
		terrain.get_voxel_tool().set_voxel(Vector3i(kind, 0, 0), kind + 1)
	look(Vector3(1.5, 0.5, 4), Vector3(1.5, 0.5, 0))
	var image := await settled_picture(terrain, "own_material")
	for kind in 3:
		var expected: Color = [Color.BLUE, Color.RED, Color.GREEN][kind]
		check_near(color_at(image, Vector3(kind + 0.5, 0.5, 1)), expected, 0.1)
	material.set_shader_parameter("paint", Vector3(1, 1, 0))
	await frames(1)
	check_near(color_at(await picture(), Vector3(2.5, 0.5, 1)), Color.YELLOW, 0.1)


func test_the_default_shapes_leave_no_hole_in_the_ground() -> void:
	var terrain := add_terrain(generator_of([plain(GRASS)]))
	var tool := terrain.get_voxel_tool()
	var blocks := [
		["planks_stairs", {"facing": "east"}],
		["planks_slab", {}],
		["cobblestone_slab", {"half": "top"}],
		["cobblestone_stairs", {"facing": "south", "half": "top"}],
		["chest", {"facing": "south"}],
		["log", {"axis": "x"}],
		["torch", {"facing": "east", "on_wall": true}],
		["tall_grass", {}],
		["torch", {}],
	]
	for index in blocks.size():
		for y: int in [0, -1]:
			var id := tool.get_block_id(blocks[index][0], blocks[index][1])
			tool.set_voxel(Vector3i(index - 4, y, -2 * y), id)
	fill(tool, Vector3i(-1, 0, -4), Vector3i(-1, 1, -4), STONE)
	tool.set_voxel(Vector3i(-1, 2, -4), WATER)
	fill(tool, Vector3i(-9, 0, -1), Vector3i(9, 0, -1), tool.get_block_id("planks_slab"))
	add_viewer(Vector3.ZERO, 48)
	add_sun(Vector3(-1, -3, -2))
	environment.ambient_light_energy = 0.5
	look(Vector3(0.5, 5, 4.5), Vector3(0.5, 0, 0.5))
	await until(func() -> bool: return tool.get_voxel(Vector3i(3, 0, -4)) > AIR)
	check_eq(background_pixels(await picture("default_shapes")), 0)
