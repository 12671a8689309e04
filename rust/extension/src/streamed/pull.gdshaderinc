
uniform highp usampler2DArray strata_mesh_pages : filter_nearest;

vec3 strata_direction(vec2 folded) {
	vec3 direction = vec3(folded, 1.0 - abs(folded.x) - abs(folded.y));
	direction.xy += max(-direction.z, 0.0) * mix(vec2(1.0), vec2(-1.0), step(0.0, folded));
	return normalize(direction);
}

highp uvec4 strata_texel(vec4 page, int texel) {
	return texelFetch(strata_mesh_pages, ivec3(page.xyz + 0.5) + ivec3(texel, 0, 0), 0);
}

highp vec2 strata_floats(highp uvec4 texel) {
	return uintBitsToFloat(texel.xz | (texel.yw << uvec2(16u)));
}

// The binormal's sign is in w.
vec4 strata_tangent(vec4 page, int index) {
	uvec4 pair = strata_texel(page, 192 + index / 2);
	vec2 folded = vec2(index % 2 == 0 ? pair.xy : pair.zw) / 65535.0 * 2.0 - 1.0;
	return vec4(strata_direction(vec2(folded.x, abs(folded.y) * 2.0 - 1.0)), sign(folded.y));
}

// The engine does this for a mesh instance, and not for those of a MultiMesh.
mat3 strata_normal_matrix(mat3 model) {
	vec3 scales = vec3(length(model[0]), length(model[1]), length(model[2]));
	bool is_uniform = min(scales.x, min(scales.y, scales.z)) >= 0.999 * max(scales.x, max(scales.y, scales.z));
	if (is_uniform) {
		return model;
	}
	return transpose(inverse(model));
}

