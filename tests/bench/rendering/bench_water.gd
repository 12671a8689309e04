extends SceneTree
## What each kind of water adds to a frame over a lake of the default world, beside a planar mirror.
##
## [code]STRATA_LINES[/code] sets the height of the picture.

const LakeView := preload("res://tests/support/lake_view.gd")

const PLANAR := preload("planar_water.gdshader")
const ENVIRONMENT := preload("res://demo/world/environment.tres")
const LEAST_FRAMES := 4
const LEAST_SECONDS := 1.5

var _terrain := VoxelTerrain.new()
var _viewport := SubViewport.new()
var _mirror := SubViewport.new()
var _camera := Camera3D.new()
var _plain_time: float
var _plain_memory: float


func _initialize() -> void:
	await process_frame
	DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED)
	var lines := (
		int(OS.get_environment("STRATA_LINES")) if OS.has_environment("STRATA_LINES") else 720
	)
	_viewport.size = Vector2i(roundi(lines * 16.0 / 9.0), lines)
	print("Adapter: %s, at %s" % [RenderingServer.get_video_adapter_name(), _viewport.size])
	_terrain.generator = VoxelGeneratorMultipass.create_default()
	_terrain.generate_collisions = false
	var lake := LakeView.new(_terrain.generator.get_land())
	_build_scene(lake)

	_terrain.water_quality = VoxelTerrain.WATER_PLAIN
	_plain_time = await _measure("plain")
	_plain_memory = _video_memory()
	print("Plain water: a frame takes %.2f ms" % _plain_time)
	for quality: int in [VoxelTerrain.WATER_REFLECTING, VoxelTerrain.WATER_TRACED]:
		_terrain.water_quality = quality
		await _report("traced" if quality == VoxelTerrain.WATER_TRACED else "reflecting")
	await _measure_flight()

	_terrain.water_material_override = ShaderMaterial.new()
	_terrain.water_material_override.shader = PLANAR
	_terrain.water_material_override.set_shader_parameter("mirrored", _mirror.get_texture())
	_mirror.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	_mirror.size = _viewport.size / 2
	await _report("planar, at half size")
	quit()


func _report(title: String) -> void:
	var added := await _measure(title) - _plain_time
	print("  %-22s adds %8.2f ms, %5.1f MiB" % [title, added, _video_memory() - _plain_memory])


func _build_scene(lake: LakeView) -> void:
	var sun := DirectionalLight3D.new()
	var ahead := (lake.target - lake.eye).normalized()
	sun.basis = Basis.looking_at(ahead.rotated(Vector3.UP, 1.0) + 0.8 * Vector3.DOWN)
	sun.shadow_enabled = true
	ENVIRONMENT.sky.sky_material.set_shader_parameter("to_sun", sun.basis.z)
	var mirrored := Camera3D.new()
	mirrored.far = 6144
	_mirror.render_target_update_mode = SubViewport.UPDATE_DISABLED
	_mirror.add_child(mirrored)
	_camera.add_child(VoxelViewer.new())
	_viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	_viewport.disable_3d = true
	root.disable_3d = true
	root.world_3d.environment = ENVIRONMENT
	for node: Node in [_camera, sun, _terrain, _mirror]:
		_viewport.add_child(node)
	root.add_child(_viewport)
	_camera.look_at_from_position(lake.eye, lake.target)
	var flip := Transform3D(Basis.FLIP_Y, 2 * lake.level * Vector3.UP)
	mirrored.look_at_from_position(flip * lake.eye, flip * lake.target)


func _settle() -> void:
	_viewport.disable_3d = true
	_mirror.disable_3d = true
	await _draw(3)
	while _terrain.get_statistics().pending_jobs > 0:
		await process_frame
	_viewport.disable_3d = false
	_mirror.disable_3d = false


## Returns the mean time of a frame in ms, until the GPU has finished it.
func _measure(title: String) -> float:
	await _settle()
	await _draw(2)
	await create_timer(LEAST_SECONDS).timeout
	var seconds := await _draw(LEAST_FRAMES)
	var count := maxi(LEAST_FRAMES, int(LEAST_FRAMES * LEAST_SECONDS / seconds))
	seconds = await _draw(count)
	if OS.has_environment("STRATA_SCREENSHOTS"):
		var path := OS.get_environment("STRATA_SCREENSHOTS").path_join(title + ".png")
		_viewport.get_texture().get_image().save_png(path)
	return 1000.0 * seconds / count


## The main thread's time in the terrain, with and without a volume to keep up.
func _measure_flight() -> void:
	var start := _camera.position
	for quality: int in [VoxelTerrain.WATER_PLAIN, VoxelTerrain.WATER_TRACED]:
		_terrain.water_quality = quality
		_camera.position = start
		await _settle()
		_viewport.disable_3d = true
		var times: Array[float] = []
		Engine.max_fps = 60
		for frame in 300:
			_camera.position.x += 1.0
			await process_frame
			var before := Time.get_ticks_usec()
			await RenderingServer.frame_pre_draw
			times.append((Time.get_ticks_usec() - before) / 1000.0)
		Engine.max_fps = 0
		times.sort()
		var row := [quality, times[150], times[297]]
		print(
			"  Flying, quality %d: processing takes %.2f ms, and %.2f at the 99th percentile" % row
		)
	_camera.position = start


func _video_memory() -> float:
	return Performance.get_monitor(Performance.RENDER_VIDEO_MEM_USED) / 1048576.0


## Returns the seconds that it took.
func _draw(count: int) -> float:
	_viewport.get_texture().get_image()
	var start := Time.get_ticks_usec()
	for index in count:
		await RenderingServer.frame_post_draw
	_viewport.get_texture().get_image()
	return (Time.get_ticks_usec() - start) / 1e6
