extends ColorRect
## Covers the view and shows how much of an area has loaded.

var _area: VoxelArea

@onready var _bar: ProgressBar = $Column/Bar


func _process(_delta: float) -> void:
	if _area != null:
		_bar.ratio = _area.get_progress()


## Keeps [param area] loaded until [method close].
func open(area: VoxelArea) -> void:
	_area = area
	show()
	# Drawing a hidden world would only take time from loading it.
	get_viewport().disable_3d = true


func close() -> void:
	_area = null
	hide()
	get_viewport().disable_3d = false
