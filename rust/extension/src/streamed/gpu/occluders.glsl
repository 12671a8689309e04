// Draws the depth of the pages that may hide others.

layout(set = 0, binding = 0, std430) restrict readonly buffer Instances { Instance instances[]; };
layout(set = 0, binding = 1, std430) restrict readonly buffer Occluders { uvec2 occluders[]; };
layout(set = 0, binding = 2) uniform usampler2DArray pages;

layout(push_constant, std430) uniform Constants {
	mat4 clip_from_eye;
	vec3 eye;
	uint pages_per_layer;
};

void main() {
	uvec2 occluder = occluders[gl_InstanceIndex];
	Instance instance = instances[occluder.x];
	int index = clamp(gl_VertexIndex - int((instance.flags & INSTANCE_MIRRORED) != 0u), 0, 63);
	ivec3 address = page_address(occluder.y, pages_per_layer) + ivec3(3 * index, 0, 0);
	uvec4 first = texelFetch(pages, address, 0);
	uvec4 second = texelFetch(pages, address + ivec3(1, 0, 0), 0);
	vec3 position = uintBitsToFloat(uvec3(first.xz, second.x) | uvec3(first.yw, second.y) << 16);
	gl_Position = clip_from_eye * vec4(to_world(instance, position) - eye, 1.0);
}
