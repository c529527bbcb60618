import { vec3 } from 'gl-matrix';
import { readTexel } from '../../../app/gpu/read-back.ts';
import { drawLayers, withRenderer } from '../../../app/headless/picture.ts';
import { assembleMesh } from '../../../app/scene/mesh-assembly.ts';
import { DEFAULT_NODE } from '../../../app/scene/mesh.ts';
import { composeShot } from '../../../app/project/shot.ts';
import { draw, expectNear, maxDifference } from '../../support/draw.ts';
import {
  SHOT,
  pointAt,
  BLACK,
  RED,
  GREEN,
  BLUE,
  WHITE,
  quad,
  eachCorner,
  lit,
  unlit,
  nodeWith,
  row,
  drawMesh,
  expectColour,
  spanOf,
  shaded,
  GREY,
} from './support.ts';

describe('a triangle', () => {
  test('has perspective-correct colours, in exact sRGB, and its shape in a wide picture', async () => {
    const corners = [
      [0, 2.4, -2],
      [-0.8, -0.4, 0.5],
      [1.7, -0.9, 0],
    ];
    const geometry = {
      positions: Float32Array.from(corners.flat()),
      colours: Float32Array.of(...RED, 1, ...GREEN, 1, ...BLUE, 1),
      indices: Uint32Array.of(0, 1, 2),
    };
    const picture = await drawMesh({ parts: [unlit(geometry)] }, { samples: 1 });

    // A ray's weights are the volumes that it spans with each edge, as seen from the eye.
    const [a, b, c] = corners.map((corner) => vec3.subtract([], corner, SHOT.eye));
    let inside = 0;
    for (let i = 0; i < 64 * 32; i++) {
      const [x, y] = [i % 64, Math.floor(i / 64)];
      const ray = vec3.subtract([], pointAt(x, y), SHOT.eye);
      const volumes = [
        [b, c],
        [c, a],
        [a, b],
      ].map((edge) => -vec3.dot(ray, vec3.cross([], ...edge)));
      const weights = volumes.map(
        (volume) => volume / Math.abs(volumes[0] + volumes[1] + volumes[2]),
      );
      if (Math.abs(Math.min(...weights)) < 0.005) continue;
      const isInside = Math.min(...weights) > 0;
      expectColour(picture, x, y, isInside ? weights : BLACK);
      inside += Number(isInside);
    }
    expect(inside).toBeGreaterThan(600);
  });

  test('is clipped at the near plane', async () => {
    // Depth is 1 - x / 2, which reaches 0.75 at x = 0.5, on column 32 + 16 x 0.5 / 0.75.
    const ramp = quad(-1, 1, 0, {
      positions: Float32Array.of(-1, 1, -0.5, -1, -1, -0.5, 1, -1, 0.5, 1, 1, 0.5),
    });
    expect(spanOf(await drawMesh({ parts: [unlit(ramp)] }, { near: 0.75 }))).toEqual([21, 43]);
  });
});

describe('motion', () => {
  const keys = (node, property, values) => ({
    ...{ node, property, interpolation: 'linear' },
    ...{ times: Float32Array.of(0, 4), values: Float32Array.from(values) },
  });
  const shifted = (x) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1];
  /** Out of sight, and first in every buffer, so that offsets into them matter. */
  const decoy = unlit(quad(8, 9, 0, { morphTargets: [{ positions: eachCorner([0, 9, 0]) }] }));
  const decoyNode = nodeWith({ morphWeights: [1] });

  test('a skin blends its joints, in frames that are in flight together', async () => {
    const weights = Float32Array.from(
      [0, 0, 0.25, 0.25].flatMap((share) => [1 - share, share, 0, 0]),
    );
    const skinned = unlit(
      quad(-1, 0, 0, { joints: eachCorner([0, 1, 0, 0], Uint16Array), weights }),
      {},
      1,
    );
    const scene = assembleMesh({
      parts: [decoy, { ...skinned, skin: 1 }],
      nodes: [decoyNode, nodeWith({ translation: [0, 50, 0] }), DEFAULT_NODE],
      skins: [
        [{ node: 1, inverseBind: shifted(0) }],
        [
          { node: 0, inverseBind: shifted(0) },
          { node: 2, inverseBind: shifted(-1) },
        ],
      ],
      channels: [keys(2, 'translation', [1, 0, 0, 9, 0, 0])],
    });
    const spans = await withRenderer(scene, SHOT, { validate: true }, async (renderer) => {
      const found = [];
      for (const seconds of [0, 1, 7]) {
        for (const each of [2, 3, seconds])
          renderer.render(composeShot(scene, { ...SHOT, seconds: each }).view);
        found.push(spanOf((await renderer.capture())[0]));
      }
      return found;
    });
    // The joint moves 2 units a second, and the right edge a quarter as far.
    expect(spans).toEqual([
      [16, 32],
      [16, 40],
      [16, 56],
    ]);
  });

  test('morph targets move positions and normals', async () => {
    const morphTargets = [
      { positions: Float32Array.of(0, 0, 0, 0, 0, 0, 2, 0, 0, 2, 0, 0) },
      { positions: eachCorner([-1, 0, 0]), normals: eachCorner([0, 2, 0]) },
    ];
    const description = {
      parts: [
        decoy,
        lit(quad(-1, 0, 0, { normals: eachCorner([0, 0, 1]), morphTargets }), GREY, 1),
      ],
      nodes: [decoyNode, nodeWith({ morphWeights: [0, 0] })],
      channels: [keys(1, 'morphWeights', [0, 0, 1, 0.5])],
    };
    const picture = await drawMesh(description, { seconds: 2 });
    expect(spanOf(picture)).toEqual([12, 44]);
    expectColour(picture, 30, 16, shaded(pointAt(30, 16), [0, 0.5, 1]));
  });
});

test('millimetres survive at the radius of the Earth', async () => {
  const far = 6378137.123;
  const nodes = [nodeWith({ translation: [far, far, far], scale: [0.01, 0.01, 0.01] })];
  const camera = { eye: [far, far, far + 0.01], target: [far, far, far], near: 0.001 };
  expect(spanOf(await drawMesh({ parts: [unlit(quad(-1, 0.5))], nodes }, camera))).toEqual([
    16, 40,
  ]);
});

test('buffers larger than one staging run keep each part whole', async () => {
  const padded = (geometry, vertices) => {
    const positions = new Float32Array(3 * vertices);
    positions.set(geometry.positions, 3 * (vertices - 4));
    return { positions, indices: geometry.indices.map((index) => index + vertices - 4) };
  };
  const green = quad(0, 1, 0, { colours: eachCorner([...GREEN, 1]) });
  const picture = await drawMesh({ parts: [unlit(padded(quad(-1, 0), 400_000)), unlit(green)] });
  expectColour(picture, 24, 16, WHITE);
  expectColour(picture, 40, 16, GREEN);
});

/** The target's own floats at a pixel, before the output pass has its say. */
const targetPixel = ({ gpu, scope, target }, x, y) =>
  readTexel(gpu, scope, target, { x, y, layer: 0 });

test('the depth mode draws 1 / z, blended by coverage', async () => {
  const glass = { colour: [...RED, 0.25], alphaMode: 'blend' };
  const scene = assembleMesh({ parts: [lit(quad(-1, 1, 0.75), glass), lit(quad(-1, 1, -1))] });
  const pixel = await withRenderer(scene, SHOT, { validate: true }, (renderer) => {
    renderer.render(composeShot(scene, { ...SHOT, mode: 'depth' }).view);
    return targetPixel(renderer, 36, 12);
  });
  const inverseDepth = 0.25 / 0.25 + 0.75 / 2;
  expectNear(pixel, [inverseDepth, inverseDepth, inverseDepth, 1], 0.002);
});

test('each layer of a multiview draw equals a mono picture from its eye', async () => {
  // The eyes disagree about which pane's centre is closer, and the wall is clipped in both.
  const pane = (left, z, colour) =>
    lit(quad(left, left + 1.5, z), { colour: [...colour, 0.5], alphaMode: 'blend' });
  const wall = lit(quad(-4, 4, -0.5), { ...GREY, roughness: 0.4, texture: row([WHITE, BLUE]) });
  const scene = assembleMesh({ parts: [pane(-1.25, 0, RED), pane(-0.25, -0.1, GREEN), wall] });
  const from = (x) => ({ ...SHOT, eye: [x, 0, 1], target: [x, 0, 0] });
  const [left, right] = [-0.5, 0.5].map((x) => composeShot(scene, from(x)));
  const view = { ...left.view, cameras: [...left.view.cameras, ...right.view.cameras] };
  const layers = await drawLayers(scene, { ...left, view }, { validate: true });
  expect(maxDifference(layers[0], await draw(scene, from(-0.5)))).toBe(0);
  expect(maxDifference(layers[1], await draw(scene, from(0.5)))).toBe(0);
  expect(maxDifference(layers[0], layers[1])).toBeGreaterThan(100);
});
