// How sky light, block light and occlusion shade a terrain, whether it is drawn or hit by a ray.

// The terrain sets this: the linear colour of block light, and the share of ambient light that reaches everywhere.
uniform vec4 strata_terrain_light;

uniform float strata_occlusion_strength : hint_range(0.0, 1.0) = 0.75;

vec4 strata_corner_weights(vec2 corner) {
	vec2 at = clamp(corner, 0.0, 1.0);
	return vec4(1.0 - at.x, at.x, 1.0 - at.x, at.x) * vec4(1.0 - at.yy, at.yy);
}

// Sky light and block light from 0 to 1, and how open the spot is.
vec3 strata_levels(ivec4 shading, vec2 corner) {
	vec4 weights = strata_corner_weights(corner);
	float sky = dot(weights, vec4(shading & ivec4(63))) / 63.0;
	float block = dot(weights, vec4((shading >> 6) & ivec4(63))) / 63.0;
	return vec3(sky, block, 1.0 - strata_occlusion_strength * dot(weights, vec4(shading >> 12)) / 3.0);
}

// Each of the 15 levels has four fifths of the light of the one above, and level 0 has none.
float strata_brightness(float level) {
	return (exp2(4.829 * level) - 1.0) / 27.423;
}

// The share of ambient light.
float strata_ambient(vec3 levels) {
	return mix(strata_terrain_light.a, 1.0, strata_brightness(levels.x)) * levels.z;
}

// The linear light that the block gets from others, or has by its own glow.
vec3 strata_block_light(vec3 levels, float glow) {
	return max(strata_terrain_light.rgb * strata_brightness(levels.y) * levels.z, glow);
}

// The share of a light that arrives.
float strata_direct(vec3 levels, bool is_sun) {
	float sunlit = mix(strata_terrain_light.a * strata_terrain_light.a, 1.0, smoothstep(0.1, 0.75, levels.x));
	return mix(1.0, levels.z, 0.6) * (is_sun ? sunlit : 1.0);
}

// Of the normal to the light and to the eye, and of the direction halfway between those to the light and the normal.
vec4 strata_cosines(vec3 normal, vec3 to_light, vec3 to_eye) {
	vec3 halfway = normalize(to_eye + to_light);
	return clamp(vec4(dot(normal, to_light), dot(normal, to_eye), dot(to_light, halfway), dot(normal, halfway)), 0.0, 1.0);
}

// Burley's, as the engine has it.
float strata_diffuse(vec3 normal, vec3 to_light, vec3 to_eye, float roughness) {
	vec4 cosines = strata_cosines(normal, to_light, to_eye);
	vec2 scatter = 1.0 + (2.0 * cosines.z * cosines.z * roughness - 0.5) * pow(1.0 - cosines.xy, vec2(5.0));
	return cosines.x * scatter.x * scatter.y;
}

// GGX, as the engine has it.
vec3 strata_specular(vec3 normal, vec3 to_light, vec3 to_eye, float roughness, vec3 head_on) {
	vec4 cosines = strata_cosines(normal, to_light, to_eye);
	float alpha = max(roughness * roughness, 0.002);
	float peak = alpha / (1.0 + cosines.w * cosines.w * (alpha * alpha - 1.0));
	float visibility = 0.5 / max(mix(2.0 * cosines.x * cosines.y, cosines.x + cosines.y, alpha), 0.0001);
	vec3 fresnel = mix(head_on, vec3(min(50.0 * head_on.g, 1.0)), pow(1.0 - cosines.z, 5.0));
	return cosines.x * peak * peak * visibility * fresnel;
}
