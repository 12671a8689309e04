extends "res://tests/support/picture_case.gd"
## Users' own shaders.

const SHADER := """
shader_type spatial;
render_mode unshaded;
#include "res://addons/strata/shaders/terrain.gdshaderinc"
uniform vec3 paint : source_color;
void vertex() {
	STRATA_VERTEX;
}
void fragment() {
	STRATA_FRAGMENT;
	if (STRATA_BLOCK_ID == 2) {
		ALBEDO = paint;
	}
}
"""
const FIRST := Vector3(-0.5, 0.5, 1)
const SECOND := Vector3(0.5, 0.5, 1)


func test_a_shader_draws_through_the_include() -> void:
	var terrain := _two_blocks(Color.RED)
	var material := _material()
	await settle(terrain)
	terrain.material_override = material
	for paint: Color in [Color.GREEN, Color.BLUE]:
		material.set_shader_parameter("paint", paint)
		var image := await settled_picture(terrain, "shader")
		check_near(color_at(image, FIRST), Color.RED, 0.05)
		check_near(color_at(image, SECOND), paint, 0.05)
	terrain.material_override = null
	check_near(color_at(await settled_picture(terrain), SECOND), Color.WHITE, 0.05)


func test_another_shader_in_the_same_material_keeps_the_terrain_drawn() -> void:
	var terrain := _two_blocks(Color.RED)
	terrain.material_override = _material()
	await settled_picture(terrain)
	var shader := Shader.new()
	shader.code = SHADER.replace("= paint", "= vec3(0.0, 1.0, 0.0)")
	terrain.material_override.shader = shader
	var image := await settled_picture(terrain)
	check_near(color_at(image, FIRST), Color.RED, 0.05)
	check_near(color_at(image, SECOND), Color.GREEN, 0.05)


func test_two_terrains_with_their_own_libraries_share_a_material() -> void:
	var red := _two_blocks(Color.RED)
	var green := _two_blocks(Color.GREEN)
	green.position.y = 1
	red.material_override = _material()
	green.material_override = red.material_override
	await settle(green)
	var image := await settled_picture(red, "shared_material")
	check_near(color_at(image, FIRST), Color.RED, 0.05)
	check_near(color_at(image, FIRST + Vector3.UP), Color.GREEN, 0.05)


func test_an_opaque_override_leaves_glass_see_through() -> void:
	var terrain := _two_blocks(Color(0, 1, 0, 0.1))
	terrain.library.get_type(1).transparency = VoxelBlockType.TRANSPARENCY_TRANSLUCENT
	terrain.material_override = _material()
	var color := color_at(await settled_picture(terrain), FIRST + Vector3.LEFT * 0.3)
	check(color.r > 0.5, str(color))


func test_a_standard_material_draws_blocks_in_voxel_light_and_follows_changes() -> void:
	var terrain := _two_blocks(Color.RED)
	var material := StandardMaterial3D.new()
	material.albedo_color = Color.GREEN
	terrain.library.get_type(2).material = material
	var image := await settled_picture(terrain, "standard")
	check_near(color_at(image, FIRST), Color.RED, 0.05)
	check_near(color_at(image, SECOND), Color.GREEN, 0.05)

	terrain.material_override = material
	material.albedo_color = Color.WHITE
	material.vertex_color_use_as_albedo = true
	image = await settled_picture(terrain)
	check_near(color_at(image, FIRST), Color.RED, 0.05, "the block's colour is the vertex colour")
	check_near(color_at(image, SECOND), Color.WHITE, 0.05)

	fill(terrain.get_voxel_tool(), Vector3i(-15, 3, -15), Vector3i(15, 3, 15), 1)
	check(color_at(await settled_picture(terrain), SECOND).g < 0.2, "it is dark under a roof")


func test_a_shader_without_the_include_draws_blocks() -> void:
	var terrain := _two_blocks(Color.RED)
	var material := _material()
	material.shader.code = """
		shader_type spatial;
		void fragment() { ALBEDO = vec3(0.0, step(0.5, fract(UV.y)), 1.0); }
		void light() { DIFFUSE_LIGHT = vec3(0.0); }
	"""
	terrain.material_override = material
	var image := await settled_picture(terrain)
	check_near(color_at(image, FIRST + Vector3.UP / 4), Color.BLUE, 0.05)
	check_near(color_at(image, FIRST + Vector3.DOWN / 4), Color.CYAN, 0.05)


func test_a_material_for_something_else_is_refused_with_one_error() -> void:
	var terrain := _two_blocks(Color.RED)
	expect_message("material_override is ignored")
	terrain.material_override = CanvasItemMaterial.new()
	await settle(terrain)
	terrain.regenerate()
	check_near(color_at(await settled_picture(terrain), FIRST), Color.RED, 0.05)


func _material() -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = SHADER
	return material


func _two_blocks(first_color: Color) -> VoxelTerrain:
	var terrain := add_void([block_type("first", {"color": first_color}), "second"])
	terrain.get_voxel_tool().set_voxel(Vector3i.LEFT, 1)
	terrain.get_voxel_tool().set_voxel(Vector3i.ZERO, 2)
	look(Vector3(0, 0.5, 4), Vector3(0, 0.5, 0))
	return terrain
