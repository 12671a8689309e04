extends MeshInstance3D
## The twelve edges of the unit cube whose low corner is at this node.

## Lifts the lines off the block's faces, which would otherwise flicker through them.
const CLEARANCE := 0.004


func _ready() -> void:
	var box := AABB(Vector3.ZERO, Vector3.ONE).grow(CLEARANCE)
	var lines := ImmediateMesh.new()
	lines.surface_begin(Mesh.PRIMITIVE_LINES)
	# The index of a corner has one bit for each axis.
	for corner: int in 8:
		for axis_bit: int in [1, 2, 4]:
			if corner & axis_bit == 0:
				lines.surface_add_vertex(box.get_endpoint(corner))
				lines.surface_add_vertex(box.get_endpoint(corner | axis_bit))
	lines.surface_end()
	mesh = lines
