// In the order of VIEW_MODES in app/core/view.ts.
const uint COLOUR = 0, DEPTH = 1, CENTRES = 2, ELLIPSOIDS = 3, OVERDRAW = 4;

// Each splat over a pixel adds this much white, from which the output pass works out their number.
const float OVERDRAW_ALPHA = 1.0 / 256.0;
