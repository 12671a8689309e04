shader_type spatial;
render_mode cull_disabled;

#include "terrain.gdshaderinc"

void vertex() {
	STRATA_VERTEX;
}

void fragment() {
	STRATA_SURFACE_AT(TIME);
	STRATA_LIGHTING;
	ALPHA = strata_albedo.a;
}
