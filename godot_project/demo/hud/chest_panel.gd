extends PanelContainer
## Shows what a chest holds. That is its voxel's metadata, so the terrain saves it, and drops it
## with the block.

const BlockIcons := preload("block_icons.gd")
const Hotbar := preload("hotbar.gd")
const Slot := preload("slot.gd")

const SLOTS := 12

@export var terrain: VoxelTerrain
@export var hotbar: Hotbar
@export var icons: BlockIcons

var _chest: Vector3i

@onready var _tool := terrain.get_voxel_tool()
@onready var _grid: GridContainer = $Column/Slots


func _ready() -> void:
	for index: int in SLOTS:
		var slot := Slot.new()
		slot.gui_input.connect(_on_slot_input.bind(index))
		_grid.add_child(slot)


func _process(_delta: float) -> void:
	# A bomb may take it away.
	if visible and not _is_chest(_tool.get_voxel(_chest)):
		close()


func _unhandled_input(event: InputEvent) -> void:
	if visible and (event.is_action_pressed(&"free_mouse") or event.is_action_pressed(&"dig")):
		close()
		get_viewport().set_input_as_handled()


func open(chest: Vector3i) -> void:
	_chest = chest
	_refresh()
	show()
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func close() -> void:
	hide()
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func put(slot: int, block: String) -> void:
	var stacks := _read()
	var stack: Dictionary = stacks.get_or_add(slot, {"block": block, "count": 0})
	if stack.block == block:
		stack.count += 1
		_write(stacks)


func take(slot: int) -> void:
	var stacks := _read()
	if slot in stacks:
		stacks[slot].count -= 1
		if stacks[slot].count == 0:
			stacks.erase(slot)
		_write(stacks)


func _on_slot_input(event: InputEvent, slot: int) -> void:
	if event.is_action_pressed(&"dig"):
		put(slot, hotbar.get_chosen_block())
	elif event.is_action_pressed(&"build"):
		take(slot)


func _is_chest(id: int) -> bool:
	return id > 0 and terrain.library.get_type(id).name == "chest"


## Blocks are named, since ids change with the library.
func _read() -> Dictionary:
	var stacks: Variant = _tool.get_voxel_metadata(_chest)
	return stacks if stacks is Dictionary else {}


func _write(stacks: Dictionary) -> void:
	_tool.set_voxel_metadata(_chest, stacks)
	_refresh()


func _refresh() -> void:
	var stacks := _read()
	for index: int in SLOTS:
		var slot: Slot = _grid.get_child(index)
		if index in stacks:
			slot.display(icons.get_icon(stacks[index].block), str(stacks[index].count))
		else:
			slot.display(null, "")
