// Opaque water, since the engine's screen-space reflections serve no other kind.
shader_type spatial;

#include "res://addons/strata/shaders/water_surface.gdshaderinc"

void vertex() {
	STRATA_VERTEX;
}

void fragment() {
	STRATA_WATER;
	NORMAL = mat3(VIEW_MATRIX) * strata_water.normal;
	strata_body = strata_water.color * STRATA_SCATTERING;
	strata_glint = vec4(NORMAL, 1.0);
	ALBEDO = strata_body;
	SPECULAR = 0.35;
	ROUGHNESS = 0.0;
}

void light() {
	STRATA_LIGHT_WATER;
}
