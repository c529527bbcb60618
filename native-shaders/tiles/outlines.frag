#version 450
#extension GL_EXT_multiview : require

layout(constant_id = 0) const int VIEWS = 1;

layout(binding = 0) uniform sampler2D sheet;

layout(location = 0) out vec4 premultiplied;

void main() {
  int top = gl_ViewIndex * (textureSize(sheet, 0).y / VIEWS);
  premultiplied = texelFetch(sheet, ivec2(gl_FragCoord.xy) + ivec2(0, top), 0);
}
