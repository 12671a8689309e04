// How sky light, block light and occlusion shade a terrain.

// The terrain sets this: the linear colour of block light, and the share of ambient light that reaches everywhere.
uniform vec4 strata_terrain_light;

uniform float strata_occlusion_strength : hint_range(0.0, 1.0) = 0.75;

varying flat ivec4 strata_shading;
varying vec2 strata_corner;

// Sky light and block light from 0 to 1, and how open the spot is.
vec3 strata_levels(ivec4 shading, vec2 corner) {
	vec2 at = clamp(corner, 0.0, 1.0);
	vec4 weights = vec4(1.0 - at.x, at.x, 1.0 - at.x, at.x) * vec4(1.0 - at.yy, at.yy);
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

#ifndef STRATA_OWN_LIGHT
// Burley diffuse and GGX specular, as the engine has them. The sun needs sky light, and lamps do not.
void light() {
	vec3 levels = strata_levels(strata_shading, strata_corner);
	float sunlit = mix(strata_terrain_light.a * strata_terrain_light.a, 1.0, smoothstep(0.1, 0.75, levels.x));
	vec3 halfway = normalize(VIEW + LIGHT);
	vec4 cosines = clamp(vec4(dot(NORMAL, LIGHT), dot(NORMAL, VIEW), dot(LIGHT, halfway), dot(NORMAL, halfway)), 0.0, 1.0);
	vec3 arriving = LIGHT_COLOR / PI * ATTENUATION * cosines.x * mix(1.0, levels.z, 0.6) * (LIGHT_IS_DIRECTIONAL ? sunlit : 1.0);

	vec3 grazing = pow(1.0 - cosines.xyz, vec3(5.0));
	vec2 scatter = 1.0 + (2.0 * cosines.z * cosines.z * ROUGHNESS - 0.5) * grazing.xy;
	DIFFUSE_LIGHT += arriving * scatter.x * scatter.y;

	float alpha = max(ROUGHNESS * ROUGHNESS, 0.002);
	float peak = alpha / (1.0 + cosines.w * cosines.w * (alpha * alpha - 1.0));
	float visibility = 0.5 / max(mix(2.0 * cosines.x * cosines.y, cosines.x + cosines.y, alpha), 0.0001);
	float specular = 0.5 - 0.4 * ROUGHNESS;
	vec3 head_on = mix(vec3(0.16 * specular * specular), ALBEDO, METALLIC);
	vec3 fresnel = mix(head_on, vec3(min(50.0 * head_on.g, 1.0)), grazing.z);
	SPECULAR_LIGHT += arriving * peak * peak * visibility * fresnel * SPECULAR_AMOUNT;
}
#endif
