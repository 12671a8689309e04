extends "res://tests/support/map_case.gd"
## Plays the Earth demo in the tests' town. The note page is never opened: only its URL is checked.

const EARTH := preload("res://earth/earth.tscn")
const Coordinates := preload("res://earth/coordinates.gd")

var demo: Node
var terrain: VoxelTerrain
var instruments: Control


func test_places_are_read_as_people_write_them() -> void:
	for text: String in [
		"-33.5, 151.25",
		" (−33.5 151.25) ",
		"-33,5; 151,25",
		"-33,5, 151,25",
		"33.5° s 151.25° e",
		"151.25E 33.5S",
		"S 33° 30' E 151° 15'",
		"33°30′00″S 151°15'0.0\"E",
		"geo:-33.5,151.25?z=17",
		"https://maps.invalid/#map=17/-33.5/151.25&layers=N",
		"https://maps.invalid/place/@-33.5,151.25,17z",
	]:
		check_eq(Coordinates.parse(text), PackedFloat64Array([-33.5, 151.25]), text)
	check_eq(Coordinates.parse("-0°30', 2"), PackedFloat64Array([-0.5, 2]))
	check_eq(Coordinates.parse("48,2"), PackedFloat64Array([48, 2]))
	for text: String in [
		"", "Paris", "48.8", "151.25, -33.5", "1, 200", "1 2 3", "1N 2S", "1E 2W", "48.5.2"
	]:
		check_eq(Coordinates.parse(text), PackedFloat64Array(), text)


func test_it_starts_with_no_source_and_says_what_is_wrong() -> void:
	_start()
	check_eq([demo.get_node("%Tiles").text, demo.get_node("%Elevation").text], ["", ""])
	for index: int in demo.get_node("%Places").item_count:
		demo.get_node("%Form").pick_place(index)
		check_eq(Coordinates.parse(demo.get_node("%Place").text).size(), 2)
	for mistake: Array in [
		["", "1, 2", "type a URL"],
		["town", "north", "latitude"],
		[path_of("nothing.pmtiles"), "1, 2", "no such file"],
	]:
		_submit(mistake[0], mistake[1])
		check(mistake[2] in demo.get_node("%Status").text, demo.get_node("%Status").text)
	check(demo.map == null and demo.get_node("%Form").visible)


func test_a_walker_starts_outdoors_and_learns_what_is_there() -> void:
	await _arrive(town_map().tile_source)
	var feet := terrain.world_to_voxel(demo.get_node("Player").position)
	check(feet.y == 0 and feet.distance_to(MIDDLE) < 20, "beside the hall, and not on it")
	var wall := MIDDLE + Vector3i(-7, 1, 9)
	demo.get_node("Player").teleport(wall + Vector3i(0, -1, 6))
	await until(func() -> bool: return "Town hall\nbuilding, 16 m" == _text_of("Feature"), 3)
	var place := VoxelPassMap.voxel_to_geo(wall + Vector3i(0, 0, 6))
	check_eq(_text_of("Readings"), "%.5f, %.5f\nAltitude 1 m\nHeading 000° N" % Array(place))
	check_eq(_text_of("Footer/Attribution"), "© OpenStreetMap contributors")

	var page := r"^https://www\.openstreetmap\.org/note/new\?lat=(.+)&lon=(.+)#map=19/\1/\2$"
	var note := RegEx.create_from_string(page).search(instruments.get_note_url())
	var spot := VoxelPassMap.geo_to_voxel(float(note.get_string(1)), float(note.get_string(2)))
	check_eq([spot.x, demo.map.get_feature(spot).name], [wall.x, "Town hall"])


func test_another_place_outside_the_tiles_says_so() -> void:
	await _arrive(town_map().tile_source)
	check_eq(_text_of("Notice"), "")
	var arrivals := record(demo.arrived)
	expect_message("show nothing at latitude 1.0000")
	expect_message("show nothing at latitude -16.8000")
	_submit(town_map().tile_source, "1, 2")
	_submit(town_map().tile_source, "-16.8, 179.9995")
	await until_any(arrivals)
	await frames(2)
	check("show nothing" in _text_of("Notice"))
	check(_text_of("Readings").begins_with("-16.80000, 179.99950"), _text_of("Readings"))


func test_the_plane_takes_off_turns_and_lands() -> void:
	ProjectSettings.set_setting("strata/maps/cache_mib", 0)
	await _arrive(add_server().template())
	var aircraft: Node3D = demo.get_node("Aircraft")
	var key := InputEventKey.new()
	key.physical_keycode = KEY_P
	key.pressed = true
	get_viewport().push_input(key)
	Input.action_press(&"move_right")
	await until(func() -> bool: return "° NE" in _text_of("Readings"))
	Input.action_release(&"move_right")
	var away := terrain.world_to_voxel(aircraft.position) - MIDDLE
	check(away.x > 0 and away.z < -30 and "Altitude 94 m" in _text_of("Readings"), str(away))
	var arrivals := record(demo.arrived)
	aircraft.speed = aircraft.FASTEST
	aircraft.rotation.x = -aircraft.MAX_PITCH
	await until_any(arrivals)
	check_eq([aircraft.visible, demo.get_node("Player").position.y], [false, 0.0])


func _start() -> void:
	demo = EARTH.instantiate()
	demo.view_distance = 48
	demo.horizon_distance = 0
	add_child(demo)
	terrain = demo.get_node("VoxelTerrain")
	instruments = demo.get_node("%Instruments")


func _submit(tiles: String, place: String) -> void:
	demo.get_node("%Tiles").text = tiles
	demo.get_node("%Place").text = place
	demo.get_node("%Go").pressed.emit()


func _arrive(tiles: String) -> void:
	_start()
	var arrivals := record(demo.arrived)
	_submit(tiles, "%.7f, %.7f" % Array(VoxelPassMap.voxel_to_geo(MIDDLE)))
	await until_any(arrivals)
	check_eq([arrivals, demo.get_node("%Form").visible], [[[true]], false])


func _text_of(label: String) -> String:
	return instruments.get_node(label).text
