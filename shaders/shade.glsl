// Works out how much of one copy of a sprite falls on a pixel.

#define VARYING in
#include "variant.glsl"

layout(set = 2, binding = 0) uniform sampler2D atlas;  // premultiplied; addressed in texels
layout(location = 0) out vec4 result;

const int max_streak_samples = 48;

bool is_paint(int kind) { return (paints >> kind & 1) != 0 && (!mixed_paints || abs(extras.z - kind) < 0.5); }

float square_share(vec2 place) {
  vec2 share = min(clamp((1 - abs(place)) * box.zw, 0, 1), 2 * box.zw - 1);
  return share.x * share.y;
}

float dot_share(vec2 place) { return clamp((1 - length(place)) * min(box.z, box.w), 0, 1); }

float glow_share(vec2 place) {
  float falloff = max(1 - dot(place, place), 0);
  return falloff * falloff * falloff;
}

vec4 sample_image(vec2 place) {
  bool nearest = is_paint(paint_nearest_image);
  // The nudge settles all pixels that lie just between two texels in the same way.
  vec2 unit = (place * box.zw + (nearest ? 1.0 / 64 : 0)) / (2 * box.zw - 1) + 0.5;
  vec2 texel = nearest ? floor(unit * cell.zw) + 0.5 : unit * cell.zw;
  float share = nearest ? float(floor(unit) == vec2(0)) : square_share(place);
  if (has(feature_tiles) && extras.w > 0.5) share = 1;
  // Half a texel from the cell's edge, filtering cannot reach a neighbour.
  return textureLod(atlas, cell.xy + clamp(texel, vec2(0.5), cell.zw - 0.5), 0) * share;
}

vec4 shade(vec2 place) {
  if (is_paint(paint_dot)) return vec4(dot_share(place));
  if (is_paint(paint_glow)) return vec4(glow_share(place));
  if (is_paint(paint_square) || !textured) return vec4(square_share(place));
  return sample_image(place);
}

// The mean of the sprite over its way from the tail, sampled only while its box is on the pixel.
vec4 shade_streak(vec2 place, vec2 tail) {
  vec2 pace = 1 / mix(tail, vec2(1e-6), lessThan(abs(tail), vec2(1e-6)));
  vec2 one_side = (place - 1) * pace, other_side = (place + 1) * pace;
  vec2 enters = min(one_side, other_side), leaves = max(one_side, other_side);
  float first = max(max(enters.x, enters.y), 0);
  float time = max(min(min(leaves.x, leaves.y), 1) - first, 0);
  float count = clamp(ceil(time * length(tail * box.zw) - 0.01), 1, max_streak_samples);
  vec4 sum = vec4(0);
  for (float index = 0.5; index < count; ++index) sum += shade(place - tail * (first + time * index / count));
  return sum * (time / count);
}

void main() { result = color * (shutter ? shade_streak(box.xy, extras.xy) : shade(box.xy)); }
