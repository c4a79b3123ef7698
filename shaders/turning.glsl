// This is both GLSL and C++: see lanes.glsl.

// Turns clockwise in the picture by the angle of `axis`, and scales by its length.
inline vec2 turn(vec2 vector, vec2 axis) {
  return vec2(vector.x * axis.x - vector.y * axis.y, vector.x * axis.y + vector.y * axis.x);
}

inline vec2 turn_back(vec2 vector, vec2 axis) { return turn(vector, vec2(axis.x, -axis.y)); }
