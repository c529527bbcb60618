/** The largest inputs that vitrail accepts. A device may have lower limits of its own. */
export const LIMITS = {
  splats: 64_000_000,
  plyHeaderBytes: 2 ** 20,
  xmlBytes: 256 * 2 ** 20,
  /** Over all of a map's layers. */
  mapCells: 2 ** 27,
  /** How far a map may reach from its origin, in pixels. */
  mapReach: 2 ** 29,
  groupNesting: 64,
  /** Over all of a map's tileset images. */
  imagePixels: 2 ** 28,
  /** The width or height of a picture or window. */
  pictureSide: 32_768,
} as const;
