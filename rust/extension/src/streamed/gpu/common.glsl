// What the culling and occluder shaders share. Each struct has a twin in Rust.

struct Instance {
	vec4 rows[3];
	uint kind;
	uint flags;
	float scale;
	float margin;
};

struct Terrain {
	Instance instance;
	ivec3 origin;
	uint layers;
};

// A terrain page that is to be drawn. Only the shaders know this one.
struct ChosenPage {
	// From the eye.
	vec3 corner;
	uint terrain;
	ivec3 address;
	uint quads;
};

const uint INSTANCE_SHOWN = 1u;
const uint INSTANCE_CASTS = 2u;
const uint INSTANCE_MIRRORED = 4u;

// Of the page texture.
const uint PAGES_PER_ROW = 8u;
const uint TEXELS_PER_PAGE = 224u;

vec3 to_world(Instance instance, vec3 point) {
	vec4 local = vec4(point, 1.0);
	return vec3(dot(instance.rows[0], local), dot(instance.rows[1], local), dot(instance.rows[2], local));
}

ivec3 page_address(uint slot, uint pages_per_layer) {
	uint in_layer = slot % pages_per_layer;
	return ivec3(in_layer % PAGES_PER_ROW * TEXELS_PER_PAGE, in_layer / PAGES_PER_ROW, slot / pages_per_layer);
}
