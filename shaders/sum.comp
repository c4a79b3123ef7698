#version 450
#extension GL_GOOGLE_include_directive : require

// Adds the light of small sprites to the pixels that they touch. Whole numbers sum alike in any order.

#include "variant.glsl"

uint hidden_zero() { return gl_GlobalInvocationID.x >> 31; }

#include "columns.glsl"

#include "atlas.glsl"

layout(local_size_x = copies_per_group) in;

// The low words of each pixel's red, green and blue, and then all the high words.
layout(set = 3, binding = 0) buffer Sums { uint sums[]; };

void add_light(uint pixel, vec3 light) {
  const float high_unit = 4294967296.0 / sum_units;
  uvec3 high = uvec3(light / high_unit);
  uvec3 low = uvec3((light - high * high_unit) * sum_units + 0.5);
  uvec3 before = uvec3(0);
  for (int part = 0; part < 3; ++part) {
    if (low[part] != 0) before[part] = atomicAdd(sums[3 * pixel + part], low[part]);
  }
  high += uvec3(lessThan(before + low, before));
  for (int part = 0; part < 3; ++part) {
    if (high[part] != 0) atomicAdd(sums[3 * (pixel + uint(picture_size.x) * uint(picture_size.y)) + part], high[part]);
  }
}

void main() {
  lane = gl_GlobalInvocationID.x / copies;
  if (lane >= lanes) return;
  Sprite sprite = place_sprite();
  Copy copy = place_copy(sprite, int(gl_GlobalInvocationID.x - lane * copies));
  if (!copy.is_drawn) return;

  present_paint = sprite.paint;
  Stamp stamp = Stamp(sprite.extent, textured ? find_frame(sprite) : vec4(0), false);
  vec2 to_box = sign(sprite.size) / sprite.extent;
  vec3 color = premultiplied_color(sprite, copy).rgb;
  vec2 half_size = upright_extent(hull_of(sprite, copy));
  ivec2 first = ivec2(clamp(copy.center - half_size + 0.5, vec2(0), picture_size));
  ivec2 end = ivec2(clamp(copy.center + half_size + 0.5, vec2(0), picture_size));
  for (int y = first.y; y < end.y; ++y) {
    for (int x = first.x; x < end.x; ++x) {
      vec2 place = turn_back(vec2(x, y) + 0.5 - copy.center, sprite.axis) * to_box;
      add_light(y * int(picture_size.x) + x, color * shade(place, stamp).rgb);
    }
  }
}
