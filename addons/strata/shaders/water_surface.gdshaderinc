// The waves, flow, foam and colour of water, whatever is then seen in it.

#define STRATA_OWN_LIGHT
#include "terrain.gdshaderinc"

// The terrain sets these.
// Slopes in red and green, and noise in blue.
uniform sampler2D strata_waves : filter_linear_mipmap, repeat_enable;
// The flow of rivers around the eye. It wraps round.
uniform sampler2D strata_currents : filter_linear, repeat_enable;
// From the scene to voxels, counted from a corner of the currents.
uniform mat4 strata_terrain_to_water;
// The height of the waves, and how far one sees into the water; then x and z of the middle of the currents.
uniform vec4 strata_terrain_water;

const float STRATA_WATER_INDEX = 1.333;
const float STRATA_CURRENTS_WIDTH = 512.0;
// In voxels a second.
const float STRATA_RIVER_SPEED = 1.2;
// Deep water is this much darker than its texture.
const float STRATA_SCATTERING = 0.45;
const vec3 STRATA_FOAM = vec3(0.8, 0.86, 0.88);

// In view space: the normal with its waves, and the share of the sun's glint.
varying vec4 strata_glint;
// The part of the colour that is lit at the surface.
varying vec3 strata_body;

struct StrataWater {
	// In the scene's space, on the side of the eye: without waves, and with them.
	vec3 level;
	vec3 normal;
	// Sky light and block light.
	vec3 light;
	// The linear colour of deep water, and how much of each channel a unit of distance takes away.
	vec3 color;
	vec3 extinction;
	// Foam or white water, and how much it covers.
	vec4 cover;
};

// The mesher leaves in a corner's occlusion how much it foams.
float strata_foaming(ivec4 shading, vec2 corner) {
	return dot(strata_corner_weights(corner), vec4(shading >> 12)) / 3.0;
}

// Slopes along x and z, and noise. Every speed comes to whole tiles in the hour after which TIME starts again.
vec3 strata_ripples(vec2 spot, vec2 flow, float time) {
	vec2 phases = fract(time * 0.5 + vec2(0.0, 0.5));
	vec2 fine = spot / 8.0 + time * vec2(0.02, -0.01);
	vec3 first = texture(strata_waves, fine - flow * (phases.x - 0.5) / 4.0).rgb;
	vec3 second = texture(strata_waves, fine - flow * (phases.y - 0.5) / 4.0).rgb;
	vec3 ripples = mix(first, second, abs(2.0 * phases.x - 1.0)) - 0.5;
	vec3 swell = texture(strata_waves, spot.yx / 32.0 + time * vec2(-0.01, 0.0125)).grb - 0.5;
	return vec3(ripples.xy * (0.5 + 0.9 * length(flow)) + 0.6 * swell.xy, ripples.z + 0.5);
}

// `texel` is the block's own at this pixel, and `running` how that moves, in the scene.
StrataWater strata_water_at(vec3 point, vec3 level, vec4 texel, vec3 running, vec4 surface, ivec4 shading, vec2 corner, vec3 tint, float layer, float time) {
	StrataWater water;
	mat3 to_voxels = mat3(strata_terrain_to_water);
	vec3 voxel = (strata_terrain_to_water * vec4(point, 1.0)).xyz;
	float upright = 1.0 - abs(normalize(to_voxels * level).y);
	vec2 from_middle = abs(voxel.xz - strata_terrain_water.zw);
	vec2 current = (textureLod(strata_currents, voxel.xz / STRATA_CURRENTS_WIDTH, 0.0).rg * 255.0 - 128.0) / 127.0;
	current *= STRATA_RIVER_SPEED * (1.0 - smoothstep(144.0, 192.0, max(from_middle.x, from_middle.y)));
	vec3 ripples = strata_ripples(voxel.xz + voxel.y * upright, (to_voxels * running).xz + current * (1.0 - upright), time);

	float foaming = strata_foaming(shading, corner);
	vec3 tilt = vec3(ripples.x, 0.0, ripples.y) * strata_terrain_water.x * (0.16 + 0.5 * foaming * foaming);
	water.level = level;
	water.normal = normalize(level + (tilt * to_voxels) / length(to_voxels[0]));
	water.light = vec3(strata_levels(shading, corner).xy, 1.0);
	water.color = strata_to_linear(tint * textureLod(strata_textures, vec3(0.5, 0.5, layer), 16.0).rgb);
	vec3 hue = max(water.color / max(max(water.color.r, water.color.g), max(water.color.b, 0.001)), 0.01);
	water.extinction = (1.6 - 1.2 * log(hue)) / strata_terrain_water.y;

	vec3 own = strata_to_linear(texel.rgb);
	float white = max(surface.w, 0.0) * texel.a * max(0.55 * upright, smoothstep(0.15, 0.55, own.g));
	float foam = smoothstep(0.0, 0.12, min(1.5 * foaming, 0.45 + 0.45 * foaming) - 0.85 * ripples.z - 0.08) * (0.45 + 0.5 * foaming);
	water.cover = vec4(mix(own, STRATA_FOAM, foam / max(foam + white, 0.001)), max(white, foam));
	return water;
}

// The share that is reflected. `ratio` is the index on the eye's side over that on the other.
float strata_fresnel(float cosine, float ratio) {
	float beyond = sqrt(max(1.0 - ratio * ratio * (1.0 - cosine * cosine), 0.0));
	vec2 sides = vec2(ratio * cosine, ratio * beyond);
	vec2 amplitudes = (sides - vec2(beyond, cosine)) / max(sides + vec2(beyond, cosine), 0.0001);
	return 0.5 * dot(amplitudes, amplitudes);
}

// Leaves `strata_point` in the scene's space, and `strata_water`.
#define STRATA_WATER \
	STRATA_SURFACE_AT(TIME); \
	vec3 strata_point = (INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz; \
	StrataWater strata_water = strata_water_at(strata_point, mat3(INV_VIEW_MATRIX) * normalize(NORMAL), strata_albedo, \
			mat3(INV_VIEW_MATRIX) * (TANGENT * strata_surface.x - BINORMAL * strata_surface.y), \
			strata_surface, strata_shading, strata_corner, strata_color.rgb, strata_block.x, TIME)

// For light(): the body of the water, and the glint on it.
#define STRATA_LIGHT_WATER \
	vec3 strata_arriving = LIGHT_COLOR / PI * ATTENUATION \
			* strata_direct(vec3(strata_levels(strata_shading, strata_corner).xy, 1.0), LIGHT_IS_DIRECTIONAL); \
	vec3 strata_gloss = strata_specular(strata_glint.xyz, LIGHT, VIEW, 0.6 * strata_block.y, vec3(0.02)) * strata_glint.w; \
	SPECULAR_LIGHT += strata_arriving * (strata_body * max(dot(strata_glint.xyz, LIGHT), 0.0) + strata_gloss * SPECULAR_AMOUNT)
