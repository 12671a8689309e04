extends RefCounted
## Reads a place as people copy it: in degrees, with minutes and seconds, or as a web map's link.

## The map ends here.
const MAX_LATITUDE := 85.05
const LINK := r"(?:MAP=[\d.]+/|@|GEO:)(-?[\d.]+)[/,](-?[\d.]+)"
const ANGLE := (
	r"(?<degrees>[-+]?\d+(?:\.\d+)?)\s*"
	+ r"(?:[°º]\s*(?:(?<minutes>\d+(?:\.\d+)?)\s*['′’]\s*"
	+ r"(?:(?<seconds>\d+(?:\.\d+)?)\s*(?:[\"″”]|''))?)?)?"
)
const SIDE := r"\s*(?<side>[NSEW])\s*"


## The latitude and the longitude. Empty if the text is no place on the map.
static func parse(typed: String) -> PackedFloat64Array:
	var text := typed.strip_edges().to_upper().replace("−", "-").replace("\u00a0", " ")
	var link := RegEx.create_from_string(LINK).search(text)
	if link:
		text = "%s %s" % [link.get_string(1), link.get_string(2)]
	elif "." not in text and RegEx.create_from_string(r"\d,\d").search_all(text).size() == 2:
		text = RegEx.create_from_string(r"(\d),(\d)").sub(text, "$1.$2", true)
	var side_is_first := text.left(1) in "NSEW"
	var angle := RegEx.create_from_string(
		SIDE + ANGLE if side_is_first else ANGLE + "(?:%s)?" % SIDE
	)
	var angles := angle.search_all(text)
	if angles.size() != 2 or angle.sub(text, "", true).lstrip(" \t,;/()[]"):
		return []
	if angles[0].get_string("side") in ["E", "W"]:
		angles.reverse()
	if angles[0].get_string("side") in ["E", "W"] or angles[1].get_string("side") in ["N", "S"]:
		return []
	var place := PackedFloat64Array([_degrees(angles[0]), _degrees(angles[1])])
	if absf(place[0]) > MAX_LATITUDE or absf(place[1]) > 180.0:
		return []
	return place


static func _degrees(angle: RegExMatch) -> float:
	var whole := angle.get_string("degrees")
	var minutes := float(angle.get_string("minutes")) + float(angle.get_string("seconds")) / 60.0
	var is_negative := whole.begins_with("-") or angle.get_string("side") in ["S", "W"]
	return (absf(float(whole)) + minutes / 60.0) * (-1.0 if is_negative else 1.0)
