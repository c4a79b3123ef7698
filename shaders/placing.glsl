// Places a sprite and its followers in the picture. This is both GLSL and C++: see lanes.glsl.
//
// The includer supplies `ListConstants` and `Variant` as variables, and `read`, `read_bits`, `is_live`,
// `read_look`, `read_table`, `camera_move` and `atlas_gutter`.

// What a sprite's copies have in common. Positions and steps are in the world, and the rest in pixels.
struct Sprite {
  vec2 position;
  vec2 last_step;
  vec2 blur_step;  // The mean step, as the camera sees it.
  Float path_length;
  vec2 center;
  vec2 size;    // Negative where it is mirrored.
  vec2 extent;  // Half the size of its box, which holds half a pixel of soft edge too.
  vec2 axis;
  vec2 streak;  // From the centre to the tail.
  vec4 color;   // With straight alpha, which is 0 if it is not drawn.
  Float paint;
};

// The leader, or a follower.
struct Copy {
  Bool is_drawn;
  vec2 offset;  // In the world.
  vec2 center;
  Float opacity;
};

struct Box {
  vec2 center;
  vec2 axis;
  vec2 extent;
};

// The cell of a map's grid that a sprite fills.
struct GridCell {
  Bool is_found;
  vec2 index;
  vec4 grid;   // The first cell's corner, and its size.
  vec2 shift;  // From a tile's place to the corner of its picture.
};

bool has(int feature) { return (features & feature) != 0; }

vec2 read_pair(int column) { return vec2(read(column), read(column + 1)); }

Bool is_zero(vec2 vector) { return vector.x == 0 && vector.y == 0; }

vec2 steps_ago(int steps) { return read_pair(column_past + 2 * (steps - 1)); }

// From the sprite to where the picture showed it then.
vec2 way_back(vec2 position, int steps) { return steps_ago(steps) - position + camera_move(steps); }

Float measure_path(vec2 position) {
  Float whole = 0;
  vec2 from = vec2(0);
  for (int steps = 1; steps <= past_steps; ++steps) {
    vec2 to = way_back(position, steps);
    whole = whole + length(to - from);
    from = to;
  }
  return whole;
}

// Walks back along the past positions, as far as the sprite goes in `steps` at its mean pace.
vec2 trail_offset(Sprite sprite, Float steps) {
  vec2 offset = way_back(sprite.position, 1) * -lag;
  Float left = sprite.path_length / float(past_steps) * steps + length(offset);
  vec2 from = vec2(0);
  vec2 direction = vec2(0);
  for (int index = 1; index <= past_steps; ++index) {
    vec2 to = way_back(sprite.position, index);
    Float span = length(to - from);
    direction = pick(span > 0, (to - from) / span, direction);
    offset = offset + direction * min(left, span);
    left = left - min(left, span);
    from = to;
  }
  return offset + direction * left;
}

// A float cannot tell one tick from the next after three days, so ticks are worked with as integers.
Int join_halves(vec2 halves) { return Int(halves.x) << 16 | Int(halves.y); }

// The turns that `rotation_per_tick` has added. Whole ones drop out as the product wraps.
Float spin(Sprite sprite, Float fine_turns) {
  Int tick = read_bits(column_tick);
  Int coarse = join_halves(xy(read_look(look_ticks)));
  Float behind = pick(is_zero(sprite.last_step), Float(0), Float(lag));
  return (Float(coarse * tick) - Float(coarse) * behind) * (1 / 4294967296.0) + fine_turns * Float(tick);
}

vec2 heading(Sprite sprite) {
  vec4 rule = read_look(look_turn);
  Float angle = read(column_angle) + rule.x + full_turn * spin(sprite, rule.y);
  angle = angle - full_turn * floor(angle * (1 / full_turn));
  vec2 axis = pick(angle == 0, vec2(1, 0), vec2(cos(angle), sin(angle)));
  if (has(feature_faces_motion)) {
    vec2 velocity = read_pair(column_xvel);
    // As `least_speed_with_heading` in backend/heading.hpp.
    velocity = pick(max(abs(velocity.x), abs(velocity.y)) < 1e-12, read_pair(column_heading), velocity);
    // Its square might not fit a float.
    Float longer = max(abs(velocity.x), abs(velocity.y));
    axis = pick(rule.z > 0 && longer > 0, turn(axis, normalize(velocity / longer)), axis);
  }
  return turn(axis, camera_axis);
}

// Of the colour's factors. That of the size follows.
Int ramp_row() {
  vec4 ramp = read_look(look_ramp);
  Int first = join_halves(zw(read_look(look_ticks)));
  Float since = Float(max(read_bits(column_tick), first) - first);
  since = pick(since < 0, since + 4294967296.0, since);
  return Int(ramp.x) + (Int(min(since * ramp.y, ramp.z)) << 1);
}

// NaN counts as 0.
Float read_tint(int part, float most) {
  Float value = read(column_tint + part);
  return pick(value > 0, min(value, Float(most)), Float(0));
}

// A shape that slipped between pixels would twinkle, so a small one gets fainter instead of smaller.
Sprite widen(Sprite sprite, Float least) {
  if (!any_lane(min(abs(sprite.size.x), abs(sprite.size.y)) < least)) return sprite;
  vec2 growth = max(vec2(least) / abs(sprite.size), vec2(1));
  sprite.color.w = sprite.color.w / (growth.x * growth.y);
  sprite.size = sprite.size * growth;
  return sprite;
}

Sprite place_sprite() {
  Sprite sprite;
  sprite.position = read_pair(column_xpos);
  sprite.last_step = past_steps > 0 ? sprite.position - steps_ago(1) : vec2(0);
  sprite.blur_step = past_steps > 0 ? way_back(sprite.position, past_steps) * (-1 / float(past_steps)) : vec2(0);
  sprite.path_length = past_steps > 1 ? measure_path(sprite.position) : Float(0);

  vec4 outline = read_look(look_box);
  sprite.size = xy(outline) * (read(column_scale) * zoom);
  sprite.color = has(feature_tint) ? vec4(read_tint(0, brightest), read_tint(1, brightest),
                                          read_tint(2, brightest), read_tint(3, 1))
                                   : read_look(look_color);
  if (has(feature_ramps)) {
    Int row = ramp_row();
    sprite.color = sprite.color * read_table(row);
    sprite.size = sprite.size * read_table(row + 1).x;
  }
  sprite.paint = read_look(look_turn).w;
  Bool is_glow = sprite.paint == paint_glow;
  sprite = widen(sprite, pick(is_glow, Float(3), pick(sprite.paint == paint_dot, Float(2), Float(0))));
  sprite.extent = abs(sprite.size) * 0.5 + vec2(pick(is_glow, Float(0), Float(0.5)));

  sprite.axis = has(feature_turned) ? heading(sprite) : vec2(1, 0);
  vec2 place = sprite.position - camera_center - sprite.last_step * lag;
  sprite.center = picture_size * 0.5 + turn(place, camera_axis * zoom) +
                  turn((vec2(0.5) - zw(outline)) * sprite.size, sprite.axis);
  sprite.streak = has(feature_shutter) ? turn(sprite.blur_step * -shutter_steps, camera_axis * zoom) : vec2(0);
  vec2 magnitude = abs(sprite.size) + abs(sprite.streak);
  Bool is_drawn = is_live() && read_bits(column_frame) > -1 && magnitude.x + magnitude.y < largest_coordinate &&
                  abs(sprite.size.x * sprite.size.y) > 0;
  sprite.color.w = pick(is_drawn, sprite.color.w, Float(0));
  return sprite;
}

// Copy 0 is the leader.
Copy place_copy(Sprite sprite, int index) {
  Copy copy;
  copy.offset = vec2(0);
  copy.center = sprite.center;
  copy.opacity = sprite.color.w;
  if (copies > 1 && index > 0) {
    vec2 entry = xy(read_table(followers_row + index));  // Steps ahead, and opacity.
    copy.offset = sprite.blur_step * entry.x;
    if (past_steps > 1 && any_lane(entry.x < 0)) copy.offset = trail_offset(sprite, -entry.x);
    // Followers fade as they come within half a unit of the leader, so that a resting sprite is unblurred.
    Bool fades = abs(entry.x) > 0 || is_zero(sprite.blur_step);
    copy.opacity = copy.opacity * entry.y * pick(fades, min(2 * length(copy.offset), Float(1)), Float(1));
    copy.center = copy.center + turn(copy.offset, camera_axis * zoom);
  }
  copy.is_drawn = copy.opacity > 0 && abs(copy.center.x) + abs(copy.center.y) < largest_coordinate;
  return copy;
}

// With an alpha of 0 to add.
vec4 premultiplied_color(Sprite sprite, Copy copy) {
  return vec4(sprite.color.x, sprite.color.y, sprite.color.z, coverage) * copy.opacity;
}

// The corner and size in the atlas of the sprite's frame, at the level of detail that suits its size.
vec4 find_frame(Sprite sprite) {
  vec4 sheet = read_look(look_sheet);
  vec2 texels_per_pixel = zw(read_table(Int(sheet.x))) / abs(sprite.size);
  Float detail = log2(clamp(max(texels_per_pixel.x, texels_per_pixel.y), Float(1), Float(1e6)));
  vec4 first = read_table(Int(sheet.x + min(detail + 0.3, sheet.y)));
  Float index = min(Float(read_bits(column_frame)), sheet.w);
  Float row = floor((index + 0.5) / sheet.z);
  return vec4(xy(first) + (zw(first) + vec2(2 * atlas_gutter)) * vec2(index - row * sheet.z, row), zw(first));
}

// Half the width, along `direction`, of a box with those half sizes and that x axis.
Float reach(vec2 half_size, vec2 axis, vec2 direction) { return dot(half_size, abs(turn_back(direction, axis))); }

// Holds a copy's box and its streak.
Box hull_of(Sprite sprite, Copy copy) {
  Box hull;
  hull.center = copy.center;
  hull.axis = sprite.axis;
  hull.extent = sprite.extent - vec2(empty_edge);
  if (!has(feature_shutter)) return hull;
  Float span = length(sprite.streak);
  vec2 along = sprite.streak / span;
  vec2 longer = vec2(reach(hull.extent, hull.axis, along) + span * 0.5,
                     reach(hull.extent, hull.axis, vec2(-along.y, along.x)));
  hull.center = hull.center + sprite.streak * 0.5;
  hull.extent = pick(span > 0, longer, hull.extent);
  hull.axis = pick(span > 0, along, hull.axis);
  return hull;
}

// Half the size of the least upright rectangle round a box.
vec2 upright_extent(Box box) {
  if (!has(feature_turned | feature_shutter)) return box.extent;
  return vec2(reach(box.extent, box.axis, vec2(1, 0)), reach(box.extent, box.axis, vec2(0, 1)));
}

GridCell find_grid_cell(Sprite sprite) {
  GridCell cell;
  cell.is_found = Bool(false);
  cell.index = vec2(0);
  cell.grid = vec4(0);
  cell.shift = vec2(0);
  if (!has(feature_tiles)) return cell;
    Bool rests = sprite.color.w > 0 && is_zero(sprite.last_step) && read(column_scale) == 1 && read(column_angle) == 0;
  if (past_steps > 1) rests = rests && is_zero(sprite.position - steps_ago(past_steps));
  vec2 grids = xy(read_look(look_grids));
  for (int n = 0; any_lane(rests && Float(n) < grids.y); ++n) {
    Int row = Int(grids.x) + 2 * n;
    vec4 grid = read_table(row);
    vec2 index = round((sprite.position - xy(grid)) / zw(grid));
    precise vec2 miss = abs(xy(grid) + index * zw(grid) - sprite.position) * 1024;
    Bool fits = rests && Float(n) < grids.y && !cell.is_found && miss.x < grid.z && miss.y < grid.w;
    cell.index = pick(fits, index, cell.index);
    cell.grid = pick(fits, grid, cell.grid);
    cell.shift = pick(fits, xy(read_table(row + 1)), cell.shift);
    cell.is_found = cell.is_found || fits;
  }
  return cell;
}

// A tile's streak would let the background through between it and the next.
Sprite fit_to_cell(Sprite sprite, GridCell cell) {
  if (has(feature_tiles)) sprite.streak = pick(cell.is_found, vec2(0), sprite.streak);
  return sprite;
}

// Two soft edges that meet let the background through, so a tile has hard ones. Its corners come from
// the grid, to be the same bits as its neighbours': each pixel then belongs to just one.
// `corner` is 0 or 1 on each axis.
vec2 tile_corner(GridCell cell, Copy copy, vec2 corner) {
  precise vec2 place = xy(cell.grid) + (cell.index + corner) * zw(cell.grid) - camera_center + cell.shift + copy.offset;
  precise vec2 pixel = picture_size * 0.5 + (camera_axis * place.x + vec2(-camera_axis.y, camera_axis.x) * place.y) * zoom;
  // On every rasteriser's grid. Between two of its points, a quad that is clipped may round the other way.
  return round(pixel * 16) * (1.0 / 16);
}
