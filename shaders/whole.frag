#version 450
#extension GL_GOOGLE_include_directive : require

// The draws that cover the whole picture, or the whole grid of its bloom.

#include "lanes.glsl"

layout(constant_id = 0) const int job = 0;
layout(constant_id = 1) const int tonemap = 0;
layout(constant_id = 2) const int blooms = 0;

// As `PostConstants` in draw/post_constants.hpp.
layout(push_constant) uniform Post {
  int width, height;
  int columns, rows, cell_side;
  float exposure, threshold, bloom_strength, radius_in_cells;
};
#define strength (blooms != 0 ? bloom_strength : 0.0)

layout(set = 0, binding = 0) uniform sampler2D source;
layout(set = 0, binding = 1) uniform sampler2D bloom;
layout(set = 0, binding = 2) readonly buffer Sums { uint sums[]; };
layout(location = 0) out vec4 result;

vec4 light_at(int x, int y) { return texelFetch(source, ivec2(x, y), 0); }
vec4 unblurred_at(int x, int y) { return x >= 0 && y >= 0 && x < columns && y < rows ? light_at(x, y) : vec4(0); }
vec4 bloom_at(int x, int y) { return texelFetch(bloom, ivec2(x, y), 0); }

#include "post.glsl"

vec3 words_of(int pixel) { return vec3(sums[3 * pixel], sums[3 * pixel + 1], sums[3 * pixel + 2]); }

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  if (job == job_white) result = vec4(1);
  if (job == job_add_sums) {
    int pixel = at.y * width + at.x;
    result = vec4((words_of(pixel) + words_of(pixel + width * height) * 4294967296.0) / sum_units, 0);
  }
  if (job == job_bright_part) result = bright_part(at.x, at.y);
  if (job == job_blur_rows) result = blur_cells(at.x, at.y, 1, 0);
  if (job == job_blur_columns) result = blur_cells(at.x, at.y, 0, 1);
  if (job >= job_develop) result = develop(light_at(at.x, at.y), gl_FragCoord.xy);
  if (job > job_develop) {
    // Devices may round either way, so they are left nothing to round.
    float levels = job == job_develop_8_bits ? 255 : 65535;
    result = floor(straighten(result, levels) * levels + 0.5) / levels;
  }
}
