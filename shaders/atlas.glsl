// What shading.glsl needs on a device.

layout(set = 2, binding = 0) uniform sampler2D atlas;  // premultiplied; addressed in texels

float present_paint;

bool is_paint(int kind) { return (paints >> kind & 1) != 0 && (!mixed_paints || abs(present_paint - kind) < 0.5); }

vec4 sample_atlas(vec2 texel) { return textureLod(atlas, texel, 0); }

#include "shading.glsl"
