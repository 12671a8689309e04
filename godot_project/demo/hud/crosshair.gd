extends Control
## A cross with a dark rim, so that it shows against both snow and shade.

const ARMS: Array[Rect2] = [Rect2(-8, -1, 16, 2), Rect2(-1, -8, 2, 16)]


func _draw() -> void:
	for arm: Rect2 in ARMS:
		draw_rect(arm.grow(1.0), Color(Color.BLACK, 0.45))
	for arm: Rect2 in ARMS:
		draw_rect(arm, Color.WHITE)
