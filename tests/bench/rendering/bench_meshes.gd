extends SceneTree
## Streamed meshes beside the engine's own, on one field of boulders at one pixel of error.
##
## Each contender runs in a process of its own. The first run makes the meshes, in user://.

const Field := preload("field.gd")
const Quarry := preload("res://streaming/quarry.gd")

const SEGMENTS := 448
const CONTENDERS := [
	"MeshInstance3D",
	"MultiMeshInstance3D",
	"StreamedMeshInstance3D",
	"StreamedMultiMeshInstance3D",
	"An empty scene",
]
const FIGURES := {
	"video_mib": "video memory, MiB",
	"resident_mib": "of the pool in use, MiB",
	"build_ms": "loading and adding nodes, ms",
	"first_frame_ms": "to the first frame, ms",
	"occluded_cpu_ms": "occluded: CPU, ms",
	"occluded_frame_ms": "occluded: frame, ms",
	"occluded_triangles": "occluded: triangles",
	"occluded_overflows": "occluded: list overflows",
	"open_cpu_ms": "open: CPU, ms",
	"open_frame_ms": "open: frame, ms",
	"open_triangles": "open: triangles",
	"open_overflows": "open: list overflows",
}


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	if arguments:
		var field := Field.new()
		root.add_child(field)
		print(JSON.stringify(await field.measure(arguments[0], arguments.has("warm_up"))))
	else:
		_make_meshes()
		_compare()
	quit()


func _make_meshes() -> void:
	DirAccess.make_dir_recursive_absolute(Field.FOLDER)
	var quarry := Quarry.new(SEGMENTS)
	for index in Field.MESHES:
		if FileAccess.file_exists(Field.path_of(index, "res")):
			continue
		var tool := SurfaceTool.new()
		tool.create_from_arrays(quarry.carve(index))
		tool.generate_normals()
		var importer := ImporterMesh.new()
		importer.add_surface(Mesh.PRIMITIVE_TRIANGLES, tool.commit_to_arrays())
		importer.generate_lods(25, 60, [])
		var mesh := importer.get_mesh()
		StreamedMesh.bake(mesh, Field.path_of(index, "smesh"))
		ResourceSaver.save(mesh, Field.path_of(index, "res"))


func _compare() -> void:
	print("Adapter: ", RenderingServer.get_video_adapter_name())
	var results := []
	for contender: String in CONTENDERS:
		# Fills the shader caches, as any run but a game's very first finds them.
		_run([contender, "warm_up"])
		results.append(_run([contender]))
	for index in CONTENDERS.size():
		print(CONTENDERS[index])
		for figure: String in FIGURES:
			var own: float = results[index][figure]
			var ratio := "   %s takes %5.2fx" % [CONTENDERS[0], results[0][figure] / own]
			var is_comparable: bool = own > 0 and results[0][figure] > 0
			print("  %-28s %12.2f%s" % [FIGURES[figure], own, ratio if is_comparable else ""])


func _run(arguments: Array) -> Dictionary:
	var project := ProjectSettings.globalize_path("res://")
	var engine := ["--path", project, "--audio-driver", "Dummy", "-s", get_script().resource_path]
	var output := []
	OS.execute(OS.get_executable_path(), engine + ["--"] + arguments, output)
	return JSON.parse_string(output[0].strip_edges().split("\n")[-1])
