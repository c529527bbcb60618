/** The largest inputs that vitrail accepts. A device may have lower limits of its own. */
export const LIMITS = {
  splats: 64_000_000,
  /** Over all splats. One typed array can hold no more. */
  harmonicValues: 2 ** 32,
  points: 2 ** 28,
  /** What an archive or other compressed file may unpack to. */
  unpackedBytes: 16 * 2 ** 30,
  /** How many times its own size it may unpack to, once that passes `unpackedFreely` bytes. */
  unpackRatio: 200,
  unpackedFreely: 256 * 2 ** 20,
  /** The LAZ decoder keeps the whole file in a WebAssembly heap of 2 GiB. */
  lazBytes: 1792 * 2 ** 20,
  cameras: 1_000_000,
  plyHeaderBytes: 2 ** 20,
  /** A map, tileset or other file that is read as one piece of text. */
  textBytes: 256 * 2 ** 20,
  imageFileBytes: 2 ** 30,
  /** Over all of a map's layers. */
  mapCells: 2 ** 27,
  /** How far a chunk may lie from a map's origin, in cells. */
  mapReach: 2 ** 30,
  worldMaps: 4096,
  mapObjects: 2 ** 24,
  /** Different ids that name no tile. More than this is noise, not a map. */
  missingTiles: 2 ** 17,
  groupNesting: 64,
  /** Over all of a map's tileset images. */
  imagePixels: 2 ** 28,
  /** A part that is shown twice counts twice. */
  mesh: {
    vertices: 50_000_000,
    triangles: 100_000_000,
    parts: 250_000,
    /** Vertices times morph targets. */
    morphOffsets: 50_000_000,
    /** Over all the buffers of a glTF or GLB. */
    gltfBytes: 2 ** 31,
    /** A concave polygon with more corners is cut into a fan. */
    concaveCorners: 1000,
    objLineBytes: 2 ** 24,
  },
  /** The width or height of a picture or window. */
  pictureSide: 65_536,
  picturePixels: 2 ** 29,
} as const;
