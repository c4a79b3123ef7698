// The specialisation constants, in the order of `Variant` in draw/block_plan.hpp.

#include "lanes.glsl"

layout(constant_id = 0) const int features = 0;
layout(constant_id = 1) const int paints = 1;      // a bit for each paint that the block may hold
layout(constant_id = 2) const int arrays = 0;      // a bit for each column that differs between lanes
layout(constant_id = 3) const int copies = 1;      // the leader and its followers
layout(constant_id = 4) const int past_steps = 0;

const bool shutter = (features & feature_shutter) != 0;
const bool textured = paints >= (1 << paint_smooth_image);
const bool mixed_paints = (paints & (paints - 1)) != 0;
