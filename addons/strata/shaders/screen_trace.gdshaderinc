// Finds along a ray what the volume does not hold, in the picture of the opaque scene. Rays are in view space. A place
// is a point of the picture and its depth, which is greater for what is nearer and changes evenly along a ray.

#include "color.gdshaderinc"

uniform sampler2D strata_screen : hint_screen_texture, filter_nearest, repeat_disable;
uniform sampler2D strata_depth : hint_depth_texture, filter_nearest, repeat_disable;

// What is smaller in the picture than a step may be missed.
const float STRATA_SHORTEST_STEP = 0.02;
const float STRATA_MOST_SCREEN_STEPS = 20.0;
const int STRATA_REFINEMENTS = 5;

vec3 strata_place_of(vec4 clip) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return 0.5 + 0.5 * clip.xyz / clip.w;
#else
	return vec3(0.5 + 0.5 * clip.xy / clip.w, clip.z / clip.w);
#endif
}

vec3 strata_unproject(vec2 uv, float depth, mat4 inverse_projection) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	vec4 point = inverse_projection * vec4(2.0 * vec3(uv, depth) - 1.0, 1.0);
#else
	vec4 point = inverse_projection * vec4(2.0 * uv - 1.0, depth, 1.0);
#endif
	return point.xyz / point.w;
}

// Returns the share of `span` between the bounds at which the ray meets a surface, or else -1.
float strata_refine(vec3 first, vec3 span, vec2 bounds, float level_with_it, mat4 inverse_projection) {
	float found = -1.0;
	for (int tries = 0; tries < STRATA_REFINEMENTS; tries++) {
		// Going straight to the depth of what was seen finds sharp edges at once.
		bool is_promising = level_with_it > bounds.x && level_with_it < bounds.y && tries < 2;
		float share = is_promising ? level_with_it : 0.5 * (bounds.x + bounds.y);
		vec3 place = first + span * share;
		float depth = textureLod(strata_depth, place.xy, 0.0).r;
		float seen = strata_unproject(place.xy, depth, inverse_projection).z;
		float lead = strata_unproject(place.xy, place.z, inverse_projection).z - seen;
		if (abs(lead) < 0.03 - 0.004 * seen) {
			return depth > 0.0 ? share : -1.0;
		}
		found = lead < 0.0 && lead > 0.01 * seen - 0.3 ? share : found;
		bounds = lead > 0.0 ? vec2(share, bounds.y) : vec2(bounds.x, share);
		level_with_it = (depth - first.z) / span.z;
	}
	return found;
}

// Returns the hit's place in the picture and its distance, which is negative for a miss. Only what lies on the side
// that `side` points to counts.
vec3 strata_trace_screen(vec3 origin, vec3 direction, vec3 side, float max_distance, mat4 projection, mat4 inverse_projection) {
	vec4 start = projection * vec4(origin, 1.0);
	vec4 heading = projection * vec4(direction, 0.0);
	vec4 to_edges = (start.w + vec4(start.xy, -start.xy)) / max(-heading.w - vec4(heading.xy, -heading.xy), 1e-9);
	float reach = min(max_distance, 0.999 * min(min(to_edges.x, to_edges.y), min(to_edges.z, to_edges.w)));
	vec3 first = strata_place_of(start);
	vec3 span = strata_place_of(start + heading * reach) - first;
	float stride = 1.0 / min(ceil(length(span.xy) / STRATA_SHORTEST_STEP + 0.001), STRATA_MOST_SCREEN_STEPS);
	bool was_open = true;
	for (float share = 0.5 * stride; share < 1.0 && reach > 0.0; share += stride) {
		vec3 place = first + span * share;
		float depth = textureLod(strata_depth, place.xy, 0.0).r;
		float level_with_it = (depth - first.z) / span.z;
		vec2 bounds = clamp(share + vec2(-stride, stride), 0.0, 1.0);
		bool is_close = (level_with_it > bounds.x && level_with_it < bounds.y) || (was_open && place.z < depth);
		was_open = place.z >= depth;
		if (is_close && depth > 0.0 && dot(strata_unproject(place.xy, depth, inverse_projection) - origin, side) > 0.0) {
			float found = strata_refine(first, span, bounds, level_with_it, inverse_projection);
			if (found > 0.0) {
				place = first + span * found;
				return vec3(place.xy, distance(strata_unproject(place.xy, place.z, inverse_projection), origin));
			}
		}
	}
	return vec3(-1.0);
}

vec3 strata_screen_color(vec2 uv) {
	return strata_to_linear(textureLod(strata_screen, uv, 0.0).rgb);
}
