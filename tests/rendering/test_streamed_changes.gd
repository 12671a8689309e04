extends "res://tests/support/streamed_case.gd"
## Changes show, whenever and wherever they are made.

const ChildGodot := preload("res://tests/support/child_godot.gd")
const PALETTE := """
render_mode unshaded;
uniform vec3 tints[2];
uniform sampler2D images[2] : source_color;
uniform sampler2D image : source_color;
void fragment() { ALBEDO = tints[1] * texture(images[1], UV).rgb * texture(image, UV).rgb; }
"""

var _node: StreamedMeshInstance3D


class Mover:
	extends Node

	var action: Callable

	func _process(_delta: float) -> void:
		action.call()


func _ready() -> void:
	look(Vector3(0, 0, 8), Vector3.ZERO)
	_node = add_streamed(baked(rock(24, _flat(Color.GREEN))))


func _exit_tree() -> void:
	OS.low_processor_usage_mode = false
	get_tree().physics_interpolation = false
	Engine.physics_ticks_per_second = 60


func test_a_material_from_a_timer_or_a_tween_shows_in_that_frame() -> void:
	await streamed_picture()
	await get_tree().create_timer(0.0).timeout
	_node.material_override = _flat(Color.RED)
	check_near(await _middle(), Color.RED, 0.02, "a new one")
	await create_tween().tween_interval(0.0).finished
	_node.material_override.albedo_color = Color.BLUE
	check_near(await _middle(), Color.BLUE, 0.02, "a uniform")


func test_arrays_and_default_textures_are_followed() -> void:
	var material := shaded(PALETTE)
	var tints := [Vector3.ZERO, Vector3(1, 0, 0)]
	material.set_shader_parameter("tints", tints)
	_node.material_override = material
	check_near(await _middle(), Color.RED, 0.02)
	tints[1] = Vector3.ONE
	material.set_shader_parameter("tints", tints)
	check_near(await _middle(), Color.WHITE, 0.02, "edited in place")
	material.shader.set_default_texture_parameter("image", texture_of([[Color.CYAN]]))
	check_near(await _middle(), Color.CYAN, 0.02, "a default")
	material.shader.set_default_texture_parameter("images", texture_of([[Color.YELLOW]]), 1)
	check_near(await _middle(), Color.GREEN, 0.02, "a default in an array")
	material.shader.code = material.shader.code.replace("tints[1] *", "0.0 *")
	check_near(await _middle(), Color.BLACK, 0.02, "new code")


func test_a_shader_that_does_not_compile_is_drawn_plain() -> void:
	# Once for the shader, and once for its copy.
	for _shader in 2:
		expect_message("missing")
		expect_message("Shader compilation failed")
	_node.material_override = shaded("void fragment() { ALBEDO = missing; }")
	await streamed_picture()
	var color := await _middle()
	check(absf(color.r - color.g) < 0.02 and color.g > 0.3, "grey, not %s" % color)


func test_changes_from_a_thread_group_show() -> void:
	var many := StreamedMultiMeshInstance3D.new()
	var mover := Mover.new()
	var mesh := _node.mesh
	var red := _flat(Color.RED)
	_node.free()
	many.process_thread_group = Node.PROCESS_THREAD_GROUP_SUB_THREAD
	many.add_child(mover)
	mover.action = func() -> void:
		many.mesh = mesh
		many.material_override = red
		many.instance_count = 1
	viewport.add_child(many)
	check_near(await _middle(), Color.RED, 0.02, "joined")
	var seen := {}
	mover.action = func() -> void:
		many.instance_count = 2
		many.set_instance_transform(1, Transform3D(Basis(), Vector3(4, 0, 0)))
		seen.merge(StreamedMeshServer.get_statistics())
	check_near(color_at(await picture(), Vector3(4, 0, 0)), Color.RED, 0.02, "placed")
	check(seen.resident_bytes > 0, "statistics")


func test_physics_interpolation_is_followed() -> void:
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 4
	var twin := add_plain(rock(24, _flat(Color.RED)), Transform3D(Basis(), Vector3(0, 3, 0)))
	_node.position.y = -3
	_node.reset_physics_interpolation()
	camera.reset_physics_interpolation()
	await streamed_picture()
	await get_tree().physics_frame
	for node: Node3D in [_node, twin]:
		node.position.x = 6
	var end := Engine.get_physics_frames() + 2
	while Engine.get_physics_frames() <= end:
		var image := await picture()
		var place := twin.get_global_transform_interpolated().origin
		check_near(color_at(image, place), Color.RED, 0.02)
		check_near(color_at(image, place + Vector3(0, -6, 0)), Color.GREEN, 0.02, str(place))


func test_detail_comes_in_low_processor_mode_and_then_drawing_stops() -> void:
	_node.mesh = baked(rock(96))
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	OS.low_processor_usage_mode = true
	await until(func() -> bool: return figure("pending_pages") == 0)
	check(figure("visible_triangles") > 4000)
	var drawn := []
	await until(
		func() -> bool:
			drawn.push_front(Engine.get_frames_drawn())
			return drawn.size() > 10 and drawn[10] == drawn[0]
	)


func test_nothing_is_pending_while_things_merely_move() -> void:
	await streamed_picture()
	var pending := []
	for _frame in 20:
		await get_tree().process_frame
		_node.rotate_y(0.01)
		_node.force_update_transform()
		camera.position.x += 0.01
		pending.append(figure("pending_pages"))
		await picture()
	check_eq([pending[0], pending.slice(12).max()], [1, 0])
	camera.position.z = 3
	await until(func() -> bool: return figure("pending_pages") > 0, 5.0)


func test_a_separate_render_thread_is_not_waited_for() -> void:
	if RenderingServer.get_current_rendering_method() != "forward_plus":
		check(true, "one renderer is enough")
		return
	var godot := ChildGodot.new()
	var display := ["--display-driver", DisplayServer.get_name().to_lower()]
	var test := ["-s", "res://tests/runner.gd", "--", get_script().resource_path, "merely_move"]
	godot.run("res://", display + ["--render-thread", "separate"] + test)
	check("1 passed" in godot.output and "Forward+" in godot.output, godot.output)
	check("synchronizations" not in godot.output, godot.output)


func _middle() -> Color:
	return color_at(await picture(), Vector3.ZERO)


static func _flat(color: Color) -> StandardMaterial3D:
	var material := colored(color)
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	return material
