/** The largest meshes that vitrail accepts. A part that is shown twice counts twice. */
export const MESH_LIMITS = {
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
} as const;
