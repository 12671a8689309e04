// A clear day with still clouds. It does not use TIME, so its light is computed only once.
shader_type sky;
render_mode use_debanding;

uniform vec3 zenith_color : source_color = vec3(0.24, 0.5, 0.9);
uniform vec3 horizon_color : source_color = vec3(0.76, 0.88, 1.0);
uniform sampler2D cloud_noise : filter_linear, repeat_enable, hint_default_black;

vec3 add_clouds(vec3 sky, vec3 direction) {
	vec2 overhead = direction.xz / (direction.y + 0.2) * 0.22;
	float density = texture(cloud_noise, overhead).r;
	// They fade out low down, where fogged hills would cut their outlines into them.
	float cover = smoothstep(0.56, 0.74, density) * smoothstep(0.08, 0.3, direction.y);
	vec3 cloud = mix(vec3(1.7, 1.66, 1.6), vec3(0.9, 0.98, 1.15), smoothstep(0.7, 1.0, density));
	return mix(sky, cloud, 0.9 * cover);
}

void sky() {
	// Below the horizon it keeps the fog's colour, so the edge of the terrain does not show.
	float height = max(EYEDIR.y, 0.0);
	COLOR = mix(horizon_color, zenith_color, 1.0 - exp(-5.0 * height * smoothstep(0.0, 0.2, height)));
	if (!AT_CUBEMAP_PASS && height > 0.0) {
		float sunward = max(dot(EYEDIR, LIGHT0_DIRECTION), 0.0);
		float sun = 0.4 * pow(sunward, 96.0) + 8.0 * smoothstep(0.9995, 0.9997, sunward);
		COLOR = add_clouds(COLOR + LIGHT0_COLOR * sun, EYEDIR);
	}
}
