// Unpacks the quads of a terrain page. docs/architecture.md specifies them. The extension's `terrain.glsl` must put
// whole faces in the same places.

#include "color.gdshaderinc"

// The terrain sets these.
uniform highp usampler2DArray strata_pages : filter_nearest;
uniform highp sampler2D strata_models : filter_nearest;
uniform sampler2D strata_colors : source_color, filter_nearest;
uniform sampler2D strata_faces : filter_nearest;
uniform sampler2DArray strata_textures : source_color, filter_linear_mipmap_anisotropic, repeat_enable;

// Faces grow by this share of their distance, a fiftieth of a pixel, to close the pinholes where a long edge
// meets two short ones. They sink as far, so that faces of two see-through blocks do not fight.
const float STRATA_OVERLAP = 0.00003;
const float STRATA_FAR_DEPTH = 16384.0;
// A corner with all of the sky's light and no other.
const int STRATA_OPEN_SKY = 63;
const int STRATA_IDS_PER_ROW = 256;
const int STRATA_MODEL_QUADS_PER_ROW = 128;
const int STRATA_TEXELS_PER_MODEL_QUAD = 10;

struct StrataVertex {
	vec3 position;
	vec3 normal;
	vec3 tangent;
	vec2 uv;
	// Where it lies between the quad's corners, and for each of those sky light, block light and occlusion.
	vec2 corner;
	ivec4 shading;
	vec4 color;
	// The texture layer, roughness, glow and id.
	vec4 block;
	// How fast the texture moves; then 1 if both sides have the same normal; then 1 if it runs, or -1 if it is far.
	vec4 surface;
};

vec4 strata_model_texel(int quad, int texel) {
	ivec2 place = ivec2(quad % STRATA_MODEL_QUADS_PER_ROW, quad / STRATA_MODEL_QUADS_PER_ROW);
	return texelFetch(strata_models, ivec2(place.x * STRATA_TEXELS_PER_MODEL_QUAD + texel, place.y), 0);
}

// Sharp texels with edges one pixel soft. A nearest filter would not do: some drivers ignore it beside anisotropy.
vec2 strata_sharpened(vec2 uv, vec2 pixel_width) {
	vec2 size = vec2(textureSize(strata_textures, 0).xy);
	vec2 at = fract(uv) * size;
	vec2 seam = round(at);
	vec2 pixel = clamp(pixel_width * size, 0.00001, 1.0);
	return clamp(seam + clamp((at - seam) / pixel, -0.5, 0.5), vec2(0.5), size - 0.5) / size;
}

// The directions u and v of a face, then the one across it.
mat3 strata_axes(int face) {
	vec3 along_u = face >> 1 == 1 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0);
	vec3 along_v = face >> 1 == 2 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 0.0, 1.0);
	return mat3(along_u, along_v, 1.0 - along_u - along_v);
}

vec3 strata_voxel_of(ivec4 quad) {
	return vec3(ivec3(quad.x, quad.x >> 4, quad.x >> 8) & ivec3(15));
}

vec2 strata_size_of(ivec4 quad) {
	return vec2(ivec2(quad.y, quad.y >> 4) & ivec2(15)) + 1.0;
}

int strata_model_of(ivec4 quad) {
	return quad.w | ((quad.y & 255) << 16);
}

// Gives a point of a quad all that does not follow from its place. A cube's face also gets its tangent and its UV,
// from its position and normal.
void strata_dress(inout StrataVertex point, ivec4 quad, ivec4 corners, bool is_model) {
	ivec2 entry = ivec2(quad.z % STRATA_IDS_PER_ROW, quad.z / STRATA_IDS_PER_ROW);
	int face = (quad.x >> 12) & 7;
	point.color = texelFetch(strata_colors, entry, 0);
	point.shading = (corners & ivec4(4095)) | (((ivec4(quad.y) >> ivec4(8, 10, 12, 14)) & ivec4(3)) << 12);
	int slot = face;
	if (is_model) {
		vec4 tint = strata_model_texel(strata_model_of(quad), 8);
		vec4 last = strata_model_texel(strata_model_of(quad), 9);
		point.color *= vec4(strata_from_linear(tint.rgb), tint.a);
		point.tangent = last.xyz;
		slot = int(last.w);
	}
	vec4 look = texelFetch(strata_faces, ivec2(6 * entry.x + (slot & 7), entry.y), 0);
	int look_bits = int(round(look.g * 255.0));
	point.block = vec4(round(look.r * 255.0) + 256.0 * float(look_bits & 7), look.ba, float(quad.z));
	point.surface = vec4(0.0, 0.0, float(slot >> 3), float((look_bits >> 5) & 1));
	if (!is_model) {
		// Seen from outside, textures stand upright and are not mirrored, until the block is turned.
		vec3 up = face >> 1 == 1 ? vec3(0.0, 0.0, -point.normal.y) : vec3(0.0, 1.0, 0.0);
		up = (look_bits & 8) == 0 ? up : cross(up, point.normal);
		up = (look_bits & 16) == 0 ? up : -up;
		point.tangent = cross(up, point.normal);
		point.uv = vec2(dot(point.position, point.tangent), -dot(point.position, up));
	}
}

// `vertex` holds a corner and the index of a quad; `page` holds a texel address and a count of quads.
StrataVertex strata_unpack(vec3 vertex, vec4 page, mat4 modelview) {
	ivec3 address = ivec3(page.xyz + 0.5) + ivec3(2 * int(vertex.z + 0.5), 0, 0);
	ivec4 quad = ivec4(texelFetch(strata_pages, address, 0));
	ivec4 corners = ivec4(texelFetch(strata_pages, address + ivec3(1, 0, 0), 0));
	vec3 voxel = strata_voxel_of(quad);
	vec2 size = strata_size_of(quad);
	int face = (quad.x >> 12) & 7;
	bool is_level = face >> 1 == 1;
	float outward = float(face & 1);
	mat3 axes = strata_axes(face);

	bool is_far = quad.x >= 32768 && (quad.y & 255) == 255;
	if (is_far) {
		voxel = vec3(float(corners.x), float(quad.w) - STRATA_FAR_DEPTH, float(corners.y)) - axes[2] * outward;
		size = vec2(corners.zw);
		corners = ivec4(STRATA_OPEN_SKY);
	}

	StrataVertex result;
	bool is_model = quad.x >= 32768 && !is_far;
	vec4 lowering = vec4(corners >> 12) / 16.0;
	if (is_model) {
		int index = vertex.y < 0.5 ? int(vertex.x + 0.5) : 3 - int(vertex.x + 0.5);
		vec4 first = strata_model_texel(strata_model_of(quad), 2 * index);
		vec4 second = strata_model_texel(strata_model_of(quad), 2 * index + 1);
		result.position = voxel + first.xyz;
		result.normal = vec3(first.w, second.xy);
		result.uv = second.zw;
		result.corner = (first.xyz * axes).xy;
	} else {
		result.normal = axes[2] * (2.0 * outward - 1.0);
		// Front faces wind clockwise.
		result.corner = dot(cross(axes[0], axes[1]), result.normal) > 0.0 ? vertex.yx : vertex.xy;
		result.position = voxel + axes * vec3(result.corner * size, outward);
		vec2 edge_lowering = mix(lowering.xz, lowering.yw, result.corner.x);
		result.position.y -= mix(edge_lowering.x, edge_lowering.y, result.corner.y);
	}
	strata_dress(result, quad, corners, is_model);

	if (!is_model) {
		float distance_in_voxels = length((modelview * vec4(result.position, 1.0)).xyz) / length(modelview[0].xyz);
		vec3 growth = axes * vec3(2.0 * result.corner - 1.0, 0.5 - outward);
		// The wall around a far tile must not show above the next one.
		growth.y = is_far && (is_level || growth.y > 0.0) ? 0.0 : growth.y;
		result.position += growth * STRATA_OVERLAP * distance_in_voxels;

		if (result.surface.w > 0.5) {
			vec2 downhill = 0.5 * (lowering.yz + lowering.ww - lowering.xx - lowering.zy);
			vec3 slope = is_level ? vec3(downhill.x, 0.0, downhill.y) : vec3(0.0);
			vec3 motion = is_level ? slope / (length(slope) + 0.02) : vec3(0.0, -2.5, 0.0);
			result.surface.xy = vec2(dot(motion, result.tangent), -dot(motion, cross(result.normal, result.tangent)));
			result.normal = normalize(result.normal + slope);
		}
		result.surface.w = is_far ? -1.0 : result.surface.w;
	}
	// The unused quads of a page collapse to a point.
	result.position = vertex.z < page.w - 0.5 ? result.position : vec3(0.0);
	return result;
}
