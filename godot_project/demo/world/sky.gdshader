// Still clouds, a sun, a moon and stars.
shader_type sky;
render_mode use_debanding;

uniform vec3 zenith_color : source_color = vec3(0.24, 0.5, 0.9);
uniform vec3 horizon_color : source_color = vec3(0.72, 0.85, 1.0);
uniform vec3 night_zenith_color : source_color = vec3(0.02, 0.035, 0.09);
uniform vec3 night_horizon_color : source_color = vec3(0.07, 0.1, 0.19);
uniform vec3 dusk_color : source_color = vec3(1.0, 0.55, 0.28);
uniform sampler2D cloud_noise : filter_linear, repeat_enable, hint_default_black;
uniform vec3 to_sun = vec3(0.0, 1.0, 0.0);
uniform float daylight : hint_range(0.0, 1.0) = 1.0;

vec3 add_clouds(vec3 sky, vec3 direction, vec3 light) {
	vec2 overhead = direction.xz / (direction.y + 0.2) * 0.22;
	float density = texture(cloud_noise, overhead).r;
	// They fade out low down, where fogged hills would cut their outlines into them.
	float cover = smoothstep(0.56, 0.74, density) * smoothstep(0.08, 0.3, direction.y);
	vec3 cloud = mix(vec3(1.7, 1.66, 1.6), vec3(0.9, 0.98, 1.15), smoothstep(0.7, 1.0, density));
	return mix(sky, cloud * light, 0.9 * cover);
}

float stars(vec3 direction) {
	vec3 cell = fract(floor(direction * 160.0) * 0.1031);
	cell += dot(cell, cell.zyx + 31.32);
	float chance = fract((cell.x + cell.y) * cell.z);
	return smoothstep(0.985, 1.0, chance) * smoothstep(0.4, 0.1, length(fract(direction * 160.0) - 0.5));
}

void sky() {
	// Below the horizon it keeps the fog's colour, so the edge of the terrain does not show.
	float height = max(EYEDIR.y, 0.0);
	float upward = 1.0 - exp(-5.0 * height * smoothstep(0.0, 0.2, height));
	float sunward = dot(EYEDIR, to_sun);
	float day = daylight * daylight;
	float dusk = smoothstep(0.3, 0.0, abs(to_sun.y));
	COLOR = mix(mix(night_horizon_color, night_zenith_color, upward), mix(horizon_color, zenith_color, upward), day);
	COLOR = mix(COLOR, dusk_color, dusk * (1.0 - upward) * mix(0.1, 0.9, smoothstep(-0.2, 1.0, sunward)));
	if (height > 0.0) {
		float sun = 0.4 * pow(max(sunward, 0.0), 96.0) + 8.0 * smoothstep(0.9995, 0.9997, sunward);
		float night = smoothstep(0.9994, 0.9995, -sunward) + stars(EYEDIR) * smoothstep(0.05, 0.3, height);
		vec3 sunlight = mix(vec3(1.0), dusk_color, 0.8 * dusk);
		// Water mirrors the cubemap, and gets its glints from the light itself.
		if (!AT_CUBEMAP_PASS) {
			COLOR += sunlight * sun + vec3(0.8, 0.86, 1.0) * night * (1.0 - smoothstep(0.0, 0.6, daylight));
		}
		COLOR = add_clouds(COLOR, EYEDIR, mix(night_horizon_color, sunlight, day));
	}
}
