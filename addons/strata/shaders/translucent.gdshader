shader_type spatial;
render_mode cull_disabled;

#include "terrain.gdshaderinc"

void vertex() {
	STRATA_VERTEX;
}

void fragment() {
	STRATA_FRAGMENT_AT(TIME);
	ALPHA = strata_albedo.a;
}
