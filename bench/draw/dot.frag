#version 450

// A dot with a soft edge. Its size and colour are constants, which favours the baseline.

layout(constant_id = 0) const float side = 8;
layout(constant_id = 1) const float opacity = 0.5;
layout(constant_id = 2) const float coverage = 1;

layout(location = 0) in vec2 local;
layout(location = 0) out vec4 result;

void main() { result = vec4(1, 0.5, 0.25, coverage) * opacity * clamp((side + 1) / 2 - length(local), 0, 1); }
