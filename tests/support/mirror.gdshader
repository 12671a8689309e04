shader_type spatial;
render_mode specular_occlusion_disabled;

#include "res://addons/strata/shaders/reflection.gdshaderinc"

void fragment() {
	vec3 origin = (INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
	vec3 direction = mat3(INV_VIEW_MATRIX) * reflect(-VIEW, NORMAL);
	StrataPixel pixel = strata_blank();
	strata_see(pixel, strata_trace(origin, direction, 4096.0), vec3(0.9), length(VERTEX));
	STRATA_SHOW(pixel);
	ALPHA = 1.0;
}
