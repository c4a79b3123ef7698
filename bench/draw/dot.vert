#version 450

// The usual way to draw sprites: a strip of four vertices for each instance, placed by its attributes.

layout(constant_id = 0) const float side = 8;

layout(location = 0) in float xpos;
layout(location = 1) in float ypos;
layout(location = 0) out vec2 local;

layout(push_constant) uniform Constants {
  vec2 picture_size;
};

void main() {
  local = (vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 0.5) * (side + 1);
  gl_Position = vec4((vec2(xpos, ypos) + local) * 2 / picture_size - 1, 0, 1);
}
