// What passes from a sprite's vertices to its pixels.

// Nothing is `flat`, though most of it could be: lavapipe draws a quad as one rectangle, in half the time,
// only when every input is interpolated.
layout(location = 0) noperspective VARYING vec4 box;    // the pixel's place; half the box's size in pixels
layout(location = 1) noperspective VARYING vec4 color;  // premultiplied, with an alpha of 0 to add

// An input costs time even where a variant does not read it, so plain shapes have shaders without these.
#ifdef PLAIN
#define EXTRA(index)
#else
#define EXTRA(index) layout(location = index) noperspective VARYING
#endif
EXTRA(2) vec4 frame;   // corner and size of the sprite's picture in the atlas
EXTRA(3) vec4 extras;  // from the sprite's centre to the streak's tail; the paint; 1 for a tile
