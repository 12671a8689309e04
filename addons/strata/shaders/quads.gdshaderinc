// Unpacks the quads of a terrain page. docs/architecture.md specifies them. The extension's `terrain.glsl` must put
// whole faces in the same places.

// The terrain sets these.
uniform highp usampler2DArray strata_pages : filter_nearest;
uniform highp sampler2D strata_models : filter_nearest;
uniform sampler2D strata_colors : source_color, filter_nearest;
uniform sampler2D strata_faces : filter_nearest;

// Faces grow by this share of their distance, a fiftieth of a pixel, to close the pinholes where a long edge
// meets two short ones. They sink as far, so that faces of two see-through blocks do not fight.
const float STRATA_OVERLAP = 0.00003;
const float STRATA_FAR_DEPTH = 16384.0;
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
	// How fast the texture moves; then 1 if both sides have the same normal.
	vec3 surface;
};

// The Compatibility renderer takes colours in sRGB.
vec3 strata_from_linear(vec3 color) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return pow(color, vec3(1.0 / 2.2));
#else
	return color;
#endif
}

vec4 strata_model_texel(int quad, int texel) {
	ivec2 place = ivec2(quad % STRATA_MODEL_QUADS_PER_ROW, quad / STRATA_MODEL_QUADS_PER_ROW);
	return texelFetch(strata_models, ivec2(place.x * STRATA_TEXELS_PER_MODEL_QUAD + texel, place.y), 0);
}

// `vertex` holds a corner and the index of a quad; `page` holds a texel address and a count of quads.
StrataVertex strata_unpack(vec3 vertex, vec4 page, mat4 modelview) {
	ivec3 address = ivec3(page.xyz + 0.5) + ivec3(2 * int(vertex.z + 0.5), 0, 0);
	ivec4 quad = ivec4(texelFetch(strata_pages, address, 0));
	ivec4 corners = ivec4(texelFetch(strata_pages, address + ivec3(1, 0, 0), 0));
	vec3 voxel = vec3(ivec3(quad.x, quad.x >> 4, quad.x >> 8) & ivec3(15));
	vec2 size = vec2(ivec2(quad.y, quad.y >> 4) & ivec2(15)) + 1.0;
	int face = (quad.x >> 12) & 7;
	int axis = face >> 1;
	float outward = float(face & 1);
	vec3 along_u = axis == 1 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0);
	vec3 along_v = axis == 2 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 0.0, 1.0);
	vec3 across = 1.0 - along_u - along_v;

	bool is_far = quad.x >= 32768 && (quad.y & 255) == 255;
	if (is_far) {
		voxel = vec3(float(corners.x), float(quad.w) - STRATA_FAR_DEPTH, float(corners.y)) - across * outward;
		size = vec2(corners.zw);
		// Under the open sky.
		corners = ivec4(63);
	}

	StrataVertex result;
	ivec2 entry = ivec2(quad.z % STRATA_IDS_PER_ROW, quad.z / STRATA_IDS_PER_ROW);
	result.color = texelFetch(strata_colors, entry, 0);
	result.shading = (corners & ivec4(4095)) | (((ivec4(quad.y) >> ivec4(8, 10, 12, 14)) & ivec4(3)) << 12);
	result.surface = vec3(0.0);

	bool is_model = quad.x >= 32768 && !is_far;
	int model = quad.w | ((quad.y & 255) << 16);
	vec4 last_texel = is_model ? strata_model_texel(model, 9) : vec4(float(face));
	vec4 look = texelFetch(strata_faces, ivec2(6 * entry.x + (int(last_texel.w) & 7), entry.y), 0);
	int look_bits = int(round(look.g * 255.0));
	result.block = vec4(round(look.r * 255.0) + 256.0 * float(look_bits & 7), look.ba, float(quad.z));

	vec3 position;
	if (is_model) {
		int index = vertex.y < 0.5 ? int(vertex.x + 0.5) : 3 - int(vertex.x + 0.5);
		vec4 first = strata_model_texel(model, 2 * index);
		vec4 second = strata_model_texel(model, 2 * index + 1);
		position = voxel + first.xyz;
		result.normal = vec3(first.w, second.xy);
		result.tangent = last_texel.xyz;
		result.uv = second.zw;
		result.corner = vec2(dot(first.xyz, along_u), dot(first.xyz, along_v));
		vec4 tint = strata_model_texel(model, 8);
		result.color *= vec4(strata_from_linear(tint.rgb), tint.a);
		result.surface.z = float(int(last_texel.w) >> 3);
	} else {
		result.normal = across * (2.0 * outward - 1.0);
		// Front faces wind clockwise.
		result.corner = dot(cross(along_u, along_v), result.normal) > 0.0 ? vertex.yx : vertex.xy;
		vec2 extent = result.corner * size;
		position = voxel + across * outward + along_u * extent.x + along_v * extent.y;
		vec4 lowering = vec4(corners >> 12) / 16.0;
		vec2 edge_lowering = mix(lowering.xz, lowering.yw, result.corner.x);
		position.y -= mix(edge_lowering.x, edge_lowering.y, result.corner.y);

		// Seen from outside, textures stand upright and are not mirrored, until the block is turned.
		vec3 up = axis == 1 ? vec3(0.0, 0.0, -result.normal.y) : along_u;
		up = (look_bits & 8) == 0 ? up : cross(up, result.normal);
		up = (look_bits & 16) == 0 ? up : -up;
		result.tangent = cross(up, result.normal);
		result.uv = vec2(dot(position, result.tangent), -dot(position, up));

		float distance_in_voxels = length((modelview * vec4(position, 1.0)).xyz) / length(modelview[0].xyz);
		vec2 outwards = 2.0 * result.corner - 1.0;
		vec3 growth = along_u * outwards.x + along_v * outwards.y - 0.5 * result.normal;
		// The wall around a far tile must not show above the next one.
		growth.y = is_far && (axis == 1 || growth.y > 0.0) ? 0.0 : growth.y;
		position += growth * STRATA_OVERLAP * distance_in_voxels;

		if ((look_bits & 32) != 0) {
			vec2 downhill = 0.5 * (lowering.yz + lowering.ww - lowering.xx - lowering.zy);
			vec3 slope = axis == 1 ? vec3(downhill.x, 0.0, downhill.y) : vec3(0.0);
			vec3 motion = axis == 1 ? slope / (length(slope) + 0.02) : vec3(0.0, -2.5, 0.0);
			result.surface.xy = vec2(dot(motion, result.tangent), -dot(motion, up));
			result.normal = normalize(result.normal + slope);
		}
	}
	// The unused quads of a page collapse to a point.
	result.position = vertex.z < page.w - 0.5 ? position : vec3(0.0);
	return result;
}
