// Chooses the pages to draw, one pass a pipeline. `select.rs` in the pages crate states the rule for detail.

layout(local_size_x = 64) in;
layout(constant_id = 0) const int PASS = 0;

struct Kind {
	vec4 sphere;
	uint first_page;
	uint page_count;
	uint first_surface;
	float root_error;
};

struct Page {
	vec4 bounds;
	vec4 cone;
	vec4 own_sphere;
	vec4 parent_sphere;
	float own_error;
	float parent_error;
	uint surface_and_triangles;
	uint finer_resident;
};

// The cameras come first. After them come the volumes that shadow casters lie in, which have only planes.
struct View {
	vec4 planes[6];
	mat4 clip_from_eye;
	vec3 eye;
	uint flags;
	vec3 forward;
	uint layers;
	// One for each attempt.
	vec4 error_scales;
};

struct Candidate {
	uint instance;
	// The slot, with the flags below in its high bits.
	uint page;
	// Its place among the pages of its material, in each list.
	uint ranks[2];
};

const uint VIEW_ORTHOGRAPHIC = 1u;
const uint VIEW_ALL_AROUND = 2u;

// A surface is its material's index, with these.
const uint MATERIAL_INDEX = 0xffu;
const uint MATERIAL_KEEPS_BOUNDS = 0x100u;
const uint MATERIAL_CULLS_BACK = 0x200u;
const uint MATERIAL_OCCLUDES = 0x400u;
const uint MATERIAL_OCCLUDABLE = 0x800u;

const uint SLOT = 0x0fffffffu;
const uint IN_VIEW = 0x10000000u;
const uint VISIBLE = 0x20000000u;
const uint CASTS = 0x40000000u;

const uint MATERIALS = 256u;
const uint PAGES_PER_TASK = 16u;
const uint STRIP_VERTICES = 65u;
const float MIN_DISTANCE = 1e-4;
const float OUT_OF_VIEW_WEIGHT = 0.25;
// A page whose radius is this share of its distance occludes at once, which helps the frame after a cut.
const float LARGE_PAGE = 0.1;
// If the lists overflow, the choice is made again with less detail. The roots always fit.
const uint ATTEMPTS = 4u;

layout(set = 0, binding = 0, std430) restrict readonly buffer Instances { Instance instances[]; };
layout(set = 0, binding = 1, std430) restrict readonly buffer Kinds { Kind kinds[]; };
layout(set = 0, binding = 2, std430) restrict readonly buffer Surfaces { uint surfaces[]; };
layout(set = 0, binding = 3, std430) restrict readonly buffer Pages { Page pages[]; };
layout(set = 0, binding = 4, std430) restrict readonly buffer Order { uint order[]; };
layout(set = 0, binding = 5, std430) restrict readonly buffer Views { View views[]; };
layout(set = 0, binding = 6, std430) restrict buffer Feedback {
	uint visible_triangles;
	uint last_attempt;
	uint projected_errors[];
};
layout(set = 0, binding = 7, std430) restrict coherent buffer Counters {
	uint task_counts[ATTEMPTS];
	uint candidate_counts[ATTEMPTS];
	uint list_counts[2 * MATERIALS];
	uint list_starts[2 * MATERIALS];
};
layout(set = 0, binding = 8, std430) restrict buffer Tasks { uvec2 tasks[]; };
layout(set = 0, binding = 9, std430) restrict buffer Candidates { Candidate candidates[]; };
// A hashed bit for each page that was visible last frame. Errors cost time, and never a pixel.
layout(set = 0, binding = 10, std430) restrict buffer History { uint history[]; };
layout(set = 0, binding = 11, std430) restrict buffer OccluderCommand {
	uint occluder_vertices;
	uint occluder_count;
};
layout(set = 0, binding = 12, std430) restrict writeonly buffer VisibleCommands { uint visible_commands[]; };
layout(set = 0, binding = 13, std430) restrict writeonly buffer VisibleList { vec4 visible_list[]; };
layout(set = 0, binding = 14, std430) restrict writeonly buffer ShadowCommands { uint shadow_commands[]; };
layout(set = 0, binding = 15, std430) restrict writeonly buffer ShadowList { vec4 shadow_list[]; };

// The furthest depth in squares of 4, 8, 16... pixels. Depth is reversed: 0 is far.
layout(set = 1, binding = 0, std430) restrict buffer Pyramid { float pyramid[]; };
layout(set = 1, binding = 1) uniform sampler2D depth;

layout(push_constant, std430) uniform Constants {
	uint instance_count;
	uint camera_count;
	uint view_count;
	uint capacity;
	uint pages_per_layer;
	uint material_count;
	// The attempt, the camera or the pyramid's level, as the pass needs.
	uint step;
	uint has_depth;
	uint terrain_page_count;
	uint terrain_pages_per_layer;
	uvec2 padding;
};

#define FOR_EACH(index, count) \
	for (uint index = gl_GlobalInvocationID.x, end = count; index < end; index += 64u * gl_NumWorkGroups.x)

bool overflowed(uint attempt) {
	return max(task_counts[attempt], candidate_counts[attempt]) > capacity;
}

uint final_attempt() {
	uint attempt = 0u;
	while (attempt + 1u < ATTEMPTS && overflowed(attempt)) {
		attempt++;
	}
	return attempt;
}

uint candidate_count() {
	return min(candidate_counts[final_attempt()], capacity);
}

vec4 place(Instance instance, vec4 sphere) {
	return vec4(to_world(instance, sphere.xyz), sphere.w * instance.scale);
}

// How many times the tolerated error one unit of the mesh covers, where that is most.
float magnification(Instance instance, vec4 local_sphere) {
	vec4 sphere = place(instance, local_sphere);
	float largest = 0.0;
	for (uint view = 0u; view < camera_count; view++) {
		float gap = max(distance(views[view].eye, sphere.xyz) - sphere.w, MIN_DISTANCE);
		largest = max(largest, views[view].error_scales[step] / ((views[view].flags & VIEW_ORTHOGRAPHIC) != 0u ? 1.0 : gap));
	}
	return largest * instance.scale;
}

bool touches(uint view, vec4 sphere) {
	float inside = 0.0;
	for (uint side = 0u; side < 6u; side++) {
		inside = min(inside, dot(views[view].planes[side], vec4(sphere.xyz, 1.0)));
	}
	return inside >= -sphere.w;
}

bool touches_any(uint first, uint end, vec4 sphere) {
	for (uint view = first; view < end; view++) {
		if (touches(view, sphere)) {
			return true;
		}
	}
	return false;
}

// Tested in the mesh's own space, where it holds under any scale.
bool faces_away(uint view, Instance instance, uint slot) {
	if (views[view].flags != 0u) {
		return false;
	}
	mat3 rows = mat3(instance.rows[0].xyz, instance.rows[1].xyz, instance.rows[2].xyz);
	vec3 eye = (views[view].eye - to_world(instance, vec3(0.0))) * inverse(rows);
	vec3 offset = pages[slot].bounds.xyz - eye;
	return dot(offset, pages[slot].cone.xyz) >= pages[slot].cone.w * length(offset) + pages[slot].bounds.w;
}

uint material_of(Instance instance, uint slot) {
	return surfaces[kinds[instance.kind].first_surface + (pages[slot].surface_and_triangles & 0xffffu)];
}

// A shader that moves vertices may put a page anywhere in its instance.
vec4 bounds_of(Instance instance, uint slot, uint material) {
	bool keeps = (material & MATERIAL_KEEPS_BOUNDS) != 0u;
	vec4 sphere = place(instance, keeps ? pages[slot].bounds : kinds[instance.kind].sphere);
	return vec4(sphere.xyz, sphere.w + (keeps ? 0.0 : instance.margin));
}

bool shows_in(uint view, Instance instance, uint slot, uint material, vec4 bounds) {
	return touches(view, bounds) && !((material & MATERIAL_CULLS_BACK) != 0u && faces_away(view, instance, slot));
}

uint history_bit(uint instance, uint slot) {
	uint hash = instance * 0x9e3779b1u + slot * 0x85ebca77u;
	return ((hash ^ hash >> 15) * 0x846ca68bu) >> 11;
}

void choose_instances() {
	FOR_EACH(index, instance_count) {
		// Once the list has overflowed, the rest would be wasted, and could wrap the count round.
		if (task_counts[step] > capacity) {
			return;
		}
		Instance instance = instances[index];
		if ((instance.flags & INSTANCE_SHOWN) == 0u) {
			continue;
		}
		Kind kind = kinds[instance.kind];
		float largest = magnification(instance, kind.sphere);
		uint view_end = (instance.flags & INSTANCE_CASTS) != 0u ? view_count : camera_count;
		bool wants_detail = kind.root_error * largest * OUT_OF_VIEW_WEIGHT > 1.0;
		if (!wants_detail && !touches_any(0u, view_end, place(instance, kind.sphere) + vec4(0.0, 0.0, 0.0, instance.margin))) {
			continue;
		}
		// Pages are sorted by their parents' error, so only the first few can be fine enough to matter.
		uint task_count = 1u;
		while (task_count * PAGES_PER_TASK < kind.page_count
				&& pages[order[kind.first_page + task_count * PAGES_PER_TASK]].parent_error * largest > 1.0) {
			task_count++;
		}
		uint first = atomicAdd(task_counts[step], task_count);
		for (uint task = 0u; task < task_count && first + task < capacity; task++) {
			tasks[first + task] = uvec2(index, task * PAGES_PER_TASK);
		}
	}
}

void choose_page(uint index, Instance instance, uint slot) {
	float projected = pages[slot].own_error * magnification(instance, pages[slot].own_sphere);
	if (floatBitsToUint(projected) > projected_errors[slot]) {
		bool is_in_view = touches_any(0u, camera_count, place(instance, pages[slot].own_sphere));
		atomicMax(projected_errors[slot], floatBitsToUint(projected * (is_in_view ? 1.0 : OUT_OF_VIEW_WEIGHT)));
	}
	if (projected > 1.0 && pages[slot].finer_resident != 0u) {
		return;
	}
	uint material = material_of(instance, slot);
	vec4 bounds = bounds_of(instance, slot, material);
	uint flags = (instance.flags & INSTANCE_CASTS) != 0u && touches_any(camera_count, view_count, bounds) ? CASTS : 0u;
	for (uint view = 0u; view < camera_count; view++) {
		flags |= shows_in(view, instance, slot, material, bounds) ? IN_VIEW : 0u;
	}
	if (flags != 0u) {
		uint at = atomicAdd(candidate_counts[step], 1u);
		if (at < capacity) {
			candidates[at].instance = index;
			candidates[at].page = slot | flags;
		}
	}
}

void choose_pages() {
	FOR_EACH(task, task_counts[step] > capacity ? 0u : task_counts[step]) {
		Instance instance = instances[tasks[task].x];
		Kind kind = kinds[instance.kind];
		float largest = magnification(instance, kind.sphere);
		for (uint page = tasks[task].y; page < min(tasks[task].y + PAGES_PER_TASK, kind.page_count); page++) {
			uint slot = order[kind.first_page + page];
			float parent_error = pages[slot].parent_error;
			if (parent_error * largest <= 1.0) {
				break;
			} else if (parent_error * magnification(instance, pages[slot].parent_sphere) > 1.0) {
				choose_page(tasks[task].x, instance, slot);
			}
		}
	}
}

bool looms(Instance instance, uint slot) {
	vec4 sphere = place(instance, pages[slot].bounds);
	for (uint view = 0u; view < camera_count; view++) {
		if (sphere.w > LARGE_PAGE * distance(views[view].eye, sphere.xyz)) {
			return true;
		}
	}
	return false;
}

// Occluders are pages of this very frame, so nothing is ever hidden by what has gone. They reuse the tasks' list.
void gather_occluders() {
	if (gl_GlobalInvocationID.x == 0u) {
		occluder_vertices = STRIP_VERTICES;
	}
	FOR_EACH(index, candidate_count()) {
		uint instance = candidates[index].instance, page = candidates[index].page;
		uint bit = history_bit(instance, page & SLOT);
		bool was_visible = (history[bit >> 5] >> (bit & 31u) & 1u) != 0u;
		if ((page & IN_VIEW) != 0u && (was_visible || looms(instances[instance], page & SLOT))
				&& (material_of(instances[instance], page & SLOT) & MATERIAL_OCCLUDES) != 0u) {
			tasks[atomicAdd(occluder_count, 1u)] = uvec2(instance, page & SLOT);
		}
	}
}

ivec2 level_size(int level) {
	return ((textureSize(depth, 0) - 1) >> (level + 2)) + 1;
}

int level_start(int level) {
	int start = 0;
	for (int finer = 0; finer < level; finer++) {
		start += level_size(finer).x * level_size(finer).y;
	}
	return start;
}

void reduce_depth() {
	int level = int(step), start = level_start(level), finer_start = level_start(level - 1);
	ivec2 size = level_size(level), finer_size = level == 0 ? textureSize(depth, 0) : level_size(level - 1);
	FOR_EACH(index, uint(size.x * size.y)) {
		ivec2 at = ivec2(int(index) % size.x, int(index) / size.x);
		float furthest = 1.0;
		if (level == 0) {
			for (int part = 0; part < 16; part++) {
				furthest = min(furthest, texelFetch(depth, min(4 * at + ivec2(part & 3, part >> 2), finer_size - 1), 0).r);
			}
		} else {
			for (int part = 0; part < 4; part++) {
				ivec2 finer = min(2 * at + ivec2(part & 1, part >> 1), finer_size - 1);
				furthest = min(furthest, pyramid[finer_start + finer.y * finer_size.x + finer.x]);
			}
		}
		pyramid[start + int(index)] = furthest;
	}
}

// The extent is the sphere's lowest and highest place in the picture, from 0 to 1. Fails if it reaches the near plane.
bool project(uint view, vec4 sphere, out vec4 extent, out float nearest_depth) {
	mat4 clip = views[view].clip_from_eye;
	vec3 centre = sphere.xyz - views[view].eye;
	vec4 nearest = clip * vec4(centre - views[view].forward * sphere.w * 1.001, 1.0);
	if (nearest.w <= 0.0 || nearest.z >= nearest.w) {
		return false;
	}
	// Each of x, y and w varies by the radius times the length of its row.
	mat3 rows = transpose(mat3(clip[0].xyw, clip[1].xyw, clip[2].xyw));
	vec3 middle = (clip * vec4(centre, 1.0)).xyw;
	vec3 reach = sphere.w * vec3(length(rows[0]), length(rows[1]), length(rows[2]));
	vec2 low = middle.xy - reach.xy, high = middle.xy + reach.xy, ws = vec2(nearest.w, middle.z + reach.z);
	extent = 0.5 + 0.5 * vec4(min(low / ws.x, low / ws.y), max(high / ws.x, high / ws.y));
	nearest_depth = nearest.z / nearest.w;
	return true;
}

bool is_occluded(uint view, vec4 sphere) {
	vec4 extent;
	float nearest_depth;
	if (!project(view, sphere, extent, nearest_depth)) {
		return false;
	}
	vec2 pixels = vec2(textureSize(depth, 0));
	// A pixel more on each side allows for rounding.
	ivec2 first = ivec2(clamp(extent.xy * pixels - 1.0, vec2(0.0), pixels - 1.0));
	ivec2 last = ivec2(clamp(extent.zw * pixels + 1.0, vec2(0.0), pixels - 1.0));
	int level = max(findMSB(max(last.x - first.x, last.y - first.y)) - 2, 0);
	int start = level_start(level), width = level_size(level).x;
	float furthest = 1.0;
	for (int y = first.y >> (level + 2); y <= last.y >> (level + 2); y++) {
		for (int x = first.x >> (level + 2); x <= last.x >> (level + 2); x++) {
			furthest = min(furthest, pyramid[start + y * width + x]);
		}
	}
	return nearest_depth * 1.00001 < furthest;
}

// In view, and not yet seen by any camera.
bool is_undecided(uint index) {
	return (candidates[index].page & (IN_VIEW | VISIBLE)) == IN_VIEW;
}

struct PlacedPage {
	Instance instance;
	uint slot;
	uint material;
	vec4 bounds;
};

PlacedPage placed_candidate(uint index) {
	Instance instance = instances[candidates[index].instance];
	uint slot = candidates[index].page & SLOT, material = material_of(instance, slot);
	return PlacedPage(instance, slot, material, bounds_of(instance, slot, material));
}

void test_occlusion() {
	FOR_EACH(index, candidate_count()) {
		if (!is_undecided(index)) {
			continue;
		}
		PlacedPage page = placed_candidate(index);
		bool may_be_hidden = has_depth != 0u && (page.material & MATERIAL_OCCLUDABLE) != 0u;
		if ((camera_count == 1u || shows_in(step, page.instance, page.slot, page.material, page.bounds))
				&& !(may_be_hidden && is_occluded(step, page.bounds))) {
			candidates[index].page |= VISIBLE;
		}
	}
}

void rank() {
	uint triangles = 0u;
	FOR_EACH(index, candidate_count()) {
		uint instance = candidates[index].instance, page = candidates[index].page;
		uint material = material_of(instances[instance], page & SLOT) & MATERIAL_INDEX;
		if ((page & VISIBLE) != 0u) {
			candidates[index].ranks[0] = atomicAdd(list_counts[material], 1u);
			triangles += pages[page & SLOT].surface_and_triangles >> 16;
			uint bit = history_bit(instance, page & SLOT);
			atomicOr(history[bit >> 5], 1u << (bit & 31u));
		}
		if ((page & CASTS) != 0u) {
			candidates[index].ranks[1] = atomicAdd(list_counts[MATERIALS + material], 1u);
		}
	}
	if (triangles != 0u) {
		atomicAdd(visible_triangles, triangles);
	}
}

void write_commands() {
	FOR_EACH(material, material_count) {
		atomicMax(last_attempt, final_attempt());
		uvec2 start = uvec2(0u);
		for (uint earlier = 0u; earlier < material; earlier++) {
			start += uvec2(list_counts[earlier], list_counts[MATERIALS + earlier]);
		}
		list_starts[material] = start.x;
		list_starts[MATERIALS + material] = start.y;
		uvec4 visible = uvec4(STRIP_VERTICES, list_counts[material], 0u, start.x);
		uvec4 shadow = uvec4(STRIP_VERTICES, list_counts[MATERIALS + material], 0u, start.y);
		for (uint word = 0u; word < 4u; word++) {
			visible_commands[5u * material + word] = visible[word];
			shadow_commands[5u * material + word] = shadow[word];
		}
	}
}

void write_lists() {
	FOR_EACH(index, candidate_count()) {
		Candidate candidate = candidates[index];
		if ((candidate.page & (VISIBLE | CASTS)) == 0u) {
			continue;
		}
		Instance instance = instances[candidate.instance];
		uint material = material_of(instance, candidate.page & SLOT) & MATERIAL_INDEX;
		vec4 custom = vec4(page_address(candidate.page & SLOT, pages_per_layer), (instance.flags & INSTANCE_MIRRORED) != 0u);
		vec4 entry[4] = vec4[](instance.rows[0], instance.rows[1], instance.rows[2], custom);
		for (uint row = 0u; row < 4u; row++) {
			if ((candidate.page & VISIBLE) != 0u) {
				visible_list[4u * (list_starts[material] + candidate.ranks[0]) + row] = entry[row];
			}
			if ((candidate.page & CASTS) != 0u) {
				shadow_list[4u * (list_starts[MATERIALS + material] + candidate.ranks[1]) + row] = entry[row];
			}
		}
	}
}

// In `cull_terrain.glsl`.
void survey_meshes();
void choose_terrain();
void weigh_terrain();

// In the order of `Pass` in Rust.
void main() {
	if (PASS <= 1 && step > 0u && !overflowed(step - 1u)) {
		return;
	}
	switch (PASS) {
		case 0: choose_instances(); break;
		case 1: choose_pages(); break;
		case 2: gather_occluders(); break;
		case 3: survey_meshes(); break;
		case 4: choose_terrain(); break;
		case 5: weigh_terrain(); break;
		case 6: reduce_depth(); break;
		case 7: test_occlusion(); break;
		case 8: rank(); break;
		case 9: write_commands(); break;
		case 10: write_lists(); break;
	}
}
