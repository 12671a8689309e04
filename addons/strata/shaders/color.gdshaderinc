// The Compatibility renderer gives textures and takes ALBEDO and EMISSION in sRGB. The others are linear.

// What the renderer makes of a colour.
vec3 strata_to_linear(vec3 color) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return color * (0.0125229 + color * (0.6821711 + color * 0.3053060));
#else
	return color;
#endif
}

vec3 strata_from_linear(vec3 linear) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	// A plain power is off by half in the dark, so one step of Newton's method follows it.
	vec3 guess = pow(max(linear, 0.0), vec3(1.0 / 2.2));
	return guess - (strata_to_linear(guess) - linear) / (0.0125229 + guess * (1.3643422 + guess * 0.915918));
#else
	return linear;
#endif
}
