#version 450
#extension GL_GOOGLE_include_directive : require
#define PLAIN
#include "sprite_fragment.glsl"
