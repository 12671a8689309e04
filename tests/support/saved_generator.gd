extends VoxelGeneratorMultipass
## A user's generator in a file of its own, as saving needs.

@export var pillar_height := 3


func _generate_pass(tool: VoxelTool, _pass_index: int) -> void:
	var foot := tool.get_main_area_min() + Vector3i(tool.get_rng().randi_range(0, 15), 0, 0)
	foot.y = 20
	tool.value = tool.get_block_id("log")
	tool.do_box(foot, foot + Vector3i.UP * pillar_height)
