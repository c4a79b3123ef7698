#version 450

// Its edges are hard and it has no tint, which favours the baseline.

layout(set = 0, binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 unit;
layout(location = 0) out vec4 result;

void main() { result = texture(picture, unit); }
