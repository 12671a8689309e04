extends Node
## Draws each block once, seen from a corner, into a texture of its own.

const SIZE := Vector2i(128, 128)
const EYE := Vector3(-1.0, 0.82, -1.0)
const SUNLIGHT := Vector3(0.25, -1.0, 0.6)
## Stairs would show their back.
const STATES: Dictionary[String, Dictionary] = {"planks_stairs": {"facing": "south"}}

@export var terrain: VoxelTerrain

var _icons: Dictionary[String, Texture2D] = {}


func get_icon(block: String) -> Texture2D:
	if block not in _icons:
		_icons[block] = _draw_icon(terrain.library.get_id(block, STATES.get(block, {})))
	return _icons[block]


func _draw_icon(id: int) -> Texture2D:
	var buffer := VoxelBuffer.new()
	buffer.create(1, 1, 1)
	buffer.fill(id)
	var model := MeshInstance3D.new()
	model.mesh = buffer.build_mesh(terrain.library)
	var sun := DirectionalLight3D.new()
	sun.basis = Basis.looking_at(SUNLIGHT)

	var studio := SubViewport.new()
	studio.size = SIZE
	studio.own_world_3d = true
	studio.transparent_bg = true
	studio.render_target_update_mode = SubViewport.UPDATE_ONCE
	for node: Node in [model, sun, _make_camera(model.get_aabb())]:
		studio.add_child(node)
	add_child(studio)
	return studio.get_texture()


func _make_camera(subject: AABB) -> Camera3D:
	var camera := Camera3D.new()
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	camera.size = subject.size.length() * 1.05
	camera.transform = Transform3D(Basis.looking_at(-EYE), subject.get_center() + EYE * 2.0)
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color(0.7, 0.7, 0.7)
	return camera
