extends "res://tests/support/streamed_case.gd"
## At full detail, a streamed mesh looks like a MeshInstance3D.

const Models := preload("res://tests/support/models.gd")
const SWAY := """
uniform float amount = 0.2;
varying vec3 place;
void vertex() {
	// A brace in a comment: }
	VERTEX.x += amount * sin(4.0 * VERTEX.y);
	place = VERTEX + INSTANCE_CUSTOM.xyz;
}
void fragment() { ALBEDO = fract(place * 0.2 + 0.5) * COLOR.rgb; }
"""
const IN_WORLD := """
render_mode world_vertex_coords;
varying vec3 tint;
void vertex() { tint = 0.5 + 0.3 * normalize(NORMAL) + 0.05 * VERTEX; }
void fragment() { ALBEDO = tint; }
"""
const PLACED := """
void fragment() {
	vec3 normal = MODEL_NORMAL_MATRIX * vec3(0.3, 0.3, 0.0);
	ALBEDO = 0.5 + normal + 0.1 * NODE_POSITION_WORLD + 0.05 * NODE_POSITION_VIEW.yzx;
}
void vertex() {}
void light() { DIFFUSE_LIGHT += 0.5 + 0.4 * MODEL_MATRIX[0].xyz; }
"""

var _poses := [
	Transform3D(Basis(Vector3.UP, 0.4), Vector3(-2.4, 0, 0)),
	Transform3D(Basis(Vector3.UP, 0.7).scaled(Vector3(-1, 1, 1)), Vector3.ZERO),
	Transform3D(Basis(Vector3.BACK, 0.3).scaled(Vector3(0.6, 1.4, 1)), Vector3(2.4, 0, 0)),
]


func _ready() -> void:
	add_sun(Vector3(-1, -2, -1))
	add_cube(Vector3(0, -2, 0), Vector3(14, 1, 10))
	look(Vector3(0, 1.5, 3.6), Vector3(0, -0.3, 0))


func test_without_a_material() -> void:
	await compare(rock(), _poses, "plain_rock")


func test_normal_maps_and_triplanar_textures() -> void:
	var checks := texture_of([[Color.ORANGE, Color.TEAL], [Color.WHITE, Color.GRAY]])
	var bumpy := colored(Color.WHITE)
	bumpy.albedo_texture = checks
	bumpy.normal_enabled = true
	bumpy.normal_texture = texture_of([[Color(0.8, 0.5, 1), Color(0.5, 0.2, 1)]])
	bumpy.uv1_scale = Vector3(3, 2, 1)
	await compare(rock(96, bumpy), _poses, "normal_map")
	var projected := ORMMaterial3D.new()
	projected.albedo_texture = checks
	projected.uv1_triplanar = true
	projected.uv1_world_triplanar = true
	await compare(rock(96, projected), _poses, "triplanar")


func test_shaders_with_their_own_vertex_function() -> void:
	await compare(rock(96, shaded(SWAY)), _poses, "sway")
	await compare(rock(96, shaded(IN_WORLD)), _poses, "in_world")


func test_shaders_that_ask_where_their_node_is() -> void:
	await compare(rock(32, shaded(PLACED)), _poses, "placed")


func test_cut_outs_two_sides_and_an_outline_pass() -> void:
	var lace := colored(Color.WHITE)
	lace.albedo_texture = texture_of([[Color.GREEN, Color(0, 1, 0, 0)]])
	lace.uv1_scale = Vector3(5, 1, 1)
	lace.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
	lace.cull_mode = BaseMaterial3D.CULL_DISABLED
	await compare(rock(96, lace), _poses, "lace")
	var outlined := colored(Color.YELLOW)
	outlined.next_pass = colored(Color.BLACK)
	outlined.next_pass.cull_mode = BaseMaterial3D.CULL_FRONT
	if not RenderingServer.get_rendering_device():
		# Compatibility biases the shadows on the back faces of a mirrored mesh differently.
		outlined.next_pass.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	outlined.next_pass.grow = true
	outlined.next_pass.grow_amount = 0.08
	await compare(rock(96, outlined), _poses, "outline")


func test_later_changes_to_a_material_show() -> void:
	var material := colored(Color.RED)
	var node := add_streamed(baked(rock(32, colored(Color.WHITE))))
	node.material_override = material
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	check_near(color_at(await streamed_picture(), Vector3.ZERO), Color.RED, 0.02)
	material.albedo_color = Color.BLUE
	check_near(color_at(await picture(), Vector3.ZERO), Color.BLUE, 0.02, "a uniform")
	material.shading_mode = BaseMaterial3D.SHADING_MODE_PER_PIXEL
	material.emission_enabled = true
	material.emission = Color.GREEN
	check(color_at(await picture(), Vector3.ZERO).g > 0.9, "a feature")
	var own := shaded("render_mode unshaded; uniform vec3 tint; void fragment() { ALBEDO = tint; }")
	node.material_override = own
	own.set_shader_parameter("tint", Vector3(0, 1, 1))
	check_near(color_at(await picture(), Vector3.ZERO), Color.CYAN, 0.02, "another material")


func test_a_scene_baked_into_one_mesh() -> void:
	var bumpy := colored(Color.WHITE)
	bumpy.normal_enabled = true
	bumpy.normal_texture = texture_of([[Color(0.8, 0.5, 1), Color(0.5, 0.2, 1)]])
	var scene := Node3D.new()
	for pose: Transform3D in _poses:
		# The engine skews the tangents of a stretched node, and baking keeps them in the surface.
		var material := bumpy if pose.basis.is_conformal() else colored(Color.WHITE)
		add_plain(rock(48, material), pose).reparent(scene, false)
	var streamed := add_streamed(baked(scene))
	var image := await streamed_picture()
	streamed.free()
	viewport.add_child(scene)
	await picture()
	check_alike(image, await picture(), "merged")


func test_real_models() -> void:
	var models := Models.all()
	if models.is_empty():
		await compare(rock(200), _poses, "fine_rock")
	for title: String in models:
		var mesh: ArrayMesh = models[title]
		var box := mesh.get_aabb()
		var fit := Transform3D().translated(-box.get_center()).scaled(
			Vector3.ONE * 2.6 / box.get_longest_axis_size()
		)
		await compare(mesh, _poses.map(func(pose): return pose * fit), title)
