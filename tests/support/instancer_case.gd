extends "res://tests/support/picture_case.gd"
## Base of the tests of [VoxelInstancer].


static func item_of(source: Resource, properties := {}) -> VoxelInstanceItem:
	var item := VoxelInstanceItem.new()
	item.set("mesh" if source is Mesh else "scene", source)
	item.distance = 24
	item.density = 0.1
	for property: String in properties:
		item.set(property, properties[property])
	return item


static func scene_of(root: Node) -> PackedScene:
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return scene


func add_instancer(terrain: VoxelTerrain, items: Array) -> VoxelInstancer:
	var instancer := VoxelInstancer.new()
	instancer.items = items
	terrain.add_child(instancer)
	await scattered(instancer)
	return instancer


func scattered(instancer: VoxelInstancer) -> void:
	await settle(instancer.get_parent())
	await until(func() -> bool: return instancer.get_statistics().pending_jobs == 0)
	await frames(1)
