// Places one copy of one sprite: the leader, or one of the followers that exist only here.

#define VARYING out
#include "variant.glsl"

#include "columns.glsl"

// As `ListConstants` in gpu/painter.hpp.
layout(push_constant) uniform List {
  vec2 picture_size;
  vec2 camera_center;
  vec2 camera_axis;
  float zoom;
  float lag;
  float coverage;  // 1 to cover what lies beneath, 0 to add to it
  float shutter_steps;
  int followers_row;
};

const float full_turn = 6.283185307;

vec2 position, last_step, mean_step;

// Turns clockwise in the picture by the angle of `axis`, and scales by its length.
vec2 turn(vec2 vector, vec2 axis) {
  return vec2(vector.x * axis.x - vector.y * axis.y, vector.x * axis.y + vector.y * axis.x);
}

vec2 turn_back(vec2 vector, vec2 axis) { return turn(vector, vec2(axis.x, -axis.y)); }

vec2 steps_ago(int steps) { return read_pair(column_past + 2 * (steps - 1)); }

// Walks back along the past positions, as far as the sprite goes in `steps` at its mean pace.
vec2 trail_offset(float steps) {
  vec2 legs[past_steps + 1];
  vec2 from = position;
  float whole = 0;
  for (int index = 0; index < past_steps; ++index) {
    vec2 to = steps_ago(index + 1);
    legs[index] = to - from;
    whole += length(legs[index]);
    from = to;
  }
  float left = whole / past_steps * steps + lag * length(last_step);
  vec2 offset = lag * last_step;
  vec2 direction = vec2(0);
  for (int index = 0; index < past_steps; ++index) {
    float span = length(legs[index]);
    if (span > 0) direction = legs[index] / span;
    offset += direction * min(left, span);
    left -= min(left, span);
  }
  return offset + direction * left;
}

// The offset from the leader, and the opacity.
vec3 follower(uint copy) {
  vec2 entry = texelFetch(table, followers_row + int(copy)).xy;  // steps ahead, opacity
  vec2 offset = mean_step * entry.x;
  if (past_steps > 1 && entry.x < 0) offset = trail_offset(-entry.x);
  // Followers fade as they come within half a unit of the leader, so that a resting sprite is unblurred.
  bool fades = copy != 0 && (entry.x != 0 || mean_step == vec2(0));
  return vec3(offset, entry.y * (fades ? min(2 * length(offset), 1) : 1));
}

// A float cannot tell one tick from the next after three days, so ticks are worked with as integers.
int join_halves(vec2 halves) { return int(halves.x) << 16 | int(halves.y); }

// What `rotation_per_tick` has added. Whole turns drop out as the product wraps.
float spin(float fine_turns) {
  int tick = int(read_bits(column_tick)), coarse = join_halves(read_look(look_ticks).xy);
  float behind = last_step == vec2(0) ? 0 : lag;
  return full_turn * ((float(coarse * tick) - coarse * behind) / 4294967296.0 + fine_turns * tick);
}

vec2 heading() {
  vec4 rule = read_look(look_turn);
  float angle = mod(read(column_angle) + rule.x + spin(rule.y), full_turn);
  vec2 axis = angle == 0 ? vec2(1, 0) : vec2(cos(angle), sin(angle));
  if (has(feature_faces_motion)) {
    vec2 velocity = read_pair(column_xvel);
    // As `least_speed_with_heading` in scene/heading.hpp.
    if (max(abs(velocity.x), abs(velocity.y)) < 1e-12) velocity = read_pair(column_heading);
    // Its square might not fit a float.
    float longer = max(abs(velocity.x), abs(velocity.y));
    if (rule.z != 0 && longer > 0) axis = turn(axis, normalize(velocity / longer));
  }
  return turn(axis, camera_axis);
}

void apply_ramps(inout vec4 tint, inout vec2 size) {
  vec4 ramp = read_look(look_ramp);
  int first = join_halves(read_look(look_ticks).zw);
  uint since = uint(max(int(read_bits(column_tick)), first) - first);
  int row = int(ramp.x) + 2 * int(min(since * ramp.y, ramp.z));
  tint *= texelFetch(table, row);
  size *= texelFetch(table, row + 1).x;
}

// A round shape that slipped between pixels would twinkle, so a small one gets fainter instead of smaller.
void keep_from_twinkling(float paint, inout float opacity, inout vec2 size) {
  float least = paint == paint_glow ? 3 : paint == paint_dot ? 2 : 0;
  vec2 growth = max(least / abs(size), 1);
  opacity /= growth.x * growth.y;
  size *= growth;
}

// The sprite's frame, at the level of detail that suits its size.
vec4 find_cell(vec2 size) {
  ivec4 sheet = ivec4(read_look(look_sheet));
  vec2 texels_per_pixel = texelFetch(table, sheet.x).zw / abs(size);
  int level = clamp(int(log2(max(texels_per_pixel.x, texels_per_pixel.y)) + 0.3), 0, sheet.y);
  vec4 first = texelFetch(table, sheet.x + level);
  int index = min(int(read_bits(column_frame)), sheet.w);
  int row = int((index + 0.5) / sheet.z);
  return vec4(first.xy + first.zw * vec2(index - row * sheet.z, row), first.zw);
}

// Half the width, along `direction`, of a box with those half sizes and that x axis.
float reach(vec2 half_size, vec2 axis, vec2 direction) { return dot(half_size, abs(turn_back(direction, axis))); }

// This vertex's corner of a quad that holds the box and its streak.
vec2 corner_of(vec2 center, vec2 extent, vec2 axis, vec2 streak) {
  vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1 & 1) * 2 - 1;
  // Leaves out the row of empty pixels that a sprite at a whole position just touches. The amount lies on
  // the rasteriser's grid, since a corner that is snapped would shift what is interpolated from it.
  extent -= 1.0 / 128;
  if (shutter && dot(streak, streak) > 0) {
    vec2 along = normalize(streak);
    extent = vec2(reach(extent, axis, along) + length(streak) / 2, reach(extent, axis, vec2(-along.y, along.x)));
    return center + streak / 2 + turn(corner * extent, along);
  }
  if (turned) return center + turn(corner * extent, axis);
  // Cut to the picture here, an upright quad never reaches the clipper, which would split it.
  return clamp(center + corner * extent, vec2(0), picture_size);
}

// Two soft edges that meet let the background through, so a tile has hard ones. Its corners come from
// the grid, to be the same bits as its neighbours': the rasteriser then gives each pixel to just one.
// Returns whether the sprite is a tile, and if so moves `pixel` to this vertex's corner of it.
bool fit_to_grid(inout vec2 pixel) {
  if (last_step != vec2(0) || mean_step != vec2(0) || read(column_scale) != 1 || read(column_angle) != 0) return false;
  ivec2 grids = ivec2(read_look(look_grids));
  for (int row = grids.x; row < grids.x + 2 * grids.y; row += 2) {
    vec4 grid = texelFetch(table, row);  // the first cell's corner, and its size
    vec2 index = round((position - grid.xy) / grid.zw);
    precise vec2 miss = grid.xy + index * grid.zw - position;
    if (!all(lessThan(abs(miss), grid.zw / 1024))) continue;
    index += vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1 & 1);
    precise vec2 place = grid.xy + index * grid.zw - camera_center + texelFetch(table, row + 1).xy;
    precise vec2 corner = picture_size / 2 + (place.x * camera_axis + place.y * vec2(-camera_axis.y, camera_axis.x)) * zoom;
    // On every rasteriser's grid. Between two of its points, a quad that is clipped may round the other way.
    corner = round(corner * 16) / 16;
    pixel = camera_axis.y == 0 ? clamp(corner, vec2(0), picture_size) : corner;
    return true;
  }
  return false;
}

void main() {
  gl_Position = vec4(0, 0, 0, 1);  // Four corners in one place draw nothing.
  uint quad = gl_InstanceIndex * quads_per_instance + (gl_VertexIndex >> 2);
  lane = quad / copies;
  if (!is_live() || int(read_bits(column_frame)) < 0) return;

  position = read_pair(column_xpos);
  last_step = past_steps > 0 ? position - steps_ago(1) : vec2(0);
  mean_step = past_steps > 1 ? (position - steps_ago(past_steps)) / past_steps : last_step;
  vec3 copy = copies > 1 ? follower(quad - lane * copies) : vec3(0, 0, 1);

  vec4 outline = read_look(look_box);
  vec2 size = outline.xy * (read(column_scale) * zoom);
  vec4 tint = read_look(look_color);
  if (has(feature_tint)) tint = clamp(vec4(read_pair(column_tint), read_pair(column_tint + 2)), 0, 1);
  if (has(feature_ramps)) apply_ramps(tint, size);
  float paint = read_look(look_turn).w;
  keep_from_twinkling(paint, tint.a, size);

  vec2 axis = turned ? heading() : vec2(1, 0);
  vec2 place = position - camera_center - lag * last_step + copy.xy;
  vec2 center = picture_size / 2 + turn(place, camera_axis * zoom) + turn((0.5 - outline.zw) * size, axis);
  vec2 streak = shutter ? turn(-mean_step * shutter_steps, camera_axis * zoom) : vec2(0);
  vec2 extent = abs(size) / 2 + (paint == paint_glow ? 0 : 0.5);
  vec2 pixel = corner_of(center, extent, axis, streak);
  bool is_tile = has(feature_tiles) && fit_to_grid(pixel);

  vec2 to_box = sign(size) / extent;
  box = vec4(turn_back(pixel - center, axis) * to_box, extent);
  if (is_tile && paint == paint_square) box = vec4(0, 0, 1, 1);  // Each pixel is then its middle.
  color = vec4(tint.rgb, coverage) * (tint.a * copy.z);
  if (textured) cell = find_cell(size);
  extras = vec4(turn_back(streak, axis) * to_box, paint, is_tile);

  bool is_finite = dot(abs(center) + abs(size) + abs(streak), vec2(1)) < 1e30;
  if (is_finite && tint.a * copy.z > 0 && size.x * size.y != 0) gl_Position.xy = pixel * 2 / picture_size - 1;
}
