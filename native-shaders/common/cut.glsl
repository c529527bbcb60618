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

// States are bytes, four to a word, with the bits of State in app/core/view.ts.
bool isDeleted(uint word, uint index) {
  const uint DELETED = 1;
  return ((word >> (8 * (index & 3))) & DELETED) != 0;
}
