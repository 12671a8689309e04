// Continues `cull.glsl`: chooses the terrain pages that lie in front of meshes, for the camera that `step` names.

struct TerrainPage {
	ivec3 corner;
	uint quads_and_terrain;
	vec4 sphere;
};

// Of the terrain's page texture.
const uint TERRAIN_PAGES_PER_ROW = 32u;
const uint TERRAIN_PAGE_TEXELS = 64u;
const uint TERRAIN_PAGE_INDICES = 192u;

const int CELLS_A_SIDE = 32;
// Terrain is left out where drawing it again would cost more than the meshes that it might hide.
const uint TERRAIN_PAGES_PER_MESH_PAGE = 4u;
const uint CHEAP_TERRAIN_PAGES = 256u;

layout(set = 0, binding = 16, std430) restrict readonly buffer Terrains { Terrain terrains[]; };
layout(set = 0, binding = 17, std430) restrict readonly buffer TerrainPages { TerrainPage terrain_pages[]; };
layout(set = 0, binding = 18, std430) restrict buffer Survey {
	uint terrain_indices;
	uint chosen_count;
	uint rest_of_command[3];
	uint hideable_count;
	// For each part of the picture, the bits of the distance to its furthest mesh page.
	uint furthest_meshes[CELLS_A_SIDE * CELLS_A_SIDE];
};
layout(set = 0, binding = 19, std430) restrict writeonly buffer ChosenPages { ChosenPage chosen_pages[]; };

ivec4 cells_of(vec4 extent) {
	return ivec4(clamp(extent * float(CELLS_A_SIDE), 0.0, float(CELLS_A_SIDE - 1)));
}

// Such bits are in the order of their floats.
uint distance_bits(vec4 sphere) {
	return floatBitsToUint(max(dot(sphere.xyz - views[step].eye, views[step].forward) - sphere.w, MIN_DISTANCE));
}

void survey_meshes() {
	uint count = 0u;
	FOR_EACH(index, candidate_count()) {
		if (!is_undecided(index)) {
			continue;
		}
		PlacedPage page = placed_candidate(index);
		vec4 bounds = page.bounds, extent;
		float nearest_depth;
		if ((page.material & MATERIAL_OCCLUDABLE) == 0u || !touches(step, bounds) || !project(step, bounds, extent, nearest_depth)) {
			continue;
		}
		count++;
		ivec4 cells = cells_of(extent);
		uint gap = distance_bits(bounds);
		for (int y = cells.y; y <= cells.w; y++) {
			for (int x = cells.x; x <= cells.z; x++) {
				if (gap > furthest_meshes[y * CELLS_A_SIDE + x]) {
					atomicMax(furthest_meshes[y * CELLS_A_SIDE + x], gap);
				}
			}
		}
	}
	if (count != 0u) {
		atomicAdd(hideable_count, count);
	}
}

bool is_before_a_mesh(vec4 sphere) {
	vec4 extent;
	float nearest_depth;
	ivec4 cells = cells_of(project(step, sphere, extent, nearest_depth) ? extent : vec4(0.0, 0.0, 1.0, 1.0));
	uint gap = distance_bits(sphere);
	for (int y = cells.y; y <= cells.w; y++) {
		for (int x = cells.x; x <= cells.z; x++) {
			if (gap < furthest_meshes[y * CELLS_A_SIDE + x]) {
				return true;
			}
		}
	}
	return false;
}

void choose_terrain() {
	FOR_EACH(slot, hideable_count == 0u ? 0u : terrain_page_count) {
		TerrainPage page = terrain_pages[slot];
		uint number = page.quads_and_terrain >> 16, quads = page.quads_and_terrain & 0xffffu;
		if (quads == 0u || (terrains[number].layers & views[step].layers) == 0u) {
			continue;
		}
		Instance instance = terrains[number].instance;
		vec3 corner = vec3(page.corner - terrains[number].origin);
		vec4 sphere = place(instance, page.sphere + vec4(corner, 0.0));
		if (touches(step, sphere) && is_before_a_mesh(sphere)) {
			uint in_layer = slot % terrain_pages_per_layer;
			uvec2 texel = uvec2(in_layer % TERRAIN_PAGES_PER_ROW * TERRAIN_PAGE_TEXELS, in_layer / TERRAIN_PAGES_PER_ROW);
			chosen_pages[atomicAdd(chosen_count, 1u)] = ChosenPage(
					to_world(instance, corner) - views[step].eye, number, ivec3(texel, slot / terrain_pages_per_layer), quads);
		}
	}
}

void weigh_terrain() {
	if (gl_GlobalInvocationID.x == 0u) {
		terrain_indices = TERRAIN_PAGE_INDICES;
		if (chosen_count > CHEAP_TERRAIN_PAGES + TERRAIN_PAGES_PER_MESH_PAGE * hideable_count) {
			chosen_count = 0u;
		}
	}
}
