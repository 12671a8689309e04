extends ColorRect
## Covers the view and shows how much of an area has loaded.

## Stays loaded until [method close].
var area: VoxelArea

@onready var _bar: ProgressBar = $Column/Bar


func _process(_delta: float) -> void:
	if area != null:
		_bar.ratio = area.get_progress()


func open() -> void:
	show()
	# Drawing a hidden world would only take time from loading it.
	get_viewport().disable_3d = true


func close() -> void:
	area = null
	hide()
	get_viewport().disable_3d = false
