extends HBoxContainer
## The blocks to build with, chosen by the number keys or the wheel.

const BLOCKS: Array[String] = [
	"grass", "stone", "cobblestone", "bricks", "planks", "log", "leaves", "glass", "torch"
]
const ICON_SIZE := Vector2(64, 64)

@export var name_label: Label

var _chosen := 0


func _ready() -> void:
	var library := VoxelBlockLibrary.create_default()
	for block: String in BLOCKS:
		add_child(
			_make_slot(library.get_type(library.get_id(block)).texture, get_child_count() + 1)
		)
	_choose(0)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"next_block"):
		_choose(_chosen + 1)
	elif event.is_action_pressed(&"previous_block"):
		_choose(_chosen - 1)
	elif event is InputEventKey and event.is_pressed():
		var slot := (event as InputEventKey).physical_keycode - KEY_1
		if slot >= 0 and slot < BLOCKS.size():
			_choose(slot)


func get_chosen_block() -> String:
	return BLOCKS[_chosen]


func _choose(slot: int) -> void:
	(get_child(_chosen) as Control).theme_type_variation = &""
	_chosen = posmod(slot, BLOCKS.size())
	(get_child(_chosen) as Control).theme_type_variation = &"ChosenSlot"
	name_label.text = get_chosen_block().capitalize()


func _make_slot(texture: Texture2D, number: int) -> Control:
	var icon := TextureRect.new()
	icon.texture = texture
	icon.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	icon.custom_minimum_size = ICON_SIZE
	var key := Label.new()
	key.text = str(number)
	key.position.x = 4.0
	icon.add_child(key)
	var slot := PanelContainer.new()
	slot.add_child(icon)
	# Slots must let the wheel and clicks through to the game.
	slot.mouse_filter = Control.MOUSE_FILTER_IGNORE
	icon.mouse_filter = Control.MOUSE_FILTER_IGNORE
	return slot
