extends RefCounted
## Turns a block the way that the player who places it would expect.

const FACINGS: Dictionary[Vector3i, String] = {
	Vector3i.FORWARD: "north",
	Vector3i.RIGHT: "east",
	Vector3i.BACK: "south",
	Vector3i.LEFT: "west",
}


## [param normal] is of the face that was clicked, and [param height] is 0 to 1 up that face.
static func states_for(block: String, look: Vector3, normal: Vector3i, height: float) -> Dictionary:
	var ahead := Vector3i(0, 0, 1 if look.z > 0.0 else -1)
	if absf(look.x) > absf(look.z):
		ahead = Vector3i(1 if look.x > 0.0 else -1, 0, 0)
	var is_high := normal.y < 0 or normal.y == 0 and height > 0.5
	var half := "top" if is_high else "bottom"
	match block:
		"torch" when normal in FACINGS:
			return {"on_wall": true, "facing": FACINGS[normal]}
		"planks_stairs":
			return {"facing": FACINGS[ahead], "half": half}
		"planks_slab":
			return {"half": half}
		"log":
			return {"axis": "xyz"[normal.abs().max_axis_index()]}
		"chest":
			return {"facing": FACINGS[-ahead]}
	return {}


## The way to the block that holds up a torch or a plant.
static func support_of(states: Dictionary) -> Vector3i:
	return -FACINGS.find_key(states.facing) if states.get("on_wall", false) else Vector3i.DOWN
