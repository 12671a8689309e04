extends "res://tests/support/editor_case.gd"
## The scene importer's option and exports, in a real editor on a project of its own.

enum Mode { OFF, EACH_MESH, MERGED }

const REPORT := "res://tests/support/mesh_report.gd"
const STREAMED := "StreamedMeshInstance3D"
const IMPORT := """[remap]
importer="scene"
importer_version=1
type="PackedScene"
[params]
strata/streamed_meshes=%d
strata/merged_file="%s"
"""
const SQUARE := "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
## Each is a square of two triangles.
const OBJ_FILES := {
	"quad.obj": SQUARE + "f 1 2 3 4\n",
	"negative.obj": SQUARE + "f -4 -3 -2\nf -4 -2 -1",
	"normals.obj": "# Blender\no Plane\n" + SQUARE + "vn 0 0 1\ns off\nf 1//1 2//1 3//1 4//1\n",
	"uvs.obj": SQUARE + "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n",
}


func test_scenes_are_imported_in_each_mode_and_exported() -> void:
	_add_village("off.glb", Mode.OFF)
	_add_village("each.glb", Mode.EACH_MESH)
	_add_village("merged.glb", Mode.MERGED)
	_add_village("saved.glb", Mode.MERGED, "res://village.smesh")
	var paths := ["off.glb", "each.glb", "merged.glb", "saved.glb", "village.smesh"]
	var report := report_from_pack(REPORT, paths)
	if not check_eq(report.size(), paths.size()):
		return
	check_eq(report["off.glb"].House.class, "MeshInstance3D")

	var each: Dictionary = report["each.glb"]
	check_eq([each.House.class, each.House.triangles, each.House.x], [STREAMED, 12.0, 3.0])
	check_eq([each.Dome.class, each.Dome.texture_width], [STREAMED, 4.0], "a mesh's child")
	check_eq(each.Barn.mesh, each.House.mesh, "instances share a mesh")
	check_eq(each.Dome.material, each.House.material, "meshes share a material")
	check_eq(each.Walker.class, "MeshInstance3D", "a skinned mesh")

	var triangles: float = 24 + each.Dome.triangles
	for scene: Dictionary in [report["merged.glb"], report["saved.glb"]]:
		check_eq([scene.House.class, scene.Walker.class], ["Node3D", "MeshInstance3D"])
		check_eq([scene.StreamedMesh.triangles, scene.StreamedMesh.surfaces], [triangles, 1.0])
		check_near(scene.StreamedMesh.width, 4.0, 0.01)
	check_eq(report["village.smesh"].triangles, triangles)
	check_eq(report["village.smesh"].streamed_triangles, triangles, "finer pages stream")
	check_eq(report["village.smesh"].texture_width, 4)


func test_importing_again_removes_files_that_are_no_longer_needed() -> void:
	for step: Array in [[Mode.EACH_MESH, 2], [Mode.MERGED, 1], [Mode.OFF, 0]]:
		_add_village("village.glb", step[0])
		_run("project", ["--import"])
		var files := Array(DirAccess.get_files_at(in_project(".godot/imported")))
		check_eq(files.filter(func(file: String) -> bool: return ".smesh" in file).size(), step[1])


func test_obj_files_as_programs_write_them() -> void:
	var expected := {}
	for file: String in OBJ_FILES:
		write_text(file, OBJ_FILES[file])
		write_text("crlf_" + file, OBJ_FILES[file].replace("\n", "\r\n"))
		expected.merge({file: 2, "crlf_" + file: 2})
	var models := real_models()
	for file: String in ["hammer.obj", "koala.obj"] if models else []:
		copy_in(models.path_join(file), file)
		expected[file] = FileAccess.get_file_as_string(models.path_join(file)).count("\nf ")
	for file: String in expected:
		write_text(file + ".import", IMPORT % [Mode.EACH_MESH, ""])
	var report := report_from_pack(REPORT, expected.keys())
	check_eq(report.size(), expected.size())
	for file: String in report:
		var node: Dictionary = report[file].values()[0]
		check_eq([node.class, node.get("triangles")], [STREAMED, float(expected[file])], file)


func _add_village(file: String, mode: Mode, merged_file := "") -> void:
	var material := StandardMaterial3D.new()
	var image := Image.create_empty(4, 4, false, Image.FORMAT_RGB8)
	material.albedo_texture = ImageTexture.create_from_image(image)
	var box := BoxMesh.new()
	var dome := ball()
	box.material = material
	dome.material = material
	var root := Node3D.new()
	root.name = "Village"
	add_child(root)
	var house := place(root, box, Transform3D(Basis.IDENTITY, Vector3(3, 0, 0)))
	house.name = "House"
	place(house, dome).name = "Dome"
	place(root, box).name = "Barn"
	_add_walker(root)
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_scene(root, state)
	# The exporter gives each instance a copy of its mesh.
	var boxes := state.get_nodes().filter(
		func(node: GLTFNode) -> bool: return node.resource_name in ["House", "Barn"]
	)
	boxes[1].mesh = boxes[0].mesh
	check_eq(document.write_to_filesystem(state, in_project(file)), OK)
	write_text(file + ".import", IMPORT % [mode, merged_file])
	root.free()


func _add_walker(root: Node3D) -> void:
	var skeleton := Skeleton3D.new()
	skeleton.name = "Skeleton"
	skeleton.add_bone("Hip")
	root.add_child(skeleton)
	var arrays := {
		Mesh.ARRAY_VERTEX: triangle(),
		Mesh.ARRAY_BONES: PackedInt32Array([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]),
		Mesh.ARRAY_WEIGHTS: PackedFloat32Array([1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]),
	}
	var walker := place(skeleton, add_surface(ArrayMesh.new(), arrays))
	walker.name = "Walker"
	walker.skin = skeleton.create_skin_from_rest_transforms()
	walker.skeleton = ^".."
