// Large arrays of uint, uvec2 and uvec4. The build compiles a shader that includes this twice: over
// storage buffers, and over texel buffers for a device that reads those faster.
#ifdef AS_TEXELS
#define ARRAY(place, access, format, type, name) \
  layout(binding = place, format) access uniform uimageBuffer name
#define loadWord(name, index) imageLoad(name, int(index)).x
#define loadQuad(name, index) imageLoad(name, int(index))
#define storeWord(name, index, word) imageStore(name, int(index), uvec4(word))
#define storePair(name, index, pair) imageStore(name, int(index), (pair).xyxy)
#define storeQuad(name, index, quad) imageStore(name, int(index), quad)
#else
#define ARRAY(place, access, format, type, name) \
  layout(binding = place) access buffer Array##place { type name[]; }
#define loadWord(name, index) name[index]
#define loadQuad(name, index) name[index]
#define storeWord(name, index, word) name[index] = word
#define storePair(name, index, pair) name[index] = pair
#define storeQuad(name, index, quad) name[index] = quad
#endif

#define WORDS(place, access, name) ARRAY(place, access, r32ui, uint, name)
#define PAIRS(place, access, name) ARRAY(place, access, rg32ui, uvec2, name)
#define QUADS(place, access, name) ARRAY(place, access, rgba32ui, uvec4, name)
