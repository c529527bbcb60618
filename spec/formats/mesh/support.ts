import sharp from 'sharp';
import { poseAt } from '../../../app/scene/mesh-pose.ts';
import { partSorter } from '../../../app/scene/mesh-order.ts';

/** Two texels: red, then half-transparent blue. */
export const TEXELS = [255, 0, 0, 255, 0, 0, 255, 128];

export const tinyPng = () =>
  sharp(Buffer.from(TEXELS), { raw: { width: 2, height: 1, channels: 4 } })
    .png()
    .toBuffer();

export const rounded = (values) => Array.from(values, (value) => Number(value.toFixed(4)) + 0);

/** An attribute at each corner of each triangle, however the vertices are numbered. */
export function atCorners(geometry, name) {
  const width = geometry[name].length / (geometry.positions.length / 3);
  return Array.from(geometry.indices, (vertex) =>
    rounded(geometry[name].subarray(vertex * width, (vertex + 1) * width)),
  );
}

/** What a renderer relies on, whatever the file was. */
export function checkDrawable({ scene }) {
  if (scene.kind !== 'mesh') return;
  for (const { geometry, skin } of scene.parts) {
    const count = geometry.positions.length / 3;
    const widths = {
      positions: 3,
      normals: 3,
      uvs: 2,
      uvs1: 2,
      tangents: 4,
      colours: 4,
      weights: 4,
    };
    for (const [name, width] of Object.entries(widths)) {
      if (!geometry[name]) continue;
      expect(geometry[name]).toHaveLength(count * width);
      expect(geometry[name].every(Number.isFinite)).toBe(true);
    }
    expect(geometry.indices.every((vertex) => vertex < count)).toBe(true);
    if (skin !== undefined)
      expect(Math.max(...geometry.joints)).toBeLessThan(scene.skins[skin].length);
  }
  partSorter(scene.parts)(poseAt(scene, 0.7), [0, 0, -1]);
}
