shader_type spatial;
render_mode cull_disabled;

#include "terrain.gdshaderinc"

void vertex() {
	STRATA_VERTEX;
}

void fragment() {
	STRATA_FRAGMENT;
	ALPHA = strata_albedo.a;
	ALPHA_SCISSOR_THRESHOLD = 0.5;
}
