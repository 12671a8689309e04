extends PanelContainer
## A block's icon in a frame, with a number in its corner.

const ICON_SIZE := Vector2(56, 56)

var _icon := TextureRect.new()
var _number := Label.new()


func _init() -> void:
	_icon.custom_minimum_size = ICON_SIZE
	_icon.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
	_icon.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_icon.add_child(_number)
	add_child(_icon)


func display(icon: Texture2D, number: String) -> void:
	_icon.texture = icon
	_number.text = number
