shader_type spatial;
render_mode cull_disabled, diffuse_burley;

#include "terrain.gdshaderinc"

void vertex() {
	STRATA_VERTEX;
}

void fragment() {
	STRATA_FRAGMENT;
	ALPHA = strata_albedo.a;
}
