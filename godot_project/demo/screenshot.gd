extends RefCounted
## Saves a viewport where the command line asks.

const OPTION := "--screenshot="
## The sky's light reaches the scene a few frames after 3D drawing starts.
const SETTLING_FRAMES := 4


## Empty if no screenshot was asked for.
static func requested_path() -> String:
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with(OPTION):
			return argument.trim_prefix(OPTION)
	return ""


static func save(viewport: Viewport, path: String) -> Error:
	if DisplayServer.get_name() == "headless":
		push_error("A screenshot needs a display; run without --headless.")
		return ERR_UNAVAILABLE
	for frame: int in SETTLING_FRAMES:
		await RenderingServer.frame_post_draw
	var error := viewport.get_texture().get_image().save_png(path)
	if error != OK:
		push_error("Cannot save the screenshot to %s: %s" % [path, error_string(error)])
	return error
