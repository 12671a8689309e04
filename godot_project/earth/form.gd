extends PanelContainer
## Asks for tiles and a place. It stores nothing, since a URL may hold a key.

signal submitted(tiles: String, elevation: String, latitude: float, longitude: float)

const Coordinates := preload("coordinates.gd")

const PLACES: Dictionary[String, String] = {
	"Paris, the Opéra": "48.87065, 2.33232",
	"Bad Schandau": "50.91747, 14.15417",
	"Berlin, Neukölln": "52.47641, 13.43933",
	"Bloemfontein": "-29.11579, 26.21567",
	"Koh Samui": "9.53150, 100.06227",
	"Monaco": "43.73949, 7.42717",
	"New York, Times Square": "40.75800, -73.98550",
	"San Francisco, the Haight": "37.77001, -122.44700",
	"Taveuni, at 180 degrees": "-16.79900, 179.99950",
	"Zermatt": "46.02070, 7.74910",
}

var _browsing: LineEdit

@onready var _tiles: LineEdit = %Tiles
@onready var _elevation: LineEdit = %Elevation
@onready var _place: LineEdit = %Place
@onready var _status: Label = %Status
@onready var _dialog: FileDialog = %Dialog


func _ready() -> void:
	var menu := (%Places as MenuButton).get_popup()
	for place: String in PLACES:
		menu.add_item(place)
	menu.index_pressed.connect(pick_place)
	pick_place(0)
	for field: LineEdit in [_tiles, _elevation, _place]:
		field.text_submitted.connect(submit.unbind(1))
	(%Go as Button).pressed.connect(submit)
	(%BrowseTiles as Button).pressed.connect(_browse.bind(_tiles))
	(%BrowseElevation as Button).pressed.connect(_browse.bind(_elevation))
	_dialog.file_selected.connect(_choose)
	_dialog.dir_selected.connect(_choose)


## Returns whether the options make a whole form.
func fill_in(options: PackedStringArray) -> bool:
	for field: LineEdit in [_tiles, _elevation, _place]:
		var prefix := "--%s=" % field.name.to_lower()
		for option: String in options:
			if option.begins_with(prefix):
				field.text = option.trim_prefix(prefix)
	return not _tiles.text.is_empty() and _check()


func pick_place(index: int) -> void:
	_place.text = PLACES.values()[index]


func submit() -> void:
	if _check():
		var place := Coordinates.parse(_place.text)
		submitted.emit(_tiles.text, _elevation.text, place[0], place[1])


func show_status(text: String) -> void:
	_status.text = text


func _check() -> bool:
	if _tiles.text.strip_edges().is_empty():
		show_status("Choose a file or a folder of tiles, or type a URL.")
	elif Coordinates.parse(_place.text).is_empty():
		show_status("Type a latitude of up to 85° and then a longitude, such as 48.8707, 2.3323.")
	else:
		return true
	return false


func _browse(field: LineEdit) -> void:
	_browsing = field
	_dialog.popup_file_dialog()


func _choose(path: String) -> void:
	_browsing.text = path
