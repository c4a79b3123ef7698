#version 450

// An 8-pixel dot with a soft edge. Its size and colour are constants, which favours the baseline.

layout(location = 0) in vec2 local;
layout(location = 0) out vec4 result;

void main() { result = vec4(0.5, 0.25, 0.125, 0.5) * clamp(4.5 - length(local), 0, 1); }
