extends "res://tests/support/terrain_case.gd"
## Plays the demo on a yard built above its spawn, with a save of the test's own.

const DEMO := preload("res://demo/demo.tscn")

var folder := DirAccess.create_temp("strata")
var demo: Node
var terrain: VoxelTerrain
var tool: VoxelTool
var player: Node3D
var builder: Node3D
## The voxel that the player stands in.
var yard: Vector3i


func test_blocks_face_the_way_that_they_were_placed() -> void:
	await _start_in_yard()
	fill(tool, yard + Vector3i(3, 0, -3), yard + Vector3i(3, 2, 3), STONE)
	_check_places("torch", Vector3(0.5, 0, -1.5), Vector3i(0, 0, -2), {"on_wall": false})
	var on_wall := {"on_wall": true, "facing": "west"}
	_check_places("torch", Vector3(3, 1.5, 0.5), Vector3i(2, 1, 0), on_wall)
	_check_places("log", Vector3(3, 2.5, 2.5), Vector3i(2, 2, 2), {"axis": "x"})
	_check_places("planks_slab", Vector3(3, 1.8, -1.5), Vector3i(2, 1, -2), {"half": "top"})
	_check_places("chest", Vector3(0.5, 0, 2.5), Vector3i(0, 0, 2), {"facing": "north"})
	_check_places("planks_stairs", Vector3(-1.5, 0, 0.5), Vector3i(-2, 0, 0), {"facing": "west"})
	check_eq(terrain.get_light(yard + Vector3i(1, 1, 0)).y, 13)
	_use("planks", Vector3(0.6, 0, 0.5))
	check_eq(tool.get_voxel(yard), AIR, "not where the player stands")
	_aim(Vector3(3, 1.1, 0.1))
	builder.dig()
	check_eq(tool.get_voxel(yard + Vector3i(2, 1, 0)), AIR, "the torch goes with its wall")

	var height := player.position.y
	_aim(Vector3(-9, 1, 0.5))
	Input.action_press(&"move_forward")
	await until(func() -> bool: return absf(player.position.y - height - 1) < 0.001, 5)
	Input.action_release(&"move_forward")


func test_grass_spreads_water_flows_and_a_bomb_digs() -> void:
	await _start_in_yard()
	tool.set_voxel(yard + Vector3i(-4, -1, 4), GRASS)
	tool.set_voxel(yard + Vector3i(-3, -1, 4), DIRT)
	for _tick in 3000:
		demo.get_node("Grass").tick()
		if tool.get_voxel(yard + Vector3i(-3, -1, 4)) == GRASS:
			break
	check_eq(tool.get_voxel(yard + Vector3i(-3, -1, 4)), GRASS)

	_use("water", Vector3(2.5, 0, 0.5))
	await until(func() -> bool: return tool.get_voxel(yard + Vector3i(3, 0, 0)) != AIR)
	check(not demo.get_node("Hud/Underwater").visible)
	tool.set_voxel(yard + Vector3i.UP, WATER)
	await until(demo.get_node("Hud/Underwater").is_visible)

	await settle(terrain)
	_aim(Vector3(0.51, -9, 0.5))
	builder.throw_bomb()
	await until(func() -> bool: return tool.get_voxel(yard + Vector3i.DOWN) != STONE)


func test_a_restart_resumes_a_chest_the_player_and_the_time_far_out() -> void:
	await _start_in_yard(FAR)
	_use("chest", Vector3(0.5, 0, 2.5))
	_use("torch", Vector3(0.5, 0.5, 2.5))
	var panel := demo.get_node("Hud/ChestPanel")
	check(panel.visible)
	for block: String in ["torch", "torch", "torch", "log"]:
		panel.put(4, block)
	panel.take(4)
	demo.get_node("DayCycle").hour = 23.0
	player.position.x += 0.25
	await frames(2)
	var state: Dictionary = player.describe()
	demo.free()

	await _start()
	await frames(10)
	check_eq(player.describe().voxel, yard)
	check_near(player.describe().within, Vector3(0.75, 0, 0.5), 0.001)
	check_near(player.describe().head, state.head, 0.001)
	check_near(demo.get_node("DayCycle").hour, 23.0, 0.3)
	check(demo.get_node("DayCycle").light_energy < 0.2, "it is night")
	check_eq(tool.get_voxel_metadata(yard + Vector3i(0, 0, 2)), {4: {"block": "torch", "count": 2}})


func test_the_player_waits_for_terrain_that_has_not_loaded() -> void:
	await _start()
	check(not player.is_buried() and not player.flying)
	var spot := terrain.find_spawn(Vector3i(9000, 0, 9000))
	await spot.wait()
	var feet := spot.get_voxel()
	spot = null
	await until(func() -> bool: return tool.get_voxel(feet) == -1)
	player.teleport(feet)
	for _frame in 50:
		player._process(0.1)
	await settle(terrain)
	check_eq(terrain.world_to_voxel(player.position), feet)


func _exit_tree() -> void:
	# The save must be closed before its folder goes.
	terrain.stream = null
	terrain.get_voxel_tool()


func _start() -> void:
	demo = DEMO.instantiate()
	demo.save_folder = folder.get_current_dir()
	demo.view_distance = 16
	demo.horizon_distance = 0
	demo.get_node("Player/Head/VoxelViewer").collision_distance = 16
	var starts := record(demo.started)
	add_child(demo)
	terrain = demo.get_node("VoxelTerrain")
	tool = terrain.get_voxel_tool()
	player = demo.get_node("Player")
	builder = player.get_node("Head/Builder")
	await until_any(starts)


func _start_in_yard(place := Vector3i.ZERO) -> void:
	await _start()
	yard = terrain.world_to_voxel(player.position) + place
	yard.y = 600
	fill(tool, yard - Vector3i(8, 1, 8), yard + Vector3i(8, -1, 8), STONE)
	player.teleport(yard)
	await settle(terrain)


## The point counts from the yard's voxel.
func _aim(point: Vector3) -> void:
	player.get_node("Head").look_at(terrain.voxel_to_world(yard) + point)


func _use(block: String, point: Vector3) -> void:
	var hotbar := demo.get_node("Hud/Footer/Hotbar")
	hotbar.choose(hotbar.BLOCKS.find(block))
	_aim(point)
	builder.use()


func _check_places(block: String, point: Vector3, voxel: Vector3i, states: Dictionary) -> void:
	_use(block, point)
	check_eq(tool.get_voxel(yard + voxel), tool.get_block_id(block, states), block)
