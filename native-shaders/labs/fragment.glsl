// What every lab's fragment shader has. `extra` is texture coordinates, unless it says otherwise.
layout(binding = 1) uniform sampler2D image;

layout(location = 0) in vec4 colour;
layout(location = 1) in vec4 extra;

layout(location = 0) out vec4 result;
