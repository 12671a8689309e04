extends "res://tests/support/streamed_case.gd"
## Terrain hides the streamed meshes behind it, and that changes no pixel.

const EYE := Vector3(0.5, 3.5, 14)
const MIDDLE_ROCK := Vector3(0.5, 3.5, -4)
const WALL_BEGIN := Vector3i(-10, 0, 4)
const WALL_END := Vector3i(10, 10, 4)
const TERRAIN_SHADER := """
#include "res://addons/strata/shaders/terrain.gdshaderinc"
void vertex() { STRATA_VERTEX; %s }
void fragment() { STRATA_FRAGMENT; %s }
"""

var terrain: VoxelTerrain
var rocks := StreamedMultiMeshInstance3D.new()


func _init() -> void:
	super()
	viewport.size = Vector2i(160, 90)
	rocks.mesh = baked(rock(12, colored(Color.GREEN)))
	rocks.instance_count = 9
	for index in 9:
		var offset := Vector3(index % 3 * 3 - 3, 0, floori(index / 3.0) * -3)
		rocks.set_instance_transform(index, Transform3D(Basis(), MIDDLE_ROCK + offset))
	viewport.add_child(rocks)
	look(EYE, MIDDLE_ROCK)


func test_a_wall_hides_until_a_cut_or_a_hole() -> void:
	await _build_wall()
	for eye: Vector3 in [Vector3(24, 6, 9), Vector3(0, 24, 9), Vector3(0.5, 3.5, 4.5)]:
		look(eye, MIDDLE_ROCK)
		await _check_shown("from %s" % eye)
		look(EYE, MIDDLE_ROCK)
		await _check_hidden("back from %s" % eye)
	terrain.get_voxel_tool().set_voxel(Vector3i(0, 3, 4), AIR)
	await _check_shown("hole")


func test_the_ground_hides_a_cave_from_above_but_not_from_inside_the_rock() -> void:
	await _build_wall()
	rocks.position.y = -16
	var target := MIDDLE_ROCK + rocks.position
	fill(terrain.get_voxel_tool(), Vector3i(-6, -15, -13), Vector3i(6, -10, 3), AIR)
	look(Vector3(0, 6, 0), target)
	await settle(terrain)
	await _check_hidden("above")
	for eye: Vector3 in [Vector3(0, -12, 2), Vector3(0, -3, 9)]:
		look(eye, target)
		await _check_shown("from %s" % eye)


func test_what_can_be_seen_through_hides_nothing() -> void:
	await _build_wall()
	# Two frames are compared, so the water must hold still.
	terrain.water_waves = 0
	terrain.water_quality = VoxelTerrain.WATER_PLAIN
	var slab := block_type("slat", {"shape": VoxelBlockType.SHAPE_SLAB})
	for id: int in [GLASS, LEAVES, WATER]:
		fill(terrain.get_voxel_tool(), WALL_BEGIN, WALL_END, id)
		await settle(terrain)
		await _check_drawn("block %d" % id)
	terrain.library = library_of(["rock", slab])
	await settle(terrain)
	fill(terrain.get_voxel_tool(), WALL_BEGIN, WALL_END, 2)
	await settle(terrain)
	look(EYE + Vector3.UP * 0.6, MIDDLE_ROCK)
	await _check_shown("between slabs")


func test_terrain_that_a_camera_does_not_draw_hides_nothing() -> void:
	await _build_wall()
	terrain.hide()
	await _check_shown("hidden")
	terrain.show()
	terrain.render_layers = 2
	await _check_hidden("on another layer")
	camera.cull_mask = 1
	await _check_shown("on a layer that is not seen")
	camera.cull_mask = 3
	await _check_hidden("on a layer that is seen again")
	viewport.remove_child(terrain)
	await _check_shown("out of the tree")
	add_child(terrain)
	await _check_shown("in another world")
	terrain.free()
	await _check_shown("freed")
	await _build_wall()


func test_the_wall_hides_where_it_is_drawn() -> void:
	await _build_wall()
	terrain.origin = Vector3i(12, 0, 0)
	await _check_shown("origin shifted")
	terrain.position.x = 12
	await _check_hidden("and moved back")
	terrain.origin = Vector3i.ZERO
	await _check_shown("moved")
	terrain.transform = Transform3D().scaled(Vector3(1, 0.25, 1))
	await _check_shown("flattened")
	terrain.transform = Transform3D(Basis(Vector3.UP, 0.2).scaled(Vector3(-1.5, 1, 2)))
	await _check_hidden("mirrored, turned and stretched")
	# Only back faces lie ahead.
	look(terrain.to_global(Vector3(0.5, 3.5, 4.5)), MIDDLE_ROCK)
	await _check_shown("inside the mirrored wall")


func test_only_a_solid_material_that_stays_in_place_hides() -> void:
	await _build_wall()
	var own := shaded(TERRAIN_SHADER % ["", ""])
	var solid := own.shader.code
	terrain.material_override = own
	for parts: Array in [["VERTEX.y -= 9.0;", ""], ["", "discard;"], ["", "ALPHA = 0.1;"]]:
		own.shader.code = solid
		await _check_hidden("solid")
		# After the terrain has looked at its materials for this frame.
		var code := shaded(TERRAIN_SHADER % parts).shader.code
		await get_tree().process_frame
		own.shader.set_code.call_deferred(code)
		await _check_drawn(str(parts))
	var standard := colored(Color.RED)
	terrain.material_override = standard
	await _check_hidden("standard")
	standard.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	standard.albedo_color.a = 0.1
	await frames(2)
	await _check_drawn("standard with alpha")


func test_a_far_ridge_hides() -> void:
	terrain = add_terrain()
	var viewer := add_viewer(EYE, 16)
	viewer.horizon_distance = 1024
	camera.fov = 20
	rocks.transform = Transform3D(Basis.from_scale(Vector3.ONE * 5), Vector3(0, 0, -600))
	var target := rocks.transform * MIDDLE_ROCK
	look(EYE, target)
	fill(terrain.get_voxel_tool(), Vector3i(-40, 0, -320), Vector3i(40, 40, -305), STONE)
	await settle(terrain)
	await streamed_picture()
	await _check_hidden("ridge")
	look(EYE + Vector3.UP * 72, target)
	await _check_shown("over the ridge")


func _build_wall() -> void:
	# All of it stays loaded, wherever it is moved.
	add_viewer(EYE, 96).requires_collisions = false
	terrain = add_terrain()
	terrain.bounds_min = Vector3i.ONE * -16
	terrain.bounds_max = Vector3i.ONE * 16
	await settle(terrain)
	fill(terrain.get_voxel_tool(), WALL_BEGIN, WALL_END, STONE)
	await settle(terrain)
	await streamed_picture()
	await _check_hidden("behind the wall")


func _triangles() -> int:
	# The figure is a few frames old.
	for _frame in 6:
		await picture()
	return figure("visible_triangles")


## Compatibility has no occlusion culling.
func _check_hidden(title: String) -> void:
	check_eq(await _triangles() == 0, RenderingServer.get_rendering_device() != null, title)


## The very next frame is as without occlusion culling. Returns it.
func _check_same(title: String) -> Image:
	var culled := await picture(title.validate_filename())
	StreamedMeshServer.occlusion_culling = false
	check_eq(different_pixels(culled, await picture()), 0, title)
	StreamedMeshServer.occlusion_culling = true
	return culled


func _check_drawn(title: String) -> void:
	await _check_same(title)
	check(await _triangles() > 0, title + ": drawn")


func _check_shown(title: String) -> void:
	var color := color_at(await _check_same(title), rocks.transform * MIDDLE_ROCK)
	check(color.g > 0.8 and color.r < 0.2, "%s: the rock shows, not %s" % [title, color])
