// Unpacks Strata's terrain quads. Put STRATA_VERTEX first in vertex(), and STRATA_FRAGMENT first in fragment().
// docs/drawing.md describes the rest.

// The terrain sets these four.
uniform highp usampler2DArray strata_pages : filter_nearest;
uniform sampler2DArray strata_textures : source_color, filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2D strata_colors : source_color, filter_nearest;
uniform sampler2D strata_faces : filter_nearest;

uniform float strata_occlusion_strength : hint_range(0.0, 1.0) = 0.75;

// The block's colour; then its texture layer, roughness, glow and id.
varying flat vec4 strata_color;
varying flat vec4 strata_block;
// The occlusion at the quad's corners, and where between them the fragment lies.
varying flat vec4 strata_corner_occlusion;
varying vec2 strata_corner;

// Quads grow by this share of their distance, a fiftieth of a pixel, to close the pinholes where a long edge
// meets two short ones. They sink as far, so that faces of two see-through blocks do not fight.
const float STRATA_OVERLAP = 0.00003;
const int STRATA_IDS_PER_ROW = 256;

struct StrataVertex {
	vec3 position;
	vec3 normal;
	vec3 tangent;
	vec2 uv;
	vec2 corner;
	vec4 occlusion;
	vec4 color;
	vec4 block;
};

// `vertex` holds a corner and the index of a quad; `page` holds a texel address and a count of quads.
StrataVertex strata_unpack(vec3 vertex, vec4 page, mat4 modelview) {
	ivec3 address = ivec3(page.xyz + 0.5) + ivec3(2 * int(vertex.z + 0.5), 0, 0);
	ivec4 quad = ivec4(texelFetch(strata_pages, address, 0));
	int face = (quad.x >> 12) & 7;
	int axis = face >> 1;
	float outward = float(face & 1);

	vec3 along_u = axis == 1 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0);
	vec3 along_v = axis == 2 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 0.0, 1.0);
	vec3 across = 1.0 - along_u - along_v;

	StrataVertex result;
	result.normal = across * (2.0 * outward - 1.0);
	// Front faces wind clockwise.
	result.corner = dot(cross(along_u, along_v), result.normal) > 0.0 ? vertex.yx : vertex.xy;
	vec2 extent = result.corner * vec2(ivec2(quad.y, quad.y >> 4) & ivec2(15)) + result.corner;
	vec3 position = vec3(ivec3(quad.x, quad.x >> 4, quad.x >> 8) & ivec3(15)) + across * outward;
	position += along_u * extent.x + along_v * extent.y;

	// Seen from outside, textures stand upright and are not mirrored.
	vec3 up = axis == 1 ? vec3(0.0, 0.0, -result.normal.y) : along_u;
	result.tangent = cross(up, result.normal);
	result.uv = vec2(dot(position, result.tangent), -dot(position, up));

	float distance_in_voxels = length((modelview * vec4(position, 1.0)).xyz) / length(modelview[0].xyz);
	vec2 outwards = 2.0 * result.corner - 1.0;
	position += (along_u * outwards.x + along_v * outwards.y - 0.5 * result.normal) * STRATA_OVERLAP * distance_in_voxels;
	// The unused quads of a page collapse to a point.
	result.position = vertex.z < page.w - 0.5 ? position : vec3(0.0);

	result.occlusion = vec4((ivec4(quad.y) >> ivec4(8, 10, 12, 14)) & ivec4(3)) / 3.0;
	ivec2 entry = ivec2(quad.z % STRATA_IDS_PER_ROW, quad.z / STRATA_IDS_PER_ROW);
	result.color = texelFetch(strata_colors, entry, 0);
	vec4 look = texelFetch(strata_faces, ivec2(6 * entry.x + face, entry.y), 0);
	result.block = vec4(round(look.r * 255.0) + 256.0 * round(look.g * 255.0), look.ba, float(quad.z));
	return result;
}

// Sharp texels with edges one pixel soft. A nearest filter would not do: some drivers ignore it beside anisotropy.
vec4 strata_texel(vec2 uv, vec2 uv_dx, vec2 uv_dy, float layer) {
	vec2 size = vec2(textureSize(strata_textures, 0).xy);
	vec2 pixel = clamp((abs(uv_dx) + abs(uv_dy)) * size, 0.00001, 1.0);
	vec2 at = fract(uv) * size;
	vec2 seam = round(at);
	vec2 sharp = clamp(seam + clamp((at - seam) / pixel, -0.5, 0.5), vec2(0.5), size - 0.5);
	return textureGrad(strata_textures, vec3(sharp / size, layer), uv_dx, uv_dy);
}

float strata_openness(vec4 corners, vec2 at) {
	vec2 edges = mix(corners.xz, corners.yw, clamp(at.x, 0.0, 1.0));
	return 1.0 - strata_occlusion_strength * mix(edges.x, edges.y, clamp(at.y, 0.0, 1.0));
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
	strata_corner_occlusion = strata_vertex.occlusion; \
	strata_corner = strata_vertex.corner

// Sets ALBEDO, ROUGHNESS, SPECULAR, EMISSION and AO, and leaves the tinted texel in `strata_albedo`.
#define STRATA_FRAGMENT \
	vec4 strata_albedo = strata_color * strata_texel(UV, dFdx(UV), dFdy(UV), strata_block.x); \
	ALBEDO = strata_albedo.rgb; \
	ROUGHNESS = strata_block.y; \
	SPECULAR = 0.5 - 0.4 * strata_block.y; \
	EMISSION = strata_albedo.rgb * strata_block.z; \
	AO = strata_openness(strata_corner_occlusion, strata_corner); \
	AO_LIGHT_AFFECT = 0.6

// The id of the block, in either function.
#define STRATA_BLOCK_ID int(strata_block.w + 0.5)
