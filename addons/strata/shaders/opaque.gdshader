shader_type spatial;

#include "terrain.gdshaderinc"

void vertex() {
	STRATA_VERTEX;
}

void fragment() {
	STRATA_FRAGMENT;
}
