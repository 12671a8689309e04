extends "res://tests/support/mesh_case.gd"
## Materials go into a baked file and come back.

const SHADER := """shader_type spatial;
uniform vec3 tint;
uniform sampler2D layers[2];
void fragment() { ALBEDO = tint * texture(layers[1], UV).rgb; }
"""


func test_a_built_in_material_keeps_its_properties_and_pixels() -> void:
	var material := StandardMaterial3D.new()
	material.resource_name = "Rust"
	material.albedo_color = Color(0.1, 0.2, 0.3, 0.4)
	material.cull_mode = BaseMaterial3D.CULL_DISABLED
	material.normal_enabled = true
	material.normal_texture = _noise_texture(16)
	material.next_pass = ORMMaterial3D.new()
	material.next_pass.roughness = 0.25
	material.set_meta("extras", {"tags": ["old", {"linked": 3}]})
	_check_same_look(_round_trip([material])[0], material)


func test_shared_materials_and_textures_are_stored_once() -> void:
	var texture := _noise_texture(128)
	var materials := [StandardMaterial3D.new(), ORMMaterial3D.new()]
	for material: BaseMaterial3D in materials:
		material.albedo_texture = texture
	var loaded := _round_trip(materials + [null, materials[0]])
	check_eq(loaded[0].albedo_texture, loaded[1].albedo_texture)
	check_eq(loaded[2], null)
	check_eq(loaded[3], loaded[0])
	check(FileAccess.get_size(path_of("mesh.smesh")) < texture.get_image().get_data_size() * 1.5)


func test_a_shader_material_keeps_its_code_and_parameters() -> void:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = SHADER
	var ramp := GradientTexture1D.new()
	ramp.gradient = Gradient.new()
	ramp.gradient.set_color(0, Color.RED)
	material.set_shader_parameter("tint", Vector3(1, 2, 3))
	material.set_shader_parameter("layers", [_noise_texture(4), ramp])
	var loaded: ShaderMaterial = _round_trip([material])[0]
	check_eq(loaded.shader.code, SHADER)
	check_eq(loaded.get_shader_parameter("tint"), Vector3(1, 2, 3))
	check_eq(loaded.get_shader_parameter("layers")[1].gradient.get_color(0), Color.RED)


func test_a_visual_shader_is_kept_as_its_code() -> void:
	var material := ShaderMaterial.new()
	material.shader = VisualShader.new()
	material.shader.set("flags/unshaded", true)
	check("unshaded" in _round_trip([material])[0].shader.code)


func test_files_are_linked_and_listed_as_dependencies() -> void:
	var outer := _saved(StandardMaterial3D.new(), "outer.tres")
	var inner := StandardMaterial3D.new()
	inner.albedo_texture = _saved(_noise_texture(64), "texture.res")
	var loaded := _round_trip([outer, inner])
	check_eq(loaded[0], outer)
	check_eq(loaded[1].albedo_texture, inner.albedo_texture)
	var listed := Array(ResourceLoader.get_dependencies(path_of("mesh.smesh")))
	check_eq(
		listed.map(func(text: String) -> String: return text.get_file()),
		["outer.tres", "texture.res"]
	)


func test_a_missing_file_is_named_and_the_mesh_still_loads() -> void:
	_round_trip([_saved(StandardMaterial3D.new(), "gone.tres")])
	DirAccess.remove_absolute(path_of("gone.tres"))
	expect_message("gone.tres, and there is none")
	check_eq(load_afresh(path_of("mesh.smesh")).surface_get_material(0), null)


func test_scripts_and_live_textures_are_left_out() -> void:
	var script := GDScript.new()
	script.source_code = "extends StandardMaterial3D\n@export var wear := 1"
	script.reload()
	var material: StandardMaterial3D = script.new()
	material.metallic = 0.5
	material.albedo_texture = get_viewport().get_texture()
	expect_message("does not keep: a material's ViewportTexture, a material's GDScript.")
	var loaded: StandardMaterial3D = _round_trip([material])[0]
	check_eq(loaded.get_script(), null)
	check_eq(loaded.albedo_texture, null)
	check_eq(loaded.metallic, 0.5)


func test_setting_a_material_emits_changed_once() -> void:
	var mesh := baked(BoxMesh.new())
	var seen := []
	var listener := func() -> void: seen.append(mesh.surface_get_material(0))
	mesh.changed.connect(listener)
	var material := StandardMaterial3D.new()
	var other := ORMMaterial3D.new()
	mesh.surface_set_material(0, material)
	mesh.surface_set_material(0, material)
	mesh.surface_set_material(0, other)
	mesh.changed.disconnect(listener)
	check_eq(seen, [material, other])
	expect_message("surface must be 0 to 0, not 1")
	mesh.surface_set_material(1, material)
	expect_message("surface must be 0 to 0, not -1")
	check_eq(mesh.surface_get_material(-1), null)


func test_gltf_loaded_at_run_time_keeps_its_look() -> void:
	var made_up := Node3D.new()
	add_child(made_up)
	var box := BoxMesh.new()
	box.material = StandardMaterial3D.new()
	box.material.albedo_texture = _noise_texture(8)
	place(made_up, box)
	var document := GLTFDocument.new()
	var written := GLTFState.new()
	document.append_from_scene(made_up, written)
	document.write_to_filesystem(written, path_of("box.glb"))
	var paths := [path_of("box.glb")]
	var models := real_models()
	if models:
		paths += [models + "/flight-helmet/FlightHelmet.gltf", models + "/shader-ball.glb"]
		expect_message("does not keep: vertex colors.")
	for path: String in paths:
		var state := GLTFState.new()
		check_eq(document.append_from_file(path, state), OK)
		var scene := document.generate_scene(state)
		add_child(scene)
		var materials := {}
		for instance: MeshInstance3D in scene.find_children("*", "MeshInstance3D"):
			materials[instance.get_active_material(0)] = true
		var mesh := baked(scene)
		check_eq(mesh.get_surface_count(), materials.size(), path)
		for surface in materials.size():
			_check_same_look(mesh.surface_get_material(surface), materials.keys()[surface])


func _round_trip(materials: Array) -> Array:
	var mesh := ArrayMesh.new()
	for index in materials.size():
		add_surface(mesh, {Mesh.ARRAY_VERTEX: triangle(Vector3.BACK * index)})
		mesh.surface_set_material(index, materials[index])
	var streamed := baked(mesh)
	return range(materials.size()).map(streamed.surface_get_material)


func _saved(resource: Resource, file: String) -> Resource:
	check_eq(ResourceSaver.save(resource, path_of(file)), OK)
	return load(path_of(file))


func _noise_texture(size: int) -> ImageTexture:
	var pixels := Crypto.new().generate_random_bytes(size * size * 3)
	var image := Image.create_from_data(size, size, false, Image.FORMAT_RGB8, pixels)
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)


func _check_same_look(actual: Resource, expected: Resource) -> void:
	if expected == null or actual == null:
		check_eq(actual, expected)
		return
	check(actual != expected and actual.get_class() == expected.get_class(), "it is a copy")
	for property in expected.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE:
			var value: Variant = expected.get(property.name)
			if value is Resource:
				_check_same_look(actual.get(property.name), value)
			else:
				check(actual.get(property.name) == value, property.name)
