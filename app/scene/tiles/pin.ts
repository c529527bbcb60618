/** A point is drawn as a pin whose head is this far above it, in pixels of the screen. */
export const PIN = { height: 16, radius: 8 } as const;

/** Far out, pins shrink with the map, or they would bury it. */
export const pinShare = (zoom: number): number => Math.min(1, 4 * zoom);
