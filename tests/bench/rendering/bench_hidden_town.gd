extends SceneTree
## A town of streamed meshes in the default world, from behind a ridge and from above it.

const Field := preload("field.gd")
const Quarry := preload("res://streaming/quarry.gd")

const MESH_PATH := "user://bench_town.smesh"
const SOLID := "res://addons/strata/shaders/opaque.gdshader"
const TOWN := Vector2i(0, -420)
const SIDE := 60
const SPACING := 4
const RIDGE_DISTANCE := 200
const FRAMES := 10

var _terrain := VoxelTerrain.new()
var _camera := Camera3D.new()


func _initialize() -> void:
	await process_frame
	DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED)
	print("Adapter: ", RenderingServer.get_video_adapter_name())
	root.disable_3d = true
	_camera.add_child(VoxelViewer.new())
	for node: Node in [_camera, DirectionalLight3D.new(), _terrain]:
		root.add_child(node)
	var ground := _terrain.sample_surface(Vector2i.ZERO, Vector2i.ONE).get_pixel(0, 0).r
	var town := _add_town()
	var eye := Vector3(0, maxf(ground, town.y) + 20, 0)
	var tool := _terrain.get_voxel_tool()
	tool.value = 1
	tool.do_box(
		Vector3i(-128, int(eye.y) - 80, -RIDGE_DISTANCE - 16),
		Vector3i(128, int(eye.y) + 40, -RIDGE_DISTANCE)
	)
	await _measure("hidden", eye, town)
	await _measure("open", eye + Vector3.UP * 200, town)
	quit()


## Returns its middle.
func _add_town() -> Vector3:
	Quarry.new(128).bake(0, MESH_PATH)
	var corner := TOWN - Vector2i.ONE * (SIDE >> 1) * SPACING
	var heights := _terrain.sample_surface(corner, Vector2i.ONE * SIDE, SPACING)
	var town := StreamedMultiMeshInstance3D.new()
	town.mesh = load(MESH_PATH)
	town.instance_count = SIDE * SIDE
	for index in SIDE * SIDE:
		var cell := Vector2i(index % SIDE, floori(float(index) / SIDE))
		var spot := corner + cell * SPACING
		var place := Vector3(spot.x, heights.get_pixelv(cell).r + 4, spot.y)
		town.set_instance_transform(index, Transform3D(Basis.from_scale(Vector3(2, 6, 2)), place))
	root.add_child(town)
	return Vector3(TOWN.x, heights.get_pixel(SIDE >> 1, SIDE >> 1).r, TOWN.y)


func _measure(view: String, eye: Vector3, target: Vector3) -> void:
	_camera.look_at_from_position(eye, target)
	root.disable_3d = true
	await _frames(2)
	while _terrain.get_statistics().pending_jobs > 0:
		await process_frame
	root.disable_3d = false
	await _frames(1)
	while StreamedMeshServer.get_statistics().pending_pages > 0:
		await _frames(1)
	var figures := _terrain.get_statistics()
	print("%s: %d near and %d far quads" % [view, figures.quads, figures.horizon_quads])
	for occluders: String in ["nothing", "meshes", "meshes and terrain"]:
		StreamedMeshServer.occlusion_culling = occluders != "nothing"
		_terrain.material_override = _material(occluders.ends_with("terrain"))
		await _frames(5)
		var cpu_ms := Field.cpu_time_ms()
		var row := [occluders, await _frames(FRAMES), (Field.cpu_time_ms() - cpu_ms) / FRAMES]
		row.append(StreamedMeshServer.get_statistics().visible_triangles)
		print("  %-18s occlude: frame %7.1f ms, CPU %5.2f ms, %8d mesh triangles" % row)
		if OS.has_environment("STRATA_SCREENSHOTS"):
			var path := OS.get_environment("STRATA_SCREENSHOTS").path_join(view + "_" + occluders)
			root.get_texture().get_image().save_png(path + ".png")


## Either draws the same at the same cost, but the mere name keeps one from occluding.
func _material(occludes: bool) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	var code: String = load(SOLID).code.replace('"terrain', '"%s/terrain' % SOLID.get_base_dir())
	material.shader.code = code + ("" if occludes else "const int ALPHA_UNUSED = 0;")
	return material


## Returns the mean time of a frame in ms, until the GPU has finished it.
func _frames(count: int) -> float:
	var start := Time.get_ticks_usec()
	for index in count:
		await RenderingServer.frame_post_draw
	root.get_texture().get_image()
	return (Time.get_ticks_usec() - start) / 1000.0 / count
