// Works out how much of one copy of a sprite falls on a pixel. This is both GLSL and C++: see lanes.glsl.
//
// The includer supplies `is_paint` and `sample_atlas`. A `place` runs from -1 to 1 along each axis of the
// copy's box.

struct Stamp {
  vec2 extent;  // Half the box's size, in pixels.
  vec4 frame;   // The corner and size of its picture in the atlas.
  bool is_tile;
};

Float saturate(Float value) { return clamp(value, Float(0), Float(1)); }

Float square_share(vec2 place, vec2 extent) {
  vec2 inside = fma(-abs(place), extent, extent);
  vec2 most = min(extent * 2 - vec2(1), vec2(1));
  return clamp(inside.x, Float(0), most.x) * clamp(inside.y, Float(0), most.y);
}

Float dot_share(vec2 place, vec2 extent) {
  Float radius = min(extent.x, extent.y);
  return saturate(fma(length(place), -radius, radius));
}

Float glow_share(vec2 place) {
  Float falloff = max(1 - dot(place, place), Float(0));
  return falloff * falloff * falloff;
}

// Where in the atlas a pixel's colour is, and how much of it counts.
struct ImagePoint {
  vec2 texel;
  Float share;
};

ImagePoint find_in_image(vec2 place, Stamp stamp) {
  bool nearest = is_paint(paint_nearest_image);
  vec2 per_pixel = vec2(1) / (stamp.extent * 2 - vec2(1));
  // The nudge settles all pixels that lie just between two texels in the same way.
  vec2 unit = fma(place, stamp.extent * per_pixel, nearest ? per_pixel * (1.0 / 64) + vec2(0.5) : vec2(0.5));
  vec2 texel = nearest ? floor(unit * zw(stamp.frame)) + vec2(0.5) : unit * zw(stamp.frame);
  ImagePoint point;
  point.share = stamp.is_tile ? Float(1)
                : nearest     ? pick(min(unit.x, unit.y) >= 0 && max(unit.x, unit.y) < 1, Float(1), Float(0))
                              : square_share(place, stamp.extent);
  // Half a texel from the frame's edge, filtering cannot reach a neighbour.
  point.texel = xy(stamp.frame) + clamp(texel, vec2(0.5), zw(stamp.frame) - vec2(0.5));
  return point;
}

vec4 shade(vec2 place, Stamp stamp) {
  if (is_paint(paint_dot)) return vec4(dot_share(place, stamp.extent));
  if (is_paint(paint_glow)) return vec4(glow_share(place));
  if (is_paint(paint_smooth_image) || is_paint(paint_nearest_image)) {
    ImagePoint point = find_in_image(place, stamp);
    return sample_atlas(point.texel) * point.share;
  }
  return vec4(stamp.is_tile ? Float(1) : square_share(place, stamp.extent));
}

// The mean of the sprite over its way from `tail`, sampled only while its box is on the pixel.
vec4 shade_streak(vec2 place, vec2 tail, Stamp stamp) {
  vec2 pace = vec2(1) / vec2(pick(abs(tail.x) < 1e-6, Float(1e-6), tail.x), pick(abs(tail.y) < 1e-6, Float(1e-6), tail.y));
  vec2 middle = place * pace;
  vec2 enters = middle - abs(pace);
  vec2 leaves = middle + abs(pace);
  Float first = max(max(enters.x, enters.y), Float(0));
  Float time = max(min(min(leaves.x, leaves.y), Float(1)) - first, Float(0));
  Float count = clamp(ceil(time * length(tail * stamp.extent) - 0.01), Float(1), Float(max_streak_samples));
  Float interval = time / count;
  vec2 stride = tail * interval;
  vec2 at = place - tail * first - stride * 0.5;
  vec4 sum = vec4(0);
  for (Float left = count; any_lane(left > 0); left = left - 1) {
    sum = pick(left > 0, sum + shade(at, stamp), sum);
    at = at - stride;
  }
  return sum * interval;
}
