// Shows what rays have hit, in the scene's own light. docs/water.md describes it.
//
// The engine tells a shader its ambient light and its sky only by applying them, and its suns only in light(). So a
// hit's colour goes out as ALBEDO, a miss as SPECULAR with the NORMAL that reflects into it, and light() does the rest.

#include "trace.gdshaderinc"

// The terrain sets these from the camera's environment.
// Density; then for depth fog its begin, its end and its curve, which is 0 for the other kind.
uniform vec4 strata_terrain_fog;
// The fog's own linear colour, and its share of the sky's.
uniform vec4 strata_terrain_haze;
// The height of height fog and its density; how far the sun's shadows reach, and their opacity.
uniform vec4 strata_terrain_air;
// The colour of a plain background or of the sky's fog; then the sky's share, or -1 if ambient light must stand in for it.
uniform vec4 strata_terrain_sky = vec4(0.0, 0.0, 0.0, 1.0);

// Sunlight that adds less than this is not worth a ray.
const float STRATA_FAINT = 0.002;
const float STRATA_LONGEST_SHADOW = 128.0;

// Columns: a hit's position and the opacity of its shadows; its normal and roughness; its colour; the ray's direction.
varying mat4 strata_newer_hit;
varying mat4 strata_older_hit;

// What up to two rays have seen, in linear colours.
struct StrataPixel {
	vec3 albedo;
	vec3 emission;
	// Those of the hits, by their brightness.
	vec3 normal;
	// Its length is the share of the sky.
	vec3 sky;
	mat4 newer_hit;
	mat4 older_hit;
};

StrataPixel strata_blank() {
	return StrataPixel(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0), mat4(0.0), mat4(0.0));
}

float strata_mean(vec3 color) {
	return dot(color, vec3(1.0 / 3.0));
}

float strata_fog(float path, float height) {
	vec4 fog = strata_terrain_fog;
	float by_depth = fog.w > 0.0 ? pow(smoothstep(fog.y, fog.z, path), fog.w) * fog.x : 1.0 - exp(-path * fog.x);
	return max(by_depth, 1.0 - exp(min(0.0, (height - strata_terrain_air.x) * strata_terrain_air.y)));
}

void strata_see_sky(inout StrataPixel pixel, vec3 direction, vec3 weight) {
	pixel.emission += weight * strata_terrain_sky.rgb;
	pixel.albedo += weight * max(-strata_terrain_sky.a, 0.0);
	pixel.sky += direction * strata_mean(weight) * max(strata_terrain_sky.a, 0.0);
}

// `weight` is the ray's share of the pixel, and `travelled` the distance from the eye to its origin.
void strata_see(inout StrataPixel pixel, StrataHit hit, vec3 weight, float travelled) {
	if (!hit.is_hit) {
		strata_see_sky(pixel, hit.direction, weight);
		return;
	}
	// The engine adds the fog up to the origin.
	float path = travelled + hit.distance;
	float fog_before = strata_fog(travelled, hit.position.y - hit.direction.y * hit.distance);
	float clear = min((1.0 - strata_fog(path, hit.position.y)) / max(1.0 - fog_before, 0.001), 1.0);
	pixel.emission += weight * (1.0 - clear) * strata_terrain_haze.rgb;
	strata_see_sky(pixel, hit.direction, weight * (1.0 - clear) * strata_terrain_haze.a);

	vec3 color = weight * clear * hit.albedo;
	pixel.albedo += color * strata_ambient(hit.light);
	pixel.emission += color * strata_block_light(hit.light, hit.glow);
	pixel.normal += hit.normal * strata_mean(color);
	float shadows = strata_terrain_air.w * (1.0 - smoothstep(0.8, 1.0, path / max(strata_terrain_air.z, 0.001)));
	// A proxy's voxels would shade each other.
	vec3 outside = hit.position + (hit.is_exact ? 0.01 : 1.0) * normalize(hit.normal - 0.1 * hit.direction);
	pixel.older_hit = pixel.newer_hit;
	pixel.newer_hit = mat4(
			vec4(outside, shadows),
			vec4(hit.normal, hit.roughness),
			vec4(color * strata_direct(hit.light, true), 0.0),
			vec4(hit.direction, 0.0));
}

// In view space. Ambient light comes from the same direction, so without sky it is that of the hits.
vec3 strata_shown_normal(StrataPixel pixel, mat4 view_matrix, vec3 to_eye) {
	vec3 mirroring = normalize(to_eye + normalize(mat3(view_matrix) * pixel.sky + 1e-9 * to_eye) * 0.9999);
	vec3 lit = normalize(mat3(view_matrix) * pixel.normal + 1e-9 * to_eye);
	return normalize(mix(lit, mirroring, smoothstep(0.0, 0.01, length(pixel.sky))));
}

// The SPECULAR at which the engine's Fresnel term comes to this share.
float strata_specular_for(float share, float cosine) {
#if CURRENT_RENDERER == RENDERER_FORWARD_PLUS
	float grazing = min(pow(1.0 - clamp(cosine, 0.0, 1.0), 5.0), 0.999);
#else
	// Lazarov's fit, at no roughness.
	float grazing = min(1.04 * exp2(-9.28 * max(cosine, 0.0)) + 0.0042, 0.999);
#endif
	return 2.5 * sqrt(max(share / (1.0 + 49.0 * grazing), (share - grazing) / (1.0 - grazing)));
}

// What a sun of unit colour adds by way of both hits.
vec3 strata_sunlight(mat4 newer_hit, mat4 older_hit, vec3 to_sun) {
	vec3 sum = vec3(0.0);
	for (int index = 0; index < 2; index++) {
		mat4 hit = index == 0 ? newer_hit : older_hit;
		vec3 lit = hit[2].rgb * strata_diffuse(hit[1].xyz, to_sun, -hit[3].xyz, hit[1].w);
#ifndef STRATA_NO_SHADOW_RAYS
		if (strata_mean(lit) * hit[0].w > STRATA_FAINT) {
			lit *= strata_is_shaded(hit[0].xyz, to_sun, STRATA_LONGEST_SHADOW) ? 1.0 - hit[0].w : 1.0;
		}
#endif
		sum += lit;
	}
	return sum;
}

// Sets ALBEDO, EMISSION, NORMAL, SPECULAR and ROUGHNESS.
#define STRATA_SHOW(pixel) \
	ALBEDO = strata_from_linear(pixel.albedo); \
	EMISSION = strata_from_linear(pixel.emission); \
	NORMAL = strata_shown_normal(pixel, VIEW_MATRIX, VIEW); \
	SPECULAR = strata_specular_for(length(pixel.sky), dot(NORMAL, VIEW)); \
	ROUGHNESS = 0.0; \
	strata_newer_hit = pixel.newer_hit; \
	strata_older_hit = pixel.older_hit

// For light().
#define STRATA_LIGHT_HITS \
	if (LIGHT_IS_DIRECTIONAL) { \
		SPECULAR_LIGHT += LIGHT_COLOR / PI * strata_sunlight(strata_newer_hit, strata_older_hit, mat3(INV_VIEW_MATRIX) * LIGHT); \
	}

#ifndef STRATA_OWN_LIGHT
void light() {
	STRATA_LIGHT_HITS
}
#endif
