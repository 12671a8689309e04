extends SceneTree
## Box movers, paths, spawns and shifts of the origin in the default world, at view distance 256.

const MOBS := 1000
const BODY := AABB(Vector3(-0.3, 0, -0.3), Vector3(0.6, 1.8, 0.6))

var _terrain := VoxelTerrain.new()
var _viewer := VoxelViewer.new()


func _initialize() -> void:
	await process_frame
	print(ProjectSettings.get_setting_with_override("physics/3d/physics_engine"))
	root.add_child(_terrain)
	var home := await _time_spawns()
	_terrain.origin = home * Vector3i(1, 0, 1)
	_viewer.horizon_distance = 0
	root.add_child(_viewer)
	await _settle()
	_time_movers()
	await _time_paths(home)
	await _time_shifts()
	_terrain.free()
	quit()


func _settle() -> void:
	await process_frame
	while _terrain.get_statistics().pending_jobs > 0:
		await process_frame


func _print(title: String, microseconds: Array) -> void:
	microseconds.sort()
	var middle: float = microseconds[microseconds.size() >> 1]
	print("  %-44s median %9.2f us, longest %9.2f us" % [title, middle, microseconds.back()])


func _time_spawns() -> Vector3i:
	var times := []
	var furthest := 0.0
	var spot: VoxelSpot
	for index in range(19, -1, -1):
		var start := Time.get_ticks_usec()
		var wish := Vector3i(index * 5000, 0, 0)
		spot = _terrain.find_spawn(wish)
		await spot.wait()
		times.append(Time.get_ticks_usec() - start)
		furthest = maxf(furthest, wish.distance_to(spot.get_voxel()))
	_print("find_spawn, up to %d voxels away" % furthest, times)
	return spot.get_voxel()


func _time_movers() -> void:
	var movers: Array[VoxelBoxMover] = []
	var positions: PackedVector3Array = []
	for index in MOBS:
		movers.append(VoxelBoxMover.new())
		movers[index].set_step_climbing_enabled(true)
		movers[index].set_max_step_height(1.0)
		var above := Vector3(index % 32 * 6 - 96, 500, (index >> 5) * 6 - 96)
		positions.append(
			above + movers[index].get_motion(above, Vector3.DOWN * 999, BODY, _terrain)
		)
	var times := []
	var motion := Vector3(0.07, -0.1, 0.03)
	for frame in 300:
		var start := Time.get_ticks_usec()
		for index in MOBS:
			positions[index] += movers[index].get_motion(positions[index], motion, BODY, _terrain)
		times.append(float(Time.get_ticks_usec() - start) / MOBS)
	_print("get_motion, for each of %d mobs" % MOBS, times)


func _time_paths(home: Vector3i) -> void:
	var finder := VoxelAStarGrid3D.new()
	finder.set_terrain(_terrain)
	finder.can_swim = true
	for distance: int in [16, 64, 200]:
		var times := []
		var calls := []
		var found := 0
		for turn in 32:
			var way := Vector2i(Vector2.from_angle(TAU * turn / 32) * distance)
			var end := Vector2i(home.x, home.z) + way
			var y := _terrain.sample_surface(end, Vector2i.ONE).get_pixel(0, 0).g
			var start := Time.get_ticks_usec()
			found += int(not finder.find_path(home, Vector3i(end.x, int(y), end.y)).is_empty())
			times.append(Time.get_ticks_usec() - start)
			start = Time.get_ticks_usec()
			var answer := finder.find_path_async(home, Vector3i(end.x, int(y), end.y))
			calls.append(Time.get_ticks_usec() - start)
			await answer
		_print("find_path over %d voxels, %d of 32 found" % [distance, found], times)
		_print("  the call of find_path_async", calls)


func _time_shifts() -> void:
	var bodies: int = _terrain.get_statistics().collision_bodies
	var shifts := []
	var at_once := []
	var most_frames := 0
	for turn in 10:
		var delta := Vector3i(1024 if turn % 2 else -1024, 0, 0)
		var start := Time.get_ticks_usec()
		_terrain.shift_origin(delta)
		shifts.append(Time.get_ticks_usec() - start)
		var frame := Engine.get_process_frames()
		await _settle()
		most_frames = maxi(most_frames, Engine.get_process_frames() - frame)
		for way: int in [1, -1]:
			start = Time.get_ticks_usec()
			_terrain.origin += delta * way
			at_once.append(Time.get_ticks_usec() - start)
	_print("setting origin, %d bodies" % bodies, at_once)
	_print("shift_origin, all in place after %d frames" % most_frames, shifts)
