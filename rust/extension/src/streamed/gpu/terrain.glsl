// Draws the depth of terrain's whole faces, where `strata_unpack` in `quads.gdshaderinc` puts them.

layout(set = 0, binding = 0, std430) restrict readonly buffer Terrains { Terrain terrains[]; };
layout(set = 0, binding = 1, std430) restrict readonly buffer ChosenPages { ChosenPage chosen_pages[]; };
layout(set = 0, binding = 2) uniform usampler2DArray pages;

layout(push_constant, std430) uniform Constants {
	mat4 clip_from_eye;
	vec3 eye;
	uint unused;
};

// As in `quads.gdshaderinc`.
const float OVERLAP = 0.00003;
const float FAR_DEPTH = 16384.0;
// Far from the scene's zero, the engine's rounding moves a face by whole pixels if it is nearer than this share of that way.
const float TOO_NEAR = 0.0005;

void main() {
	ChosenPage page = chosen_pages[gl_InstanceIndex];
	Instance instance = terrains[page.terrain].instance;
	int index = gl_VertexIndex >> 2;
	ivec4 quad = ivec4(texelFetch(pages, page.address + ivec3(2 * index, 0, 0), 0));
	ivec4 corners = ivec4(texelFetch(pages, page.address + ivec3(2 * index + 1, 0, 0), 0));
	int axis = quad.x >> 13 & 3;
	float outward = float(quad.x >> 12 & 1);
	vec3 along_u = axis == 1 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0);
	vec3 along_v = axis == 2 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 0.0, 1.0);
	vec3 across = 1.0 - along_u - along_v, normal = across * (2.0 * outward - 1.0);

	bool is_far = quad.x >= 32768 && (quad.y & 255) == 255;
	// Neither a model's quad nor a liquid's lowered one.
	bool is_whole = quad.x < 32768 && (corners.x | corners.y | corners.z | corners.w) < 4096;
	vec3 low = is_far ? vec3(corners.x, float(quad.w) - FAR_DEPTH, corners.y) : vec3(quad.xxx >> ivec3(0, 4, 8) & 15) + across * outward;
	vec2 size = is_far ? vec2(corners.zw) : vec2(quad.yy >> ivec2(0, 4) & 15) + 1.0;

	mat3 basis = transpose(mat3(instance.rows[0].xyz, instance.rows[1].xyz, instance.rows[2].xyz));
	vec3 start = page.corner + basis * low, side_u = basis * along_u * size.x, side_v = basis * along_v * size.y;
	vec2 corner = vec2((gl_VertexIndex + 1) >> 1 & 1, gl_VertexIndex >> 1 & 1);
	bool is_turned = (dot(cross(along_u, along_v), normal) > 0.0) != ((instance.flags & INSTANCE_MIRRORED) != 0u);
	corner = is_turned ? corner.yx : corner;
	vec3 position = start + side_u * corner.x + side_v * corner.y;
	vec2 outwards = 2.0 * corner - 1.0;
	vec3 growth = along_u * outwards.x + along_v * outwards.y - 0.5 * normal;
	growth.y = is_far && (axis == 1 || growth.y > 0.0) ? 0.0 : growth.y;
	position += basis * growth * OVERLAP * length(position) / length(basis[0]);

	vec2 foot = clamp(-vec2(dot(start, side_u) / dot(side_u, side_u), dot(start, side_v) / dot(side_v, side_v)), 0.0, 1.0);
	float way = max(length(eye), length(to_world(instance, vec3(0.0))));
	bool is_exact = length(start + side_u * foot.x + side_v * foot.y) >= TOO_NEAR * way;
	bool hides = uint(index) < page.quads && (is_far || is_whole) && is_exact;
	gl_Position = hides ? clip_from_eye * vec4(position, 1.0) : vec4(0.0, 0.0, -1.0, 1.0);
}
