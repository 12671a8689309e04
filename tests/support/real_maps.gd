extends RefCounted
## Maps from the real tiles in ../shared/data, which are not part of the project.

const FOLDER := "../../shared/data"
## Tiles, elevation, latitude and longitude.
const PLACES := {
	"Paris": ["tiles/paris-omt", "", 48.87065, 2.33232],
	"San Francisco": ["tiles/sf-mapbox", "", 37.77001, -122.447],
	"Bad Schandau":
	["tiles/bad-schandau-omt", "elevation/bad-schandau-terrarium.pmtiles", 50.91747, 14.15417],
	"Monaco":
	["tiles/monaco-protomaps/monaco.pmtiles", "elevation/monaco-terrain-rgb", 43.73949, 7.42717],
}


## Null, with a line that says so, if the tiles are missing.
static func open(title: String) -> VoxelPassMap:
	var folder := ProjectSettings.globalize_path("res://").path_join(FOLDER).simplify_path()
	if not DirAccess.dir_exists_absolute(folder):
		print("%s is skipped, since its tiles are not in ../shared/data." % title)
		return null
	var place: Array = PLACES[title]
	var map := VoxelPassMap.new()
	map.tile_source = folder.path_join(place[0])
	map.elevation_source = folder.path_join(place[1]) if place[1] else ""
	map.latitude = place[2]
	map.longitude = place[3]
	return map
