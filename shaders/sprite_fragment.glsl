#include "variant.glsl"

#define VARYING in
#include "varyings.glsl"

#include "atlas.glsl"

layout(location = 0) out vec4 result;

void main() {
  present_paint = extras.z;
  Stamp stamp = Stamp(box.zw, frame, (features & feature_tiles) != 0 && extras.w > 0.5);
  result = color * (shutter && !stamp.is_tile ? shade_streak(box.xy, extras.xy, stamp) : shade(box.xy, stamp));
  if ((features & feature_limit) != 0) result = vec4(result.a > 0 ? 1 : 3e38);
}
