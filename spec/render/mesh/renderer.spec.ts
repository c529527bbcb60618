// Every expected pixel here is worked out from geometry and the documented lighting rule.
import { vec3 } from 'gl-matrix';
import { meshDemo } from '../../../app/demos/mesh.ts';
import { triangle } from '../../../app/demos/triangle.ts';
import { PREMULTIPLIED } from '../../../app/gpu/pipeline.ts';
import { drawLayers, withEngine } from '../../../app/headless/picture.ts';
import { VK } from '../../../app/native/vulkan.ts';
import { meshRenderer } from '../../../app/render/mesh/renderer.ts';
import { assembleMesh } from '../../../app/scene/mesh-assembly.ts';
import { LIGHTS } from '../../../app/scene/mesh-lighting.ts';
import { DEFAULT_MATERIAL, DEFAULT_NODE, DEFAULT_SAMPLER } from '../../../app/scene/mesh.ts';
import { composeShot } from '../../../app/scene/shot.ts';
import { draw, expectNear, maxDifference, pixelAt } from '../../support/draw.ts';

/** On the plane z = 0, this shows x from -2 to 2 and y from -1 to 1, at 16 pixels to a unit. */
const SHOT = {
  size: { width: 64, height: 32 },
  eye: [0, 0, 1],
  target: [0, 0, 0],
  up: [0, 1, 0],
  fov: 90,
  near: 0.01,
};
const pointAt = (x, y) => [(x + 0.5) / 16 - 2, 1 - (y + 0.5) / 16, 0];

const encode = (light) =>
  255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);
const bytesOf = (colour) => [...colour.map(encode), 255];
const [BLACK, RED, GREEN, BLUE, WHITE] = [
  [0, 0, 0],
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [1, 1, 1],
];

/** Faces +Z. Its texture coordinates run from 0 to 1, from its top left. */
const quad = (left, right, z = 0, more = {}) => ({
  positions: Float32Array.of(left, 1, z, left, -1, z, right, -1, z, right, 1, z),
  uvs: Float32Array.of(0, 0, 0, 1, 1, 1, 1, 0),
  indices: Uint32Array.of(0, 1, 2, 0, 2, 3),
  ...more,
});
const eachCorner = (values, Kind = Float32Array) => Kind.from(Array(4).fill(values).flat());
const lit = (geometry, material = {}, node = 0) => ({
  geometry,
  material: { ...DEFAULT_MATERIAL, ...material },
  node,
});
const unlit = (geometry, material, node) => lit(geometry, { isUnlit: true, ...material }, node);
const nodeWith = (changes) => ({ ...DEFAULT_NODE, ...changes });
const row = (colours, sampler) => ({
  image: {
    width: colours.length,
    height: 1,
    pixels: Uint8Array.from(colours.flatMap(bytesOf), Math.round),
  },
  sampler: { ...DEFAULT_SAMPLER, ...sampler },
});

const drawMesh = (description, options) => draw(assembleMesh(description), { ...SHOT, ...options });
const expectColour = (picture, x, y, colour) => expectNear(pixelAt(picture, x, y), bytesOf(colour));
const columnsCovered = (picture, y) =>
  [...Array(64).keys()].filter((x) => pixelAt(picture, x, y)[0] > 0);
const spanOf = (picture, y = 16) => [
  columnsCovered(picture, y)[0],
  columnsCovered(picture, y).at(-1) + 1,
];

function shaded(point, direction, { base = 0.5, shininess = 2 } = {}) {
  const unit = (vector) => vec3.normalize([], vector);
  const [normal, toEye, key] = [
    unit(direction),
    unit(vec3.subtract([], SHOT.eye, point)),
    [-1 / 3, 2 / 3, 2 / 3],
  ];
  const facing = (vector) => Math.max(vec3.dot(normal, vector), 0);
  const highlight =
    ((0.04 * (shininess + 8)) / 8) * facing(unit(vec3.add([], key, toEye))) ** shininess;
  return [0, 1, 2].map((channel) => {
    const skyShare = (1 + normal[1]) / 2;
    const ambient = skyShare * LIGHTS.sky[channel] + (1 - skyShare) * LIGHTS.ground[channel];
    const keyLight = LIGHTS.key[channel] * facing(key);
    return (
      base * (ambient + keyLight + LIGHTS.lamp[channel] * facing(toEye)) + highlight * keyLight
    );
  });
}
const GREY = { colour: [0.5, 0.5, 0.5, 1] };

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
    const picture = await drawMesh({ parts: [unlit(geometry)] });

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

describe('lighting', () => {
  test('with no normals is flat, with a highlight and emission', async () => {
    const material = {
      ...GREY,
      roughness: 0.5,
      emissive: [0.2, 0.2, 0.2],
      emissiveTexture: row([GREEN]),
    };
    const picture = await drawMesh({ parts: [lit(quad(-2, 2), material)] });
    for (const [x, y] of [
      [23, 1],
      [60, 30],
    ]) {
      const light = shaded(pointAt(x, y), [0, 0, 1], { shininess: 32 });
      expectColour(picture, x, y, vec3.add([], light, [0, 0.2, 0]));
    }
  });

  test('normalises between vertices', async () => {
    const normals = Float32Array.of(-0.8, 0, 0.6, -0.8, 0, 0.6, 0.8, 0, 0.6, 0.8, 0, 0.6);
    const picture = await drawMesh({ parts: [lit(quad(-2, 2, 0, { normals }), GREY)] });
    const point = pointAt(36, 16);
    expectColour(picture, 36, 16, shaded(point, [0.4 * point[0], 0, 0.6]));
  });

  test.each([
    ['stretched', [4, 1, 0.5], [0.6 / 4, 0, 0.8 / 0.5]],
    ['mirrored', [-1, 1, 1], [-0.6, 0, 0.8]],
  ])('takes a %s normal through the inverse transpose', async (_, scale, normal) => {
    const part = lit(quad(-1, 1, 0, { normals: eachCorner([0.6, 0, 0.8]) }), GREY);
    const picture = await drawMesh({ parts: [part], nodes: [nodeWith({ scale })] });
    expectColour(picture, 40, 10, shaded(pointAt(40, 10), normal));
  });

  test('culls a back face, or reverses its normal if it is double-sided', async () => {
    const backwards = (left, right) =>
      quad(right, left, 0, { normals: eachCorner([0, -0.6, -0.8]) });
    const parts = [
      lit(backwards(-2, 0), GREY),
      lit(backwards(0, 2), { ...GREY, isDoubleSided: true }),
    ];
    const picture = await drawMesh({ parts });
    expectColour(picture, 20, 10, BLACK);
    expectColour(picture, 40, 10, shaded(pointAt(40, 10), [0, 0.6, 0.8]));
  });
});

describe('alpha', () => {
  const tinted = (colour, alpha, alphaMode) => ({ colour: [...colour, alpha], alphaMode });

  test('is ignored when opaque, and cuts when masked', async () => {
    const fading = quad(-2, 2, 0, {
      colours: Float32Array.from([0, 0, 1, 1].flatMap((alpha) => [...WHITE, alpha])),
    });
    const parts = [
      unlit(fading, { ...tinted(RED, 1, 'mask'), alphaCutoff: 0.25 }),
      unlit(quad(-4, 4, -1), tinted(BLUE, 0.1, 'opaque')),
    ];
    const picture = await drawMesh({ parts });
    expectColour(picture, 15, 16, BLUE);
    expectColour(picture, 16, 16, RED);
  });

  test('blends back to front in linear light, behind what is solid', async () => {
    const parts = [
      unlit(quad(-2, 2, 0), tinted(RED, 0.5, 'blend')),
      unlit(quad(-4, 4, -1), tinted(GREEN, 0.5, 'blend')),
      unlit(quad(0, 1, 0.5), tinted(BLUE, 1, 'opaque')),
    ];
    const picture = await drawMesh({ parts }, { background: [0, 0, 0, 0] });
    expectNear(pixelAt(picture, 10, 16), [encode(2 / 3), encode(1 / 3), 0, 0.75 * 255]);
    expectColour(picture, 40, 16, BLUE);
  });

  test('blends the far side of a shape first', async () => {
    const [front, back] = [quad(-1, 1, 0), quad(2, -2, -1)];
    const geometry = {
      positions: Float32Array.of(...front.positions, ...back.positions),
      colours: Float32Array.of(...eachCorner([...RED, 0.5]), ...eachCorner([...GREEN, 0.5])),
      indices: Uint32Array.of(...front.indices, ...back.indices.map((index) => index + 4)),
    };
    const picture = await drawMesh({
      parts: [unlit(geometry, { alphaMode: 'blend', isDoubleSided: true })],
    });
    expectColour(picture, 32, 16, [0.5, 0.25, 0]);
  });
});

describe('textures', () => {
  /** u runs from 0 to `repeats` across the picture. */
  const sheet = (texture, repeats) => ({
    parts: [
      unlit(quad(-2, 2, 0, { uvs: Float32Array.of(0, 0, 0, 0, repeats, 0, repeats, 0) }), {
        texture,
      }),
    ],
  });

  test.each([
    ['repeat', [RED, BLUE]],
    ['mirror', [BLUE, RED]],
    ['clamp', [BLUE, BLUE]],
  ])('%s past the edge', async (addressU, expected) => {
    const picture = await drawMesh(sheet(row([RED, BLUE], { addressU, magnify: 'nearest' }), 2));
    [33, 62].forEach((x, i) => expectColour(picture, x, 16, expected[i]));
  });

  test('are filtered in linear light', async () => {
    const share = (23.5 - 16) / 32;
    expectColour(await drawMesh(sheet(row([RED, BLUE]), 1)), 23, 16, [1 - share, 0, share]);
  });

  test.each([
    ['linear', [0.25, 0.25, 0.25]],
    ['none', WHITE],
  ])('are minified with mipmaps: %s', async (mipmaps, expected) => {
    // A pixel spans five texels, so the centre of column 0 is on the third.
    const texture = row([BLACK, BLACK, WHITE, BLACK], { mipmaps, minify: 'nearest' });
    expectColour(await drawMesh(sheet(texture, 80)), 0, 16, expected);
  });

  test("obey the stepper's choices", async () => {
    const scene = assembleMesh(sheet(row([RED, BLUE]), 2));
    const choices = {
      filter: VK.FILTER_NEAREST,
      addressing: VK.SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
      blend: { ...PREMULTIPLIED, dstColorBlendFactor: VK.BLEND_FACTOR_ONE },
    };
    const renderer = meshRenderer(scene);
    const choosing = {
      ...renderer,
      pipeline: (context, shaders) => renderer.pipeline({ ...context, choices }, shaders),
      texture: (context) => renderer.texture({ ...context, choices }),
    };
    const [picture] = await withEngine(scene, SHOT, { validate: true }, async (engine) => {
      await engine.load(choosing, {});
      engine.render(composeShot(scene, { ...SHOT, background: [...GREEN, 1] }).view);
      return engine.capture();
    });
    expectColour(picture, 15, 16, [1, 1, 0]);
    expectColour(picture, 50, 16, GREEN);
  });

  test('the demo triangle reaches past its texture on both sides', () => {
    const { uvs } = triangle().parts[0].geometry;
    expect(Math.min(...uvs)).toBeLessThan(0);
    expect(Math.max(...uvs)).toBeGreaterThan(1);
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
    const spans = await withEngine(scene, SHOT, { validate: true }, async (engine) => {
      const found = [];
      for (const seconds of [0, 1, 7]) {
        for (const each of [2, 3, seconds])
          engine.render(composeShot(scene, { ...SHOT, seconds: each }).view);
        found.push(spanOf((await engine.capture())[0]));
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

test('each layer of a multiview draw equals a mono picture from its eye', async () => {
  const scene = meshDemo();
  const from = (x) => ({
    size: { width: 96, height: 64 },
    eye: [x, 1.5, 3],
    target: [x, 0.8, 0],
    near: 0.1,
    seconds: 2.5,
  });
  const [left, right] = [-0.3, 0.3].map((x) => composeShot(scene, from(x)));
  const view = { ...left.view, cameras: [...left.view.cameras, ...right.view.cameras] };
  const layers = await drawLayers(scene, { ...left, view }, { validate: true });
  expect(maxDifference(layers[0], await draw(scene, from(-0.3)))).toBe(0);
  expect(maxDifference(layers[1], await draw(scene, from(0.3)))).toBe(0);
  expect(maxDifference(layers[0], layers[1])).toBeGreaterThan(100);
});
