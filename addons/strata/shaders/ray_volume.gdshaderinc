// Walks a ray through a terrain's ray volume, from one thing that it may hit to the next. docs/architecture.md
// specifies the texels. All positions count voxels from the volume's anchor.

// The terrain sets these.
uniform highp usampler2DArray strata_rays : filter_nearest;
uniform mat4 strata_terrain_to_volume;
// The anchor's x and z in the world, then those of the centre of the levels from there; and its y.
uniform ivec4 strata_terrain_anchor;
uniform int strata_terrain_anchor_y;
// Around all that can be hit. Heights in texels count from the low corner.
uniform ivec3 strata_terrain_low;
uniform ivec3 strata_terrain_high;

const int STRATA_FINEST = 2;
const int STRATA_COARSEST = 9;
// Each level reaches at least this many of its cells from the centre.
const int STRATA_SURE_CELLS = 112;
const int STRATA_HAS_DETAIL = 65535;
const int STRATA_NO_GROUND = 254;
const int STRATA_ENDLESS = 1048576;
const int STRATA_MOST_STEPS = 384;

// What a voxel holds. The last two are for a coarse cell, and for the end of the walk.
const int STRATA_SOLID_CUBE = 0;
const int STRATA_PROXY = 1;
const int STRATA_SOLID_POLYGONS = 2;
const int STRATA_CUTOUT = 3;
const int STRATA_TRANSLUCENT = 4;
const int STRATA_COARSE = 5;
const int STRATA_NOTHING = 6;

struct StrataWalk {
	vec3 origin;
	// Not of unit length, so that distances stay those of the scene.
	vec3 direction;
	vec3 inverse;
	float distance;
	float end;
	ivec3 voxel;
	// Across which the ray entered the voxel; -1 where it starts.
	int axis;
	int level;
	int steps_left;
	// What was found, and where that texel lies. For a coarse cell: whether it has a colour, then that or its block.
	ivec4 texel;
	int address;
};

ivec4 strata_ray_texel(int address) {
	return ivec4(texelFetch(strata_rays, ivec3(address & 255, (address >> 8) & 63, address >> 14), 0));
}

ivec4 strata_cell(ivec2 spot, int level) {
	ivec2 cell = ((spot + strata_terrain_anchor.xy) >> level) & ivec2(255);
	return strata_ray_texel(((level - STRATA_FINEST) << 16) | (cell.y << 8) | cell.x);
}

int strata_level_at(ivec2 spot) {
	ivec2 offset = abs(spot - strata_terrain_anchor.zw);
	float cells = float(max(offset.x, offset.y) + 2) / float(STRATA_SURE_CELLS);
	return clamp(int(ceil(log2(cells))), STRATA_FINEST, STRATA_COARSEST);
}

// The Compatibility renderer has no bitCount.
int strata_bit_count(uvec2 bits) {
	uvec2 pairs = bits - ((bits >> 1u) & uvec2(0x55555555u));
	uvec2 nibbles = (pairs & uvec2(0x33333333u)) + ((pairs >> 2u) & uvec2(0x33333333u));
	uvec2 bytes = (nibbles + (nibbles >> 4u)) & uvec2(0x0f0f0f0fu);
	return int(((bytes.x + bytes.y) * 0x01010101u) >> 24u);
}

// Whether the voxels at this point of the scene are exact, and not a coarse cell.
bool strata_is_exact(vec3 point) {
	ivec2 spot = ivec2(floor((strata_terrain_to_volume * vec4(point, 1.0)).xz));
	return strata_terrain_high.y > strata_terrain_low.y && strata_level_at(spot) == STRATA_FINEST
			&& strata_cell(spot, STRATA_FINEST).z == STRATA_HAS_DETAIL;
}

// The ray is in the scene's space.
StrataWalk strata_begin_walk(vec3 origin, vec3 direction, float max_distance) {
	StrataWalk walk;
	walk.origin = (strata_terrain_to_volume * vec4(origin, 1.0)).xyz;
	walk.direction = mat3(strata_terrain_to_volume) * direction;
	walk.direction += (1.0 - step(1e-9, abs(walk.direction))) * 2e-9;
	walk.inverse = 1.0 / walk.direction;
	vec3 to_low = (vec3(strata_terrain_low) - walk.origin) * walk.inverse;
	vec3 to_high = (vec3(strata_terrain_high) - walk.origin) * walk.inverse;
	vec3 entries = min(to_low, to_high);
	vec3 exits = max(to_low, to_high);
	walk.distance = max(max(entries.x, entries.y), max(entries.z, 0.0));
	walk.end = min(min(exits.x, exits.y), min(exits.z, max_distance));
	walk.axis = walk.distance == 0.0 ? -1 : (walk.distance == entries.x ? 0 : (walk.distance == entries.y ? 1 : 2));
	vec3 start = walk.origin + walk.direction * walk.distance;
	walk.voxel = max(min(ivec3(floor(start)), strata_terrain_high - 1), strata_terrain_low);
	walk.level = strata_level_at(walk.voxel.xz);
	walk.steps_left = STRATA_MOST_STEPS;
	return walk;
}

// Moves to the first voxel past a box that the ray is in. The box lies within the current cell.
void strata_leave(inout StrataWalk walk, ivec3 low, ivec3 high) {
	ivec3 ahead = ivec3(greaterThan(walk.direction, vec3(0.0)));
	ivec3 walls = low + ahead * (high - low);
	vec3 exits = (vec3(walls) - walk.origin) * walk.inverse;
	walk.distance = min(exits.x, min(exits.y, exits.z));
	walk.axis = walk.distance == exits.x ? 0 : (walk.distance == exits.y ? 1 : 2);
	ivec3 inside = clamp(ivec3(floor(walk.origin + walk.direction * walk.distance)), low, high - 1);
	ivec3 next = inside + ivec3(equal(ivec3(walk.axis), ivec3(0, 1, 2))) * (walls + ahead - 1 - inside);
	bool leaves_parent = ((next.x ^ walk.voxel.x) | (next.z ^ walk.voxel.z)) >> (walk.level + 1) != 0;
	walk.level = min(walk.level + int(leaves_parent), STRATA_COARSEST);
	walk.voxel = next;
}

// Stops at the first voxel of the brick that holds something, and returns its bit, or else -1.
int strata_cross_brick(inout StrataWalk walk, uvec2 mask) {
	ivec3 ahead = ivec3(greaterThan(walk.direction, vec3(0.0)));
	ivec3 voxel = walk.voxel & ivec3(3);
	vec3 exits = (vec3(walk.voxel + ahead) - walk.origin) * walk.inverse;
	float reached = walk.distance;
	int axis = walk.axis;
	while (((voxel.x | voxel.y | voxel.z) & ~3) == 0) {
		int bit = voxel.x | (voxel.z << 2) | (voxel.y << 4);
		if ((((bit < 32 ? mask.x : mask.y) >> uint(bit & 31)) & 1u) != 0u) {
			walk.voxel = (walk.voxel & ivec3(~3)) | voxel;
			walk.distance = reached;
			walk.axis = axis;
			return bit;
		}
		reached = min(exits.x, min(exits.y, exits.z));
		axis = reached == exits.x ? 0 : (reached == exits.y ? 1 : 2);
		bvec3 crossed = equal(ivec3(axis), ivec3(0, 1, 2));
		voxel += ivec3(crossed) * (2 * ahead - 1);
		exits += vec3(crossed) * abs(walk.inverse);
	}
	return -1;
}

// Returns what it stopped at. To go on from a voxel, leave it first.
int strata_walk_on(inout StrataWalk walk) {
	int found = STRATA_NOTHING;
	int bit = -1;
	uvec2 mask = uvec2(0u);
	for (; walk.steps_left > 0 && walk.distance < walk.end; walk.steps_left--) {
		ivec4 cell = strata_cell(walk.voxel.xz, walk.level);
		int top = strata_terrain_low.y + (cell.x >> 1);
		ivec3 low = (walk.voxel >> walk.level) << walk.level;
		ivec3 high = low + (1 << walk.level);
		if (walk.voxel.y >= top) {
			low.y = top;
			high.y = STRATA_ENDLESS;
		} else if (cell.z != STRATA_HAS_DETAIL) {
			ivec2 roots = ivec2(cell.z & 255, cell.z >> 8);
			ivec2 depths = (roots * roots + 63) >> 6;
			high.y = cell.z == 0 ? -STRATA_ENDLESS : top - depths.x;
			low.y = roots.y == STRATA_NO_GROUND ? -STRATA_ENDLESS : high.y - depths.y;
			if (walk.voxel.y >= high.y || walk.voxel.y < low.y) {
				if (walk.axis >= 0) {
					walk.texel = walk.voxel.y >= high.y ? ivec4(cell.x & 1, cell.y, 0, 0) : ivec4(0, cell.w, 0, 0);
					found = STRATA_COARSE;
					break;
				}
				// A cell is coarser than what is drawn, so a ray may start within it.
				low.y = -STRATA_ENDLESS;
				high.y = top;
			}
		} else if (walk.level > STRATA_FINEST) {
			walk.level--;
			continue;
		} else {
			int brick = ((top - 1) >> 2) - (walk.voxel.y >> 2);
			if (brick >= cell.w >> 6) {
				low.y = -STRATA_ENDLESS;
				high.y = (((top - 1) >> 2) + 1 - (cell.w >> 6)) << 2;
			} else {
				walk.address = (cell.y | ((cell.w & 63) << 16)) + 2 * brick;
				uvec4 rows = uvec4(strata_ray_texel(walk.address));
				mask = rows.xz | (rows.yw << 16u);
				if (mask != uvec2(0u)) {
					bit = strata_cross_brick(walk, mask);
					if (bit >= 0) {
						break;
					}
				}
			}
		}
		strata_leave(walk, low, high);
	}
	if (bit >= 0 && walk.distance < walk.end) {
		uint below = (1u << uint(bit & 31)) - 1u;
		ivec4 ahead = strata_ray_texel(walk.address + 1);
		walk.address += (ahead.x | (ahead.y << 16)) + strata_bit_count(mask & (bit < 32 ? uvec2(below, 0u) : uvec2(0xffffffffu, below)));
		walk.texel = strata_ray_texel(walk.address);
		found = walk.texel.x >> 13;
	}
	return found;
}
