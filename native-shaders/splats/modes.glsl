// In the order of VIEW_MODES in app/core/view.ts.
const uint COLOUR = 0, DEPTH = 1, CENTRES = 2, ELLIPSOIDS = 3, OVERDRAW = 4;
