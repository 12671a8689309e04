shader_type spatial;
render_mode cull_disabled, depth_draw_always, specular_occlusion_disabled;

#include "traced_water.gdshaderinc"
