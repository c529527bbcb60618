import { vec3 } from 'gl-matrix';
import { expectNear, pixelAt } from '../../support/draw.ts';
import {
  pointAt,
  encode,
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
  shaded,
  GREY,
  texel,
} from './support.ts';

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
      const light = shaded(pointAt(x, y), [0, 0, 1], { roughness: 0.5 });
      expectColour(picture, x, y, vec3.add([], light, [0, 0.2, 0]));
    }
  });

  test.each([
    { metallic: 1, roughness: 0 },
    { metallic: 1, roughness: 0.4 },
    { metallic: 0.4, roughness: 0.2 },
  ])("follows glTF's formulas for %j, from factors or from a map", async (finish) => {
    const base = [0.9, 0.6, 0.2];
    const roughMetalTexture = texel(0, 255 * finish.roughness, 255 * finish.metallic);
    for (const material of [finish, { metallic: 1, roughness: 1, roughMetalTexture }]) {
      const picture = await drawMesh({
        parts: [lit(quad(-2, 2), { colour: [...base, 1], ...material })],
      });
      for (const [x, y] of [
        [24, 2],
        [32, 14],
        [32, 18],
        [62, 6],
      ])
        expectColour(picture, x, y, shaded(pointAt(x, y), [0, 0, 1], { base, ...finish }));
    }
  });

  test.each([
    ['the front', [1, 1, 1], [0.3, 0.1, 1]],
    ['a mirror image', [-1, 1, 1], [-0.3, 0.1, 1]],
    // From behind, a bump is a hollow.
    ['the back', [1, 1, -1], [-0.3, -0.1, 1]],
  ])("a normal map's red tilts right and its green up, on %s", async (_, scale, normal) => {
    const geometry = quad(-2, 2, 0, {
      normals: eachCorner([0, 0, 1]),
      tangents: eachCorner([1, 0, 0, 1]),
    });
    const material = {
      ...GREY,
      normalTexture: texel(204, 153, 255),
      normalScale: 0.5,
      isDoubleSided: true,
    };
    const picture = await drawMesh({
      parts: [lit(geometry, material)],
      nodes: [nodeWith({ scale })],
    });
    expectColour(picture, 40, 10, shaded(pointAt(40, 10), normal));
  });

  test('occlusion dims the light by its strength, on its own coordinates, but not emission', async () => {
    const occlusionTexture = { ...row([WHITE, BLACK], { magnify: 'nearest' }), uvSet: 3 };
    const material = {
      ...GREY,
      occlusionTexture,
      occlusionStrength: 0.75,
      emissive: [0.1, 0.1, 0.1],
    };
    const picture = await drawMesh({
      parts: [lit(quad(-2, 2, 0, { uvs3: eachCorner([0.9, 0]) }), material)],
    });
    expectColour(
      picture,
      9,
      9,
      shaded(pointAt(9, 9), [0, 0, 1]).map((light) => light / 4 + 0.1),
    );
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

describe('glass', () => {
  const GLASS = { colour: [1, 0.5, 1, 1], roughness: 0.3, transmission: 1 };
  const wall = unlit(quad(-4, 4, -1), { colour: [0.8, 0.8, 0, 1] });
  const mirrored = (x) => shaded(pointAt(x, 16), [0, 0, 1], { base: BLACK, roughness: 0.3 });

  test('tints what is behind it, by its colour and its scaled thickness, and adds its shine', async () => {
    const material = { ...GLASS, absorption: [1.25, 0, 0], thicknessTexture: texel(0, 102, 0) };
    const nodes = [nodeWith({}), nodeWith({ scale: [2, 2, 2] })];
    const picture = await drawMesh({ parts: [lit(quad(-1, 1), material, 1), wall], nodes });
    const passed = [0.96 * 0.8 * Math.exp(-1), 0.96 * 0.8 * 0.5, 0];
    expectColour(picture, 32, 16, vec3.add([], passed, mirrored(32)));
  });

  test('is solid where its map says so, and then hides its own far side', async () => {
    const [near, far] = [quad(-2, 2, 0), quad(-3, -0.5, -0.5)];
    const geometry = {
      positions: Float32Array.of(...near.positions, ...far.positions),
      uvs: Float32Array.of(...near.uvs, ...eachCorner([0.9, 0])),
      indices: Uint32Array.of(...near.indices, ...far.indices.map((index) => index + 4)),
    };
    const transmissionTexture = row([BLACK, WHITE], { magnify: 'nearest' });
    const picture = await drawMesh({
      parts: [lit(geometry, { ...GLASS, transmissionTexture }), wall],
    });
    expectColour(
      picture,
      16,
      16,
      shaded(pointAt(16, 16), [0, 0, 1], { base: GLASS.colour, roughness: 0.3 }),
    );
    expectColour(picture, 34, 16, vec3.add([], [0.96 * 0.8, 0.96 * 0.4, 0], mirrored(34)));
  });

  test('lets a transparent background through', async () => {
    const clear = lit(quad(-1, 1), { ...GLASS, colour: [1, 1, 1, 1] });
    const picture = await drawMesh({ parts: [clear] }, { background: [0, 0, 0, 0] });
    expectNear([pixelAt(picture, 32, 16)[3]], [0.04 * 255]);
  });
});
