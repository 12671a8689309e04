// Water that shows a mirrored camera's picture, and hides itself from that camera.
shader_type spatial;

#include "res://addons/strata/shaders/water_surface.gdshaderinc"

uniform sampler2D mirrored : source_color;

void vertex() {
	STRATA_VERTEX;
}

void fragment() {
	STRATA_WATER;
	NORMAL = mat3(VIEW_MATRIX) * strata_water.normal;
	float reflected = strata_fresnel(abs(dot(NORMAL, VIEW)), 1.0 / STRATA_WATER_INDEX);
	strata_body = (1.0 - reflected) * strata_water.color * STRATA_SCATTERING;
	strata_glint = vec4(NORMAL, 1.0);
	ALBEDO = strata_body;
	SPECULAR = 0.0;
	EMISSION = reflected * texture(mirrored, vec2(SCREEN_UV.x, 1.0 - SCREEN_UV.y) + 0.1 * strata_water.normal.xz).rgb;
	ALPHA = 0.95;
}

void light() {
	STRATA_LIGHT_WATER;
}
