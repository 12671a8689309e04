// Water that reflects and refracts by rays.

#include "water_surface.gdshaderinc"
#include "reflection.gdshaderinc"
#include "screen_trace.gdshaderinc"

const float STRATA_FURTHEST = 200000.0;
// Water shows less than a hundredth of what lies this many times its clarity away.
const float STRATA_DEEPEST = 3.0;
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

// Adds what a ray sees. Returns the share of its weight that the water scatters on the way.
vec3 strata_follow(inout StrataPixel pixel, StrataEye eye, StrataWater water, vec3 point, vec3 direction, vec3 weight, bool is_in_water, float thickest) {
	float travelled = length(eye.vertex);
	vec3 side = water.level * sign(dot(direction, water.level));
	float reach = is_in_water ? STRATA_DEEPEST * strata_terrain_water.y : STRATA_FURTHEST;
	vec3 origin = point + side * (0.001 + 2.0 * STRATA_OVERLAP * travelled);
	StrataHit hit = strata_trace_ray(StrataRay(origin, direction, reach, eye.cone, is_in_water ? STRATA_FURTHEST : 1.5));

	// A mesh lies near its proxy, and anything else that is worth finding lies before the hit.
	float searched = hit.distance + (hit.is_hit && hit.block == 0 ? 2.0 : -0.1 - 0.008 * travelled);
	vec3 on_screen = strata_trace_screen(eye.vertex, mat3(eye.view) * direction, mat3(eye.view) * side, searched,
			eye.projection, eye.inverse_projection);

	float path = on_screen.z < 0.0 ? hit.distance : on_screen.z;
	vec3 kept = is_in_water ? exp(-water.extinction * min(path, thickest)) : vec3(1.0);
	if (on_screen.z >= 0.0) {
		pixel.emission += weight * kept * strata_screen_color(on_screen.xy);
	} else if (hit.is_hit || !is_in_water || thickest < reach) {
		// Where no sky light reaches, a ray that met nothing only ran out of loaded voxels.
		strata_see(pixel, hit, weight * kept * (hit.is_hit ? 1.0 : smoothstep(0.0, 0.2, water.light.x)), travelled);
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
	bool is_far = strata_surface.w < -0.5;

	// The back of a wave that faces away from the eye is not seen.
	vec3 normal = normalize(strata_water.normal + strata_water.level * 1e-6 - incoming * max(dot(strata_water.normal, incoming) + 0.002, 0.0));
	float ratio = FRONT_FACING ? 1.0 / STRATA_WATER_INDEX : STRATA_WATER_INDEX;
	float reflected = strata_fresnel(-dot(incoming, normal), ratio);
	vec3 bent = strata_kept_on(-strata_water.level, refract(incoming, normal, ratio));
	float clear = 1.0 - strata_water.cover.a;
	float thickest = strata_surface.w > 0.5 ? STRATA_SHEET : STRATA_FURTHEST;
#ifdef STRATA_NO_REFRACTED_RAYS
	bool traces_bed = !FRONT_FACING;
#else
	bool traces_bed = !FRONT_FACING || strata_is_exact(strata_point - 0.01 * strata_water.level);
#endif

	StrataPixel pixel = strata_blank();
	vec3 scattered = vec3(0.0);
	// One loop, so that the trace is compiled once.
	for (int index = 0; index < (is_hidden ? 0 : (traces_bed && reflected < 0.99 ? 2 : 1)); index++) {
		vec3 direction = index == 0 ? strata_kept_on(strata_water.level, reflect(incoming, normal)) : bent;
		vec3 weight = vec3(clear * (index == 0 ? reflected : 1.0 - reflected));
		scattered += weight * strata_follow(pixel, eye, strata_water, strata_point, direction, weight, FRONT_FACING == (index == 1), thickest);
	}
	if (!traces_bed || is_hidden) {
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
	// Just before the bed: water still hides the water behind it, but not the see-through things within it.
	DEPTH = is_hidden || is_far ? FRAGCOORD.z : mix(FRAGCOORD.z, depth_behind, 0.95);
}

void light() {
	STRATA_LIGHT_WATER;
	STRATA_LIGHT_HITS
}
