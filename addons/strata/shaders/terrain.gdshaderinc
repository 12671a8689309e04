// Draws Strata's terrain. Put STRATA_VERTEX first in vertex(), and STRATA_FRAGMENT first in fragment().
// docs/drawing.md describes the rest.

#include "quads.gdshaderinc"
#include "voxel_light.gdshaderinc"

// As in StrataVertex.
varying flat vec4 strata_color;
varying flat vec4 strata_block;
varying flat vec4 strata_surface;
varying flat ivec4 strata_shading;
varying vec2 strata_corner;

vec4 strata_texel(vec2 uv, vec2 uv_dx, vec2 uv_dy, float layer) {
	return textureGrad(strata_textures, vec3(strata_sharpened(uv, abs(uv_dx) + abs(uv_dy)), layer), uv_dx, uv_dy);
}

// Sets VERTEX, NORMAL, TANGENT, BINORMAL and UV.
#define STRATA_VERTEX \
	StrataVertex strata_vertex = strata_unpack(VERTEX, INSTANCE_CUSTOM, VIEW_MATRIX * MODEL_MATRIX); \
	VERTEX = strata_vertex.position; \
	NORMAL = strata_vertex.normal; \
	TANGENT = strata_vertex.tangent; \
	BINORMAL = cross(NORMAL, TANGENT); \
	UV = strata_vertex.uv; \
	strata_color = strata_vertex.color; \
	strata_block = strata_vertex.block; \
	strata_surface = strata_vertex.surface; \
	strata_shading = strata_vertex.shading; \
	strata_corner = strata_vertex.corner

// Puts ALBEDO in voxel light, through EMISSION, AO and SPECULAR. Leaves sky light, block light and openness in
// `strata_light`.
#define STRATA_LIGHTING \
	vec3 strata_light = strata_levels(strata_shading, strata_corner); \
	NORMAL *= strata_surface.z > 0.5 && !FRONT_FACING ? -1.0 : 1.0; \
	SPECULAR *= smoothstep(0.0, 0.75, strata_light.x); \
	EMISSION += ALBEDO * strata_from_linear(strata_block_light(strata_light, strata_block.z)); \
	AO *= strata_ambient(strata_light)

// Sets ALBEDO, ROUGHNESS and SPECULAR, and leaves the tinted texel in `strata_albedo`. Running liquids move with `time`.
#define STRATA_SURFACE_AT(time) \
	vec2 strata_uv = UV - fract(strata_surface.xy * (time)); \
	vec4 strata_albedo = strata_color * strata_texel(strata_uv, dFdx(UV), dFdy(UV), strata_block.x); \
	ALBEDO = strata_albedo.rgb; \
	ROUGHNESS = strata_block.y; \
	SPECULAR = 0.5 - 0.4 * strata_block.y

// Without TIME, which would make the engine redraw the shadows of lamps in every frame.
#define STRATA_FRAGMENT STRATA_SURFACE_AT(0.0); STRATA_LIGHTING

// The id of the block, in either function.
#define STRATA_BLOCK_ID int(strata_block.w + 0.5)

#ifndef STRATA_OWN_LIGHT
// The sun needs sky light, and lamps do not.
void light() {
	vec3 levels = strata_levels(strata_shading, strata_corner);
	vec3 arriving = LIGHT_COLOR / PI * ATTENUATION * strata_direct(levels, LIGHT_IS_DIRECTIONAL);
	float specular = 0.5 - 0.4 * ROUGHNESS;
	vec3 head_on = mix(vec3(0.16 * specular * specular), ALBEDO, METALLIC);
	DIFFUSE_LIGHT += arriving * strata_diffuse(NORMAL, LIGHT, VIEW, ROUGHNESS);
	SPECULAR_LIGHT += arriving * strata_specular(NORMAL, LIGHT, VIEW, ROUGHNESS, head_on) * SPECULAR_AMOUNT;
}
#endif
