extends "res://tests/support/editor_case.gd"
## Tiles under res://, exported by a real editor and read from the pack.

const MapTiles := preload("res://tests/support/map_tiles.gd")

const TILEJSON := '{"tiles": ["town/{z}/{x}/{y}.pbf"], "attribution": "OpenStreetMap and us"}'


func test_every_kind_of_source_is_read_from_a_pack() -> void:
	for folder: String in ["town", "excluded", "ignored"]:
		MapTiles.write(in_project(folder), MapTiles.town())
	MapTiles.write(in_project("png"), MapTiles.plateau(100))
	MapTiles.write(in_project("webp"), MapTiles.plateau(200, "webp"))
	write_text("town.json", TILEJSON)
	write_text("ignored/.gdignore", "")
	for archive: String in ["town.pmtiles", "town.mbtiles"]:
		copy_in("res://tests/support/samples/" + archive, archive)
	var preset := FileAccess.get_file_as_string(in_project("export_presets.cfg"))
	write_text("export_presets.cfg", preset.replace('exclude_filter="', 'exclude_filter="excl*'))

	var metres := {
		"res://town,": 16,
		"res://town.json,res://png": 116,
		"town.pmtiles,res://webp/{z}/{x}/{y}.webp": 216,
		"res://town.mbtiles,": 16,
	}
	var absent := ["res://excluded,", "res://ignored,"]
	var arguments := [str(MapTiles.PARIS.x), str(MapTiles.PARIS.y)] + metres.keys() + absent
	var report := report_from_pack("res://tests/support/map_report.gd", arguments)
	if not check_eq(report.size(), metres.size() + absent.size()):
		return
	for sources: String in metres:
		var expected: float = metres[sources] / VoxelPassMap.get_voxel_size(48.88)
		check_near(report[sources].get("height"), expected, 2.0, str(sources, report[sources]))
	check_eq(report["res://town.json,res://png"].credit, "OpenStreetMap and us")
	for sources: String in absent:
		check("no such file" in report[sources].error, sources)
