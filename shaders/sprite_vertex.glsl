// One corner of one copy of a sprite: the leader, or one of the followers that exist only here.

#include "variant.glsl"

#define VARYING out
#include "varyings.glsl"

// lavapipe 22 compiles a shader that branches on a uniform again for every frame, and never frees it.
// So what the header says is mixed with a zero that it cannot see through.
uint hidden_zero() { return uint(gl_InstanceIndex) >> 31; }

#include "columns.glsl"

void main() {
  gl_Position = vec4(0, 0, 0, 1);  // Four corners in one place draw nothing.
  uint quad = gl_InstanceIndex * quads_per_instance + (gl_VertexIndex >> 2);
  lane = quad / copies;
  if (!is_live()) return;

  Sprite sprite = place_sprite();
  GridCell cell = find_grid_cell(sprite);
  sprite = fit_to_cell(sprite, cell);
  Copy copy = place_copy(sprite, int(quad - lane * copies));
  Box hull = hull_of(sprite, copy);
  vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1 & 1);
  vec2 pixel = cell.is_found ? tile_corner(cell, copy, corner) : hull.center + turn((corner * 2 - 1) * hull.extent, hull.axis);
  // Cut to the picture here, an upright quad never reaches the clipper, which would split it.
  if ((cell.is_found ? camera_axis : hull.axis).y == 0) pixel = clamp(pixel, vec2(0), picture_size);

  vec2 to_box = sign(sprite.size) / sprite.extent;
  box = vec4(turn_back(pixel - copy.center, sprite.axis) * to_box, sprite.extent);
  if (cell.is_found && sprite.paint == paint_square) box = vec4(0, 0, 1, 1);  // Each pixel is then its middle.
  color = premultiplied_color(sprite, copy);
  if (textured) frame = find_frame(sprite);
  extras = vec4(turn_back(sprite.streak, sprite.axis) * to_box, sprite.paint, cell.is_found);
  if (copy.is_drawn) gl_Position.xy = pixel * 2 / picture_size - 1;
}
