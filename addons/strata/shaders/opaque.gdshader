shader_type spatial;
render_mode diffuse_burley;

#include "terrain.gdshaderinc"

void vertex() {
	STRATA_VERTEX;
}

void fragment() {
	STRATA_FRAGMENT;
}
