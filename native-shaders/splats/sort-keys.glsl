// A key is the bits of a splat's depth: positive floats order as their bits do.
// This one marks a splat that no view sees, and that the sort leaves out.
const uint CULLED = 0xffffffffu;
