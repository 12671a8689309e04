// Water that shows which voxel its reflected ray hits: each coordinate modulo 7 in a channel, or white.
shader_type spatial;
render_mode unshaded;

#include "res://addons/strata/shaders/terrain.gdshaderinc"
#include "res://addons/strata/shaders/trace.gdshaderinc"

void vertex() {
	STRATA_VERTEX;
}

void fragment() {
	vec3 origin = (INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
	StrataHit hit = strata_trace(origin, mat3(INV_VIEW_MATRIX) * reflect(-VIEW, NORMAL), 40.0);
	vec3 color = hit.is_exact ? vec3((hit.voxel + 70000000) % ivec3(7)) / 7.0 : vec3(1.0);
	ALBEDO = strata_from_linear(pow(color, vec3(2.2)));
}
