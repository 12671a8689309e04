extends HBoxContainer
## The blocks to build with, chosen by the number keys or the wheel.

const BlockIcons := preload("block_icons.gd")
const Slot := preload("slot.gd")

const BLOCKS: Array[String] = [
	"dirt",
	"cobblestone",
	"planks",
	"planks_stairs",
	"planks_slab",
	"log",
	"glass",
	"torch",
	"chest",
	"water",
]

@export var icons: BlockIcons
@export var name_label: Label

var _chosen := 0


func _ready() -> void:
	for index: int in BLOCKS.size():
		var slot := Slot.new()
		slot.display(icons.get_icon(BLOCKS[index]), str((index + 1) % 10))
		# The wheel and clicks must get through to the game.
		slot.mouse_filter = Control.MOUSE_FILTER_IGNORE
		add_child(slot)
	choose(0)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"next_block"):
		choose(_chosen + 1)
	elif event.is_action_pressed(&"previous_block"):
		choose(_chosen - 1)
	elif event is InputEventKey and event.is_pressed():
		var digit := (event as InputEventKey).physical_keycode - KEY_0
		if digit >= 0 and digit <= 9:
			choose(digit - 1)


func get_chosen_block() -> String:
	return BLOCKS[_chosen]


func choose(slot: int) -> void:
	(get_child(_chosen) as Control).theme_type_variation = &""
	_chosen = posmod(slot, BLOCKS.size())
	(get_child(_chosen) as Control).theme_type_variation = &"ChosenSlot"
	name_label.text = get_chosen_block().capitalize()
