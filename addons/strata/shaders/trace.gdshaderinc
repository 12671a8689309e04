// Traces rays through a terrain. docs/water.md describes `strata_trace` and `strata_is_shaded`.

#include "quads.gdshaderinc"
#include "voxel_light.gdshaderinc"
#include "ray_volume.gdshaderinc"

// A ray that has passed this many leaves and panes ends.
const int STRATA_MOST_TRIES = 48;
// The mean occlusion of the horizon's walls.
const int STRATA_WALL_OCCLUSION = 0x5500;

// Positions and directions are in the scene's space.
struct StrataHit {
	bool is_hit;
	// False in the coarse levels, and on a streamed mesh.
	bool is_exact;
	vec3 direction;
	float distance;
	vec3 position;
	vec3 normal;
	vec2 uv;
	// 0 on a streamed mesh.
	int block;
	ivec3 voxel;
	// Linear, with its texture.
	vec3 albedo;
	float roughness;
	float glow;
	// Sky light, block light and openness.
	vec3 light;
};

struct StrataRay {
	vec3 origin;
	vec3 direction;
	float max_distance;
	// How wide a pixel is at the origin, and how much wider with each unit of distance. Textures blur to match.
	vec2 cone;
	// Nearer than this, the ray passes translucent blocks.
	float translucent_from;
};

vec4 strata_texel_at(StrataVertex point, float width) {
	float lod = log2(max(width * float(textureSize(strata_textures, 0).x), 1.0));
	return point.color * textureLod(strata_textures, vec3(strata_sharpened(point.uv, vec2(width)), point.block.x), lod);
}

// The distance, and the weights of the second and the third corner. The distance is negative for a miss.
vec3 strata_meet_triangle(vec3 from_first, vec3 direction, vec3 to_second, vec3 to_third) {
	vec3 normal = cross(to_second, to_third);
	vec3 moment = cross(from_first, direction);
	vec3 meeting = vec3(-dot(normal, from_first), -dot(moment, to_third), dot(moment, to_second)) / dot(direction, normal);
	return meeting.y >= 0.0 && meeting.z >= 0.0 && meeting.y + meeting.z <= 1.0 ? meeting : vec3(-1.0);
}

// `origin` counts from the voxel. Sets the point's normal and UV.
float strata_meet_model(int model, vec3 origin, vec3 direction, inout StrataVertex point, out bool is_front) {
	vec4 first = strata_model_texel(model, 0);
	vec4 third = strata_model_texel(model, 4);
	vec3 diagonal = third.xyz - first.xyz;
	int other = 2;
	vec4 corner = strata_model_texel(model, other);
	is_front = dot(cross(diagonal, corner.xyz - first.xyz), direction) < 0.0;
	vec3 meeting = strata_meet_triangle(origin - first.xyz, direction, corner.xyz - first.xyz, diagonal);
	if (meeting.x < 0.0) {
		other = 6;
		corner = strata_model_texel(model, other);
		meeting = strata_meet_triangle(origin - first.xyz, direction, corner.xyz - first.xyz, diagonal);
	}
	if (meeting.x >= 0.0) {
		vec3 weights = vec3(1.0 - meeting.y - meeting.z, meeting.yz);
		vec4 rest = weights.x * strata_model_texel(model, 1) + weights.y * strata_model_texel(model, other + 1)
				+ weights.z * strata_model_texel(model, 5);
		point.normal = vec3(dot(weights, vec3(first.w, corner.w, third.w)), rest.xy);
		point.uv = rest.zw;
	}
	return meeting.x;
}

// Finds the nearest of a voxel's quads that the ray does not pass, and returns its distance, or else -1.
float strata_meet_quads(StrataWalk walk, StrataRay ray, int kind, inout StrataVertex nearest) {
	int first = 0;
	int end = walk.texel.x & 511;
	if (kind == STRATA_SOLID_CUBE) {
		int face = 2 * walk.axis + int(walk.direction[walk.axis] < 0.0);
		first = strata_bit_count(uvec2(uint(end & ((1 << face) - 1)), 0u));
		end = first + ((end >> face) & 1);
	}
	vec3 voxel = vec3(walk.voxel & ivec3(15));
	vec3 origin = walk.origin - vec3(walk.voxel);
	float least = -1.0;
	for (int index = first; index < end; index++) {
		ivec2 words = walk.texel.zw;
		if (index > 0) {
			ivec4 pair = strata_ray_texel(walk.address + walk.texel.y + ((index - 1) >> 1));
			words = (index & 1) == 1 ? pair.xy : pair.zw;
		}
		ivec3 address = ivec3(2 * (words.x & 1023), (words.x >> 10) | ((words.y & 255) << 6), words.y >> 8);
		ivec4 quad = ivec4(texelFetch(strata_pages, address, 0));
		ivec4 corners = ivec4(texelFetch(strata_pages, address + ivec3(1, 0, 0), 0));
		int face = (quad.x >> 12) & 7;
		mat3 axes = strata_axes(face);
		bool is_model = quad.x >= 32768;
		bool is_front = true;
		StrataVertex point;
		float reached;
		if (is_model) {
			reached = strata_meet_model(strata_model_of(quad), origin, walk.direction, point, is_front);
		} else {
			point.normal = axes[2] * float(2 * (face & 1) - 1);
			float lowering = max(point.normal.y, 0.0) * dot(vec4(corners >> 12), vec4(1.0 / 64.0));
			reached = (float(face & 1) - lowering - dot(origin, axes[2])) * dot(walk.inverse, axes[2]);
			is_front = dot(point.normal, walk.direction) < 0.0;
			vec2 from_middle = abs((origin + walk.direction * reached - 0.5) * axes).xy;
			reached = kind == STRATA_SOLID_CUBE || max(from_middle.x, from_middle.y) <= 0.5 ? reached : -1.0;
		}
		bool shows = (is_front || kind == STRATA_CUTOUT) && (kind != STRATA_TRANSLUCENT || reached >= ray.translucent_from);
		if (shows && reached > 0.0 && reached < walk.end && (least < 0.0 || reached < least)) {
			vec3 within = origin + walk.direction * reached;
			point.position = voxel + within;
			point.corner = ((point.position - strata_voxel_of(quad)) * axes).xy / (is_model ? vec2(1.0) : strata_size_of(quad));
			strata_dress(point, quad, corners, is_model);
			point.normal *= is_front || point.surface.z > 0.5 ? 1.0 : -1.0;
			bool is_hole = false;
			if (kind >= STRATA_CUTOUT) {
				is_hole = strata_texel_at(point, ray.cone.x + ray.cone.y * reached).a < 0.5;
			}
			if (!is_hole) {
				nearest = point;
				least = reached;
			}
		}
	}
	return least;
}

// Returns what the walk ended at. `point` is set only for quads, and for a solid cube only if it `wants_point`.
int strata_walk_to_hit(inout StrataWalk walk, StrataRay ray, bool wants_point, inout StrataVertex point) {
	for (int tries = 0; tries < STRATA_MOST_TRIES; tries++) {
		int kind = strata_walk_on(walk);
		bool is_whole = kind == STRATA_PROXY || (kind == STRATA_SOLID_CUBE && !wants_point);
		if (kind >= STRATA_COARSE || (is_whole && walk.axis >= 0)) {
			return kind;
		}
		bool is_passed = kind == STRATA_TRANSLUCENT && walk.distance + 2.0 < ray.translucent_from;
		if (!is_passed && (walk.axis >= 0 || kind >= STRATA_SOLID_POLYGONS)) {
			float reached = strata_meet_quads(walk, ray, kind, point);
			if (reached > 0.0) {
				walk.distance = reached;
				return kind;
			}
		}
		strata_leave(walk, walk.voxel, walk.voxel + 1);
	}
	return STRATA_NOTHING;
}

vec3 strata_unpack_color(int bits) {
	return pow(vec3(ivec3(bits >> 11, bits >> 5, bits) & ivec3(31, 63, 31)) / vec3(31.0, 63.0, 31.0), vec3(2.2));
}

StrataHit strata_trace_ray(StrataRay ray) {
	StrataWalk walk = strata_begin_walk(ray.origin, ray.direction, ray.max_distance);
	// Textures repeat by the voxel.
	ray.cone *= length(walk.direction);
	StrataVertex point;
	int kind = strata_walk_to_hit(walk, ray, true, point);
	StrataHit hit;
	hit.is_hit = kind != STRATA_NOTHING;
	hit.is_exact = hit.is_hit && kind != STRATA_COARSE && kind != STRATA_PROXY;
	hit.direction = ray.direction;
	hit.distance = hit.is_hit ? walk.distance : ray.max_distance;
	hit.position = ray.origin + ray.direction * hit.distance;
	hit.voxel = walk.voxel + ivec3(strata_terrain_anchor.x, strata_terrain_anchor_y, strata_terrain_anchor.y);
	if (!hit.is_hit) {
		return hit;
	}
	bool has_color = kind == STRATA_PROXY || (kind == STRATA_COARSE && walk.texel.x == 1);
	if (!hit.is_exact) {
		int face = 2 * walk.axis + int(walk.direction[walk.axis] < 0.0);
		int occlusion = walk.axis == 1 || has_color ? 0 : STRATA_WALL_OCCLUSION;
		point.normal = strata_axes(face)[2] * float(2 * (face & 1) - 1);
		point.position = walk.origin + walk.direction * walk.distance;
		point.corner = vec2(0.5);
		strata_dress(point, ivec4(face << 12, occlusion, has_color ? 0 : walk.texel.y, 0), ivec4(STRATA_OPEN_SKY), false);
	}
	if (kind == STRATA_PROXY) {
		point.normal = vec3((ivec3(walk.texel.w) >> ivec3(0, 5, 10)) & ivec3(31)) - 16.0;
	}
	float slant = inversesqrt(max(abs(dot(normalize(point.normal), normalize(walk.direction))), 0.1));
	vec3 texel = strata_to_linear(strata_texel_at(point, (ray.cone.x + ray.cone.y * hit.distance) * slant).rgb);
	hit.albedo = has_color ? strata_unpack_color(kind == STRATA_PROXY ? walk.texel.z : walk.texel.y) : texel;
	hit.normal = normalize(point.normal * mat3(strata_terrain_to_volume));
	hit.uv = point.uv;
	hit.block = int(point.block.w + 0.5);
	hit.roughness = point.block.y;
	hit.glow = point.block.z;
	hit.light = strata_levels(point.shading, point.corner);
	return hit;
}

// `direction` is of unit length.
StrataHit strata_trace(vec3 origin, vec3 direction, float max_distance) {
	return strata_trace_ray(StrataRay(origin, direction, max_distance, vec2(0.0), 0.0));
}

// Whether something that casts shadows lies within `max_distance`.
bool strata_is_shaded(vec3 origin, vec3 to_light, float max_distance) {
	StrataWalk walk = strata_begin_walk(origin, to_light, max_distance);
	StrataVertex point;
	return strata_walk_to_hit(walk, StrataRay(origin, to_light, max_distance, vec2(0.0), 1e9), false, point) != STRATA_NOTHING;
}
