extends Node3D
## Flies through more geometry than the pool could hold. The first run bakes it into user://.
##
## With [code]-- --screenshot=PATH[/code] it flies a set number of frames, prints what they took of
## video memory, saves the last one and quits.

const Quarry := preload("quarry.gd")
const Screenshot := preload("../demo/screenshot.gd")

const FOLDER := "user://boulders"
const BAKED_BYTES := 1 << 31
const SEGMENTS := 800
const INSTANCES := 100_000
## The boulders fill a ring, with a lane kept free for the camera.
const RING_RADIUS := 500.0
const RING_SECTION := Vector2(170, 45)
const LANE_RADIUS := 5.0
const SPEED := 14.0
const RECORDED_FRAMES := 60
const FRAMES_TO_ALLOCATE := 2
const MIB := 1048576.0

var _baked_bytes := 0
var _distance := 0.0

@onready var _camera: Camera3D = $Camera
@onready var _label: Label = $Label


func _ready() -> void:
	set_process(false)
	var meshes := await _bake()
	if meshes.is_empty():
		get_tree().quit(1)
		return
	_scatter(meshes)
	var screenshot_path := Screenshot.requested_path()
	if screenshot_path.is_empty():
		set_process(true)
	else:
		_record(screenshot_path)


func _process(delta: float) -> void:
	_fly(delta)


func _bake() -> Array[StreamedMesh]:
	DirAccess.make_dir_recursive_absolute(FOLDER)
	var quarry := Quarry.new(SEGMENTS)
	var meshes: Array[StreamedMesh] = []
	while _baked_bytes < BAKED_BYTES:
		var path := FOLDER.path_join("%d.smesh" % meshes.size())
		if not FileAccess.file_exists(path):
			var share := 100.0 * _baked_bytes / BAKED_BYTES
			_label.text = (
				"Baking 2 GiB into %s: %d%%" % [ProjectSettings.globalize_path(FOLDER), share]
			)
			await get_tree().process_frame
			if quarry.bake(meshes.size(), path) != OK:
				return []
		meshes.append(load(path))
		_baked_bytes += FileAccess.get_size(path)
	return meshes


func _scatter(meshes: Array[StreamedMesh]) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var materials := [Color("8d8377"), Color("a67c5b"), Color("6f7681")].map(_stone)
	for index: int in meshes.size():
		var boulders := StreamedMultiMeshInstance3D.new()
		boulders.mesh = meshes[index]
		boulders.material_override = materials[index % materials.size()]
		boulders.instance_count = ceili(float(INSTANCES) / meshes.size())
		for instance: int in boulders.instance_count:
			boulders.set_instance_transform(instance, _random_place(random))
		add_child(boulders)


func _stone(color: Color) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	return material


func _random_place(random: RandomNumberGenerator) -> Transform3D:
	var size := 0.6 + 6.0 * pow(random.randf(), 8.0)
	var offset := Vector2.from_angle(random.randf() * TAU) * sqrt(random.randf()) * RING_SECTION
	offset += offset.normalized() * (LANE_RADIUS + size)
	var place := Vector3(RING_RADIUS + offset.x, offset.y, 0).rotated(
		Vector3.UP, random.randf() * TAU
	)
	var turn := Vector3(random.randf(), random.randf(), random.randf()) * TAU
	return Transform3D(Basis.from_euler(turn).scaled_local(Vector3(1.3, 0.8, 1) * size), place)


func _fly(seconds: float) -> void:
	_distance += SPEED * seconds
	var heading := Basis(Vector3.UP, _distance / RING_RADIUS)
	_camera.transform = Transform3D(heading, heading * Vector3(RING_RADIUS, 0, 0))
	var figures := StreamedMeshServer.get_statistics()
	var lines: Array[String] = [
		"%d MiB of meshes on disk, %d instances" % [_baked_bytes / MIB, INSTANCES],
		"pool: %.0f of %.0f MiB" % [figures.resident_bytes / MIB, figures.pool_bytes / MIB],
		"video memory: %.1f MiB" % _video_mib(),
		"%d triangles, %d fps" % [figures.visible_triangles, Engine.get_frames_per_second()],
	]
	_label.text = "\n".join(lines)


func _video_mib() -> float:
	var textures := Performance.get_monitor(Performance.RENDER_TEXTURE_MEM_USED)
	return (textures + Performance.get_monitor(Performance.RENDER_BUFFER_MEM_USED)) / MIB


func _record(path: String) -> void:
	var readings: Array[float] = []
	for frame: int in RECORDED_FRAMES:
		# It slows down, so that the detail catches up for the picture.
		_fly(1.0 if frame < 0.7 * RECORDED_FRAMES else 0.0)
		await RenderingServer.frame_post_draw
		if frame >= FRAMES_TO_ALLOCATE:
			readings.append(_video_mib())
	print(_label.text)
	print("video memory in flight: %.2f to %.2f MiB" % [readings.min(), readings.max()])
	var error: Error = await Screenshot.save(get_viewport(), path)
	get_tree().quit(0 if error == OK else 1)
