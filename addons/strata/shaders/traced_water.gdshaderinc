// Water that reflects and refracts by rays.

#include "water_surface.gdshaderinc"
#include "reflection.gdshaderinc"
#include "screen_trace.gdshaderinc"

const float STRATA_FURTHEST = 200000.0;
// Water shows less than a hundredth of what lies this many times its clarity away.
const float STRATA_DEEPEST = 3.0;
// And about a tenth at this many.
const float STRATA_MURK = 1.5;
// A sheet of falling water is no thicker.
const float STRATA_SHEET = 0.7;

// The pixel that is being drawn.
struct StrataEye {
	mat4 view;
	mat4 projection;
	mat4 inverse_projection;
	// Of the surface, in view space.
	vec3 vertex;
	// As in StrataRay.
	vec2 cone;
};

// Waves must not send a ray to the wrong side of the surface.
vec3 strata_kept_on(vec3 side, vec3 direction) {
	return normalize(direction + side * max(0.002 - dot(direction, side), 0.0));
}

// A coin on the bed is too close to it for a march to find. Returns what `strata_trace_screen` does.
vec3 strata_lying_on(StrataHit hit, StrataEye eye, vec3 side) {
	vec4 bed = eye.view * vec4(hit.position, 1.0);
	vec2 uv = strata_place_of(eye.projection * bed).xy;
	vec3 seen = strata_unproject(uv, textureLod(strata_depth, uv, 0.0).r, eye.inverse_projection);
	float height = dot(seen - bed.xyz, mat3(eye.view) * hit.normal);
	float slack = -0.001 * bed.z;
	bool is_there = height > 0.01 + slack && height < 0.45 && distance(seen, bed.xyz) < 1.0 && dot(seen - eye.vertex, side) > 0.0;
	return is_there && uv == clamp(uv, 0.0, 1.0) ? vec3(uv, hit.distance) : vec3(-1.0);
}

// Also at the pixels around, since with multisampling an outline's depth is a mean.
bool strata_is_hidden(vec2 uv, vec2 pixel, float depth) {
	vec4 around = vec4(textureLod(strata_depth, uv + pixel, 0.0).r, textureLod(strata_depth, uv - pixel, 0.0).r,
			textureLod(strata_depth, uv + pixel * vec2(1.0, -1.0), 0.0).r, textureLod(strata_depth, uv + pixel * vec2(-1.0, 1.0), 0.0).r);
	return all(greaterThan(around, vec4(depth)));
}

// Adds what a ray sees. Returns the share of its weight that the water scatters on the way.
vec3 strata_follow(inout StrataPixel pixel, StrataEye eye, StrataWater water, vec3 point, vec3 direction, vec3 weight, bool is_in_water, float thickest) {
	float travelled = length(eye.vertex);
	vec3 side = water.level * sign(dot(direction, water.level));
	bool stays_in_water = is_in_water && thickest == STRATA_FURTHEST;
	float reach = stays_in_water ? STRATA_DEEPEST * strata_terrain_water.y : STRATA_FURTHEST;
	vec3 origin = point + side * (0.001 + 2.0 * STRATA_OVERLAP * travelled);
	StrataHit hit = strata_trace_ray(StrataRay(origin, direction, reach, eye.cone, is_in_water ? STRATA_FURTHEST : 1.5));

	// A mesh lies near its proxy, and anything else that is worth finding lies before the hit.
	float searched = hit.distance + (hit.is_hit && hit.block == 0 ? 2.0 : -0.1 - 0.008 * travelled);
	vec3 on_screen = strata_trace_screen(eye.vertex, mat3(eye.view) * direction, mat3(eye.view) * side, searched,
			eye.projection, eye.inverse_projection);
	if (on_screen.z < 0.0 && is_in_water && hit.is_exact) {
		on_screen = strata_lying_on(hit, eye, mat3(eye.view) * side);
	}

	float path = on_screen.z < 0.0 ? hit.distance : on_screen.z;
	vec3 kept = is_in_water ? exp(-water.extinction * min(path, thickest)) : vec3(1.0);
	if (on_screen.z >= 0.0) {
		pixel.emission += weight * kept * strata_screen_color(on_screen.xy);
	} else if (hit.is_hit || !stays_in_water) {
		// Cells have no caves, so from one a ray would reach the sky.
		bool is_sure = hit.is_hit || water.light.x >= 0.2 || strata_is_exact(point);
		strata_see(pixel, hit, weight * kept * (is_sure ? 1.0 : smoothstep(0.0, 0.2, water.light.x)), travelled);
	} else {
		kept = vec3(0.0);
	}
	return 1.0 - kept;
}

void vertex() {
	STRATA_VERTEX;
}

void fragment() {
	STRATA_WATER;
	bool is_orthogonal = PROJECTION_MATRIX[3][3] == 1.0;
	vec3 incoming = mat3(INV_VIEW_MATRIX) * (is_orthogonal ? vec3(0.0, 0.0, -1.0) : -VIEW);
	float pixel_angle = 2.0 / abs(PROJECTION_MATRIX[1][1] * VIEWPORT_SIZE.y);
	vec2 cone = is_orthogonal ? vec2(pixel_angle, 0.0) : vec2(-VERTEX.z, 1.0) * pixel_angle;
	StrataEye eye = StrataEye(VIEW_MATRIX, PROJECTION_MATRIX, INV_PROJECTION_MATRIX, VERTEX, cone);
	float depth_behind = textureLod(strata_depth, SCREEN_UV, 0.0).r;
	bool is_hidden = depth_behind > FRAGCOORD.z;
	// A shader that writes its depth gets no early test.
	if (is_hidden && strata_is_hidden(SCREEN_UV, 1.0 / VIEWPORT_SIZE, FRAGCOORD.z)) {
		discard;
	}
	bool is_far = strata_surface.w < -0.5;

	// The back of a wave that faces away from the eye is not seen.
	vec3 normal = normalize(strata_water.normal + strata_water.level * 1e-6 - incoming * max(dot(strata_water.normal, incoming) + 0.002, 0.0));
	float ratio = FRONT_FACING ? 1.0 / STRATA_WATER_INDEX : STRATA_WATER_INDEX;
	float reflected = strata_fresnel(-dot(incoming, normal), ratio);
	vec3 bent = strata_kept_on(-strata_water.level, refract(incoming, normal, ratio));
	float clear = 1.0 - strata_water.cover.a;
	bool is_sheet = strata_surface.w > 0.5 && abs(normalize(mat3(strata_terrain_to_water) * strata_water.level).y) < 0.5;
	float thickest = is_sheet ? STRATA_SHEET : STRATA_FURTHEST;
#ifdef STRATA_NO_REFRACTED_RAYS
	bool traces_bed = !FRONT_FACING;
#else
	bool traces_bed = !FRONT_FACING || strata_is_exact(strata_point - 0.01 * strata_water.level);
#endif

	StrataPixel pixel = strata_blank();
	vec3 scattered = vec3(0.0);
	// One loop, so that the trace is compiled once.
	for (int index = 0; index < (traces_bed && reflected < 0.99 ? 2 : 1); index++) {
		vec3 direction = index == 0 ? strata_kept_on(strata_water.level, reflect(incoming, normal)) : bent;
		vec3 weight = vec3(clear * (index == 0 ? reflected : 1.0 - reflected));
		scattered += weight * strata_follow(pixel, eye, strata_water, strata_point, direction, weight, FRONT_FACING == (index == 1), thickest);
	}
	if (!traces_bed) {
		// The bed is taken from straight behind. The horizon has none.
		vec3 bed = strata_unproject(SCREEN_UV, depth_behind, INV_PROJECTION_MATRIX);
		float path = max(dot(VERTEX - bed, NORMAL), 0.0) / -dot(bent, strata_water.level);
		vec3 kept = is_far ? vec3(0.0) : exp(-strata_water.extinction * min(path, thickest));
		pixel.emission += clear * (1.0 - reflected) * kept * strata_screen_color(SCREEN_UV);
		scattered += clear * (1.0 - reflected) * (1.0 - kept);
	}

	vec3 body = scattered * strata_water.color * STRATA_SCATTERING + strata_water.cover.rgb * strata_water.cover.a;
	pixel.albedo += body * strata_ambient(strata_water.light);
	pixel.emission += body * strata_block_light(strata_water.light, strata_block.z);
	pixel.normal += strata_water.level * strata_mean(body);
	STRATA_SHOW(pixel);
	strata_body = body;
	strata_glint = vec4(mat3(VIEW_MATRIX) * normal, FRONT_FACING ? clear : 0.0);
	ALPHA = 1.0;
	// Just before the bed: water hides the water behind it, but see-through things only where it grows murky.
	vec4 murk = PROJECTION_MATRIX * vec4(VERTEX + mat3(VIEW_MATRIX) * incoming * STRATA_MURK * strata_terrain_water.y, 1.0);
	DEPTH = is_hidden || is_far ? FRAGCOORD.z : max(mix(FRAGCOORD.z, depth_behind, 0.95), strata_place_of(murk).z);
}

void light() {
	STRATA_LIGHT_WATER;
	STRATA_LIGHT_HITS
}
