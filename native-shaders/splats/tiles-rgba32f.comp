#version 450
// GLSL must name a storage image's format, so each format of target has a shader of its own.
#define PICTURE_FORMAT rgba32f
#include "tiles.glsl"
