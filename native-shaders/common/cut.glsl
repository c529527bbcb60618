// What an object leaves out. Written by app/render/cut.ts.

// The box lies along the project's axes, and the object may be turned in it.
struct Crop {
  mat3 toProject;
  // Measured from the object's origin.
  vec3 least;
  vec3 most;
};

bool isInCrop(Crop crop, vec3 position) {
  vec3 place = crop.toProject * position;
  return all(greaterThanEqual(place, crop.least)) && all(lessThanEqual(place, crop.most));
}

// As State in app/core/view.ts: deleted or hidden, and selected.
const uint LEFT_OUT = 3, SELECTED = 4;

// States are bytes, four to a word.
uint stateIn(uint word, uint index) {
  return word >> (8 * (index & 3));
}

// The top five bits say how far a streamed region has faded out, as its finer level comes in.
float unfaded(uint state) {
  return 1.0 - float((state >> 3) & 31u) / 31.0;
}

// `selection` is a colour, and how far what is selected goes towards it.
vec3 tinted(vec3 colour, uint state, vec4 selection) {
  return mix(colour, selection.rgb, (state & SELECTED) != 0 ? selection.a : 0.0);
}
