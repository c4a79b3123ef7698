// Numbers that the shaders and the C++ code agree on. This file is valid in both languages.

// The columns of a block, in the order of its header. Past positions follow in pairs.
const int column_xpos = 0;
const int column_ypos = 1;
const int column_live = 2;
const int column_frame = 3;
const int column_look = 4;
const int column_tick = 5;
const int column_angle = 6;
const int column_scale = 7;
const int column_xvel = 8;
const int column_yvel = 9;
const int column_tint = 10;
const int column_heading = 14;
const int column_past = 16;
const int max_past_steps = 16;
const int max_columns = column_past + 2 * max_past_steps;

// The rows of a look in the table.
const int look_box = 0;    // width, height, origin x, origin y
const int look_color = 1;  // with straight alpha
const int look_turn = 2;   // rotation, fine turns for each tick, whether it faces its motion, paint
const int look_ramp = 3;   // first row, entries for each tick, last entry
const int look_sheet = 4;  // row of level 0, last level, columns, last frame
const int look_grids = 5;  // first row and count of the grids whose cells it fills
const int look_ticks = 6;  // in halves of 16 bits: 2^-32 turns for each tick, and the ramps' first tick
const int look_rows = 7;

// What fills a sprite's box.
const int paint_dot = 0;
const int paint_square = 1;
const int paint_glow = 2;
const int paint_smooth_image = 3;
const int paint_nearest_image = 4;

// What a variant of the shaders does. The driver compiles the rest away.
const int feature_turned = 1;
const int feature_faces_motion = 2;
const int feature_ramps = 4;
const int feature_tint = 8;
const int feature_shutter = 16;
const int feature_tiles = 32;
const int feature_limit = 64;  // Draws the most that a pixel may hold before the sprite is screened onto it.

// As `Tonemap`.
const int tonemap_reinhard = 1;
const int tonemap_aces = 2;

// What a draw over the whole picture does.
const int job_white = 0;
const int job_add_sums = 1;
const int job_bright_part = 2;
const int job_blur_rows = 3;
const int job_blur_columns = 4;
const int job_develop = 5;
const int job_develop_8_bits = 6;
const int job_develop_16_bits = 7;

const float full_turn = 6.283185307F;
// In pixels. Squares of such numbers still fit a float. A sprite that is larger or farther is not drawn.
const float largest_coordinate = 1e18F;
// What is left out of a box, so that a sprite at a whole position does not take the row of empty pixels that
// it just touches. It lies on a device's grid, since a corner that is snapped would shift what is
// interpolated from it.
const float empty_edge = 1.0F / 128;
const int max_streak_samples = 48;

// The compute pass sums each colour of a pixel in two words, of which the low one counts this many to 1.
const float sum_units = 268435456.0F;
const int copies_per_group = 128;

// Each instance draws this many quads. One would leave wide hardware idle, and lavapipe cuts runs of
// more than 1,024 indices in the middle of a quad.
const int quads_per_instance = 128;
