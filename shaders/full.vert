#version 450
#extension GL_GOOGLE_include_directive : require
#include "sprite_vertex.glsl"
