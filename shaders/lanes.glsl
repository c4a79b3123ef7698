// placing.glsl, shading.glsl and post.glsl are both GLSL and C++. In C++ a `Float`, `Int`, `Bool`, `vec2` or
// `vec4` holds a whole vector of lanes (draw/lanes-inl.hpp), and a `float`, `int` or `bool` is the same in
// all of them. So those files branch only on the latter, or on `any_lane`, and use no swizzles.

#define inline
#define Float float
#define Int int
#define Bool bool
#define pick(condition, yes, no) ((condition) ? (yes) : (no))
#define any_lane(condition) (condition)

#include "numbering.h"

vec2 xy(vec4 row) { return row.xy; }
vec2 zw(vec4 row) { return row.zw; }
