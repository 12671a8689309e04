extends "res://tests/support/editor_case.gd"
## The importer of .vox files, and its results in an export.

const VoxCase := preload("res://tests/support/vox_case.gd")
const IMPORT := """[remap]
importer="strata.vox"
[params]
library="res://blocks.tres"
blocks={2: "chalk"}
exact_colors=%s
anchor_offset=Vector3i(0, 2, 0)
"""


func test_files_are_imported_with_their_options_and_exported() -> void:
	var types := [VoxCase.block_type("ruby", {"color": Color.RED}), "chalk"]
	check_eq(ResourceSaver.save(VoxCase.library_of(types), in_project("blocks.tres")), OK)
	var plain := VoxCase.vox_of(["2f7a28", "dccf94"])
	var expected := {
		"plain.vox": [Array(VoxelStructure.from_vox_bytes(plain).get_block_names()), "(1, 1, 0)"],
		"own.vox": [["chalk", "ruby"], "(1, 3, 0)"],
		"exact.vox": [["chalk", "color_cc1100"], "(1, 3, 0)"],
	}
	write_bytes(in_project("plain.vox"), plain)
	for file: String in ["own.vox", "exact.vox"]:
		write_bytes(in_project(file), VoxCase.vox_of(["cc1100", "cc1100"]))
		write_text(file + ".import", IMPORT % (file == "exact.vox"))
	check_eq(report_from_pack("res://tests/support/structure_report.gd", expected.keys()), expected)
