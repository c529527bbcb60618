import { seededRandom } from '../../app/core/random.ts';
import { triangle } from '../../app/demos/triangle.ts';
import { assembleMesh } from '../../app/scene/mesh-assembly.ts';
import { DEFAULT_MATERIAL, DEFAULT_NODE, DEFAULT_SAMPLER } from '../../app/scene/mesh.ts';
import { draw, pixelAt } from '../support/draw.ts';
import {
  agreement,
  closeTo,
  expectProbeToMatchPicture,
  explain,
  HEAD_ON,
  meshOf,
  noiseImage,
  reference,
  square,
} from './support.ts';

const size = { width: 160, height: 120 };
const middleOf = (scene) => explain(scene, { ...HEAD_ON, samples: 1 }, 20, 20);

test('the probe gives the weights, both UVs, the texels and both colours of a triangle', () => {
  // On the picture the axis has weights 0.5, 0.25, 0.25. The corners' depths are 1, 2 and 2.
  const geometry = {
    positions: Float32Array.of(-0.5, 0, 1, 1, 1, 2, 1, -1, 2),
    uvs: Float32Array.of(0, 0.5, 1, 0.5, 1, 0.5),
    indices: Uint32Array.of(0, 1, 2),
  };
  const image = { width: 2, height: 1, pixels: Uint8Array.of(0, 0, 0, 255, 255, 255, 255, 255) };
  const texture = { image, sampler: DEFAULT_SAMPLER };
  expect(middleOf(meshOf({ ...square(1, { texture }), geometry }))).toMatchObject({
    colour: [113, 113, 113, 255],
    contributions: [
      {
        kind: 'triangle',
        depth: expect.closeTo(4 / 3),
        screenWeights: closeTo([0.5, 0.25, 0.25]),
        weights: closeTo([2 / 3, 1 / 6, 1 / 6]),
        affineUv: closeTo([0.5, 0.5]),
        uv: closeTo([1 / 3, 0.5]),
        texels: [
          { x: 0, weight: expect.closeTo(5 / 6) },
          { x: 1, weight: expect.closeTo(1 / 6) },
        ],
        linear: closeTo([1 / 6, 1 / 6, 1 / 6, 1]),
        encoded: closeTo([0.4451, 0.4451, 0.4451, 1], 3),
      },
    ],
  });
});

test('blended parts lie over the nearest solid one, which hides the rest', () => {
  const glass = (z, colour) => square(z, { colour, alphaMode: 'blend' });
  const { colour, contributions } = middleOf(
    meshOf(
      glass(1, [1, 0, 0, 0.2]),
      glass(2, [0, 1, 0, 0.375]),
      square(5, { colour: [1, 1, 1, 1] }),
      square(3, { colour: [0, 0, 1, 0] }),
      glass(4, [1, 1, 1, 1]),
      square(2.5, { colour: [1, 1, 1, 0.4], alphaMode: 'mask' }),
    ),
  );
  expect(contributions.map(({ primitive }) => primitive)).toEqual([0, 1, 3]);
  expect(colour).toEqual([124, 149, 188, 255]);
});

test('a back face shows only if it is double-sided, and a mirror keeps the front in front', () => {
  const sidesUnder = (node, isDoubleSided) =>
    middleOf(
      assembleMesh({
        parts: [square(0, { isDoubleSided })],
        nodes: [{ ...DEFAULT_NODE, translation: [0, 0, 2], ...node }],
      }),
    ).contributions.map(({ isFront }) => isFront);
  const turnedRound = { rotation: [0, 1, 0, 0] };
  expect(sidesUnder(turnedRound, false)).toEqual([]);
  expect(sidesUnder(turnedRound, true)).toEqual([false]);
  expect(sidesUnder({ scale: [-1, 1, 1] }, false)).toEqual([true]);
});

test('normals go through the inverse transpose', () => {
  const part = square(2, { isUnlit: false });
  const normals = new Float32Array(12).map((_, i) => [1, 0, -1][i % 3] * Math.SQRT1_2);
  const scene = assembleMesh({
    parts: [{ ...part, geometry: { ...part.geometry, normals } }],
    nodes: [{ ...DEFAULT_NODE, scale: [4, 1, 3] }],
  });
  expect(middleOf(scene).contributions[0].normal).toEqual(closeTo([0.6, 0, -0.8]));
});

describe("away from the triangle's edges", () => {
  /** How many pixels differ between the GPU and the reference by 0, by 1, and so on. */
  async function countDifferences(camera) {
    const [width, height] = [480, 360];
    const options = { ...camera, size: { width, height }, background: [0, 0, 0, 0] };
    const [drawn, expected] = [await draw(triangle(), options), reference(triangle(), options)];
    const counts = [];
    for (let y = 1; y < height - 1; y++) {
      for (let x = 1; x < width - 1; x++) {
        const isCovered = (dx, dy) => expected.pixels[4 * (width * (y + dy) + x + dx) + 3] === 255;
        if (![-1, 1].every((dx) => isCovered(dx, -1) && isCovered(dx, 1))) continue;
        const wanted = pixelAt(expected, x, y);
        const most = Math.max(...pixelAt(drawn, x, y).map((v, k) => Math.abs(v - wanted[k])));
        counts[most] = (counts[most] ?? 0) + 1;
      }
    }
    expect(counts[0]).toBeGreaterThan(20_000);
    return counts;
  }

  test('the GPU is within 1 of the reference where the texture is magnified', async () => {
    const counts = await countDifferences({ eye: [0.1, -0.5, 0.5], target: [0, -0.5, 0] });
    expect(counts.slice(2)).toEqual([]);
  });

  test('and where it is minified', async () => {
    expect((await countDifferences({})).slice(2)).toEqual([]);
  });
});

test.each([
  { mipmaps: 'linear', addressU: 'repeat', addressV: 'mirror' },
  { mipmaps: 'none', addressU: 'clamp', magnify: 'nearest' },
])('the GPU agrees on a floor that passes under the eye, sampled with %j', async (settings) => {
  const texture = { image: noiseImage(16, 12), sampler: { ...DEFAULT_SAMPLER, ...settings } };
  const part = square(0, { texture, isDoubleSided: true });
  const positions = Float32Array.of(-9.3, 1, -5, -9.3, 1, 31, 8.6, 1, 31, 8.6, 1, -5);
  const uvs = part.geometry.uvs.map((value) => 7.3 * value - 3.1);
  const scene = meshOf({ ...part, geometry: { ...part.geometry, positions, uvs } });
  expect(await agreement(scene, { ...HEAD_ON, size, near: 1.3 })).toBeGreaterThan(45);
});

describe('a lit soup of skinned, morphed, mapped and see-through shapes', () => {
  const random = seededRandom(3);
  const floats = (count, low, high) =>
    new Float32Array(count).map(() => low + (high - low) * random());
  const VERTICES = 18;
  const geometry = () => ({
    positions: floats(3 * VERTICES, -1, 1),
    normals: floats(3 * VERTICES, -1, 1),
    uvs: floats(2 * VERTICES, 0, 1),
    uvs1: floats(2 * VERTICES, 0, 1),
    tangents: floats(4 * VERTICES, -1, 1).map((value, i) => (i % 4 === 3 ? 1 : value)),
    colours: floats(4 * VERTICES, 0.4, 1),
    indices: new Uint32Array(VERTICES).map((_, i) => i),
    joints: new Uint16Array(4 * VERTICES).map((_, i) => i % 2),
    weights: new Float32Array(4 * VERTICES).map((_, i) => [0.3, 0.7, 0, 0][i % 4]),
    morphTargets: [{ positions: floats(3 * VERTICES, -0.3, 0.3) }],
  });
  const texture = { image: noiseImage(4, 4), sampler: DEFAULT_SAMPLER };
  const lit = { ...DEFAULT_MATERIAL, texture, roughness: 0.4, isDoubleSided: true };
  const glowing = { ...lit, emissive: [0.2, 0, 0.1], emissiveTexture: { ...texture, uvSet: 1 } };
  const maps = { normalTexture: texture, roughMetalTexture: texture, occlusionTexture: texture };
  const glass = { ...lit, ...maps, transmission: 0.8, absorption: [1, 0, 0], metallic: 0.5 };
  const inverseBind = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.1, 0, 0, 1];
  const scene = assembleMesh({
    parts: [
      { geometry: geometry(), material: { ...lit, alphaMode: 'blend' }, node: 0 },
      { geometry: geometry(), material: { ...glowing, ...maps, metallic: 1 }, node: 0, skin: 0 },
      { geometry: geometry(), material: glass, node: 1 },
      { geometry: { ...geometry(), topology: 'lines' }, material: lit, node: 0, skin: 0 },
      { geometry: { ...geometry(), topology: 'points' }, material: lit, node: 1 },
      { geometry: { ...geometry(), normals: undefined }, material: DEFAULT_MATERIAL, node: 1 },
    ],
    nodes: [
      { ...DEFAULT_NODE, morphWeights: [0.5] },
      { ...DEFAULT_NODE, parent: 0, scale: [-1.2, 0.6, 1], morphWeights: [1] },
    ],
    skins: [[0, 1].map((node) => ({ node, inverseBind }))],
    channels: [
      {
        node: 1,
        property: 'rotation',
        interpolation: 'linear',
        times: Float32Array.of(0, 1),
        values: Float32Array.of(0, 0, 0, 1, 0, 0.6, 0, 0.8),
      },
    ],
  });
  const options = { size, seconds: 0.6, background: [0.2, 0.3, 0.4, 1] };

  test('the GPU agrees', async () => expect(await agreement(scene, options)).toBeGreaterThan(45));

  test('a probed pixel is that of the picture', () => expectProbeToMatchPicture(scene, options));
});
