// What placing.glsl needs on a device: a block's columns as the simulation left them, and the table of looks.

layout(set = 0, binding = 0) uniform samplerBuffer table;
layout(set = 1, binding = 0) uniform usamplerBuffer words;

struct Column {
  uint base;
  uint first_word;
  uint width;
  uint is_float;
};

// As `BlockHeader` in gpu/block_cache.hpp.
layout(set = 1, binding = 1) uniform Header {
  vec4 shared_look[look_rows];
  vec4 camera_moves[max_past_steps / 2];
  Column columns[max_columns];
};

// As `ListConstants` in draw/frame_plan.hpp, and then the block's length.
layout(push_constant) uniform List {
  vec2 picture_size, camera_center, camera_axis;
  float zoom, lag, coverage, shutter_steps, brightest;
  int followers_row;
  uint lanes;
};

const float atlas_gutter = 0;

uint lane;

bool is_array(int column) { return column >= column_past || (arrays >> column & 1) != 0; }

uint word(int column, uint index) { return texelFetch(words, int(columns[column].first_word + index)).x; }

int read_bits(int column) {
  uint base = columns[column].base;
  if (!is_array(column)) return int(base | hidden_zero());
  uint width = columns[column].width;
  uint byte = lane * width;
  uint mask = width == 4 ? ~0u : width * 255;
  return int(base + (word(column, byte >> 2) >> (byte & 3) * 8 & mask));
}

float read(int column) {
  int bits = read_bits(column);
  return columns[column].is_float != 0 ? intBitsToFloat(bits) : float(bits);
}

bool is_live() { return !is_array(column_live) || (word(column_live, lane >> 5) >> (lane & 31) & 1) != 0; }

vec4 read_table(int row) { return texelFetch(table, clamp(row, 0, textureSize(table) - 1)); }

vec4 read_look(int row) {
  if (!is_array(column_look)) return uintBitsToFloat(floatBitsToUint(shared_look[row]) | hidden_zero());
  return read_table(read_bits(column_look) * look_rows + row);
}

vec2 camera_move(int steps) {
  vec4 pair = camera_moves[max(steps - 1, 0) >> 1];
  return (steps & 1) != 0 ? pair.xy : pair.zw;
}

#include "turning.glsl"

#include "placing.glsl"
