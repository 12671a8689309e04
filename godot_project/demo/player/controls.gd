extends RefCounted
## The demo's input actions, registered in code so that they need no project settings.

## Physical keys, so that the layout of the keyboard does not move them.
const KEYS: Dictionary[StringName, Key] = {
	&"move_forward": KEY_W,
	&"move_back": KEY_S,
	&"move_left": KEY_A,
	&"move_right": KEY_D,
	&"jump": KEY_SPACE,
	&"descend": KEY_C,
	&"sprint": KEY_SHIFT,
	&"toggle_flying": KEY_F,
	&"throw_bomb": KEY_G,
	&"hurry_time": KEY_T,
	&"toggle_statistics": KEY_F3,
	&"free_mouse": KEY_ESCAPE,
}
const MOUSE_BUTTONS: Dictionary[StringName, MouseButton] = {
	&"dig": MOUSE_BUTTON_LEFT,
	&"build": MOUSE_BUTTON_RIGHT,
	&"previous_block": MOUSE_BUTTON_WHEEL_UP,
	&"next_block": MOUSE_BUTTON_WHEEL_DOWN,
}


static func register() -> void:
	for action: StringName in KEYS:
		var key := InputEventKey.new()
		key.physical_keycode = KEYS[action]
		_add_unless_defined(action, key)
	for action: StringName in MOUSE_BUTTONS:
		var button := InputEventMouseButton.new()
		button.button_index = MOUSE_BUTTONS[action]
		_add_unless_defined(action, button)


static func _add_unless_defined(action: StringName, event: InputEvent) -> void:
	if not InputMap.has_action(action):
		InputMap.add_action(action)
		InputMap.action_add_event(action, event)
