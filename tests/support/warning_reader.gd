@tool
extends EditorPlugin
## Prints the configuration warnings of a scene's nodes as JSON, and quits.
##
## Scripts cannot ask a node for its warnings, so this reads the tooltips of the scene dock.


func _enter_tree() -> void:
	await _frames(1)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await _frames(1)
	await _frames(10)
	EditorInterface.open_scene_from_path("res://mistakes.tscn")
	await _frames(10)
	var scene := EditorInterface.get_edited_scene_root()
	scene.get_node("Mended").generator.get_pass(0).block = "stone"
	scene.get_node("Broken").generator.get_pass(0).block = "basalt"
	var saved: VoxelTerrain = scene.get_node("Saved")
	saved.get_voxel_tool().set_voxel(Vector3i.ZERO, 1)
	saved.sample_surface(Vector2i.ZERO, Vector2i.ONE)
	# The dock redraws warnings from a timer.
	await get_tree().create_timer(1.5).timeout
	await _frames(10)
	var docks := EditorInterface.get_base_control().find_children("", "SceneTreeDock", true, false)
	var tooltips := {}
	for tree: Tree in docks[0].find_children("", "Tree", true, false):
		if tree.is_visible_in_tree() and tree.get_root():
			for item in tree.get_root().get_children():
				var buttons := range(item.get_button_count(0))
				var texts := buttons.map(
					func(at: int) -> String: return item.get_button_tooltip_text(0, at)
				)
				tooltips[item.get_text(0)] = " ".join(texts).replace("\n", " ").replace("  ", " ")
	print("TOOLTIPS ", JSON.stringify(tooltips))
	get_tree().quit()


func _frames(count: int) -> void:
	for _frame in count:
		await get_tree().process_frame
