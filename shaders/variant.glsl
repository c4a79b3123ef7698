// The specialisation constants, in the order of `Variant` in gpu/block_plan.hpp.

#include "numbering.h"

layout(constant_id = 0) const int features = 0;
layout(constant_id = 1) const int paints = 1;      // a bit for each paint that the block may hold
layout(constant_id = 2) const int arrays = 0;      // a bit for each column that differs between lanes
layout(constant_id = 3) const int copies = 1;      // the leader and its followers
layout(constant_id = 4) const int past_steps = 0;

bool has(int feature) { return (features & feature) != 0; }

const bool turned = (features & feature_turned) != 0;
const bool shutter = (features & feature_shutter) != 0;
const bool textured = paints >= (1 << paint_smooth_image);
const bool mixed_paints = (paints & (paints - 1)) != 0;

// The box holds the sprite and half a pixel of soft edge. Places in it run from -1 to 1 along its own
// axes. Nothing is `flat`, though most of it could be: lavapipe draws a quad as one rectangle, in half
// the time, only when every input is interpolated.
layout(location = 0) noperspective VARYING vec4 box;    // the pixel's place; half the box's size in pixels
layout(location = 1) noperspective VARYING vec4 color;  // premultiplied, with an alpha of 0 to add

// An input costs time even where a variant does not read it, so plain shapes have shaders without these.
#ifdef PLAIN
#define EXTRA(index)
#else
#define EXTRA(index) layout(location = index) noperspective VARYING
#endif
EXTRA(2) vec4 cell;    // corner and size of the sprite's picture in the atlas
EXTRA(3) vec4 extras;  // from the sprite's centre to the streak's tail; the paint; 1 for a tile
