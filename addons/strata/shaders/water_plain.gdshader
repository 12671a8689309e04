// Water without rays. The engine reflects its sky or a probe in it.
shader_type spatial;
render_mode cull_disabled;

#include "water_surface.gdshaderinc"

void vertex() {
	STRATA_VERTEX;
}

void fragment() {
	STRATA_WATER;
	NORMAL = mat3(VIEW_MATRIX) * strata_water.normal;
	float reflected = strata_fresnel(abs(dot(NORMAL, VIEW)), 1.0 / STRATA_WATER_INDEX);
	vec3 body = mix(strata_water.color * STRATA_SCATTERING, strata_water.cover.rgb, strata_water.cover.a);
	strata_body = body;
	strata_glint = vec4(NORMAL, 1.0 - strata_water.cover.a);
	ALBEDO = strata_from_linear(body);
	EMISSION = strata_from_linear(body * strata_block_light(strata_water.light, strata_block.z));
	AO = strata_ambient(strata_water.light);
	SPECULAR = 0.35 * smoothstep(0.0, 0.75, strata_water.light.x) * (1.0 - strata_water.cover.a);
	ALPHA = strata_surface.w < -0.5 ? 1.0 : mix(strata_albedo.a, 1.0, reflected);
}

void light() {
	STRATA_LIGHT_WATER;
}
