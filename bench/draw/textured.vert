#version 450

layout(constant_id = 0) const float side = 16;

layout(location = 0) in float xpos;
layout(location = 1) in float ypos;
layout(location = 2) in float angle;
layout(location = 0) out vec2 unit;

layout(push_constant) uniform Constants {
  vec2 picture_size;
};

void main() {
  unit = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
  vec2 offset = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * (unit - 0.5) * side;
  gl_Position = vec4((vec2(xpos, ypos) + offset) * 2 / picture_size - 1, 0, 1);
}
