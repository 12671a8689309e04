shader_type spatial;
render_mode cull_disabled, depth_draw_always, specular_occlusion_disabled;

#define STRATA_NO_REFRACTED_RAYS
#define STRATA_NO_SHADOW_RAYS
#include "traced_water.gdshaderinc"
