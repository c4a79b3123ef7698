// Reads a block's columns as the simulation left them, and the table of looks.

layout(set = 0, binding = 0) uniform samplerBuffer table;
layout(set = 1, binding = 0) uniform usamplerBuffer words;

struct Column {
  uint base;
  uint first_word;
  uint width;
  uint is_float;
};

layout(set = 1, binding = 1) uniform Header {
  vec4 shared_look[look_rows];
  Column columns[max_columns];
};

uint lane;

// lavapipe 22 compiles a shader that branches on a uniform again for every frame, and never frees it.
// So what the header says is mixed with a zero that it cannot see through.
uint hidden_zero() { return uint(gl_InstanceIndex) >> 31; }

bool is_array(int column) { return column >= column_past || (arrays >> column & 1) != 0; }

uint word(int column, uint index) { return texelFetch(words, int(columns[column].first_word + index)).x; }

uint read_bits(int column) {
  uint base = columns[column].base;
  if (!is_array(column)) return base | hidden_zero();
  uint width = columns[column].width;
  uint byte = lane * width;
  uint mask = width == 4 ? ~0u : width * 255;
  return base + (word(column, byte >> 2) >> (byte & 3) * 8 & mask);
}

float read(int column) {
  uint bits = read_bits(column);
  return columns[column].is_float != 0 ? uintBitsToFloat(bits) : float(int(bits));
}

vec2 read_pair(int column) { return vec2(read(column), read(column + 1)); }

bool is_live() { return !is_array(column_live) || (word(column_live, lane >> 5) >> (lane & 31) & 1) != 0; }

vec4 read_look(int row) {
  if (!is_array(column_look)) return uintBitsToFloat(floatBitsToUint(shared_look[row]) | hidden_zero());
  return texelFetch(table, int(read_bits(column_look)) * look_rows + row);
}
