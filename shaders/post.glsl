// Turns summed light into a picture's colours. This is both GLSL and C++: see lanes.glsl.
//
// The includer supplies `PostConstants` as variables, and `light_at`, `unblurred_at` and `bloom_at`. Bloom
// is worked out on a grid of square cells, so that its cost does not grow with its radius.

// The mean light of a cell that is over the threshold.
vec4 bright_part(Int x, int y) {
  vec4 sum = vec4(0);
  for (int row = y * cell_side; row < (y + 1) * cell_side; ++row) {
    for (int column = 0; column < cell_side; ++column) {
      vec4 light = light_at(min(x * cell_side + column, Int(width - 1)), row < height ? row : height - 1);
      sum = sum + max(light * exposure - vec4(threshold), vec4(0));
    }
  }
  return sum * (1 / float(cell_side * cell_side));
}

// Along one axis, by a bell that ends at the radius.
vec4 blur_cells(int x, int y, int along_x, int along_y) {
  vec4 sum = vec4(0);
  float weights = 0;
  for (int offset = -int(radius_in_cells); offset <= int(radius_in_cells); ++offset) {
    float part = float(offset) / radius_in_cells;
    float weight = (1 - part * part) * (1 - part * part) * (1 - part * part);
    sum = fma(unblurred_at(x + offset * along_x, y + offset * along_y), vec4(weight), sum);
    weights += weight;
  }
  return sum * (1 / weights);
}

vec4 bloom_on(vec2 pixel) {
  vec2 last = vec2(Float(columns - 1), Float(rows - 1));
  vec2 cell = clamp(pixel * (1 / float(cell_side)) - vec2(0.5), vec2(0), last);
  vec2 low = floor(cell);
  vec2 high = min(low + vec2(1), last);
  vec2 part = cell - low;
  return mix(mix(bloom_at(Int(low.x), Int(low.y)), bloom_at(Int(high.x), Int(low.y)), part.x),
             mix(bloom_at(Int(low.x), Int(high.y)), bloom_at(Int(high.x), Int(high.y)), part.x), part.y);
}

vec4 map_tones(vec4 light) {
  if (tonemap == tonemap_reinhard) return light / (light + vec4(1));
  if (tonemap != tonemap_aces) return light;
  // Narkowicz's fit to the ACES curve, which has passed white long before its squares could overflow.
  vec4 x = min(light, vec4(100));
  return x * (x * 2.51 + vec4(0.03)) / (x * (x * 2.43 + vec4(0.59)) + vec4(0.14));
}

// From 0 to 1, premultiplied.
vec4 develop(vec4 light, vec2 pixel) {
  vec4 color = light * exposure;
  if (strength > 0) color = fma(bloom_on(pixel), vec4(strength), color);
  color = map_tones(color);
  return clamp(vec4(color.x, color.y, color.z, light.w), vec4(0), vec4(1));
}

// Added light can be brighter than its alpha, which straight alpha cannot hold, so alpha rises to it.
vec4 straighten(vec4 color, float levels) {
  Float alpha = max(max(color.x, color.y), max(color.z, color.w));
  Float factor = pick(alpha * levels >= 0.5, 1 / alpha, Float(0));
  return vec4(color.x * factor, color.y * factor, color.z * factor, alpha);
}
